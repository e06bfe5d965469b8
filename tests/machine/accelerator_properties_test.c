// What must hold of every scenario, tried on seeded random ones with grids, multicast, spilt sums and the like.
#include "scenario/write.h"
#include "schedule/capacity.h"
#include "support/evaluate.h"
#include "support/random_accelerator.h"

// These cut a transfer into many commands, which makes a long run slow without shortcuts.
static const unsigned MANY_COMMANDS = ACCELERATOR_MAX_LINES | ACCELERATOR_BLOCK;

static bool was_shortened(const Result *result) { return result->simulation.simulated_steps < result->steps / 2; }

START_TEST(shortcuts_change_no_column_for_any_pair_of_features) {
  for (uint32_t seed = 0; seed < ACCELERATOR_FEATURES * FEATURES; seed++) {
    Scenario scenario;
    const RandomOptions options = {.features = 1U << seed / ACCELERATOR_FEATURES, .most_cores = 12, .most_steps = 30};
    random_accelerator(seed, 1U << seed % ACCELERATOR_FEATURES, &options, &scenario);
    evaluate_both_ways(&scenario);
  }
}
END_TEST

START_TEST(shortcuts_change_no_column_of_a_long_mixed_run) {
  int shortened = 0;
  for (uint32_t seed = 0; seed < 300; seed++) {
    Scenario scenario;
    const RandomOptions options = {.mixed = seed % 2 == 1,
                                   .most_cores = 12,
                                   .most_steps = 600,
                                   .starts = seed % 4 == 0 ? STARTS_STAGGERED : STARTS_TOGETHER,
                                   .costs = seed % 3};
    random_accelerator(seed, random_accelerator_mix(seed) & ~(seed % 5 > 0 ? MANY_COMMANDS : 0), &options, &scenario);
    const Result result = evaluate_both_ways(&scenario);
    shortened += was_shortened(&result);
    double sum = 0;
    for (int activity = 0; activity < ACTIVITIES; activity++) sum += result.simulation.activity_cycles[activity];
    assert_close(sum, result.simulation.makespan_cycles);
  }
  ck_assert_int_gt(shortened, 60);
}
END_TEST

START_TEST(shortcuts_change_no_column_on_whole_chips) {
  static const char *const PRESETS[] = {"wormhole", "blackhole", "cell", "p2012", NULL};
  for (uint32_t seed = 0; seed < 80; seed++) {
    Scenario scenario;
    const RandomOptions on_preset = {.presets = PRESETS, .mixed = seed % 3 == 0, .most_steps = 20, .most_trips = 300};
    const RandomOptions many = {
        .least_cores = 96, .most_cores = 128, .mixed = true, .most_steps = 20, .most_trips = 300};
    random_accelerator(seed, random_accelerator_mix(seed), seed % 4 > 0 ? &on_preset : &many, &scenario);
    evaluate_both_ways(&scenario);
  }
}
END_TEST

// With no setup, a command can start in the tick in which another ends, and round costs make many events coincide.
static void make_costs_round(uint32_t seed, Scenario *scenario) {
  Platform *platform = &scenario->platform;
  for (int d = 0; d < DIRECTIONS; d++) {
    DmaCosts *dma = &platform->dma.costs[d];
    *dma = (DmaCosts){
        .setup = seed % 5 == 0 ? 64 : 0, .issue = seed % 7 == 0 ? 16 : 0, .per_command = dma->per_command > 0 ? 32 : 0};
    platform->bus.costs[d] = (BusCosts){.per_byte = {1, {{1, seed % 11 == 0 ? 0 : 0.25}}}};
  }
  platform->core.overhead = platform->middle.setup = platform->network.per_command = 0;
  platform->network.synchronisation = seed % 3 == 0 ? 16 : 0;
  platform->network.per_byte = seed % 13 < 4 ? 0.25 : 0;
  platform->middle.per_byte.points[0].value = seed % 8 == 2 ? 0 : 0.125;
  scenario->kernel.compute = seed / 2 % 4;
  scenario->kernel.compute_per_step.count = 0;
}

START_TEST(running_ahead_is_exact_with_round_costs_and_with_none) {
  for (uint32_t seed = 0; seed < 400; seed++) {
    Scenario scenario;
    const RandomOptions options = {.features = seed % 2 == 1 ? FEATURE_QUEUE : 0,
                                   .mixed = seed % 4 > 0,
                                   .most_cores = 12,
                                   .most_steps = seed % 4 > 0 ? 20 : 200,
                                   .most_trips = 400,
                                   .starts = STARTS_TOGETHER};
    random_accelerator(seed, random_accelerator_mix(seed), &options, &scenario);
    make_costs_round(seed, &scenario);
    evaluate_both_ways(&scenario);
  }
}
END_TEST

// While the bus runs ahead by a setup, a quick multicast can resume a core, whose commands then precede others' in a
// limited or shared queue.
START_TEST(a_multicast_quicker_than_a_setup_keeps_the_queues_in_order) {
  for (uint32_t seed = 0; seed < 300; seed++) {
    Scenario scenario;
    const RandomOptions options = {.features =
                                       (seed % 3 > 0 ? FEATURE_SHARED_ENGINE : 0) | (seed % 3 < 2 ? FEATURE_QUEUE : 0),
                                   .most_cores = 12,
                                   .most_steps = 40,
                                   .most_trips = 100};
    const unsigned sums = seed % 4 == 0 ? ACCELERATOR_SPLIT : seed % 4 == 1 ? 0 : ACCELERATOR_SPILL;
    random_accelerator(seed, ACCELERATOR_MULTICAST | sums, &options, &scenario);
    Platform *platform = &scenario.platform;
    for (int d = 0; d < DIRECTIONS; d++) platform->dma.costs[d] = (DmaCosts){.setup = 200};
    platform->core.overhead = platform->network.per_byte = platform->network.per_command = 0;
    platform->network.synchronisation = seed % 5;
    scenario.kernel.compute = 0;
    evaluate_both_ways(&scenario);
  }
}
END_TEST

// A skip that landed on steps of another kind would trip the scratchpad's checks, or deadlock.
START_TEST(coupled_cores_can_be_extrapolated) {
  const ResultOptions hasty = {.machine = {.tolerance = 0.03, .step_limit = 6000}};
  int extrapolated = 0, within = 0;
  for (uint32_t seed = 0; seed < 200; seed++) {
    Scenario scenario;
    const RandomOptions options = {.features = seed % 2 == 0 ? FEATURE_VARIATION : 0,
                                   .mixed = seed % 3 == 0,
                                   .most_cores = 6,
                                   .most_steps = 20000,
                                   .most_loops = 3,
                                   .starts = STARTS_STAGGERED,
                                   .costs = COSTS_TRANSFER};
    random_accelerator(seed, random_accelerator_mix(seed) & ~MANY_COMMANDS, &options, &scenario);
    Result estimate;
    g_autoptr(GError) error = NULL;
    const bool finished = result_evaluate(&scenario, &hasty, &estimate, &error);
    ck_assert_msg(finished || error->code == ERROR_STEP_LIMIT, "seed %u: %s", seed, finished ? "" : error->message);
    if (!finished || !estimate.simulation.extrapolated) continue;
    extrapolated++;
    const double exact = evaluate_once(&scenario).simulation.makespan_cycles;
    within += fabs(estimate.simulation.makespan_cycles / exact - 1) < hasty.machine.tolerance;
  }
  ck_assert_int_gt(extrapolated, 5);
  ck_assert_int_gt(within, 0.9 * extrapolated);
}
END_TEST

static void assert_infeasible(const Scenario *scenario, uint32_t seed) {
  Result result;
  g_autoptr(GError) error = NULL;
  ck_assert_msg(!result_evaluate(scenario, &(ResultOptions){0}, &result, &error) && error->code == ERROR_INFEASIBLE,
                "seed %u", seed);
}

// The machine's own grants check the exact fit, and the tuner steers by capacity_needed.
START_TEST(an_exact_fit_runs_and_a_byte_less_is_infeasible) {
  for (uint32_t seed = 0; seed < 600; seed++) {
    Scenario scenario;
    const RandomOptions options = {
        .features = seed % 3 > 0 ? FEATURE_MIDDLE : 0, .mixed = seed % 2 == 0, .most_cores = 8, .most_trips = 40};
    random_accelerator(seed, random_accelerator_mix(seed), &options, &scenario);
    const Result roomy = evaluate_once(&scenario);
    if (!scenario.schedule.uses_middle) ck_assert_int_eq(capacity_needed(&scenario), roomy.scratchpad_bytes);
    Platform *platform = &scenario.platform;
    platform->scratchpad.size = roomy.scratchpad_bytes;
    platform->middle.size = MAX(roomy.middle_bytes, 1); // 0 would mean that there is none
    ck_assert_double_eq(evaluate_once(&scenario).simulation.makespan_cycles, roomy.simulation.makespan_cycles);
    platform->scratchpad.size--;
    assert_infeasible(&scenario, seed);
    platform->scratchpad.size++;
    if (--platform->middle.size > 0) assert_infeasible(&scenario, seed);
  }
}
END_TEST

static void assert_same_result(const char *text, const Result *expected) {
  const Scenario loaded = scenario_from_yaml(text);
  const Result result = evaluate_once(&loaded);
  ck_assert_msg(result.simulation.makespan_cycles == expected->simulation.makespan_cycles &&
                    result.scratchpad_bytes == expected->scratchpad_bytes &&
                    result.middle_bytes == expected->middle_bytes &&
                    memcmp(result.moved_bytes, expected->moved_bytes, sizeof result.moved_bytes) == 0,
                "%.3000s", text);
}

START_TEST(a_written_scenario_has_the_same_result) {
  for (uint32_t seed = 0; seed < 150; seed++) {
    Scenario scenario;
    const RandomOptions options = {.mixed = seed % 2 == 1, .most_cores = 8, .most_steps = 10, .most_trips = 100};
    random_accelerator(seed, random_accelerator_mix(seed), &options, &scenario);
    const Result result = evaluate_once(&scenario);
    json_auto_t *object = scenario_to_json(&scenario);
    g_autofree char *yaml = scenario_to_yaml(&scenario, NULL), *json = json_dumps(object, 0);
    assert_same_result(yaml, &result);
    assert_same_result(json, &result);
  }
}
END_TEST

Suite *accelerator_properties_suite(void) {
  Suite *suite = suite_create("accelerator_properties");
  TCase *tests = tcase_create("accelerator_properties");
  tcase_add_test(tests, shortcuts_change_no_column_for_any_pair_of_features);
  tcase_add_test(tests, shortcuts_change_no_column_of_a_long_mixed_run);
  tcase_add_test(tests, shortcuts_change_no_column_on_whole_chips);
  tcase_add_test(tests, running_ahead_is_exact_with_round_costs_and_with_none);
  tcase_add_test(tests, a_multicast_quicker_than_a_setup_keeps_the_queues_in_order);
  tcase_add_test(tests, coupled_cores_can_be_extrapolated);
  tcase_add_test(tests, an_exact_fit_runs_and_a_byte_less_is_infeasible);
  tcase_add_test(tests, a_written_scenario_has_the_same_result);
  suite_add_tcase(suite, tests);
  return suite;
}
