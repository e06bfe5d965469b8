// A file that changes between two loads, or between a sweep and its resumption.
#include "scenario/keys.h"
#include "support/evaluate.h"
#include "support/program.h"
#include "support/scratch.h"

#include <fcntl.h>
#include <stdio.h>
#include <sys/stat.h>

// Two elements of 4 bytes, with a command of 100 cycles for each run of them, and a cycle for each byte.
#define SCENARIO(kernel)                                                                                               \
  "platform: {cores: 1, scratchpad: {size: 64}, dma: {setup: 100}, bus: {per_byte: 1}}\n"                              \
  "kernel: {compute: 0, " kernel "}\nschedule: {encoding: commands}\n"
#define GATHER SCENARIO("loops: {i: 2}, arrays: {X: {element: 4, read: [i], gather: g.csv}}")

static const char ONE_RUN[] = "source,destination\n0,0\n1,1\n", TWO_RUNS[] = "source,destination\n0,0\n5,1\n";
static const char TWO_RUNS_WRITTEN[] = "source,destination\n0,0\n1,5\n";

static const struct {
  const char *scenario, *rewritten;
  double before, after;
} CASES[] = {
    {GATHER, TWO_RUNS, 108, 208},
    {SCENARIO("loops: {i: 2}, arrays: {X: {element: 4, write: [i], scatter: g.csv}}"), TWO_RUNS_WRITTEN, 108, 208},
    {SCENARIO("redistribution: {pairs: g.csv, element: 4}"), TWO_RUNS, 108 + 108,
     208 + 208}, // a get and a put for each run
};

static double makespan_of(const Scratch *folder) {
  g_autofree char *path = scratch_path(folder, "s.yaml");
  Scenario scenario;
  ck_assert(scenario_load_file(&scenario, path, NULL, NULL));
  return evaluate_both_ways(&scenario).simulation.makespan_cycles;
}

// The file keeps its inode, its size and its time of modification.
static void rewrite(const Scratch *folder, const char *text) {
  g_autofree char *path = scratch_path(folder, "g.csv");
  struct stat old;
  ck_assert_int_eq(stat(path, &old), 0);
  FILE *file = fopen(path, "r+");
  ck_assert(file != NULL && fputs(text, file) >= 0 && fclose(file) == 0);
  ck_assert_int_eq(utimensat(AT_FDCWD, path, (struct timespec[]){old.st_atim, old.st_mtim}, 0), 0);
}

static Scratch *folder_with(const char *scenario) {
  Scratch *folder = scratch_new();
  scratch_write(folder, "s.yaml", scenario);
  scratch_write(folder, "g.csv", ONE_RUN);
  return folder;
}

START_TEST(each_load_reads_the_file_as_it_is) {
  g_autoptr(Scratch) folder = folder_with(CASES[_i].scenario);
  assert_close(makespan_of(folder), CASES[_i].before);
  rewrite(folder, CASES[_i].rewritten);
  assert_close(makespan_of(folder), CASES[_i].after);
  rewrite(folder, ONE_RUN);
  assert_close(makespan_of(folder), CASES[_i].before);
}
END_TEST

START_TEST(the_points_of_one_config_share_one_reading) {
  g_autoptr(Scratch) folder = folder_with(GATHER);
  g_autofree char *path = scratch_path(folder, "s.yaml");
  g_autoptr(Config) config = config_new(&SCENARIO_KIND);
  ck_assert(config_load_file(config, path, NULL) && config_resolve(config, NULL) != NULL);
  rewrite(folder, TWO_RUNS);
  ck_assert(config_assign(config, "kernel.compute=1", NULL));
  assert_close(evaluate_both_ways(program_only_kernel(config_resolve(config, NULL), NULL)).simulation.makespan_cycles,
               108 + 2);
}
END_TEST

static const char *const NAMINGS[] = {"", "--vary kernel.arrays.X.gather=h.csv,i.csv", "--points p.csv"};

START_TEST(a_sweep_is_not_resumed_with_another_gather) {
  g_autoptr(Scratch) folder = folder_with(GATHER);
  scratch_write(folder, "p.csv", "kernel.arrays.X.gather\nh.csv\ni.csv\n");
  scratch_write(folder, "new.csv", TWO_RUNS);
  g_autofree char *sweep = g_strdup_printf("dmatile sweep s.yaml %s -o r.csv --resume", NAMINGS[_i]);
  g_free(program_output(folder, "cp g.csv h.csv && cp g.csv i.csv && %s && %s", sweep, sweep));
  g_auto(Ran) ran = program_run(folder, "cp new.csv %s; %s", _i == 0 ? "g.csv" : "i.csv", sweep);
  assert_fails(ran, 2, "cannot resume");
}
END_TEST

Suite *rewritten_file_suite(void) {
  Suite *suite = suite_create("rewritten_file");
  TCase *tests = tcase_create("rewritten_file");
  tcase_add_loop_test(tests, each_load_reads_the_file_as_it_is, 0, G_N_ELEMENTS(CASES));
  tcase_add_test(tests, the_points_of_one_config_share_one_reading);
  tcase_add_loop_test(tests, a_sweep_is_not_resumed_with_another_gather, 0, G_N_ELEMENTS(NAMINGS));
  suite_add_tcase(suite, tests);
  return suite;
}
