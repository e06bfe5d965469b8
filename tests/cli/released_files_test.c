// The files in tests/cases/released, which version 1.0.0 wrote. The expected values are that version's results.
#include "support/evaluate.h"
#include "support/program.h"

#define RELEASED "tests/cases/released"

static char *read_released(const char *name) { return program_output(RELEASED, "cat %s", name); }

START_TEST(scenarios_give_the_same_makespans) {
  g_autofree char *then = read_released("run.csv");
  g_autofree char *now = program_output(RELEASED, "dmatile run tuned-*.yaml init.yaml --format csv");
  ck_assert_int_eq(csv_text_rows(now), 5);
  for (int row = 0; row < 5; row++)
    assert_close(csv_text_number(now, row, "makespan_cycles"), csv_text_number(then, row, "makespan_cycles"));
}
END_TEST

START_TEST(presets_give_the_same_makespans) {
  const char *name = _i == 0 ? "preset" : "fitted";
  g_autofree char *then = program_output(RELEASED, "cat run-%s.csv", name);
  g_autofree char *now = program_output(
      NULL, "dmatile run scenarios/examples/vector-add.yaml --set platform.preset=" RELEASED "/%s.yaml --format csv",
      name);
  assert_close(csv_text_number(now, 0, "makespan_cycles"), csv_text_number(then, 0, "makespan_cycles"));
}
END_TEST

START_TEST(shards_merge_into_the_whole_sweep) {
  g_autofree char *then = read_released("sweep.csv");
  g_autofree char *now = program_output(RELEASED, "dmatile merge shard-2.csv shard-1.csv");
  ck_assert_str_eq(now, then);
}
END_TEST

START_TEST(a_sweep_serves_as_points_and_is_drawn) {
  g_autofree char *then = read_released("sweep.csv");
  g_autofree char *now = program_output(RELEASED, "dmatile sweep init.yaml --points sweep.csv");
  ck_assert_int_eq(csv_text_rows(now), 6);
  for (int row = 0; row < 6; row++) {
    g_autofree char *makespan = csv_text_cell(then, row, "makespan_cycles");
    assert_csv_cell(now, row, "makespan_cycles", makespan);
  }
  g_autofree char *picture = program_output(RELEASED, "dmatile plot sweep.csv -o -");
  assert_contains(picture, ">scratchpad.size = 16KiB<");
}
END_TEST

START_TEST(a_database_gives_the_same_verdicts) {
  g_autofree char *then = read_released("database-summary.csv");
  g_autofree char *now = program_output(RELEASED, "dmatile localmem summary database.csv --format csv");
  ck_assert_str_eq(now, then);
}
END_TEST

// A script may pick columns by their place.
START_TEST(new_columns_come_after_the_released_ones) {
  g_autofree char *then = program_output(RELEASED, "head -1 run.csv");
  g_autofree char *now = program_output(RELEASED, "dmatile run init.yaml --format csv");
  ck_assert(g_str_has_prefix(now, g_strchomp(then)));
}
END_TEST

Suite *released_files_suite(void) {
  Suite *suite = suite_create("released_files");
  TCase *cases = tcase_create("released_files");
  tcase_set_timeout(cases, 60);
  tcase_add_test(cases, scenarios_give_the_same_makespans);
  tcase_add_loop_test(cases, presets_give_the_same_makespans, 0, 2);
  tcase_add_test(cases, shards_merge_into_the_whole_sweep);
  tcase_add_test(cases, a_sweep_serves_as_points_and_is_drawn);
  tcase_add_test(cases, a_database_gives_the_same_verdicts);
  tcase_add_test(cases, new_columns_come_after_the_released_ones);
  suite_add_tcase(suite, cases);
  return suite;
}
