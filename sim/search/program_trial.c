#include "search/program_trial.h"

#include "result/program_result.h"
#include "scenario/choices.h"
#include "scenario/copy.h"
#include "search/point.h"
#include "search/screening.h"
#include "search/tune.h"

#include <string.h>

// The work to compare a group with others.
static const double GROUP_WORK = 10e3;

double program_cost_value(const ProgramSearch *search, const Program *program, ProgramCost cost) {
  return isinf(cost.cycles) ? INFINITY
                            : tune_objective_value(search->options.objective, program_platform(program), cost.cycles,
                                                   cost.dynamic_joules);
}

Choices program_search_choices(const ProgramSearch *search, const Scenario *scenario) {
  return search->chooses_omitted ? choices_open(scenario) : scenario->schedule.automatic;
}

// Gives a stage the schedule of the group that it ends.
static void adopt_schedule(const Scenario *group, Scenario *stage) {
  Point point = point_of(&group->schedule);
  for (int a = 0; a < MAX_ARRAYS; a++)
    point.array_buffers[a] = a < stage->kernel.array_count ? (int32_t)stage->schedule.array_buffers[a] : 0;
  for (int a = 0; a < stage->kernel.array_count; a++)
    for (int other = 0; other < group->kernel.array_count; other++)
      if (strcmp(stage->kernel.arrays[a].name, group->kernel.arrays[other].name) == 0)
        point.array_buffers[a] = (int32_t)group->schedule.array_buffers[other];
  point_apply(&point, &stage->schedule);
}

static ProgramCost cost_of(const Result *result) {
  return (ProgramCost){result_makespan(result), isnan(result->dynamic_joules) ? 0 : result->dynamic_joules};
}

bool program_tune_group(const ProgramSearch *search, Scenario *scenario, const Choices *free, double effort,
                        Scenario *last_stage, ProgramCost *cost, GError **error) {
  TuneOptions options = search->options;
  options.free = *free;
  options.effort = effort * (options.effort > 0 ? options.effort : 1);
  if (choices_any(free) && !tune_schedule(scenario, &options, error)) return false;
  adopt_schedule(scenario, last_stage);
  Result result;
  if (cost == NULL) return true;
  if (!(options.analytic ? result_evaluate(scenario, &(ResultOptions){.analytic = true}, &result, error)
                         : screening_evaluate(scenario, GROUP_WORK, &result, error)))
    return false;
  *cost = cost_of(&result);
  return true;
}

bool program_tune_groups(const ProgramSearch *search, Program *program, GError **error) {
  g_auto(Groups) groups;
  if (!groups_init(&groups, program, error)) return false;
  for (const StageGroup *group = groups.at; group < groups.at + groups.count; group++) {
    g_autofree Scenario *scenario = scenario_copy(group->scenario);
    const Choices free = program_search_choices(search, scenario);
    if (!program_tune_group(search, scenario, &free, 1, program->stages[group->last].scenario, NULL, error))
      return program_name_stage(program, group->last, error);
  }
  return true;
}

ProgramCost program_judge(const ProgramSearch *search, const Program *program, bool predicted, GError **error) {
  const ResultOptions options = {.analytic = predicted || search->options.analytic,
                                 .machine.step_limit = MOST_JUDGED_STEPS};
  Program once = *program;
  once.repeat = 1;
  g_auto(ProgramResult) result;
  g_autoptr(GError) failure = NULL;
  const bool ran =
      program_evaluate(&once, &options, NULL, &result, error != NULL || !options.analytic ? &failure : NULL);
  if (search->options.progress != NULL) search->options.progress(!options.analytic, search->options.context);
  if (ran) return cost_of(result.total);
  if (g_error_matches(failure, DMATILE_ERROR, ERROR_STEP_LIMIT)) return program_judge(search, program, true, error);
  error_pass_on(error, g_steal_pointer(&failure));
  return CANNOT_RUN;
}
