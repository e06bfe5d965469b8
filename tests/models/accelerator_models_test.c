// The models on an accelerator's features, against figures derived by hand. A box of 400 bytes takes 100 cycles of
// setup and q × 100 on the bus, and 10 + 50 from one core to another.
#include "machine/small_machine.h"

#define NETWORK "platform.network.per_byte=0.125"
#define SLOW_NETWORK "platform.network.per_byte=2"
#define FOUR_CORES "platform.cores=4", "platform.network.synchronisation=10"

#define assert_exact(result, cycles)                                                                                   \
  do {                                                                                                                 \
    assert_makespan(result, cycles);                                                                                   \
    assert_close((result).predicted_cycles, cycles);                                                                   \
  } while (0)

// Four cores have five steps each. Two send A and two send B, so four gets share the bus.
#define evaluate_multicast(...)                                                                                        \
  evaluate_gemm("{i: 20, j: 20, k: 50}", FOUR_CORES, "schedule.grid.i=2", "schedule.grid.j=2",                         \
                "schedule.multicast=true", __VA_ARGS__)

START_TEST(a_sender_waits_for_its_get_and_then_passes_it_on) {
  const Result result = evaluate_multicast(NETWORK, "platform.dma.latency=30");
  assert_exact(result, 5 * (500 + 30 + 60) + 100 + 500 + 30);
  assert_close(result.contended.transfer_cycles, 500 + 30 + 60);
  assert_close(result.contended.compute_cycles, 100);
  // The thesis knows no latency.
  assert_close(result.paper_cycles, 5 * (500 + 60) + 100 + 500);
  // The bus carries 20 gets, and not 40.
  assert_close(result.bound_cycles, 100 + 20 * 100 + 30);
}
END_TEST

START_TEST(computation_hides_all_multicasts_but_the_first) {
  const Result result = evaluate_multicast(NETWORK, "kernel.compute=1");
  assert_exact(result, 560 + 5 * 1000 + 500);
  assert_close(result.bound_cycles, 260 + 5 * 1000 + 200);
}
END_TEST

START_TEST(a_slow_network_bounds_the_run) {
  const Result result = evaluate_multicast(SLOW_NETWORK);
  assert_exact(result, 5 * (500 + 810) + 100 + 500);
  assert_close(result.bound_cycles, 5 * (200 + 810) + 100 + 200);
}
END_TEST

// The second core starts at 2000, when the first has long had A. The multicast takes 810, and both then put together.
START_TEST(a_multicast_waits_for_its_last_receiver) {
  const Result result = evaluate_gemm("{i: 10, j: 20, k: 10}", FOUR_CORES, SLOW_NETWORK, "platform.host.launch=1000",
                                      "schedule.grid.j=2", "schedule.multicast=true");
  assert_exact(result, 2000 + 810 + 100 + 300);
  assert_close(result.bound_cycles, 2000 + 810 + 100 + 200);
}
END_TEST

// Four cores get two boxes each. The root takes two sums, and is the only one to put.
START_TEST(a_root_takes_the_sums_and_puts_alone) {
  const Result result = evaluate_gemm("{i: 10, j: 10, k: 40}", FOUR_CORES, NETWORK, "schedule.grid.k=4");
  assert_exact(result, 2 * 500 + 100 + 2 * 60 + 200);
  assert_close(result.contended.compute_cycles, 100 + 2 * 60);
  assert_close(result.paper_cycles, 2 * 500 + 100 + 2 * 60 + 200);
  assert_close(result.bound_cycles, 100 + 8 * 100);
}
END_TEST

START_TEST(the_first_core_of_a_grid_has_a_tile_more) {
  const Result result = evaluate_1d("vop", 300, "kernel.compute=10", "platform.cores=2", "schedule.grid.i=2");
  assert_exact(result, 300 + 2 * 1000 + 200);
}
END_TEST

// Four steps, each with a put. They get A and B, then A, and then the same again with the sums.
START_TEST(spilt_sums_are_put_and_got_back) {
  const Result result = evaluate_gemm("{i: 20, j: 10, k: 20}", "schedule.partial_sums=spill", "schedule.order=k i j",
                                      "schedule.buffers=1");
  const double cycles = (2 + 1 + 3 + 2) * 200 + 4 * (100 + 200);
  assert_exact(result, cycles);
  assert_close(result.paper_cycles, cycles);
  assert_close(result.bound_cycles, cycles);
}
END_TEST

// B takes 10 + 400 on its own link, beside A's 200 on the bus, and Y stays where it is.
START_TEST(the_middle_memory_has_channels_of_its_own) {
  const Result result =
      evaluate_yaml("platform: {cores: 1, scratchpad: {size: 1MiB}, dma: {setup: 100}, bus: {per_byte: 0.25},\n"
                    "  middle: {size: 1MiB, setup: 10, per_byte: 1}}\n"
                    "kernel: {loops: {i: 1000}, compute: 1, arrays: {A: {element: 4, read: [i]},\n"
                    "  B: {element: 4, read: [i], home: middle}, Y: {element: 4, write: [i], home: scratchpad}}}\n"
                    "schedule: {tile: {i: 100}}");
  assert_exact(result, 10 * 410 + 100);
  assert_close(result.contended.transfer_cycles, 410);
  assert_close(result.paper_cycles, 10 * 410 + 100);
  assert_close(result.bound_cycles, 10 * 410 + 100);
}
END_TEST

// The tiles of 100, 100 and 50 compute as 128, 128 and 64.
START_TEST(a_step_costs_its_multiples_and_its_formula) {
  const Result result =
      evaluate_1d("vop", 250, "kernel.compute=10", "kernel.multiple.i=64", "kernel.compute_per_step=50");
  const double cycles = 200 + 10 * (128 + 128 + 64) + 3 * 50 + 150;
  assert_exact(result, cycles);
  assert_close(result.bound_cycles, cycles);
}
END_TEST

// The first and the last of three boxes lose 50 of their 200 elements.
START_TEST(padding_is_not_moved) {
  const Result result = evaluate_yaml(
      SMALL_MACHINE
      "kernel: {loops: {i: 300}, compute: 1, arrays: {X: {element: 4, shape: [300], read: [i-50..i+50]}}}\n"
      "schedule: {tile: {i: 100}, buffers: 1}");
  const double cycles = 250 + 300 + 250 + 3 * 100;
  assert_exact(result, cycles);
  assert_close(result.paper_cycles, cycles);
}
END_TEST

// With four cores on the bus, A's ten lines of 40 bytes take the channel's 50 cycles each, and B's 400 bytes take 400.
START_TEST(the_channel_limits_brief_commands_and_the_bus_long_ones) {
  const Result result = evaluate_yaml(
      "platform: {cores: 4, scratchpad: {size: 1MiB}, dma: {max_lines: 1, per_command: 50}, bus: {per_byte: 0.25}}\n"
      "kernel: {loops: {i: 40, j: 10}, compute: 1, arrays: {A: {element: 4, shape: [40, 20], read: [i, j]},\n"
      "  B: {element: 40, read: [i]}}}\nschedule: {tile: {i: 10}}");
  assert_exact(result, 10 * 50 + 400 + 100);
}
END_TEST

Suite *accelerator_models_suite(void) {
  Suite *suite = suite_create("accelerator_models");
  TCase *tests = tcase_create("accelerator_models");
  tcase_add_test(tests, a_sender_waits_for_its_get_and_then_passes_it_on);
  tcase_add_test(tests, computation_hides_all_multicasts_but_the_first);
  tcase_add_test(tests, a_slow_network_bounds_the_run);
  tcase_add_test(tests, a_multicast_waits_for_its_last_receiver);
  tcase_add_test(tests, a_root_takes_the_sums_and_puts_alone);
  tcase_add_test(tests, the_first_core_of_a_grid_has_a_tile_more);
  tcase_add_test(tests, spilt_sums_are_put_and_got_back);
  tcase_add_test(tests, the_middle_memory_has_channels_of_its_own);
  tcase_add_test(tests, a_step_costs_its_multiples_and_its_formula);
  tcase_add_test(tests, padding_is_not_moved);
  tcase_add_test(tests, the_channel_limits_brief_commands_and_the_bus_long_ones);
  suite_add_tcase(suite, tests);
  return suite;
}
