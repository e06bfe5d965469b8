// Scenarios that load, but that no plan can run.
#include "support/evaluate.h"

#define CELL "platform: {preset: cell}\n"

#define WRITING(index)                                                                                                 \
  CELL "kernel: {loops: {i: 8, j: 4}, compute: 1, arrays: {Y: {element: 4, write: " index "}}}\n"                      \
       "schedule: {tile: {i: 2}}"

START_TEST(outputs_neither_overlap_nor_leave_gaps) {
  assert_cannot_run(ERROR_INFEASIBLE, "kernel.arrays.Y.write: output tiles overlap", WRITING("[i..i+1]"));
  assert_cannot_run(ERROR_INFEASIBLE, "overlap", WRITING("[i+j]"));
  assert_cannot_run(ERROR_INFEASIBLE, "overlap", WRITING("[4*i+j]"), "schedule.tile.j=2");
  assert_cannot_run(ERROR_INFEASIBLE, "gaps", WRITING("[2*i]"));
  assert_cannot_run(ERROR_INFEASIBLE, "gaps", WRITING("[i, i]"));
  ck_assert_int_eq(evaluate_yaml(WRITING("[4*i+j]")).moved_bytes[DIRECTION_PUT], 128);
  ck_assert_int_eq(evaluate_yaml(WRITING("[2*i..2*i+1]")).moved_bytes[DIRECTION_PUT], 64);
  ck_assert_int_eq(evaluate_yaml(WRITING("[-i]")).moved_bytes[DIRECTION_PUT], 32);
}
END_TEST

START_TEST(several_references_may_fill_each_others_gaps) {
  ck_assert_int_eq(evaluate_yaml(WRITING("[[2*i], [2*i+1]]")).moved_bytes[DIRECTION_PUT], 64);
  assert_cannot_run(ERROR_INFEASIBLE, "gaps", WRITING("[[3*i], [3*i+2]]"));
}
END_TEST

START_TEST(under_affine_bounds_a_put_may_cover_what_the_nest_never_touches) {
  assert_cannot_run(ERROR_INFEASIBLE, "overlap", WRITING("[i+j]"), "kernel.loops.j=i+1");
  // Row i writes 8i .. 9i, and the four tiles put 10, 12, 14 and 16 elements.
  ck_assert_int_eq(evaluate_yaml(WRITING("[8*i+j]"), "kernel.loops.j=i+1").moved_bytes[DIRECTION_PUT], 4 * 52);
  assert_cannot_run(ERROR_INPUT, "no iteration",
                    CELL "kernel: {preset: gemm, compute: 1, loops: {i: 4, j: i..i, k: j-i}}");
}
END_TEST

#define VOP "kernel: {preset: vop, loops: {i: 1e6}, compute: 1}\n"

START_TEST(an_exact_fit_is_feasible_and_a_byte_more_is_not) {
  const char *const yaml = CELL VOP "schedule: {tile: {i: 16384}}";
  ck_assert_int_eq(evaluate_yaml(yaml).scratchpad_bytes, 262144);
  assert_cannot_run(
      ERROR_INFEASIBLE,
      "need 262144 bytes (X: 2 × 65536, Y: 2 × 65536), but the scratchpad has 262143; the tile {i: 16383} "
      "would fit",
      yaml, "platform.scratchpad.size=262143");
  assert_cannot_run(ERROR_INFEASIBLE, "for each of 8 cores", yaml, "platform.scratchpad.scope=cluster");
  assert_cannot_run(ERROR_INFEASIBLE, "the smallest needs 16 bytes", yaml, "platform.scratchpad.size=15");
}
END_TEST

START_TEST(an_unknown_cost_is_refused_only_where_it_matters) {
  const char *const grid = CELL "kernel: {preset: fetch2d, loops: {i: 8, j: 100}}\nschedule: {cores: 1}";
  assert_cannot_run(ERROR_INPUT, "platform.dma.per_line: this cost is unknown", grid, "schedule.tile.j=50");
  assert_close(evaluate_yaml(grid).simulation.makespan_cycles, 400 + 3200 * 0.22);
  const char *const fir = CELL "kernel: {preset: fir, params: {k: 4}, loops: {i: 1e4}, compute: 1}\n"
                               "schedule: {tile: {i: 100}}";
  assert_cannot_run(ERROR_INPUT, "platform.core.copy_per_byte", fir, "schedule.sharing=buffer");
  assert_cannot_run(ERROR_INPUT, "platform.network.synchronisation", fir, "schedule.sharing=exchange");
  assert_cannot_run(ERROR_INPUT, "platform.cluster.barrier", fir, "platform.preset=p2012",
                    "schedule.fetch=collaborative");
  assert_cannot_run(ERROR_INPUT, "platform.middle.size", fir, "schedule.middle.tile.i=1000");
}
END_TEST

START_TEST(counts_that_overflow_are_refused) {
  // 10^18 iterations fit, but each fetches 1001 elements.
  assert_cannot_run(ERROR_INPUT, "the traffic has too many bytes",
                    CELL
                    "kernel: {preset: fir, params: {k: 1000}, loops: {i: 1e18}, compute: 1}\nschedule: {tile: {i: 1}}");
  assert_cannot_run(
      ERROR_INPUT, "kernel.multiple: rounded up",
      CELL "kernel: {preset: gemm, loops: {i: 8, j: 8, k: 8}, compute: 1, multiple: {i: 1e9, j: 1e9, k: 1e9}}");
}
END_TEST

START_TEST(a_strategy_that_cannot_apply_is_infeasible) {
  assert_cannot_run(ERROR_INFEASIBLE, "scope: cluster", CELL VOP "schedule: {fetch: collaborative}");
  assert_cannot_run(ERROR_INFEASIBLE, "the reduction loop k is cut",
                    CELL "kernel: {preset: gemm, loops: {i: 8, j: 8, k: 8}, compute: 1}\n"
                         "schedule: {sharing: exchange, tile: {k: 4}}");
}
END_TEST

START_TEST(the_tile_that_would_fit_has_whole_blocks) {
  // Two buffers of 4-byte elements in 16 KiB hold 2,048 elements each, which is two blocks.
  assert_cannot_run(
      ERROR_INFEASIBLE, "the tile {i: 32, j: 64} would fit",
      "platform: {preset: cell, scratchpad: {size: 16KiB}, dma: {per_line: 1}}\n"
      "kernel: {loops: {i: 96, j: 96}, compute: 1, arrays: {Y: {element: 4, write: [i, j], block: [32, 32]}}}\n"
      "schedule: {tile: {i: 96, j: 96}}");
}
END_TEST

START_TEST(contradictory_keys_are_refused) {
  static const char *const CASES[][2] = {
      {"schedule.tile.*=16", "needs a loop's name"},
      {"schedule.grid.*=2", "needs a loop's name"},
      {"platform.fitted.cores={least: 8, most: 2}", "it is above platform.fitted.cores.most"},
      {"kernel.arrays.Y={keep: true, home: scratchpad}", "`keep` sends the array off chip"}};
  for (size_t c = 0; c < G_N_ELEMENTS(CASES); c++)
    assert_program_refused(ERROR_INPUT, CASES[c][1], WRITING("[i, j]"), CASES[c][0]);
  assert_program_refused(ERROR_INPUT, "'stride' is neither", WRITING("[stride*i, j]"), "kernel.params.stride=none");
}
END_TEST

Suite *refusals_suite(void) {
  Suite *suite = suite_create("refusals");
  TCase *tests = tcase_create("refusals");
  tcase_add_test(tests, outputs_neither_overlap_nor_leave_gaps);
  tcase_add_test(tests, several_references_may_fill_each_others_gaps);
  tcase_add_test(tests, under_affine_bounds_a_put_may_cover_what_the_nest_never_touches);
  tcase_add_test(tests, an_exact_fit_is_feasible_and_a_byte_more_is_not);
  tcase_add_test(tests, an_unknown_cost_is_refused_only_where_it_matters);
  tcase_add_test(tests, counts_that_overflow_are_refused);
  tcase_add_test(tests, a_strategy_that_cannot_apply_is_infeasible);
  tcase_add_test(tests, the_tile_that_would_fit_has_whole_blocks);
  tcase_add_test(tests, contradictory_keys_are_refused);
  suite_add_tcase(suite, tests);
  return suite;
}
