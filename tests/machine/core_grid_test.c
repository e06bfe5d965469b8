// Grids of cores, multicast, and sums that are split or spilt, each with its derivation.
#include "machine/small_machine.h"

#define NETWORK "platform.network={per_byte: 0.1, synchronisation: 30}"
static const char GEMM[] = SMALL_MACHINE "kernel: {preset: gemm, compute: 0.1, loops: {i: 20, j: 20, k: 20}}\n"
                                         "schedule: {tile: {i: 10, j: 10, k: 10}}";

START_TEST(multicast_gets_a_box_once_for_a_row_or_a_column) {
  // Each of 8 cores has 64 steps, and a box is 4,096 bytes.
  Scenario scenario = scenario_from_yaml(GEMM, NETWORK, "platform.cores=8", "kernel.loops={i: 256, j: 256, k: 256}",
                                         "schedule={tile: {i: 32, j: 32, k: 32}, grid: {i: 2, j: 4}}");
  ck_assert_int_eq(evaluate_both_ways(&scenario).moved_bytes[DIRECTION_GET], 8 * 64 * 2 * 4096);
  scenario.schedule.multicast = MULTICAST_ON;
  ck_assert_int_eq(evaluate_both_ways(&scenario).moved_bytes[DIRECTION_GET], (2 + 4) * 64 * 4096);
}
END_TEST

START_TEST(multicast_is_switched_on_as_a_spreadsheet_saves_it) {
  ck_assert_int_eq(scenario_from_yaml(GEMM, "schedule.multicast=TRUE").schedule.multicast, MULTICAST_ON);
}
END_TEST

START_TEST(a_core_with_fewer_tiles_leaves_out_the_last_multicasts) {
  // The columns of cores have 2 tiles and 1 of j, and the rows 2 and 1 of i. A row's sender gets A for each of its
  // tiles, which is 4 + 2 boxes of two steps each, and B likewise.
  const Result result = evaluate_gemm("{i: 30, j: 30, k: 20}", NETWORK, "platform.cores=4",
                                      "schedule={grid: {i: 2, j: 2}, multicast: true}");
  ck_assert_int_eq(result.moved_bytes[DIRECTION_GET], 2 * (4 + 2) * 2 * 400);
}
END_TEST

#define PAIR NETWORK, "platform.cores=2", "schedule={grid: {j: 2}, multicast: true}"

START_TEST(a_multicast_follows_its_get) {
  // One get of A and two of B share the bus from 100 to 400. Passing A on takes 30 + 40. The puts share the bus too.
  assert_makespan(evaluate_gemm("{i: 10, j: 20, k: 10}", PAIR), 400 + 70 + 100 + 300);
}
END_TEST

START_TEST(a_multicast_waits_for_room) {
  // The sender has A long before the other core starts at 2,000.
  assert_makespan(evaluate_gemm("{i: 10, j: 20, k: 10}", "platform={cores: 2, host: {launch: 1000}}",
                                "platform.network={per_byte: 0.1, synchronisation: 300}",
                                "schedule={grid: {j: 2}, multicast: true}"),
                  2000 + 340 + 100 + 300);
}
END_TEST

START_TEST(a_sender_gets_nothing_while_it_multicasts) {
  // With B at home, each of four steps takes a get of 200 and a multicast of 70, or of 30 + 90 at the least.
  const Result result = evaluate_gemm("{i: 10, j: 20, k: 40}", PAIR, "kernel.arrays.B.home=scratchpad");
  assert_makespan(result, 4 * 270 + 100 + 300);
  assert_makespan(evaluate_gemm("{i: 10, j: 20, k: 40}", PAIR, "kernel.arrays.B.home=scratchpad",
                                "platform.network.per_command=90"),
                  4 * 320 + 100 + 300);
}
END_TEST

START_TEST(a_split_reduction_is_added_up_in_a_tree) {
  // Four cores get A and B by 1,000. Sums of 800 bytes take 30 + 80 in each of two rounds, and one core puts.
  const Result result = evaluate_gemm("{i: 10, j: 10, k: 40}", NETWORK, "platform.cores=4", "schedule.grid.k=4",
                                      "kernel.arrays.C.local_element=8");
  assert_makespan(result, 1000 + 100 + 2 * 110 + 200);
  assert_spent(result, ACTIVITY_SHARING, 220);
  ck_assert_int_eq(result.moved_bytes[DIRECTION_PUT], 400);
}
END_TEST

START_TEST(only_one_core_of_a_split_reduction_gets_the_old_values) {
  const Result result = evaluate_gemm("{i: 10, j: 10, k: 40}", NETWORK, "platform.cores=4", "schedule.grid.k=4",
                                      "kernel.arrays.C.read=[i, j]");
  ck_assert_int_eq(result.moved_bytes[DIRECTION_GET], (4 * 2 + 1) * 400);
}
END_TEST

START_TEST(unfinished_sums_spill_at_their_full_width) {
  // Each of two output tiles is put once at 800 bytes, got again, and put at 400. B stays while i advances.
  Scenario scenario =
      scenario_from_yaml(GEMM, "kernel.loops.j=10", "kernel.arrays.C.local_element=8", "schedule.order=[k, i]");
  ck_assert_int_eq(evaluate_both_ways(&scenario).moved_bytes[DIRECTION_PUT], 2 * 400);
  scenario.schedule.partial_sums = PARTIAL_SUMS_SPILL;
  const Result result = evaluate_both_ways(&scenario);
  ck_assert_int_eq(result.moved_bytes[DIRECTION_PUT], 2 * (800 + 400));
  ck_assert_int_eq(result.moved_bytes[DIRECTION_GET], 4 * 400 + 2 * 400 + 2 * 800);
}
END_TEST

START_TEST(a_core_that_never_leaves_its_tile_spills_nothing) {
  const Result result = evaluate_yaml(GEMM, "platform.cores=4", "schedule={order: [k, i, j], partial_sums: spill}");
  ck_assert_int_eq(result.moved_bytes[DIRECTION_PUT], 4 * 400);
}
END_TEST

START_TEST(a_position_without_a_tile_is_never_started) {
  ck_assert_int_eq(evaluate_yaml(GEMM, "platform.cores=6", "schedule.grid={i: 3, j: 2}").active_cores, 4);
}
END_TEST

START_TEST(what_cannot_be_combined_is_refused_with_the_reason) {
  assert_cannot_run(ERROR_INPUT, "platform.network.per_byte", GEMM, "platform.cores=2",
                    "schedule={grid: {i: 2}, multicast: true}");
  assert_cannot_run(ERROR_INFEASIBLE, "bounds do not depend", GEMM, "platform.cores=2", "schedule.grid.i=2",
                    "kernel.loops.j=i+1");
  assert_cannot_run(ERROR_INFEASIBLE, "round-robin", GEMM, NETWORK, "platform.cores=2",
                    "schedule={grid: {i: 2}, sharing: exchange}");
  assert_cannot_run(ERROR_INFEASIBLE, "only if they keep its partial sums", GEMM, NETWORK, "platform.cores=2",
                    "schedule={grid: {k: 2}, order: [k], partial_sums: spill}");
  assert_cannot_run(ERROR_INFEASIBLE, "without host staging", GEMM, "platform.host.staging.setup=1",
                    "schedule={order: [k], partial_sums: spill}");
}
END_TEST

Suite *core_grid_suite(void) {
  Suite *suite = suite_create("core_grid");
  TCase *tests = tcase_create("core_grid");
  tcase_add_test(tests, multicast_gets_a_box_once_for_a_row_or_a_column);
  tcase_add_test(tests, multicast_is_switched_on_as_a_spreadsheet_saves_it);
  tcase_add_test(tests, a_core_with_fewer_tiles_leaves_out_the_last_multicasts);
  tcase_add_test(tests, a_multicast_follows_its_get);
  tcase_add_test(tests, a_multicast_waits_for_room);
  tcase_add_test(tests, a_sender_gets_nothing_while_it_multicasts);
  tcase_add_test(tests, a_split_reduction_is_added_up_in_a_tree);
  tcase_add_test(tests, only_one_core_of_a_split_reduction_gets_the_old_values);
  tcase_add_test(tests, unfinished_sums_spill_at_their_full_width);
  tcase_add_test(tests, a_core_that_never_leaves_its_tile_spills_nothing);
  tcase_add_test(tests, a_position_without_a_tile_is_never_started);
  tcase_add_test(tests, what_cannot_be_combined_is_refused_with_the_reason);
  suite_add_tcase(suite, tests);
  return suite;
}
