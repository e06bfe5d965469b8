// The findings of Saïdi's thesis, as the sweeps in scenarios/thesis reproduce them.
#include "support/evaluate.h"
#include "support/program.h"

// The value in `column` of the sweep's fastest feasible row.
static char *fastest(const char *column, const char *scenario, const char *options) {
  g_autofree char *csv = program_output(NULL, "dmatile sweep scenarios/thesis/%s.yaml %s", scenario, options);
  int best = -1;
  double least = INFINITY;
  for (int row = 0, rows = csv_text_rows(csv); row < rows; row++) {
    g_autofree char *status = csv_text_cell(csv, row, "status");
    if (strcmp(status, "ok") != 0 || csv_text_number(csv, row, "makespan_cycles") >= least) continue;
    best = row;
    least = csv_text_number(csv, row, "makespan_cycles");
  }
  return csv_text_cell(csv, best, column);
}

static void assert_fastest(const char *column, const char *value, const char *scenario, const char *options) {
  g_autofree char *found = fastest(column, scenario, options);
  ck_assert_str_eq(found, value);
}

// The thesis's optimum is the least tile in the computation regime: s* = I / (ω − α(p)·b), rounded up. Larger tiles
// take about as long, so the fastest of all is decided by how the last tile falls.
START_TEST(the_optimal_granularity_grows_with_the_cores) {
  static const int OPTIMA[] = {44, 49, 62, 136};
  g_autofree char *csv = program_output(
      NULL, "dmatile sweep scenarios/thesis/granularity.yaml --set schedule.cores=%d --vary schedule.tile.i=1..200",
      1 << _i);
  double least = INFINITY;
  for (int row = 0; row < 200; row++) {
    assert_csv_cell(csv, row, "regime", row + 1 < OPTIMA[_i] ? "transfer" : "compute");
    least = fmin(least, csv_text_number(csv, row, "makespan_cycles"));
  }
  ck_assert_double_lt(csv_text_number(csv, OPTIMA[_i] - 1, "makespan_cycles"), 1.02 * least);
  ck_assert_double_gt(csv_text_number(csv, OPTIMA[_i] / 2, "makespan_cycles"), 1.1 * least);
}
END_TEST

START_TEST(flat_blocks_win_without_a_halo_and_squarer_ones_with_it) {
  assert_fastest("kernel.params.height", "1", "flat-or-square", "--set kernel.params.k=0");
  // T = I + 50·(h + 8) + 7.04·(h + 8)·(512/h + 8) is least at h = 16.5.
  assert_fastest("kernel.params.height", "16", "flat-or-square", "--set kernel.params.k=8");
}
END_TEST

START_TEST(each_sharing_strategy_wins_somewhere) {
  assert_fastest("schedule.sharing", "replicate", "sharing", "--set kernel.compute=30 --set kernel.params.k=64");
  // The core pays 2k cycles for a copy and 300 + 0.52k for an exchange, which is less from k = 203.
  assert_fastest("schedule.sharing", "buffer", "sharing", "--set kernel.compute=7.5 --set kernel.params.k=64");
  assert_fastest("schedule.sharing", "exchange", "sharing", "--set kernel.compute=7.5 --set kernel.params.k=512");
}
END_TEST

START_TEST(more_liberal_cores_can_be_slower) {
  // The largest tiles that fit take 0.667 cycles an element on 8 cores and 0.708 on 16; without a halo, 0.591 and
  // 0.552.
  assert_fastest("schedule.cores", "8", "liberal-or-collaborative", "--set schedule.fetch=liberal");
  assert_fastest("schedule.cores", "16", "liberal-or-collaborative",
                 "--set schedule.fetch=liberal --set kernel.params.k=0");
}
END_TEST

START_TEST(collaboration_wins_once_the_halo_is_wide_enough) {
  // A cluster's lone transfer takes a little over 1 cycle an element. With k = 1024, sixteen liberal cores take 1.64.
  assert_fastest("schedule.fetch", "liberal", "liberal-or-collaborative", "--set schedule.cores=16");
  assert_fastest("schedule.fetch", "collaborative", "liberal-or-collaborative",
                 "--set schedule.cores=16 --set kernel.params.k=1024");
}
END_TEST

Suite *thesis_suite(void) {
  Suite *suite = suite_create("thesis");
  TCase *tests = tcase_create("thesis");
  tcase_add_loop_test(tests, the_optimal_granularity_grows_with_the_cores, 0, 4);
  tcase_add_test(tests, flat_blocks_win_without_a_halo_and_squarer_ones_with_it);
  tcase_add_test(tests, each_sharing_strategy_wins_somewhere);
  tcase_add_test(tests, more_liberal_cores_can_be_slower);
  tcase_add_test(tests, collaboration_wins_once_the_halo_is_wide_enough);
  suite_add_tcase(suite, tests);
  return suite;
}
