#include "analysis/explain/program_section.h"

#include "base/number.h"
#include "output/program_report.h"
#include "result/limit.h"

#include "scenario/keys.h"
#include "search/program_trial.h"

#include <math.h>
#include <string.h>

static void say_group(Explanation *explanation, const ProgramResult *whole, const StageGroup *group) {
  const Program *program = whole->groups.program;
  const Result *result = &whole->of_groups[group - whole->groups.at];
  const char *name = program->stages[group->last].name;
  const double cycles = result_makespan(result), once = result_makespan(whole->total) / (double)program->repeat;
  g_autofree char *figure = g_strconcat(name, "_cycles", NULL);
  if (groups_are_pipelined(&whole->groups))
    explanation_say(explanation, figure, cycles,
                    "  %s ends at cycle %s on %s of the cores. Its last one computes for %.1f%% of that, and waits for "
                    "other tiles for %.1f%%.",
                    name, number_brief(cycles).text, number_brief((double)result->active_cores).text,
                    percent(result->simulation.activity_cycles[ACTIVITY_COMPUTE], cycles),
                    percent(result->simulation.activity_cycles[ACTIVITY_TILE_WAIT], cycles));
  else
    explanation_say(explanation, figure, cycles, "  %s takes %s cycles (%.1f%%), limited by %s.", name,
                    number_brief(cycles).text, percent(cycles, once), limit_describe(group->scenario, result).text);
  for (int stage = group->first; stage < group->last; stage++) {
    const Kernel *kernel = &program->stages[stage].scenario->kernel;
    double iterations = 1;
    for (int loop = 0; loop < kernel->loop_count; loop++) iterations *= (double)kernel->loops[loop].trips;
    const double produced = (double)result->produced[stage - group->first];
    g_autofree char *fused = g_strconcat(program->stages[stage].name, "_iterations", NULL);
    explanation_say(explanation, fused, produced,
                    "    Its tiles compute %s iterations of %s, which is %.4g times that stage's own.",
                    number_brief(produced).text, program->stages[stage].name, produced / iterations);
  }
}

// Into a pipeline or out of one, the stages get an even share of the cores or all of them, and lose their grids.
static void say_other_mode(Explanation *explanation, const ProgramResult *whole, Mode mode) {
  g_autoptr(Program) other = program_copy(whole->groups.program);
  const Platform *platform = program_platform(other);
  for (int stage = 0; stage < other->stage_count; stage++) {
    Schedule *schedule = &other->stages[stage].scenario->schedule;
    schedule->fuse = FUSE_OFF;
    if ((mode == MODE_PIPELINED) == (other->mode == MODE_PIPELINED)) continue;
    memset(schedule->grid, 0, sizeof schedule->grid);
    schedule->cores = platform->clusters * platform->cores;
    schedule->omitted.cores = true;
  }
  other->mode = mode;
  g_autoptr(GError) failure = NULL;
  const double cycles = program_judge(&(ProgramSearch){0}, other, false, &failure).cycles * (double)other->repeat,
               now = result_makespan(whole->total);
  g_autofree char *figure = g_strconcat(MODE_NAMES[mode], "_makespan_cycles", NULL);
  if (failure != NULL)
    explanation_say(explanation, figure, NAN, "With the same tiles, `%s` is not possible: %s.", MODE_NAMES[mode],
                    failure->message);
  else
    explanation_say(explanation, figure, cycles, "With the same tiles, `%s` would take %s cycles (%+.1f%%).",
                    MODE_NAMES[mode], number_brief(cycles).text, percent(cycles - now, now));
}

void explain_program(Explanation *explanation, const ProgramResult *result) {
  const Groups *groups = &result->groups;
  const Program *program = groups->program;
  g_autofree char *title = program_report_title(program);
  const double cycles = result_makespan(result->total);
  explanation_say(explanation, "makespan_cycles", cycles, "%s: %s cycles in all.%s", title, number_brief(cycles).text,
                  program->repeat > 1 ? " The figures for the stages are those of one repeat." : "");
  if (program->stage_count == 1) return;
  for (const StageGroup *group = groups->at; group < groups->at + groups->count; group++)
    say_group(explanation, result, group);
  for (Mode mode = MODE_SEQUENCE; mode <= MODE_PIPELINED; mode++)
    if (mode != program->mode || (mode != MODE_FUSED && groups->count < program->stage_count))
      say_other_mode(explanation, result, mode);
  if (groups_are_pipelined(groups))
    explanation_say(explanation, NULL, NAN, "Below, each stage is explained as if it ran alone on its cores.");
}
