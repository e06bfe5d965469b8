// What a kernel's computation costs and how its arrays are stored, each with its derivation. A lone step of the product
// gets A and B by 400, computes for 100, and has put C 200 later.
#include "machine/small_machine.h"
#include "scenario/keys.h"

#define ONE_STEP "{i: 10, j: 10, k: 10}"
#define GEMM                                                                                                           \
  SMALL_MACHINE "kernel: {preset: gemm, compute: 0.1, loops: {i: 20, j: 10, k: 10}}\nschedule: {tile: {i: 10}}"

START_TEST(a_multiple_rounds_the_computation_and_not_the_transfers) {
  const Result result = evaluate_gemm(ONE_STEP, "kernel.multiple.i=8");
  assert_makespan(result, 400 + 16 * 10 * 10 * 0.1 + 200);
  ck_assert_int_eq(result.moved_bytes[DIRECTION_GET], 800);
  ck_assert_int_eq(result.iterations, 1000);
}
END_TEST

START_TEST(a_multiple_fills_the_tiles_on_a_boundary) {
  // Of four tiles under j <= i, one is empty. The two on the diagonal have 55 of 100 points, which only a multiple
  // along i or j rounds up.
  assert_spent(evaluate_gemm("{i: 20, j: i+1, k: 10}", "kernel.multiple.i=5"), ACTIVITY_COMPUTE, 3 * 100);
  assert_spent(evaluate_gemm("{i: 20, j: i+1, k: 10}", "kernel.multiple.k=20"), ACTIVITY_COMPUTE, 2 * (100 + 2 * 55));
}
END_TEST

START_TEST(a_scratch_array_that_grows_takes_its_largest_box) {
  const Result result = evaluate_1d("fetch", 300, "kernel.arrays.S={element: 2, scratch: [0..i]}");
  ck_assert_int_eq(result.scratchpad_bytes, 2 * 400 + 300 * 2);
}
END_TEST

START_TEST(a_step_pays_by_its_own_extents) {
  // Tiles of 10 and 3 rows have 2 strips and 1.
  const Result result =
      evaluate_gemm("{i: 13, j: 10, k: 10}", "kernel.compute_per_step=5 + ceil(i/8)*j*mac", "kernel.params.mac=0.5");
  assert_spent(result, ACTIVITY_COMPUTE, 130 + (5 + 2 * 5) + (5 + 1 * 5));
  assert_spent(evaluate_gemm(ONE_STEP, "kernel.compute_per_step=i", "kernel.multiple.i=8"), ACTIVITY_COMPUTE, 160 + 16);
}
END_TEST

START_TEST(a_team_pays_for_a_step_once) {
  assert_makespan(evaluate_1d("vop", 100, "kernel.compute_per_step=i/2", "platform.cores=3",
                              "platform.cluster.barrier=20", "schedule.fetch=collaborative",
                              "platform.scratchpad.scope=cluster"),
                  200 + 50 + 20 + 200);
}
END_TEST

START_TEST(wide_elements_and_scratch_take_room_and_move_nothing) {
  const Result result =
      evaluate_gemm(ONE_STEP, "kernel.arrays.C.local_element=8", "kernel.arrays.S={element: 2, scratch: [i, k]}");
  ck_assert_int_eq(result.scratchpad_bytes, 400 + 400 + 800 + 200);
  ck_assert_int_eq(result.moved_bytes[DIRECTION_PUT], 400);
  assert_makespan(result, 700);
}
END_TEST

START_TEST(padding_is_held_but_not_moved) {
  const Result result = evaluate_1d("vop", 300, "kernel.compute=0", "kernel.arrays.X={read: [i-1..i+1], shape: [300]}");
  ck_assert_int_eq(result.moved_bytes[DIRECTION_GET], (101 + 102 + 101) * 4);
  ck_assert_int_eq(result.refetched_bytes, 4 * 4);
  ck_assert_int_eq(result.scratchpad_bytes, 2 * 408 + 2 * 400);
}
END_TEST

START_TEST(lines_follow_the_true_shape) {
  // The nest touches 50 of each row's 60 elements, so a tile of all of them is still four lines.
  assert_makespan(evaluate_2d("schedule.tile.j=50", "platform.dma.per_line=10", "kernel.arrays.X.shape=[4, 60]"),
                  100 + 4 * 10 + 200);
}
END_TEST

START_TEST(blocks_move_whole) {
  // Columns 0..24 lie in two blocks of 256 bytes, and 25..49 in three.
  const Result result = evaluate_2d("kernel.arrays.X.block=[4, 16]", "platform.dma.per_line=10");
  ck_assert_int_eq(result.moved_bytes[DIRECTION_GET], 5 * 256);
  ck_assert_int_eq(result.scratchpad_bytes, 2 * 3 * 256);
  assert_makespan(result, 2 * 100 + 5 * 10 + 5 * 64);
}
END_TEST

START_TEST(a_resident_array_takes_all_that_a_core_touches) {
  // Each of two cores has three tiles of i, and so 30 rows of A.
  const Result result = evaluate_gemm("{i: 60, j: 10, k: 10}", "platform.cores=2", "kernel.arrays.A.home=scratchpad");
  ck_assert_int_eq(result.moved_bytes[DIRECTION_GET], 2 * 400);
  ck_assert_int_eq(result.scratchpad_bytes, 3 * 400 + 400 + 2 * 400);
}
END_TEST

#define MIDDLE "platform.middle={size: 4000, per_byte: 0.5, setup: 10}"

START_TEST(an_array_in_the_middle_memory_comes_over_its_link) {
  // B takes 10 + 200 cycles, while A crosses the bus.
  const Result result = evaluate_gemm(ONE_STEP, MIDDLE, "kernel.arrays.B.home=middle");
  assert_makespan(result, 210 + 100 + 200);
  ck_assert_int_eq(result.moved_bytes[DIRECTION_GET], 400);
  ck_assert_int_eq(result.middle_bytes, 400);
}
END_TEST

START_TEST(homes_hold_under_middle_tiles) {
  // The middle memory has all of A and two tiles of C. The one core has all of B, and one tile each of A and C.
  const Result result = evaluate_gemm("{i: 10, j: 30, k: 10}", MIDDLE, "schedule.middle.tile.j=10",
                                      "kernel.arrays={A: {home: middle}, B: {home: scratchpad}}");
  ck_assert_int_eq(result.moved_bytes[DIRECTION_GET], 0);
  ck_assert_int_eq(result.middle_bytes, 400 + 2 * 400);
  ck_assert_int_eq(result.scratchpad_bytes, 1200 + 400 + 400);
}
END_TEST

START_TEST(a_cap_on_lines_splits_a_transfer) {
  assert_makespan(evaluate_2d("platform.dma.max_lines=3"), 2 * ((100 + 75) + (100 + 25)));
}
END_TEST

START_TEST(a_channel_serves_only_so_many_commands) {
  // A line's data would take 25 cycles.
  assert_makespan(evaluate_2d("platform.dma={max_lines: 1, setup: 0, per_command: 40}"), 8 * 40);
  assert_makespan(evaluate_2d("platform.dma={max_lines: 1, setup: 0, per_command: 20}"), 8 * 25);
}
END_TEST

START_TEST(alignment_differs_by_direction) {
  const Result result =
      evaluate_1d("vop", 100, "kernel.compute=0", "platform.dma={get: {alignment: 256}, put: {alignment: 96}}");
  ck_assert_int_eq(result.moved_bytes[DIRECTION_GET], 512);
  ck_assert_int_eq(result.moved_bytes[DIRECTION_PUT], 480);
}
END_TEST

START_TEST(what_cannot_run_is_refused_with_its_cause) {
  assert_cannot_run(ERROR_INPUT, "is -5", GEMM, "kernel.compute_per_step=5-i");
  assert_cannot_run(ERROR_INPUT, "division by zero", GEMM, "kernel.compute_per_step=1/(i-10)");
  assert_cannot_run(ERROR_INFEASIBLE, "two tiles would write one block of C", GEMM, "kernel.arrays.C.block=[4, 10]");
  assert_cannot_run(ERROR_INFEASIBLE, "only a part of some block", GEMM,
                    "kernel.arrays.C={block: [10, 16], shape: [20, 11]}");
  assert_cannot_run(ERROR_INPUT, "platform.middle.size: kernel.arrays.A.home", GEMM, "kernel.arrays.A.home=middle");
  assert_cannot_run(ERROR_INFEASIBLE, "need 800 bytes, but it has 799", GEMM,
                    "platform.middle={size: 799, per_byte: 1}", "kernel.arrays.A.home=middle");
  assert_cannot_run(ERROR_INFEASIBLE, "kernel.multiple.i: this needs `schedule.access: dma`", GEMM,
                    "kernel.multiple.i=4", "schedule.access=direct");
}
END_TEST

static const char *const BAD_KEYS[][3] = {
    {"kernel.arrays.C.shape=[19, 10]", NULL, "writes outside 0..18 in dimension 1"},
    {"kernel.arrays.A.shape=[20]", NULL, "each of the array's 2 dimensions"},
    {"kernel.arrays.A.block=[0, 1]", NULL, "'0' must be from 1"},
    {"kernel.arrays.D.shape=[1]", NULL, "kernel.arrays.D: needs a read or a write"},
    {"kernel.arrays.C.scratch=[i]", NULL, "takes the place of `read` and `write`"},
    {"kernel.arrays.S={element: 1, scratch: [i], home: middle}", NULL, "does not apply to a scratch array"},
    {"kernel.multiple.x=2", NULL, "no loop 'x'"},
    {"kernel.compute_per_step=2*x", NULL, "'x' is neither a loop nor a param"},
    {"kernel.loops.i=2*n", "kernel.params.n=1.5", "only a cost can use it"},
    {"kernel.arrays.A.read=[i, k+n]", "kernel.params.n=1.5", "only a cost can use it"},
    {"schedule.grid.i=2", NULL, "it has 2 cores, and the platform has 1"},
    {"schedule={grid: {i: 2}, cores: 3}", "platform.cores=4", "3 cores are asked for, but schedule.grid has 2"},
};

START_TEST(a_bad_key_is_refused_with_its_cause) {
  g_autofree Scenario *scenario = g_new(Scenario, 1);
  g_autoptr(GError) error = NULL;
  ck_assert(!scenario_load_text(scenario, GEMM, (const char *const[]){BAD_KEYS[_i][0], BAD_KEYS[_i][1], NULL}, &error));
  assert_contains(error->message, BAD_KEYS[_i][2]);
}
END_TEST

Suite *kernel_costs_suite(void) {
  Suite *suite = suite_create("kernel_costs");
  TCase *tests = tcase_create("kernel_costs");
  tcase_add_test(tests, a_multiple_rounds_the_computation_and_not_the_transfers);
  tcase_add_test(tests, a_multiple_fills_the_tiles_on_a_boundary);
  tcase_add_test(tests, a_scratch_array_that_grows_takes_its_largest_box);
  tcase_add_test(tests, a_step_pays_by_its_own_extents);
  tcase_add_test(tests, a_team_pays_for_a_step_once);
  tcase_add_test(tests, wide_elements_and_scratch_take_room_and_move_nothing);
  tcase_add_test(tests, padding_is_held_but_not_moved);
  tcase_add_test(tests, lines_follow_the_true_shape);
  tcase_add_test(tests, blocks_move_whole);
  tcase_add_test(tests, a_resident_array_takes_all_that_a_core_touches);
  tcase_add_test(tests, an_array_in_the_middle_memory_comes_over_its_link);
  tcase_add_test(tests, homes_hold_under_middle_tiles);
  tcase_add_test(tests, a_cap_on_lines_splits_a_transfer);
  tcase_add_test(tests, a_channel_serves_only_so_many_commands);
  tcase_add_test(tests, alignment_differs_by_direction);
  tcase_add_test(tests, what_cannot_run_is_refused_with_its_cause);
  tcase_add_loop_test(tests, a_bad_key_is_refused_with_its_cause, 0, G_N_ELEMENTS(BAD_KEYS));
  suite_add_tcase(suite, tests);
  return suite;
}
