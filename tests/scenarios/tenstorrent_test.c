// The presets wormhole and blackhole keep to what their maker documents, on any number of cores.
#include "support/evaluate.h"

static const struct {
  const char *preset;
  double link, peak;     // bytes a cycle
  int64_t get_alignment; // puts have 16
} CHIPS[] = {{"platform.preset=wormhole", 32, 288, 32}, {"platform.preset=blackhole", 64, 512 / 1.35, 64}};

// Each core moves 128 commands of so many bytes, with 64 in flight.
static Result stream(int chip, const char *kernel, int64_t cores, int64_t bytes) {
  g_autofree char *yaml = g_strdup_printf("kernel: {preset: %s, loops: {i: %d}}\n"
                                          "schedule: {cores: %d, tile: {i: %d}, buffers: 64}",
                                          kernel, (int)(cores * 128 * bytes / 4), (int)cores, (int)bytes / 4);
  const Scenario scenario = scenario_from_yaml(yaml, CHIPS[chip].preset);
  return evaluate_once(&scenario);
}

static Scenario load(int chip) {
  return scenario_from_yaml("kernel: {preset: fetch, loops: {i: 1}}", CHIPS[chip].preset);
}

START_TEST(no_rate_beats_a_link_or_the_memory) {
  const Platform platform = load(_i).platform;
  ck_assert_double_ge(platform.network.per_byte * CHIPS[_i].link, 1);
  for (int d = 0; d < DIRECTIONS; d++) {
    ck_assert_double_ge(platform.dma.costs[d].per_byte * CHIPS[_i].link, 1);
    for (int64_t q = 1; q <= 2 * platform.cores; q++)
      ck_assert_double_le((double)q / curve_shared(&platform.bus.costs[d].per_byte, (double)q), CHIPS[_i].peak);
  }
}
END_TEST

// Between and beyond the numbers of cores that were measured, bandwidth rises and stays within the limits. A little may
// be lost to the later starts.
START_TEST(more_cores_move_no_less) {
  const int chip = _i / 2;
  const int64_t counts[] = {1, 2, 3, 4, 8, 16, 36, 50, load(chip).platform.cores};
  double before = 0;
  for (size_t c = 0; c < G_N_ELEMENTS(counts); c++) {
    const Result result = stream(chip, _i % 2 ? "fill" : "fetch", counts[c], 4096);
    const double bandwidth = (double)result.moved_bytes[_i % 2] / result.simulation.makespan_cycles;
    ck_assert_double_le(bandwidth, fmin(CHIPS[chip].peak, (double)counts[c] * CHIPS[chip].link));
    ck_assert_double_ge(bandwidth, 0.98 * before);
    before = bandwidth;
  }
}
END_TEST

START_TEST(a_box_takes_a_padded_command_for_each_line) {
  // Tiles of 10 lines of 72 bytes, which pad to 96 or 128 in a get and to 80 in a put.
  const Result result = evaluate_yaml("kernel: {loops: {i: 20, j: 36}, compute: 1,\n"
                                      "  arrays: {X: {element: 4, read: [i, j]}, Y: {element: 4, write: [i, j]}}}\n"
                                      "schedule: {tile: {i: 10, j: 18}}",
                                      CHIPS[_i].preset);
  ck_assert_int_eq(result.arrays[0].commands, 40);
  ck_assert_int_eq(result.moved_bytes[DIRECTION_GET], 40 * (CHIPS[_i].get_alignment + 64));
  ck_assert_int_eq(result.moved_bytes[DIRECTION_PUT], 40 * 80);
  ck_assert_uint_eq(result.outside_fit, 0);
}
END_TEST

START_TEST(multicast_needs_nothing_but_the_preset) {
  const Result result = evaluate_yaml("kernel: {preset: gemm, loops: {i: 128, j: 128, k: 128}, compute: 0.01}\n"
                                      "schedule: {grid: {i: 2, j: 4}, multicast: true, tile: {i: 32, j: 32, k: 32}}",
                                      CHIPS[_i].preset);
  ck_assert_double_ge(result.simulation.makespan_cycles, result.bound_cycles);
}
END_TEST

START_TEST(all_of_blackhole_is_more_than_was_measured) {
  ck_assert_uint_eq(stream(1, "fetch", 110, 2048).outside_fit, 0);
  ck_assert_uint_ne(stream(1, "fetch", 120, 2048).outside_fit, 0);
}
END_TEST

Suite *tenstorrent_suite(void) {
  TCase *tests = tcase_create("tenstorrent");
  tcase_add_loop_test(tests, no_rate_beats_a_link_or_the_memory, 0, 2);
  tcase_add_loop_test(tests, more_cores_move_no_less, 0, 4);
  tcase_add_loop_test(tests, a_box_takes_a_padded_command_for_each_line, 0, 2);
  tcase_add_loop_test(tests, multicast_needs_nothing_but_the_preset, 0, 2);
  tcase_add_test(tests, all_of_blackhole_is_more_than_was_measured);
  Suite *suite = suite_create("tenstorrent");
  suite_add_tcase(suite, tests);
  return suite;
}
