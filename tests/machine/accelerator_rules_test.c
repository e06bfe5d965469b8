// Grids, multicast, split and spilt sums and the ways to store an array, against the rules worked out by brute force.
#include "result/plans.h"
#include "scenario/write.h"
#include "support/brute_force.h"
#include "support/evaluate.h"
#include "support/random_accelerator.h"
#include "support/random_draw.h"

// The older features that the brute force knows.
static const unsigned KNOWN = FEATURE_BUFFER_SHARING | FEATURE_MAX_COMMAND | FEATURE_ALIGNMENT | FEATURE_ARRAY_BUFFERS |
                              FEATURE_LOOP_ORDER | FEATURE_DIRECTIONAL_COSTS;

static void assert_equal(const Scenario *scenario, const char *what, int64_t actual, int64_t expected) {
  if (actual != expected)
    ck_abort_msg("%s: %jd, not %jd, in\n%s", what, (intmax_t)actual, (intmax_t)expected,
                 scenario_to_yaml(scenario, NULL));
}
#define ASSERT_EQUAL(actual, expected) assert_equal(scenario, #actual, actual, expected)

static void assert_traffic(const Scenario *scenario, const Result *result, const BruteForce *expected) {
  ArrayPlan sum = {0};
  for (const ArrayPlan *array = result->arrays; array < result->arrays + result->array_count; array++) {
    sum.commands += array->commands;
    sum.lines += array->lines;
    sum.middle_bytes += array->middle_bytes;
    sum.middle_commands += array->middle_commands;
    sum.middle_lines += array->middle_lines;
    sum.multicast_bytes += array->multicast_bytes;
  }
  ASSERT_EQUAL(result->moved_bytes[DIRECTION_GET], expected->off_chip.bytes[DIRECTION_GET]);
  ASSERT_EQUAL(result->moved_bytes[DIRECTION_PUT], expected->off_chip.bytes[DIRECTION_PUT]);
  ASSERT_EQUAL(result->refetched_bytes, expected->refetched_bytes);
  ASSERT_EQUAL(sum.commands, expected->off_chip.commands);
  ASSERT_EQUAL(sum.lines, expected->off_chip.lines);
  ASSERT_EQUAL(sum.middle_bytes, expected->middle.bytes[DIRECTION_GET] + expected->middle.bytes[DIRECTION_PUT]);
  ASSERT_EQUAL(sum.middle_commands, expected->middle.commands);
  ASSERT_EQUAL(sum.middle_lines, expected->middle.lines);
  ASSERT_EQUAL(sum.multicast_bytes, expected->multicast_bytes);
}

// Whether an index has a stride or two indices move together, so that the boxes of a rectangle of tiles leave gaps.
static bool leaves_gaps(const Kernel *kernel, const Array *array) {
  for (int loop = 0; loop < kernel->loop_count; loop++) {
    int moved = 0;
    for (const Index *index = array->index; index < array->index + array->dimensions; index++) {
      if (index->low.per_loop[loop] > index->high.constant - index->low.constant + 1) return true;
      moved += index->high.per_loop[loop] != 0;
    }
    if (moved > 1) return true;
  }
  return false;
}

// A core holds those gaps too, which the union of its steps' boxes leaves out.
static bool holds_gaps(const Kernel *kernel) {
  for (const Array *array = kernel->arrays; array < kernel->arrays + kernel->array_count; array++)
    if (array->home == HOME_SCRATCHPAD && leaves_gaps(kernel, array)) return true;
  return false;
}

static void assert_counts(const Scenario *scenario, const Result *result, const BruteForce *expected) {
  ASSERT_EQUAL(result->tiles, expected->tiles);
  ASSERT_EQUAL(result->steps, expected->steps);
  ASSERT_EQUAL(result->active_cores, expected->active_cores);
  assert_traffic(scenario, result, expected);
  ASSERT_EQUAL(result->middle_bytes, expected->middle_bytes);
  if (holds_gaps(&scenario->kernel))
    ck_assert_int_ge(result->scratchpad_bytes, expected->scratchpad_bytes);
  else
    ASSERT_EQUAL(result->scratchpad_bytes, expected->scratchpad_bytes);
  ASSERT_EQUAL(expected->early_returns, 0);
}

// Whether costs that change in their tenth digit move the brute force's own makespan in its seventh.
static bool is_chaotic(const Scenario *scenario, double makespan) {
  g_autofree Scenario *nudged = g_memdup2(scenario, sizeof *scenario);
  nudged->platform.bus.costs[DIRECTION_GET].per_byte.points[0].value *= 1 + 1e-10;
  nudged->platform.middle.setup *= 1 + 2e-10;
  nudged->platform.host.launch *= 1 + 3e-10;
  return fabs(brute_force(nudged).makespan_cycles / makespan - 1) > 1e-7;
}

typedef struct {
  int chaotic, returning, multicasting;
} Tally;

static void compare(const Scenario *scenario, Tally *tally) {
  const Result result = evaluate_once(scenario);
  const BruteForce expected = brute_force(scenario);
  assert_counts(scenario, &result, &expected);
  tally->returning += expected.returns > 0;
  tally->multicasting += expected.multicast_bytes > 0;
  if (fabs(result.simulation.makespan_cycles - expected.makespan_cycles) <= 1e-6 * result.simulation.makespan_cycles)
    return;
  ck_assert_msg(is_chaotic(scenario, expected.makespan_cycles), "%.12g cycles, not %.12g, in\n%s",
                result.simulation.makespan_cycles, expected.makespan_cycles, scenario_to_yaml(scenario, NULL));
  tally->chaotic++;
}

START_TEST(each_feature_equals_brute_force) {
  Tally tally = {0};
  for (uint32_t seed = 0; seed < 20 * ACCELERATOR_FEATURES; seed++) {
    Scenario scenario;
    const RandomOptions options = {.most_cores = 12, .most_steps = 20, .most_trips = 14, .costs = seed % 3};
    random_accelerator(seed, 1U << seed % ACCELERATOR_FEATURES, &options, &scenario);
    compare(&scenario, &tally);
  }
  ck_assert_int_le(tally.chaotic, 3);
}
END_TEST

START_TEST(mixed_features_equal_brute_force) {
  Tally tally = {0};
  for (uint32_t seed = 0; seed < 1000; seed++) {
    Scenario scenario;
    const RandomOptions options = {.features = seed % 2 == 1 ? KNOWN & seed * 2654435761U >> 7 : 0,
                                   .most_cores = 12,
                                   .most_steps = 30,
                                   .most_trips = 16,
                                   .costs = seed % 3};
    random_accelerator(seed, random_accelerator_mix(seed), &options, &scenario);
    compare(&scenario, &tally);
  }
  ck_assert_int_le(tally.chaotic, 10);
  ck_assert_int_ge(tally.returning, 150);
  ck_assert_int_ge(tally.multicasting, 250);
}
END_TEST

START_TEST(a_hundred_cores_equal_brute_force) {
  Tally tally = {0};
  for (uint32_t seed = 0; seed < 40; seed++) {
    Scenario scenario;
    const RandomOptions options = {
        .least_cores = 96, .most_cores = 128, .most_steps = 10, .most_trips = 48, .most_loops = 3, .ragged = true};
    random_accelerator(seed, random_accelerator_mix(seed), &options, &scenario);
    compare(&scenario, &tally);
  }
  ck_assert_int_le(tally.chaotic, 2);
}
END_TEST

#define ODD_READ(indices)                                                                                              \
  "loops: {i: 23, j: 9, k: 7}, arrays: {X: {element: 2, read: " indices "}, Y: {element: 4, write: [i, j]}}"

static const char *const ODD_KERNELS[] = {
    ODD_READ("[i+j+k]"),
    ODD_READ("[i-j, j]"),
    ODD_READ("[[i, k], [k, i]]"),
    ODD_READ("[[i-1, j], [i+9, j+2]]"),
    ODD_READ("[3*i, 2*k..2*k+1]"),
    ODD_READ("[20-i, 4-k..5-k]"),
    ODD_READ("[0..i, k]"),
    ODD_READ("[j..2*j, k-2]"),
    ODD_READ("[7]"),
    ODD_READ("[10*i+k-5]"),
    "loops: {i: 23, j: 9}, arrays: {X: {element: 2, read: [i-2..i+1]}, Z: {element: 2, read: [j]}}",
    "loops: {i: 23, j: 9}, arrays: {Y: {element: 2, write: [22-i, j+4]}}",
    "loops: {i: 3..20, k: -2..6}, arrays: {X: {element: 2, read: [i+k]}, Y: {element: 2, write: [[i], [i+40]]}}",
    "loops: {i: 11, k: 9}, arrays: {X: {element: 2, read: [k]}, Y: {element: 2, write: [2*i..2*i+1, 0..2]}}",
    "loops: {i: 23, j: i+1}, arrays: {X: {element: 4, read: [i-1..i+1, j-2..j+2]}, Y: {element: 4, write: [i, j]}}",
    "loops: {i: 23, j: i..22}, arrays: {X: {element: 4, read: [j-3]}, Y: {element: 2, write: [i]}}",
    "loops: {i: 24, j: i-2..i+2}, arrays: {A: {element: 8, read: [i, j-i]}, X: {element: 4, read: [j]}}",
    "loops: {i: 12, j: 0..i, k: j..i}, arrays: {A: {element: 4, read: [i, k]}, B: {element: 4, read: [k, j]}, "
    "C: {element: 4, write: [i, j]}}",
};

static void draw_odd(GRand *random, unsigned features, Scenario *scenario) {
  Schedule *schedule = &scenario->schedule;
  const bool bounded = kernel_is_bounded(&scenario->kernel), on_grid = !bounded && chance(random, 0.6);
  schedule->omitted = (Choices){0};
  schedule->cores = on_grid ? 1 : between(random, 1, 7);
  schedule->buffers = between(random, 1, 4);
  for (int loop = 0; loop < scenario->kernel.loop_count; loop++) {
    const int64_t size = between(random, 1, 6);
    schedule->tile[loop] = MIN(size, scenario->kernel.loops[loop].trips);
    if (on_grid) schedule->cores *= schedule->grid[loop] = chance(random, 0.5) ? 1 : between(random, 2, 3);
  }
  if (chance(random, 0.2)) schedule->sharing = SHARING_BUFFER;
  if (bounded) features &= ~(unsigned)(ACCELERATOR_MULTIPLE | ACCELERATOR_SPILL | ACCELERATOR_SCRATCH);
  random_accelerator_switch_on(random, features, &(RandomOptions){0}, scenario);
}

START_TEST(odd_indices_and_bounds_equal_brute_force) {
  g_autofree char *yaml = g_strdup_printf(
      "platform: {cores: 27, scratchpad: {size: 1MiB}, dma: {setup: 9, per_line: 2}, bus: {per_byte: 0.3},"
      " core: {copy_per_byte: 0.1}, network: {per_byte: 0.2, synchronisation: 7}}\nkernel: {compute: 2, %s}",
      ODD_KERNELS[_i]);
  const Scenario plain = scenario_from_yaml(yaml);
  g_autoptr(GRand) random = g_rand_new_with_seed(_i);
  Tally tally = {0};
  int compared = 0;
  for (uint32_t seed = 0; seed < 100; seed++) {
    Scenario scenario = plain;
    draw_odd(random, random_accelerator_mix(seed), &scenario);
    g_auto(Plans) plans;
    if (!plans_init(&plans, &scenario, NULL)) continue;
    evaluate_both_ways(&scenario);
    compare(&scenario, &tally);
    compared++;
  }
  ck_assert_int_ge(compared, 20);
  ck_assert_int_le(tally.chaotic, compared / 10);
}
END_TEST

// The controller is one core whose tiles are the middle tiles, and to which the middle memory is a scratchpad.
START_TEST(a_middle_level_moves_what_its_controller_would) {
  for (uint32_t seed = 0; seed < 200; seed++) {
    Scenario given, controller;
    const RandomOptions options = {.features = FEATURE_MIDDLE, .most_cores = 8, .most_steps = 30, .most_trips = 16};
    random_accelerator(seed, random_accelerator_mix(seed), &options, &given);
    controller = given;
    controller.schedule = (Schedule){.cores = 1, .buffers = 1, .partial_sums = given.schedule.partial_sums};
    memcpy(controller.schedule.tile, given.schedule.middle_tile, sizeof given.schedule.tile);
    memcpy(controller.schedule.order, given.schedule.order, sizeof given.schedule.order);
    for (Array *array = controller.kernel.arrays; array < controller.kernel.arrays + given.kernel.array_count; array++)
      if (array->home == HOME_MIDDLE) array->home = HOME_SCRATCHPAD;
    const Result result = evaluate_once(&given);
    const BruteForce expected = brute_force(&controller);
    assert_traffic(&given, &result, &expected);
    ck_assert_int_eq(expected.early_returns, 0);
  }
}
END_TEST

Suite *accelerator_rules_suite(void) {
  Suite *suite = suite_create("accelerator_rules");
  TCase *tests = tcase_create("accelerator_rules");
  tcase_add_test(tests, each_feature_equals_brute_force);
  tcase_add_test(tests, mixed_features_equal_brute_force);
  tcase_add_test(tests, a_hundred_cores_equal_brute_force);
  tcase_add_test(tests, a_middle_level_moves_what_its_controller_would);
  tcase_add_loop_test(tests, odd_indices_and_bounds_equal_brute_force, 0, G_N_ELEMENTS(ODD_KERNELS));
  suite_add_tcase(suite, tests);
  return suite;
}
