// Every command that writes a file meets every way in which that can fail.
#include "support/evaluate.h"
#include "support/program.h"
#include "support/scratch.h"

#define FETCH "fetch.yaml"

// Each command is followed by its file's name. It writes more than `room` bytes there, and less to any file of its own.
static const struct {
  const char *command, *extension;
  int room;
} WRITERS[] = {
    {"run " FETCH " --trace", "json", 256},
    {"run " FETCH " --trace", "svg", 256},
    {"sweep " FETCH " --vary schedule.tile.i=1..64 -o", "csv", 4096},
    {"sweep " FETCH " --format json -o", "json", 256},
    {"merge shard.csv -o", "csv", 256},
    {"plot shard.csv -o", "svg", 4096},
    {"plot shard.csv -o", "gp", 256},
    {"tune " FETCH " --set schedule.tile.i=auto -o", "yaml", 200},
    {"validate measured.csv " FETCH " -o", "csv", 256},
    {"calibrate measured.csv " FETCH " --fit platform.dma.setup -o", "yaml", 200},
    {"schema -o", "json", 256},
    {"localmem build --set platform.preset=tesla-c2050 --sizes 32 -o", "csv", 256},
    {"localmem points bandwidths.csv -o", "csv", 64},
};

static Scratch *folder_with_inputs(const char *extension) {
  Scratch *folder = scratch_new();
  scratch_write(folder, FETCH,
                "platform: {preset: cell}\nkernel: {preset: fetch, loops: {i: 512}}\nschedule: {tile: {i: 64}}");
  scratch_write(folder, "measured.csv", "schedule.tile.i,measured_cycles\n16,2100\n32,1300\n64,900\n");
  scratch_write(folder, "bandwidths.csv", "map,size,direct_gb_per_s,local_gb_per_s\n110,32,40,80\n");
  g_free(program_output(folder,
                        "dmatile sweep " FETCH " --analytic --shard 1/1 -o shard.csv && "
                        "printf old >old.%1$s && ln -s /dev/full full.%1$s",
                        extension));
  return folder;
}

static void assert_old_file_alone(const Scratch *folder, const char *extension) {
  g_autofree char *left = program_output(folder, "cat old.%s; find . -name '.dmatile*'", extension);
  ck_assert_str_eq(left, "old");
}

START_TEST(a_failed_write_names_its_cause_and_loses_nothing) {
  static const struct {
    const char *file, *cause;
    bool limits_room;
  } FAULTS[] = {
      {"full", "No space left", false}, {"missing/new", "No such file", false}, {"old", "File too large", true}};
  g_autoptr(Scratch) folder = folder_with_inputs(WRITERS[_i].extension);
  for (size_t f = 0; f < G_N_ELEMENTS(FAULTS); f++) {
    g_autofree char *limit = g_strdup_printf("prlimit --fsize=%d", WRITERS[_i].room);
    g_autofree char *name = g_strdup_printf("%s.%s", FAULTS[f].file, WRITERS[_i].extension);
    g_auto(Ran) ran =
        program_run(folder, "%s dmatile %s %s", FAULTS[f].limits_room ? limit : "", WRITERS[_i].command, name);
    assert_fails(ran, 1, FAULTS[f].cause);
    assert_contains(ran.err, name);
  }
  assert_old_file_alone(folder, WRITERS[_i].extension);
}
END_TEST

static const char *const WRITERS_OF_NEW_FILES[] = {"init", "probes --cores 4 --scratchpad 64KiB -o"};

START_TEST(a_failed_write_leaves_no_half_file) {
  g_autoptr(Scratch) folder = scratch_new();
  g_auto(Ran) ran = program_run(folder, "prlimit --fsize=256 dmatile %s new", WRITERS_OF_NEW_FILES[_i]);
  assert_fails(ran, 1, "cannot write new: File too large");
  ck_assert_ptr_null(scratch_read(folder, "new"));
}
END_TEST

static const struct {
  const char *command;
  int status;
  const char *message;
} LATE_FAILURES[] = {
    {"dmatile run " FETCH " --set kernel.loops.i=1e6 --trace old.svg", 2, "too many for a picture"},
    {"program=$(command -v dmatile); PATH=. $program plot shard.csv -o old.svg", 1, "apt install gnuplot-nox"},
};

START_TEST(a_late_failure_leaves_the_old_file) {
  g_autoptr(Scratch) folder = folder_with_inputs("svg");
  g_auto(Ran) ran = program_run(folder, "%s", LATE_FAILURES[_i].command);
  assert_fails(ran, LATE_FAILURES[_i].status, LATE_FAILURES[_i].message);
  assert_old_file_alone(folder, "svg");
}
END_TEST

Suite *failed_write_suite(void) {
  Suite *suite = suite_create("failed_write");
  TCase *cases = tcase_create("failed_write");
  tcase_set_timeout(cases, 120);
  tcase_add_loop_test(cases, a_failed_write_names_its_cause_and_loses_nothing, 0, G_N_ELEMENTS(WRITERS));
  tcase_add_loop_test(cases, a_failed_write_leaves_no_half_file, 0, G_N_ELEMENTS(WRITERS_OF_NEW_FILES));
  tcase_add_loop_test(cases, a_late_failure_leaves_the_old_file, 0, G_N_ELEMENTS(LATE_FAILURES));
  suite_add_tcase(suite, cases);
  return suite;
}
