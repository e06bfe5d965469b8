#include "base/outfile.h"

#include "support/evaluate.h"
#include "support/program.h"
#include "support/scratch.h"

#include <signal.h>
#include <sys/resource.h>

START_TEST(replaces_only_on_commit) {
  g_autoptr(Scratch) folder = scratch_new();
  assert_prints(folder, "printf old >out; chmod 640 out", "");
  g_autofree char *path = scratch_path(folder, "out");
  Outfile *abandoned = outfile_open(path, NULL);
  fputs("new", outfile_stream(abandoned));
  outfile_free(abandoned);
  assert_prints(folder, "ls -A; cat out", "out\nscenarios\nold");
  ck_assert(outfile_write(path, "new", 3, NULL));
  assert_prints(folder, "ls -A; stat -c %a out; cat out", "out\nscenarios\n640\nnew");
}
END_TEST

START_TEST(a_killed_process_leaves_no_draft) {
  g_autoptr(Scratch) folder = scratch_new();
  // The JSON of a sweep goes through a draft, and a thousand million points outlast the wait.
  assert_prints(folder,
                "timeout -s KILL 0.5 dmatile sweep scenarios/examples/vector-add.yaml --analytic -j 1 --format json "
                "--vary kernel.compute=1..1e9 -o out.json || echo $?; ls -A",
                "137\nscenarios\n");
}
END_TEST

START_TEST(writes_through_links) {
  g_autoptr(Scratch) folder = scratch_new();
  assert_prints(folder, "mkdir inner; ln -s inner/second first; ln -s ../target inner/second", "");
  g_autofree char *path = scratch_path(folder, "first");
  ck_assert(outfile_write(path, "made", 4, NULL) && outfile_write(path, "replaced", 8, NULL));
  assert_prints(folder, "readlink first; cat target", "inner/second\nreplaced");
}
END_TEST

START_TEST(a_failed_write_keeps_the_old_file) {
  g_autoptr(Scratch) folder = scratch_new();
  scratch_write(folder, "out", "old");
  g_autofree char *path = scratch_path(folder, "out");
  g_autofree char *text = g_strnfill(200000, 'x');
  signal(SIGXFSZ, SIG_IGN);
  setrlimit(RLIMIT_FSIZE, &(struct rlimit){100000, RLIM_INFINITY});
  g_autoptr(GError) error = NULL;
  g_autoptr(Outfile) file = outfile_open(path, NULL);
  fputs(text, outfile_stream(file));
  ck_assert(!outfile_commit(file, &error));
  ck_assert_int_eq(error->code, ERROR_FAILURE);
  assert_contains(error->message, "File too large");
  assert_prints(folder, "cat out", "old");
}
END_TEST

static const char *const UNWRITABLE[][2] = {
    {"/dev/full", "cannot write /dev/full: No space left"},
    {"tests", "Is a directory"},
    {"no/such/folder", "No such file"},
};

START_TEST(names_the_cause) {
  g_autoptr(GError) error = NULL;
  ck_assert(!outfile_write(UNWRITABLE[_i][0], "x", 1, &error));
  assert_contains(error->message, UNWRITABLE[_i][1]);
}
END_TEST

START_TEST(standard_output_is_appended_to) {
  g_autoptr(Scratch) folder = scratch_new();
  scratch_write(folder, "log", "old ");
  g_autofree char *path = scratch_path(folder, "log");
  ck_assert_ptr_nonnull(freopen(path, "a", stdout));
  ck_assert(outfile_write("/dev/stdout", "new", 3, NULL));
  assert_prints(folder, "cat log", "old new");
}
END_TEST

Suite *outfile_suite(void) {
  Suite *suite = suite_create("outfile");
  TCase *tests = tcase_create("outfile");
  tcase_add_test(tests, replaces_only_on_commit);
  tcase_add_test(tests, a_killed_process_leaves_no_draft);
  tcase_add_test(tests, writes_through_links);
  tcase_add_test(tests, a_failed_write_keeps_the_old_file);
  tcase_add_loop_test(tests, names_the_cause, 0, G_N_ELEMENTS(UNWRITABLE));
  tcase_add_test(tests, standard_output_is_appended_to);
  suite_add_tcase(suite, tests);
  return suite;
}
