// The costs that real chips call for, each against a hand derivation, in the simulator and in the analytic model.
#include "support/evaluate.h"

// One core fetches four blocking tiles of 2,048 bytes, at half a cycle a byte: 4,096 cycles.
static const char FETCH[] = "platform: {cores: 4, scratchpad: {size: 64KiB}, bus: {per_byte: 0.5}}\n"
                            "kernel: {preset: fetch, loops: {i: 2048}}\n"
                            "schedule: {cores: 1, tile: {i: 512}, buffers: 1}\n";

static void assert_takes(Result result, double cycles) {
  assert_close(result.simulation.makespan_cycles, cycles);
  assert_close(result.predicted_cycles, cycles);
}

// The analytic model only estimates how staggered cores meet on the bus, to a target of 10%.
static void assert_staggered_takes(Result result, double cycles) {
  assert_close(result.simulation.makespan_cycles, cycles);
  ck_assert_double_eq_tol(result.predicted_cycles, cycles, 0.1 * cycles);
}

START_TEST(a_header_travels_with_each_command) {
  // 4 × (2,048 + 32) × 0.5, and it is not counted as traffic.
  const Result result = evaluate_yaml(FETCH, "platform.bus.header=32");
  assert_takes(result, 4160);
  ck_assert_int_eq(result.moved_bytes[DIRECTION_GET], 8192);
  // Split at 1,024 bytes there are 8 commands: 8 × (1,024 + 32) × 0.5.
  assert_takes(evaluate_yaml(FETCH, "platform.bus.header=32", "platform.dma.max_command=1024"), 4224);
}
END_TEST

START_TEST(long_commands_cost_more_for_each_byte) {
  // 2 KiB at 10% for each: 4,096 × 1.2. Split into commands of 1 KiB: 4,096 × 1.1.
  assert_takes(evaluate_yaml(FETCH, "platform.bus.blocking=10%"), 4915.2);
  assert_takes(evaluate_yaml(FETCH, "platform.bus.blocking=10%", "platform.dma.max_command=1024"), 4505.6);
  // A channel of 1 cycle a byte is slower than the bus at 0.6, and hides it: 8,192 × 1.
  assert_takes(evaluate_yaml(FETCH, "platform.bus.blocking=10%", "platform.dma.per_byte=1"), 8192);
}
END_TEST

START_TEST(a_short_command_takes_the_least_time) {
  // 1,024 cycles of data yield to 1,500 for each of 4 commands, but not to 1,000.
  assert_takes(evaluate_yaml(FETCH, "platform.bus.per_command=1500"), 6000);
  assert_takes(evaluate_yaml(FETCH, "platform.bus.per_command=1000"), 4096);
  // Four cores with a command each share the bus: 4 × 1,500 again.
  assert_takes(evaluate_yaml(FETCH, "platform.bus.per_command=1500", "schedule.cores=4"), 6000);
  // A bus that is faster in all when four share it still serves one command in 1,500 cycles.
  assert_takes(
      evaluate_yaml(FETCH, "platform.bus.per_command=1500", "schedule.cores=4", "platform.bus.per_byte={1: 0.5, 4: 1}"),
      6000);
}
END_TEST

START_TEST(a_cost_of_puts_leaves_gets_alone) {
  assert_takes(evaluate_yaml(FETCH, "platform.bus.put.header=32", "platform.bus.put.blocking=10%"), 4096);
  // 4 × 2,080 × 1.2 × 0.5.
  assert_takes(
      evaluate_yaml(FETCH, "platform.bus.put.header=32", "platform.bus.put.blocking=10%", "kernel.preset=fill"), 4992);
}
END_TEST

START_TEST(a_dispatch_delays_all_cores_alike) {
  // Four cores start together at 5,000, and share the bus for 4 × 1,024.
  assert_takes(evaluate_yaml(FETCH, "platform.host.dispatch=5000", "schedule.cores=4"), 9096);
  // It is paid once, and not for each middle tile. The bytes take 4,096 cycles on the bus, and 2,048 on the link.
  assert_takes(evaluate_yaml(FETCH, "platform.host.dispatch=5000", "platform.middle={size: 64KiB, per_byte: 0.25}",
                             "schedule.middle={tile: {i: 1024}, buffers: 1}"),
               11144);
}
END_TEST

START_TEST(each_launch_takes_longer_than_the_last) {
  // Launches of 2,000, 2,100, 2,200 and 2,300 start the fourth core at 8,600. It then has the bus alone for 1,024.
  assert_staggered_takes(
      evaluate_yaml(FETCH, "platform.host.launch=2000", "platform.host.launch_growth=100", "schedule.cores=4"), 9624);
  // With growth alone the cores start at 0, 2,000, 6,000 and 12,000.
  assert_staggered_takes(evaluate_yaml(FETCH, "platform.host.launch_growth=2000", "schedule.cores=4"), 13024);
}
END_TEST

START_TEST(starts_spread_over_the_same_window_for_any_cores) {
  // Four cores start at 2,000, 4,000, 6,000 and 8,000, and each has the bus alone for 1,024. Two start at 4,000 and
  // 8,000, and each takes 2,048.
  assert_staggered_takes(evaluate_yaml(FETCH, "platform.host.skew=8000", "schedule.cores=4"), 9024);
  assert_staggered_takes(evaluate_yaml(FETCH, "platform.host.skew=8000", "schedule.cores=2"), 10048);
  // Within a window of 400 the bus is busy from the first start, at 100, for all its 4,096.
  assert_staggered_takes(evaluate_yaml(FETCH, "platform.host.skew=400", "schedule.cores=4"), 4196);
}
END_TEST

START_TEST(a_table_of_skews_goes_by_the_cores_in_use) {
  const char *const table = "platform.host.skew={1: 0, 3: 16000}";
  assert_takes(evaluate_yaml(FETCH, table), 4096);
  // Halfway the window is 8,000. The second core starts at its end, and has the bus alone for 2,048.
  assert_staggered_takes(evaluate_yaml(FETCH, table, "schedule.cores=2"), 10048);
  // Past its end the table keeps its last value: 16,000 + 1,024.
  assert_staggered_takes(evaluate_yaml(FETCH, table, "schedule.cores=4"), 17024);
  // A plain number delays a lone core too.
  assert_takes(evaluate_yaml(FETCH, "platform.host.skew=8000"), 12096);
}
END_TEST

START_TEST(a_core_starts_with_the_skew_of_its_first_transfer) {
  const char *const skews = "platform.host={get: {skew: 100}, put: {skew: 700}}";
  assert_takes(evaluate_yaml(FETCH, skews), 4196);
  assert_takes(evaluate_yaml(FETCH, skews, "kernel.preset=fill"), 4796);
  // Four blocking gets and as many puts.
  assert_takes(evaluate_yaml(FETCH, skews, "kernel.arrays.Y={element: 4, write: [i]}"), 8292);
}
END_TEST

START_TEST(latency_grows_with_the_mean_command) {
  // Each of 4 blocking gets waits 100 + 2,048 / 4 more. Split in two, its commands hold 1,024 bytes: 100 + 256.
  const char *const latency = "platform.dma={latency: 100, latency_per_byte: 0.25}";
  assert_takes(evaluate_yaml(FETCH, latency), 4096 + 4 * 612);
  assert_takes(evaluate_yaml(FETCH, latency, "platform.dma.max_command=1024"), 4096 + 4 * 356);
  // Tiles of 6,144 and 2,048 bytes both wait for the mean of 4,096.
  assert_takes(evaluate_yaml(FETCH, latency, "schedule.tile.i=1536"), 4096 + 2 * 1124);
  // Puts of 512 bytes have a latency of their own: 256 + 100 + 128 for each.
  assert_takes(evaluate_yaml(FETCH, latency, "kernel.arrays.Y={element: 1, write: [i]}"), 4096 + 4 * 612 + 4 * 484);
  assert_cannot_run(ERROR_INPUT, "platform.dma.latency_per_byte: this cost is unknown", FETCH,
                    "platform.dma.latency_per_byte=unknown");
}
END_TEST

START_TEST(latency_grows_with_the_cores_in_use) {
  // Two cores take two tiles each, in lockstep, and wait 0.1 × 2,048 for each. Four wait 0.3 × 2,048 once.
  const char *const table = "platform.dma.latency_per_byte={1: 0, 4: 0.3}";
  assert_takes(evaluate_yaml(FETCH, table), 4096);
  assert_takes(evaluate_yaml(FETCH, table, "schedule.cores=2"), 4096 + 2 * 204.8);
  assert_takes(evaluate_yaml(FETCH, table, "schedule.cores=4"), 4096 + 614.4);
}
END_TEST

START_TEST(only_the_bus_has_latency_under_load) {
  // The controller gets 8,192 bytes in 4,096 cycles and waits 2,048. The core then takes them in 1,024, with no
  // latency.
  assert_takes(evaluate_yaml(FETCH, "platform.dma.latency_per_byte=0.25", "schedule.middle.tile.i=2048",
                             "platform.middle={size: 1MiB, per_byte: 0.125}"),
               7168);
}
END_TEST

Suite *command_costs_suite(void) {
  TCase *tests = tcase_create("command_costs");
  tcase_add_test(tests, a_header_travels_with_each_command);
  tcase_add_test(tests, long_commands_cost_more_for_each_byte);
  tcase_add_test(tests, a_short_command_takes_the_least_time);
  tcase_add_test(tests, a_cost_of_puts_leaves_gets_alone);
  tcase_add_test(tests, a_dispatch_delays_all_cores_alike);
  tcase_add_test(tests, each_launch_takes_longer_than_the_last);
  tcase_add_test(tests, starts_spread_over_the_same_window_for_any_cores);
  tcase_add_test(tests, a_table_of_skews_goes_by_the_cores_in_use);
  tcase_add_test(tests, a_core_starts_with_the_skew_of_its_first_transfer);
  tcase_add_test(tests, latency_grows_with_the_mean_command);
  tcase_add_test(tests, latency_grows_with_the_cores_in_use);
  tcase_add_test(tests, only_the_bus_has_latency_under_load);
  Suite *suite = suite_create("command_costs");
  suite_add_tcase(suite, tests);
  return suite;
}
