#include "machine/small_machine.h"
#include "result/energy.h"
#include "scenario/write.h"
#include "support/brute_force.h"
#include "support/program.h"
#include "support/random_accelerator.h"
#include "support/scratch.h"

// At a joule apiece, each part of the energy is the count that it is charged for.
#define UNIT_PRICES "platform.energy={per_iteration: 1, off_chip_per_byte: 1, on_chip_per_byte: 1, per_command: 1}"
#define MIDDLE "platform.middle={size: 1MiB, per_byte: 0.1, setup: 5}"
#define NETWORK "platform.network={per_byte: 0.1, synchronisation: 10}"

// Ten gets of 400 bytes take 200 cycles each, or 2 us in all. So the run takes 1 nJ for its iterations, 40 for its
// bytes, 1 for its commands, and 5 mW × 2 us = 10.
#define PRICED_FETCH                                                                                                   \
  "platform: {cores: 1, clock: 1GHz, scratchpad: {size: 1MiB}, dma: {setup: 100}, bus: {per_byte: 0.25},\n"            \
  "  energy: {per_iteration: 1pJ, off_chip_per_byte: 10pJ/B, on_chip_per_byte: 0.05pJ, per_command: 0.1nJ,\n"          \
  "    static: 5mW}}\n"                                                                                                \
  "kernel: {preset: fetch, loops: {i: 1000}, compute: 0}\n"                                                            \
  "schedule: {tile: {i: 100}, buffers: 1}\n"

static void assert_charged(Result result, double iterations, double off_chip, double on_chip, double commands) {
  ck_assert_double_eq(result.dynamic_parts.joules[ENERGY_COMPUTATION], iterations);
  ck_assert_double_eq(result.dynamic_parts.joules[ENERGY_OFF_CHIP], off_chip);
  ck_assert_double_eq(result.dynamic_parts.joules[ENERGY_ON_CHIP], on_chip);
  ck_assert_double_eq(result.dynamic_parts.joules[ENERGY_COMMANDS], commands);
  ck_assert_double_eq(result_energy(&result), iterations + off_chip + on_chip + commands);
}

START_TEST(energy_is_the_sum_of_its_prices) {
  const Scenario scenario = scenario_from_yaml(PRICED_FETCH);
  Result result = evaluate_both_ways(&scenario);
  assert_close(1e9 * result.dynamic_joules, 42);
  assert_close(1e9 * result_energy(&result), 52);
  ck_assert(result_evaluate(&scenario, &(ResultOptions){.analytic = true}, &result, NULL));
  assert_close(1e9 * result_energy(&result), 52);
  result = evaluate_1d("fetch", 1000, "kernel.compute=0");
  ck_assert(isnan(result_energy(&result)));
}
END_TEST

// Two middle tiles of 20 rows and one of 5. The controller moves A and C once and B once, in 3 + 3 + 1 commands.
// The core moves B anew for each middle tile: 2 × (800 + 400 + 800) + 200 + 400 + 200 bytes in 2 × 5 + 3 commands.
START_TEST(each_shape_of_middle_tile_counts_as_often_as_it_occurs) {
  assert_charged(evaluate_gemm("{i: 45, j: 10, k: 10}", UNIT_PRICES, MIDDLE, "schedule.middle.tile.i=20"), 4500, 4000,
                 4800, 20);
}
END_TEST

// The controller gets A and B in two halves, and puts C: 3200 + 1600 + 800 bytes in 5 commands. In each half the cores
// get 4 boxes of A and 2 of B and put 2 of C, and the network carries 2 boxes of B and 2 of sums.
START_TEST(multicasts_and_sums_count_under_a_middle_level) {
  assert_charged(evaluate_gemm("{i: 20, j: 10, k: 40}", UNIT_PRICES, MIDDLE, NETWORK, "platform.cores=4",
                               "schedule={middle: {tile: {k: 20}}, grid: {i: 2, k: 2}, multicast: true}"),
                 8000, 5600, 2 * 12 * 400, 5 + 2 * 8);
}
END_TEST

// Three of the four tiles have a halo of 40 bytes from the one before. A core's own copy of it crosses no link.
START_TEST(only_an_exchanged_halo_crosses_the_network) {
#define HALO UNIT_PRICES, "kernel.compute=1", "kernel.arrays.X.read=[i..i+10]"
  assert_charged(evaluate_1d("fetch", 400, HALO, NETWORK, "platform.cores=2", "schedule.sharing=exchange"), 400, 1640,
                 120, 4);
  assert_charged(evaluate_1d("fetch", 400, HALO, "platform.core.copy_per_byte=1", "schedule.sharing=buffer"), 400, 1640,
                 0, 4);
}
END_TEST

START_TEST(a_team_pays_for_a_transfer_once) {
  assert_charged(evaluate_1d("fetch", 1000, UNIT_PRICES, "kernel.compute=1", "schedule.fetch=collaborative",
                             "platform={cores: 4, scratchpad: {scope: cluster}, cluster: {barrier: 1}}"),
                 1000, 4000, 0, 10);
}
END_TEST

// Sixteen lanes read 64 bytes at a time.
START_TEST(a_transaction_of_the_lanes_is_a_command) {
  assert_charged(evaluate_1d("fetch", 1024, UNIT_PRICES, "kernel.compute=1",
                             "schedule={access: direct, tile: {i: 128}}",
                             "platform={lanes: {count: 16}, memory: {transaction: 64}}"),
                 1024, 4096, 0, 64);
}
END_TEST

START_TEST(a_gather_pays_for_the_command_of_each_block) {
  g_autoptr(Scratch) folder = scratch_new();
  scratch_write(folder, "pairs.csv", "source,destination\n0,0\n1,1\n10,2\n11,3\n20,4\n21,5\n");
  g_autofree char *gather = g_strdup_printf("kernel.arrays.X.gather=%s/pairs.csv", folder);
  assert_charged(evaluate_1d("fetch", 6, UNIT_PRICES, "kernel.compute=1", gather, "schedule.encoding=commands"), 6, 24,
                 0, 3);
}
END_TEST

static double bytes_of(const BruteTraffic *traffic) {
  return (double)(traffic->bytes[DIRECTION_GET] + traffic->bytes[DIRECTION_PUT]);
}

START_TEST(dynamic_energy_equals_brute_force) {
  int with_sums = 0, with_multicast = 0, with_middle = 0, with_returns = 0;
  for (uint32_t seed = 0; seed < 500; seed++) {
    Scenario scenario;
    const RandomOptions options = {.most_cores = 12, .most_steps = 12, .most_trips = 16, .triangular = seed % 5 == 0};
    if (options.triangular)
      random_scenario(seed, &options, &scenario);
    else
      random_accelerator(seed, random_accelerator_mix(seed), &options, &scenario);
    scenario.platform.energy =
        (Energy){.per_iteration = 2, .off_chip_per_byte = 7, .on_chip_per_byte = 3, .per_command = 11};
    const BruteForce count = brute_force(&scenario);
    const double expected = 2 * (double)count.iterations + 7 * bytes_of(&count.off_chip) +
                            3 * (bytes_of(&count.middle) + (double)(count.multicast_bytes + count.sum_bytes)) +
                            11 * (double)(count.off_chip.commands + count.middle.commands);
    g_auto(Plans) plans;
    ck_assert(plans_init(&plans, &scenario, NULL));
    ck_assert_msg(energy_dynamic(&plans) == expected, "seed %u: %g, not %g", seed, energy_dynamic(&plans), expected);
    with_sums += count.sum_bytes > 0;
    with_multicast += count.multicast_bytes > 0;
    with_middle += count.middle.commands > 0;
    with_returns += count.returns > 0;
  }
  ck_assert_int_gt(MIN(MIN(with_sums, with_multicast), MIN(with_middle, with_returns)), 10);
}
END_TEST

START_TEST(small_energies_survive_being_written) {
  const Scenario given = scenario_from_yaml(PRICED_FETCH, "platform.energy.per_iteration=1fJ");
  g_autofree char *yaml = scenario_to_yaml(&given, NULL);
  const Scenario read = scenario_from_yaml(yaml);
  const Energy expected = {1e-15, 1e-11, 5e-14, 1e-10, 5e-3};
  ck_assert_mem_eq(&read.platform.energy, &expected, sizeof expected);
}
END_TEST

START_TEST(the_commands_report_energy) {
  g_autoptr(Scratch) folder = scratch_new();
  scratch_write(folder, "s.yaml", PRICED_FETCH);
  assert_prints(folder, "dmatile run s.yaml | grep Energy",
                "Energy           52 nJ: computation 1.9%, off-chip traffic 76.9%, commands 1.9%, static 19.2%\n");
  g_autofree char *explained = program_output(folder, "dmatile explain s.yaml");
  assert_contains(explained, "40 nJ (76.9%) on off-chip traffic");
  g_autofree char *swept = program_output(folder, "dmatile sweep s.yaml --vary platform.energy.static=1mW..3mW "
                                                  "--vary platform.energy.per_iteration=500fJ..1pJ:500fJ");
  ck_assert_int_eq(csv_text_rows(swept), 6);
  assert_close(1e9 * csv_text_number(swept, 0, "energy_joules"), 41.5 + 2);
  assert_close(1e9 * csv_text_number(swept, 5, "energy_joules"), 42 + 6);
  g_autofree char *plain = program_output(NULL, "dmatile run tests/cases/gemm.yaml");
  ck_assert_ptr_null(strstr(plain, "Energy"));
}
END_TEST

START_TEST(bad_energies_are_refused_where_they_stand) {
  static const char *const CASES[][2] = {
      {"static: 1mW", "s.yaml:3: platform.energy.static: a power needs platform.clock"},
      {"static: 1mJ", "it must be a power"},
      {"per_command: 2pJ/B", "it must be an energy"},
      {"per_iteration: 2pj", "did you mean pJ?"},
      {"per_iteration: 1e-30", "must be 0 or at least"},
      {"off_chip_per_byte: 2pJ/bit", "it is 16pJ/B"},
  };
  g_autoptr(Scratch) folder = scratch_new();
  for (size_t c = 0; c < G_N_ELEMENTS(CASES); c++) {
    g_autofree char *yaml = g_strdup_printf("platform:\n  preset: cell\n  energy: {%s}\n"
                                            "kernel: {preset: fetch, loops: {i: 8}}\nschedule: {tile: {i: 8}}\n",
                                            CASES[c][0]);
    scratch_write(folder, "s.yaml", yaml);
    g_auto(Ran) ran = program_run(folder, "dmatile run s.yaml");
    assert_fails(ran, 2, CASES[c][1]);
  }
}
END_TEST

Suite *energy_suite(void) {
  Suite *suite = suite_create("energy");
  TCase *tests = tcase_create("energy");
  tcase_add_test(tests, energy_is_the_sum_of_its_prices);
  tcase_add_test(tests, each_shape_of_middle_tile_counts_as_often_as_it_occurs);
  tcase_add_test(tests, multicasts_and_sums_count_under_a_middle_level);
  tcase_add_test(tests, only_an_exchanged_halo_crosses_the_network);
  tcase_add_test(tests, a_team_pays_for_a_transfer_once);
  tcase_add_test(tests, a_transaction_of_the_lanes_is_a_command);
  tcase_add_test(tests, a_gather_pays_for_the_command_of_each_block);
  tcase_add_test(tests, dynamic_energy_equals_brute_force);
  tcase_add_test(tests, small_energies_survive_being_written);
  tcase_add_test(tests, the_commands_report_energy);
  tcase_add_test(tests, bad_energies_are_refused_where_they_stand);
  suite_add_tcase(suite, tests);
  return suite;
}
