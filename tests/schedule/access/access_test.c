#include "support/evaluate.h"

// One core copies 160 words in 10 tiles, and a read waits 400 cycles.
static const char SCALAR[] = "platform: {cores: 1, scratchpad: {size: 1}, dma: {setup: 400}, bus: {per_byte: 0.25}}\n"
                             "kernel: {preset: vop, loops: {i: 160}, compute: 3}\n"
                             "schedule: {access: direct, tile: {i: 16}}\n";

// One core with 16 lanes transposes one tile of 16 × 16 words. Only the bus costs anything.
static const char TRANSPOSE[] = "platform:\n"
                                "  {cores: 1, scratchpad: {size: 4096, banks: 16}, bus: {per_byte: 1},\n"
                                "   lanes: {count: 16, copy: 0, barrier: 0},\n"
                                "   memory: {transaction: 128, least_transaction: 32}}\n"
                                "kernel:\n"
                                "  loops: {i: 16, j: 16}\n"
                                "  arrays: {X: {element: 4, read: [j, i]}, Y: {element: 4, write: [i, j]}}\n"
                                "  compute: 0\n"
                                "schedule: {access: direct, tile: {i: 16, j: 16}}\n";

#define PADDED "schedule.row_alignment=128"

#define makespan_of(...) evaluate_yaml(__VA_ARGS__).simulation.makespan_cycles

START_TEST(each_read_waits_for_memory) {
  // A tile: 16 reads × 400, then 16 × 3 of computation, then 64 bytes × 0.25.
  const Result result = evaluate_yaml(SCALAR);
  assert_close(result.simulation.makespan_cycles, 10 * (6400 + 48 + 16));
  assert_close(result.predicted_cycles, 10 * (6400 + 48 + 16));
  ck_assert_int_eq(result.moved_bytes[DIRECTION_GET], 640);
  ck_assert_int_eq(result.moved_bytes[DIRECTION_PUT], 640);
  ck_assert_int_eq(result.scratchpad_bytes, 0);
  ck_assert_int_eq(result.tiles, 10);
  ck_assert_int_eq(result.iterations, 160);
  assert_close(makespan_of(SCALAR, "platform.memory.latency=100"), 10 * (1600 + 48 + 16));
}
END_TEST

START_TEST(a_ragged_tile_costs_what_it_holds) {
  // The first of two cores has 150 of the 160 words, and each costs 400 + 3 + 4 × 0.25.
  assert_close(makespan_of(SCALAR, "platform.cores=2", "schedule.tile.i=150"), 150 * 404);
}
END_TEST

START_TEST(cores_contend_on_the_bus) {
  // Two cores in lockstep, 5 tiles each: 64 bytes each way at 2 × 0.25.
  assert_close(makespan_of(SCALAR, "platform.cores=2", "platform.dma.setup=0"), 5 * (32 + 48 + 32));
}
END_TEST

START_TEST(a_cache_serves_the_rest_of_a_line) {
  // One miss in each tile of 64 bytes.
  assert_close(makespan_of(SCALAR, "platform.memory.transaction=64", "platform.cache.size=128"), 10 * (400 + 48 + 16));
  // Without it each word brings a whole transaction: 16 × 64 × 0.25 for the writes.
  assert_close(makespan_of(SCALAR, "platform.memory.transaction=64"), 10 * (6400 + 48 + 256));
  // A shared cache spares the bus, but not the wait.
  assert_close(makespan_of(SCALAR, "platform.memory.transaction=64", "platform.cache.shared_size=128"),
               10 * (6400 + 48 + 16));
}
END_TEST

START_TEST(a_cache_that_is_too_small_thrashes) {
  // Each group reads the same 16 lines, and writes one of its own.
  ck_assert_int_eq(evaluate_yaml(TRANSPOSE, PADDED, "platform.cache.size=2176").moved_bytes[DIRECTION_GET], 16 * 128);
  ck_assert_int_eq(evaluate_yaml(TRANSPOSE, PADDED, "platform.cache.size=2048").moved_bytes[DIRECTION_GET], 256 * 128);
}
END_TEST

START_TEST(lanes_merge_along_a_row_but_not_down_a_column) {
  // 256 reads of 32 bytes, and 16 writes of 64.
  assert_close(makespan_of(TRANSPOSE, PADDED), 8192 + 1024);
  assert_close(makespan_of(TRANSPOSE, "kernel.arrays.X.read=[i, j]"), 1024 + 1024);
  // A transaction holds the bus for at least 40 cycles.
  assert_close(makespan_of(TRANSPOSE, PADDED, "platform.bus.per_command=40"), 256 * 40 + 1024);
  // 16 groups, 32 accesses and 256 + 16 transactions.
  assert_close(makespan_of(TRANSPOSE, PADDED, "platform.lanes={launch: 7, issue: 5, per_transaction: 3}"),
               9216 + 16 * 7 + 32 * 5 + 272 * 3);
}
END_TEST

START_TEST(rows_may_camp_on_one_partition) {
  // Rows of 128 bytes: with 64 bytes a partition they all start on the first of two, and with 128 they alternate.
  assert_close(makespan_of(TRANSPOSE, PADDED, "platform.memory={partitions: 2, interleave: 64}"), 2 * 9216);
  assert_close(makespan_of(TRANSPOSE, PADDED, "platform.memory={partitions: 2, interleave: 128}"), 9216);
}
END_TEST

START_TEST(resident_groups_hide_latency) {
  // 16 groups wait 1000 cycles each, one or four at a time.
  assert_close(makespan_of(TRANSPOSE, "kernel.arrays.X.read=[i, j]", "platform.memory.latency=1000"), 16000 + 1024);
  assert_close(makespan_of(TRANSPOSE, "kernel.arrays.X.read=[i, j]", "platform.memory.latency=1000",
                           "platform.lanes.resident_items=64"),
               4000 + 1024);
}
END_TEST

START_TEST(staging_pays_for_its_copy_barrier_and_conflicts) {
  const Result result = evaluate_yaml(TRANSPOSE, "schedule.access=staged");
  assert_close(result.simulation.makespan_cycles, 1024 + 1024);
  ck_assert_int_eq(result.scratchpad_bytes, 1024);
  assert_close(makespan_of(TRANSPOSE, "schedule.access=staged", "platform.lanes={copy: 7, barrier: 5}"),
               2048 + 16 * 7 + 16 * 5);
  // Each of 16 groups stores a row in one pass, and reads a column in 16, or in 8 with twice the banks.
  assert_close(makespan_of(TRANSPOSE, "schedule.access=staged", "platform.scratchpad.per_pass=2"), 2048 + 16 * 17 * 2);
  assert_close(makespan_of(TRANSPOSE, "schedule.access=staged", "platform.scratchpad={per_pass: 2, banks: 32}"),
               2048 + 16 * 9 * 2);
}
END_TEST

START_TEST(padded_rows_avoid_conflicts_and_take_room) {
  const Result result = evaluate_yaml(TRANSPOSE, "schedule={access: staged, row_alignment: 68}");
  assert_close(result.lanes.events[EVENT_PASS], 16 + 16);
  ck_assert_int_eq(result.scratchpad_bytes, 16 * 68);
}
END_TEST

START_TEST(groups_side_by_side_all_wait_for_one_line) {
  // The first group fetches every line. Of 16 groups, those that run beside it find the lines still on their way.
  assert_close(evaluate_yaml(TRANSPOSE, "platform.cache.size=8KiB").lanes.events[EVENT_WAIT], 1);
  assert_close(
      evaluate_yaml(TRANSPOSE, "platform.cache.size=8KiB", "platform.lanes.resident_items=64").lanes.events[EVENT_WAIT],
      4);
}
END_TEST

START_TEST(a_halo_takes_more_rounds_of_copying) {
  // 17 × 17 takes four rounds of all 16 groups. A row is 64 bytes and then 32.
  assert_close(makespan_of(TRANSPOSE, PADDED, "schedule.access=staged", "kernel.arrays.X.read=[i..i+1, j..j+1]",
                           "platform.lanes.copy=10"),
               17 * 96 + 4 * 16 * 10 + 1024);
}
END_TEST

START_TEST(local_memory_costs_occupancy) {
  // Four tiles of 16 groups that wait 1000 cycles each, and a bus that takes no time.
  Scenario scenario = scenario_from_yaml(TRANSPOSE, "schedule.access=staged", "kernel.loops.i=64",
                                         "platform.lanes={resident_items: 1024, resident_tiles: 8}",
                                         "platform.memory.latency=1000", "platform.bus.per_byte=0");
  const struct { int64_t scratchpad, tiles; } cases[] = {{8192, 4}, {3071, 2}, {1024, 1}};
  for (size_t c = 0; c < G_N_ELEMENTS(cases); c++) {
    scenario.platform.scratchpad.size = cases[c].scratchpad;
    const Result result = evaluate_both_ways(&scenario);
    ck_assert_int_eq(result.scratchpad_bytes, cases[c].tiles * 1024);
    assert_close(result.simulation.makespan_cycles, 4000.0 / (double)cases[c].tiles);
  }
}
END_TEST

START_TEST(what_no_reduction_moves_is_read_once) {
  // P[i] once for each of 8 bodies, and Q[j] for each of 8 × 12 pairs.
  const Result result = evaluate_yaml("platform: {cores: 2, scratchpad: {size: 1}, bus: {per_byte: 1}}\n"
                                      "kernel:\n"
                                      "  {loops: {i: 8, j: 12}, compute: 1, arrays:\n"
                                      "    {P: {element: 4, read: [i]}, Q: {element: 4, read: [j]},\n"
                                      "     F: {element: 4, write: [i]}}}\n"
                                      "schedule: {access: direct, tile: {i: 2, j: 5}}\n");
  ck_assert_int_eq(result.arrays[0].moved_bytes, 8 * 4);
  ck_assert_int_eq(result.arrays[1].moved_bytes, 96 * 4);
  ck_assert_int_eq(result.arrays[1].refetched_bytes, 84 * 4);
  ck_assert_int_eq(result.arrays[2].moved_bytes, 8 * 4);
}
END_TEST

// The 32-byte segments that each group of 8 lanes touches in X[i..i+k, j..j+k], with tiles 8 wide.
static int64_t count_segments(int rows, int columns, int k) {
  int64_t segments = 0;
  for (int i = 0; i < rows; i++)
    for (int j = 0; j < columns; j += 8)
      for (int place = 0; place < (k + 1) * (k + 1); place++) {
        const int64_t first = (int64_t)(i + place / (k + 1)) * (columns + k) + j + place % (k + 1);
        for (int lane = 0; lane < 8; lane++) segments += lane == 0 || (first + lane) % 8 == 0;
      }
  return segments;
}

static Result run_stencil(int rows, int columns, int k) {
  g_autofree char *kernel = g_strdup_printf("kernel={loops: {i: %d, j: %d}, params: {k: %d}}", rows, columns, k);
  return evaluate_yaml("platform: {cores: 3, scratchpad: {size: 1}, bus: {per_byte: 1}, lanes: {count: 8},\n"
                       "           memory: {transaction: 32}}\n"
                       "kernel: {preset: stencil, compute: 100}\n"
                       "schedule: {access: direct, tile: {i: 50, j: 8}}\n",
                       kernel);
}

START_TEST(traffic_equals_a_brute_force_count) {
  const Result result = run_stencil(77, 40, _i);
  ck_assert_int_eq(result.moved_bytes[DIRECTION_GET], 32 * count_segments(77, 40, _i));
  ck_assert(!result.simulation.extrapolated);
}
END_TEST

START_TEST(a_sampled_nest_is_near_the_count) {
  const Result result = run_stencil(1000, 800, 2);
  const double counted = 32 * (double)count_segments(1000, 800, 2);
  ck_assert_double_eq_tol((double)result.moved_bytes[DIRECTION_GET], counted, 0.01 * counted);
  ck_assert(result.simulation.extrapolated);
}
END_TEST

START_TEST(sampling_does_not_multiply_cold_misses) {
  // The whole table stays in the cache, so it is fetched once.
  const Result result =
      evaluate_yaml(SCALAR, "kernel.loops.i=1e6", "kernel.arrays.X.read=[0..63]", "schedule.tile.i=1000",
                    "platform.memory.transaction=64", "platform.cache.size=1024");
  ck_assert_int_eq(result.moved_bytes[DIRECTION_GET], 256);
}
END_TEST

static const struct {
  const char *sets[2], *message;
  ErrorKind kind;
} REFUSALS[] = {
    {{"schedule.access=staged"}, "buffers need 64 bytes", ERROR_INFEASIBLE},
    {{"schedule.access=staged", "platform.scratchpad.size=64"}, "platform.lanes.copy: ", ERROR_INPUT},
    {{"schedule.sharing=buffer"}, "schedule.sharing: ", ERROR_INFEASIBLE},
    {{"platform.cache.size=1KiB"}, "platform.memory.transaction", ERROR_INPUT},
    {{"platform.memory.transaction=48"}, "power of two", ERROR_INPUT},
    {{"platform.memory.least_transaction=32"}, "must not exceed", ERROR_INPUT},
    {{"platform.dma.setup=unknown"}, "platform.dma.setup: ", ERROR_INPUT},
    {{"platform.bus.per_byte=unknown"}, "platform.bus.per_byte: ", ERROR_INPUT},
    {{"platform.bus.per_command=unknown"}, "platform.bus.per_command: ", ERROR_INPUT},
    {{"kernel.arrays.X.read=[0..i]"}, "length changes", ERROR_INFEASIBLE},
    {{"kernel.loops.j=0..i"}, "loop bounds", ERROR_INFEASIBLE},
    {{"kernel.arrays.X.read=[0..1000000000]"}, "long range", ERROR_INFEASIBLE},
};

START_TEST(what_cannot_run_is_refused) {
  const Scenario scenario = scenario_from_yaml(SCALAR, REFUSALS[_i].sets[0], REFUSALS[_i].sets[1]);
  g_autoptr(GError) error = NULL;
  Result result;
  ck_assert(!result_evaluate(&scenario, &(ResultOptions){0}, &result, &error));
  assert_contains(error->message, REFUSALS[_i].message);
  ck_assert_int_eq(error->code, REFUSALS[_i].kind);
}
END_TEST

Suite *access_suite(void) {
  TCase *tests = tcase_create("access");
  tcase_add_test(tests, each_read_waits_for_memory);
  tcase_add_test(tests, a_ragged_tile_costs_what_it_holds);
  tcase_add_test(tests, cores_contend_on_the_bus);
  tcase_add_test(tests, a_cache_serves_the_rest_of_a_line);
  tcase_add_test(tests, a_cache_that_is_too_small_thrashes);
  tcase_add_test(tests, lanes_merge_along_a_row_but_not_down_a_column);
  tcase_add_test(tests, rows_may_camp_on_one_partition);
  tcase_add_test(tests, resident_groups_hide_latency);
  tcase_add_test(tests, staging_pays_for_its_copy_barrier_and_conflicts);
  tcase_add_test(tests, padded_rows_avoid_conflicts_and_take_room);
  tcase_add_test(tests, groups_side_by_side_all_wait_for_one_line);
  tcase_add_test(tests, a_halo_takes_more_rounds_of_copying);
  tcase_add_test(tests, local_memory_costs_occupancy);
  tcase_add_test(tests, what_no_reduction_moves_is_read_once);
  tcase_add_loop_test(tests, traffic_equals_a_brute_force_count, 0, 5);
  tcase_add_test(tests, a_sampled_nest_is_near_the_count);
  tcase_add_test(tests, sampling_does_not_multiply_cold_misses);
  tcase_add_loop_test(tests, what_cannot_run_is_refused, 0, G_N_ELEMENTS(REFUSALS));
  Suite *suite = suite_create("access");
  suite_add_tcase(suite, tests);
  return suite;
}
