// The verdicts on seeded random kernels and schedules, against their execution on real integers.
#include "support/execution.h"

#include "scenario/write.h"
#include "schedule/legality/legality.h"
#include "support/evaluate.h"
#include "support/step_interference.h"

enum { BATCHES = 6, KERNELS = 500, ORDERS = 3 };

static int pick(GRand *random, int count) { return g_rand_int_range(random, 0, count); }

static const char LOOPS[] = "ijk";

// `usual` is the loop that this dimension mostly follows.
static void draw_index(GRand *random, int loops, int usual, bool may_be_range, GString *text) {
  const char one = LOOPS[usual], other = LOOPS[pick(random, loops)];
  const int shift = pick(random, 2) ? 0 : pick(random, 5) - 2;
  switch (pick(random, 16)) {
  case 0:
    g_string_append_printf(text, "%c+%c%+d", one, other, shift);
    break;
  case 1:
    g_string_append_printf(text, "2*%c%+d", one, shift);
    break;
  case 2:
    g_string_append_printf(text, "%d-%c", 5 + pick(random, 8), one);
    break;
  case 3:
    g_string_append_printf(text, "%c%+d", other, shift);
    break;
  case 4:
    g_string_append_printf(text, "%c+%d", one, 3 + pick(random, 12));
    break;
  case 5:
    g_string_append_printf(text, "%d", shift);
    break;
  default:
    g_string_append_printf(text, "%c%+d", one, shift);
    if (may_be_range && pick(random, 6) == 0) g_string_append_printf(text, "..%c%+d", one, shift + 1);
  }
}

// The caller frees it.
static char *draw_references(GRand *random, int loops, int first_loop, int dimensions, int count, bool ranges) {
  GString *text = g_string_new("[");
  for (int r = 0; r < count; r++) {
    for (int d = 0; d < dimensions; d++) {
      g_string_append(text, d > 0 ? ", " : r > 0 ? "], [" : "[");
      draw_index(random, loops, (first_loop + d) % loops, ranges, text);
    }
  }
  return g_string_free(g_string_append(text, "]]"), FALSE);
}

// A is read and written, mostly at different indices. B is read, and C, if it is there, is written and may accumulate.
static void draw_arrays(GRand *random, int loops, GString *text) {
  const int dimensions = 1 + pick(random, MIN(loops, 2)), first = pick(random, 3) ? loops - dimensions : 0;
  const int kind = pick(random, 8);
  g_autofree char *write =
      draw_references(random, loops, first, dimensions, kind > 0 && pick(random, 8) == 0 ? 2 : 1, false);
  g_autofree char *read = draw_references(random, loops, first, dimensions, 1 + pick(random, 3), true);
  g_autofree char *input = draw_references(random, loops, 0, dimensions, 1 + pick(random, 2), true);
  g_string_append_printf(text, "  arrays:\n    A: {element: 4, read: %s, write: %s}\n    B: {element: 4, read: %s}\n",
                         kind == 0   ? write
                         : kind == 1 ? "none"
                                     : read,
                         write, input);
  if (pick(random, 6) > 0) return;
  g_autofree char *sum = draw_references(random, loops, first, dimensions, 1, false);
  g_string_append_printf(text, "    C: {element: 4, read: %s, write: %s}\n", pick(random, 2) ? sum : "none", sum);
}

static char *draw_scenario(GRand *random) {
  static const char *const BOUNDS[] = {"i+1", "i", "i..7", "i..i+2"}, *const ORDERS_OF_TWO[] = {"none", "none",
                                                                                                "[j, i]"};
  static const char *const SHARINGS[] = {"replicate", "replicate", "replicate", "replicate", "buffer", "exchange"};
  const int loops = 1 + pick(random, 3);
  GString *text = g_string_new(NULL);
  g_string_printf(text,
                  "platform: {cores: 27, scratchpad: {size: 1MiB}, bus: {per_byte: 1}, dma: {setup: %d}}\n"
                  "kernel:\n  compute: 1\n  loops:\n",
                  pick(random, 2) * 100);
  for (int loop = 0; loop < loops; loop++)
    if (loop > 0 && pick(random, 6) == 0)
      g_string_append_printf(text, "    %c: %s\n", LOOPS[loop], BOUNDS[pick(random, G_N_ELEMENTS(BOUNDS))]);
    else
      g_string_append_printf(text, "    %c: %d\n", LOOPS[loop], 2 + pick(random, 7));
  draw_arrays(random, loops, text);
  g_string_append_printf(text, "schedule:\n  cores: %d\n  buffers: %d\n  order: %s\n  sharing: %s\n",
                         pick(random, 2) ? 1 : 2 + pick(random, 3), pick(random, 2) ? 1 : 2 + pick(random, 2),
                         ORDERS_OF_TWO[loops > 1 ? pick(random, 3) : 0],
                         SHARINGS[pick(random, G_N_ELEMENTS(SHARINGS))]);
  if (pick(random, 8) == 0) g_string_append_printf(text, "  array_buffers: {A: %d}\n", 1 + pick(random, 2));
  for (int loop = 0; loop < loops; loop++)
    if (pick(random, 3) > 0) g_string_append_printf(text, "  tile.%c: %d\n", LOOPS[loop], 1 + pick(random, 4));
  return g_string_free(text, FALSE);
}

static bool always_agrees(const Plan *plan) {
  for (uint32_t order = 0; order < ORDERS; order++)
    if (!execution_agrees(plan, order)) return false;
  return true;
}

// Whether it goes wrong as it is, or would if no transfer waited.
static bool can_go_wrong(const Plan *plan) {
  Plan without_waiting = *plan;
  without_waiting.precedence = NULL;
  return !always_agrees(plan) || !always_agrees(&without_waiting);
}

static void check_alternative(const char *yaml, const char *message) {
  const char *const CLAUSE = "a legal schedule is ", *schedule = strstr(message, CLAUSE);
  if (schedule == NULL) {
    // Then even one tile for the whole nest must go wrong, by the gaps in its put.
    Scenario whole = scenario_from_yaml(yaml);
    for (int loop = 0; loop < whole.kernel.loop_count; loop++)
      whole.schedule.tile[loop] = whole.kernel.loops[loop].trips;
    g_auto(Plan) plan;
    ck_assert_msg(plan_init(&plan, &whole, NULL) && execution_steps_interfere(&plan), "%s\n%s", message, yaml);
    return;
  }
  g_autofree char *assignment = g_strconcat("schedule=", schedule + strlen(CLAUSE), NULL);
  const Scenario scenario = scenario_from_yaml(yaml, assignment);
  g_auto(Plan) plan;
  ck_assert_msg(plan_init(&plan, &scenario, NULL) && legality_check(&scenario, &plan, NULL) && always_agrees(&plan),
                "%s is not legal for\n%s", assignment, yaml);
}

START_TEST(an_accepted_schedule_computes_the_same_and_a_refusal_has_a_cause) {
  g_autoptr(GRand) random = g_rand_new_with_seed(_i);
  int ordered = 0, waiting = 0, refused = 0, caught = 0;
  for (int number = 0; number < KERNELS; number++) {
    g_autofree char *yaml = draw_scenario(random);
    Scenario scenario;
    g_auto(Plan) plan = {0};
    if (!scenario_load_text(&scenario, yaml, NULL, NULL) || !plan_init(&plan, &scenario, NULL)) continue;
    g_autoptr(GError) error = NULL;
    const bool interferes = execution_steps_interfere(&plan);
    if (legality_check(&scenario, &plan, &error)) {
      ck_assert_msg(always_agrees(&plan), "this is accepted, but computes something else:\n%s", yaml);
      ordered += interferes;
      waiting += plan.waits && can_go_wrong(&plan);
      continue;
    }
    ck_assert_msg(interferes, "%s\nbut the steps are independent:\n%s", error->message, yaml);
    refused++;
    caught += can_go_wrong(&plan);
    check_alternative(yaml, error->message);
  }
  // The kernels reach both verdicts, and execution can tell them apart.
  ck_assert_int_ge(ordered, KERNELS / 20);
  ck_assert_int_ge(waiting, KERNELS / 25);
  ck_assert_int_ge(refused, KERNELS / 5);
  ck_assert_int_ge(caught, refused * 2 / 3);
}
END_TEST

static char *draw_further_keys(GRand *random) {
  g_autofree char *yaml = draw_scenario(random);
  GString *text = g_string_new(yaml);
  if (pick(random, 3) == 0) g_string_append(text, "  partial_sums: spill\n");
  if (pick(random, 3) == 0) g_string_replace(text, "A: {element", "A: {home: scratchpad, element", 1);
  return g_string_free(text, FALSE);
}

static void draw_grid(GRand *random, Scenario *scenario) {
  Schedule *schedule = &scenario->schedule;
  schedule->cores = 1;
  for (int loop = 0; loop < scenario->kernel.loop_count; loop++)
    schedule->cores *= schedule->grid[loop] = pick(random, 2) ? 1 : 2 + pick(random, 2);
  schedule->multicast = pick(random, 2);
}

START_TEST(the_same_holds_on_a_grid_and_of_resident_arrays) {
  g_autoptr(GRand) random = g_rand_new_with_seed(BATCHES + _i);
  int ordered = 0, refused = 0, caught = 0;
  for (int number = 0; number < 2 * KERNELS; number++) {
    g_autofree char *yaml = draw_further_keys(random);
    Scenario scenario;
    if (!scenario_load_text(&scenario, yaml, NULL, NULL)) continue;
    if (pick(random, 4) > 0) draw_grid(random, &scenario);
    g_auto(Plan) plan;
    if (!plan_init(&plan, &scenario, NULL)) continue;
    g_autofree char *whole = scenario_to_yaml(&scenario, NULL);
    g_autoptr(GError) error = NULL;
    const bool interferes = execution_steps_interfere(&plan);
    if (legality_check(&scenario, &plan, &error)) {
      ck_assert_msg(always_agrees(&plan), "this is accepted, but computes something else:\n%s", whole);
      ordered += interferes && plan.parts != NULL && plan.workers > 1;
      continue;
    }
    ck_assert_msg(interferes, "%s\nbut the steps are independent:\n%s", error->message, whole);
    refused++;
    caught += can_go_wrong(&plan);
    check_alternative(yaml, error->message);
  }
  ck_assert_int_ge(ordered, 1);
  ck_assert_int_ge(refused, KERNELS / 5);
  ck_assert_int_ge(caught, refused * 2 / 3);
}
END_TEST

// A get that ran ahead of its tile's put would bring back old sums.
START_TEST(split_and_spilt_sums_add_up) {
  static const char *const OUTPUTS[] = {"write: [i, j]", "read: [i, j], write: [i, j]",
                                        "write: [j, i], home: scratchpad",
                                        "read: [i, j], write: [i, j], home: scratchpad"};
  static const char *const ORDERS_OF_THREE[] = {"k, i, j", "i, k, j", "j, k, i", "k, j, i", "i, j, k"};
  g_autoptr(GRand) random = g_rand_new_with_seed(_i);
  int split = 0, spilt = 0;
  for (int number = 0; number < KERNELS / 2; number++) {
    g_autoptr(GString) yaml = g_string_new("platform: {cores: 27, scratchpad: {size: 1MiB}, bus: {per_byte: 1}}\n");
    g_string_append(yaml, "kernel:\n  compute: 1\n");
    for (int loop = 0; loop < 3; loop++)
      g_string_append_printf(yaml, "  loops.%c: %d\n", LOOPS[loop], 2 + pick(random, 8));
    g_string_append_printf(
        yaml, "  arrays: {A: {element: 4, read: [i, k]}, B: {element: 4, read: [k, j]}, C: {element: 4, %s}}\n",
        OUTPUTS[pick(random, 3) ? pick(random, 2) : 2 + pick(random, 2)]);
    g_string_append_printf(yaml, "schedule:\n  partial_sums: %s\n", pick(random, 3) ? "spill" : "keep");
    g_string_append_printf(yaml, "  order: [%s]\n", ORDERS_OF_THREE[pick(random, G_N_ELEMENTS(ORDERS_OF_THREE))]);
    g_string_append_printf(yaml, "  cores: %d\n", 1 + pick(random, 7));
    g_string_append_printf(yaml, "  buffers: %d\n", 1 + pick(random, 6));
    for (int loop = 0; loop < 3; loop++)
      g_string_append_printf(yaml, "  tile.%c: %d\n", LOOPS[loop], 1 + pick(random, 3));
    Scenario scenario = scenario_from_yaml(yaml->str);
    if (pick(random, 2)) draw_grid(random, &scenario);
    g_auto(Plan) plan;
    if (!plan_init(&plan, &scenario, NULL)) continue;
    g_autofree char *whole = scenario_to_yaml(&scenario, NULL);
    ck_assert_msg(legality_check(&scenario, &plan, NULL) && always_agrees(&plan), "%s", whole);
    split += plan.splits;
    spilt += plan.spills;
  }
  ck_assert_int_ge(split, KERNELS / 50);
  ck_assert_int_ge(spilt, KERNELS / 10);
}
END_TEST

Suite *execution_suite(void) {
  Suite *suite = suite_create("execution");
  TCase *tests = tcase_create("execution");
  tcase_add_loop_test(tests, an_accepted_schedule_computes_the_same_and_a_refusal_has_a_cause, 0, BATCHES);
  tcase_add_loop_test(tests, the_same_holds_on_a_grid_and_of_resident_arrays, 0, BATCHES / 2);
  tcase_add_loop_test(tests, split_and_spilt_sums_add_up, 0, 2);
  suite_add_tcase(suite, tests);
  return suite;
}
