// The scenarios in scenarios/measured, on points of our own. Round values stand in for the fitted ones, so that each
// figure can be derived by hand and survives a refit.
#include "scenario/keys.h"
#include "support/evaluate.h"
#include "support/program.h"
#include "support/scratch.h"

static const int64_t KIB = 1 << 10;

#define run_measured(name, ...) run_measured_list(name, (const char *const[]){__VA_ARGS__, NULL})
static Result run_measured_list(const char *name, const char *const *assignments) {
  g_autofree char *path = g_strdup_printf("scenarios/measured/%s.yaml", name);
  g_autofree Scenario *scenario = g_new(Scenario, 1);
  ck_assert(scenario_load_file(scenario, path, assignments, NULL));
  return evaluate_both_ways(scenario);
}

#define MATVEC_COSTS                                                                                                   \
  "kernel.params={mac: 2, conflict: 1, row: 50, restart: 300}", "platform.cluster.barrier=100",                        \
      "platform.host.dispatch=1000", "platform.dma.per_line=2"

START_TEST(the_matrix_vector_product_puts_y_in_each_pass) {
  // Two passes of five steps. Each pass gets all of y and puts it, and W and x are got once.
  const Result result = run_measured("snitch-matvec", MATVEC_COSTS,
                                     "kernel.params={rows: 120, depth: 80, tile_rows: 24, tile_depth: 40}");
  ck_assert_int_eq(result.moved_bytes[DIRECTION_GET], (120 * 80 + 80 + 2 * 120) * 8);
  ck_assert_int_eq(result.moved_bytes[DIRECTION_PUT], 2 * 120 * 8);
  // A step computes for 100 + 3 × 40 × 2 + 300 / 5 = 400, which hides all but the first gets and the last put. Those
  // are 24 + 1 + 1 lines with (960 + 40 + 24) / 8 cycles of data, and one line with 3.
  assert_close(result.simulation.makespan_cycles, 1000 + (2 * 26 + 128) + 10 * 400 + (2 + 3));
}
END_TEST

// The cost of the one step, beyond the barrier and the restart.
static const struct {
  const char *point;
  double cycles;
} MATVEC_STEPS[] = {{"kernel.params={rows: 64, tile_rows: 64, depth: 10, tile_depth: 10}", 8 * 10 * 2},
                    {"kernel.params={rows: 72, tile_rows: 72, depth: 10, tile_depth: 10}", 9 * 50},
                    {"kernel.params={rows: 72, tile_rows: 72, depth: 32, tile_depth: 32}", 9 * 32 * 3}};

START_TEST(tall_tiles_and_conflicts_slow_the_matrix_vector_product) {
  const Result result = run_measured("snitch-matvec", MATVEC_COSTS, MATVEC_STEPS[_i].point);
  assert_close(result.simulation.activity_cycles[ACTIVITY_COMPUTE], 100 + 300 + MATVEC_STEPS[_i].cycles);
}
END_TEST

START_TEST(ragged_tiles_of_the_product_cost_whole_strips) {
  const Result result = run_measured(
      "snitch-gemm", "kernel.params={mac: 1, conflict: 0.5, strip: 10, contention_a: 0.125, contention_b: 0.25}",
      "platform.cluster.barrier=50",
      "kernel.params={rows: 30, columns: 44, depth: 40, tile_rows: 20, tile_columns: 32, tile_depth: 24}");
  // There are two tiles along each loop.
  ck_assert_int_eq(result.moved_bytes[DIRECTION_GET], 2 * (30 * 40 + 40 * 44) * 8);
  ck_assert_int_eq(result.moved_bytes[DIRECTION_PUT], 30 * 44 * 8);
  // A core has 3 rows of the first 20 and 2 of the last 10. A row has 4 strips with conflicts and 2 without.
  const double products = (3 + 2) * 8 * 40 * (4 * 1.5 + 2), reloads = (3 + 2) * (4 + 2) * 10;
  // The two steps weigh in with 24 × 16/40 + 16 × 24/40 = 19.2. Each row and column lies in two output tiles.
  const double contention = 19.2 * 2 * (30 * 0.125 + 44 * 0.25);
  assert_close(result.simulation.activity_cycles[ACTIVITY_COMPUTE], 8 * 50 + products + reloads + contention);
}
END_TEST

#define MATMUL_POINT                                                                                                   \
  "kernel.params={product: 64, pack: 100, call: 200, sub_block: 2, depth: 256, core_rows: 64, "                        \
  "core_columns: 128, tile_rows: 64, tile_columns: 64, tile_depth: 128}"

START_TEST(the_grid_shares_its_gets) {
  // 2 × 3 cores have two output tiles each, side by side, so A is got twice and B once.
  const Result result =
      run_measured("blackhole-matmul", MATMUL_POINT, "kernel.params={rows: 128, columns: 384, reader: 50}");
  ck_assert_int_eq(result.moved_bytes[DIRECTION_GET], (2 * 128 * 256 + 256 * 384) * 2);
  ck_assert_int_eq(result.moved_bytes[DIRECTION_PUT], 128 * 384 * 2);
  ck_assert_int_eq(result.scratchpad_bytes, (2 * 16 + 2 * 16 + 16) * KIB);
  // Four steps of 4 units, each with 4 products. The second output tile waits for 2 × 4 units of B.
  assert_close(result.simulation.activity_cycles[ACTIVITY_COMPUTE], 4 * 4 * (4 * 64 + 100 + 200 / 2.0) + 8 * 50);
}
END_TEST

START_TEST(a_slow_reader_bounds_each_step) {
  // Four steps, each with 2 × 4 units of A at 1,000 cycles, against 1,824 + 2,000 for the rest.
  const Result result =
      run_measured("blackhole-matmul", MATMUL_POINT, "kernel.params={rows: 128, columns: 384, reader: 1000}");
  assert_close(result.simulation.activity_cycles[ACTIVITY_COMPUTE], 4 * 8 * 1000);
}
END_TEST

START_TEST(padding_at_the_edge_of_the_grid_does_not_move) {
  // The last row of cores has half its rows.
  const Result result = run_measured("blackhole-matmul", MATMUL_POINT, "kernel.params={rows: 96, columns: 384}");
  ck_assert_int_eq(result.moved_bytes[DIRECTION_GET], (2 * 96 * 256 + 256 * 384) * 2);
  ck_assert_int_eq(result.moved_bytes[DIRECTION_PUT], 96 * 384 * 2);
}
END_TEST

// A copy of the script and the scenarios gets rows that were simulated with a known cost of a strip.
START_TEST(the_script_writes_what_it_fits) {
  static const char FIT[] = "DMATILE=dmatile copy/scripts/fit-pipelines . --only snitch-gemm";
  Scratch *folder = scratch_new();
  g_autofree char *root = g_get_current_dir();
  g_free(program_output(
      folder,
      "mkdir -p copy/scripts && cp '%s/scripts/fit-pipelines' copy/scripts && cp -rL scenarios copy && "
      "dmatile sweep scenarios/measured/snitch-gemm.yaml --set kernel.params.strip=21.5 "
      "--vary kernel.params.depth=32,96 --vary kernel.params.tile_rows=8,64 --vary kernel.params.tile_columns=16,32 "
      "--vary kernel.params.tile_depth=16,32 >all.csv && "
      "awk -F, -v OFS=, 'NR == 1 {for (c = 1; $c != \"makespan_cycles\"; c++); $c = \"measured_cycles\"} "
      "{print $1, $2, $3, $4, $c}' all.csv >snitch-gemm.csv",
      root));
  g_autofree char *held_out = program_output(folder, "%s --held-out && diff -r scenarios/ copy/scenarios", FIT);
  assert_contains(held_out, "error over 16 rows: mean 0.00%");
  assert_contains(held_out, "choice over 2 sizes: mean 0.00%");
  g_autofree char *strip = program_output(
      folder, "%s >log && awk '$1 == \"strip:\" {print $2}' copy/scenarios/measured/snitch-gemm.yaml", FIT);
  ck_assert_double_eq_tol(g_ascii_strtod(strip, NULL), 21.5, 0.02);
  scratch_free(folder);
}
END_TEST

Suite *measured_suite(void) {
  TCase *tests = tcase_create("measured");
  tcase_add_test(tests, the_matrix_vector_product_puts_y_in_each_pass);
  tcase_add_loop_test(tests, tall_tiles_and_conflicts_slow_the_matrix_vector_product, 0, G_N_ELEMENTS(MATVEC_STEPS));
  tcase_add_test(tests, ragged_tiles_of_the_product_cost_whole_strips);
  tcase_add_test(tests, the_grid_shares_its_gets);
  tcase_add_test(tests, a_slow_reader_bounds_each_step);
  tcase_add_test(tests, padding_at_the_edge_of_the_grid_does_not_move);
  tcase_add_test(tests, the_script_writes_what_it_fits);
  Suite *suite = suite_create("measured");
  suite_add_tcase(suite, tests);
  return suite;
}
