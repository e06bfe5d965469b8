// The tuner on random scenarios that combine features, with every choice open.
#include "scenario/kernel.h"
#include "search/tune_summary.h"
#include "support/evaluate.h"
#include "support/random_accelerator.h"
#include "support/tuning_problem.h"

enum { CASES = 3, SEEDS = 16 };

static void draw(uint32_t seed, Scenario *scenario) {
  const RandomOptions options = {.mixed = seed % CASES > 0, .triangular = seed % CASES == 2, .most_cores = 100};
  if (seed % CASES == 0)
    random_accelerator(seed, random_accelerator_mix(seed), &options, scenario);
  else
    random_scenario(seed, &options, scenario);
}

// The scenario's own schedule was drawn at random, so even a short search should not lose to it, unless its tile
// cuts blocks or multiples.
START_TEST(the_winner_runs_as_reported_between_the_bound_and_a_random_schedule) {
  static Scenario scenario;
  for (uint32_t seed = (uint32_t)_i; seed < CASES * SEEDS; seed += CASES) {
    draw(seed, &scenario);
    double given = tuning_makespan(&scenario);
    if (isinf(given)) continue;
    for (int loop = 0; loop < scenario.kernel.loop_count; loop++)
      if (scenario.schedule.tile[loop] % kernel_tile_unit(&scenario.kernel, loop) != 0) given = INFINITY;
    TuneSummaryOptions options = {.tune = {.free = choices_all(&scenario.kernel), .effort = 0.2}};
    options.tune.free.access = false; // these platforms leave the lanes out
    g_autoptr(GError) error = NULL;
    g_autoptr(TuneSummary) summary = tune_summary_new(&scenario, &options, &error);
    ck_assert_msg(summary != NULL, "seed %u: %s", seed, error->message);
    const Candidate *winner = tune_summary_candidate(summary, 0);
    scenario.schedule = winner->schedule;
    const double tuned = tuning_makespan(&scenario);
    assert_close(result_makespan(&winner->result), tuned);
    ck_assert_msg(summary->bound.cycles <= tuned * (1 + 1e-6) && tuned <= given * 1.01,
                  "seed %u: bound %g, tuned %g, given %g", seed, summary->bound.cycles, tuned, given);
  }
}
END_TEST

Suite *tune_properties_suite(void) {
  Suite *suite = suite_create("tune_properties");
  TCase *tests = tcase_create("tune_properties");
  tcase_add_loop_test(tests, the_winner_runs_as_reported_between_the_bound_and_a_random_schedule, 0, CASES);
  suite_add_tcase(suite, tests);
  return suite;
}
