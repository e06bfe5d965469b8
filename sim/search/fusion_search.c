#include "search/fusion_search.h"

#include "scenario/copy.h"

// A short search is enough to compare groups. A group stops growing after so many stages in a row that gain nothing.
static const double GROUP_EFFORT = 0.15;
enum { PATIENCE = 3 };

static void fuse_only(Program *program, int first, int last) {
  for (int s = 0; s < program->stage_count; s++)
    program->stages[s].scenario->schedule.fuse = s >= first && s < last ? FUSE_INTO_NEXT : FUSE_OFF;
}

static ProgramCost try_group(const ProgramSearch *search, Program *program, int first, int last) {
  fuse_only(program, first, last);
  g_auto(Groups) groups;
  if (!groups_init(&groups, program, NULL)) return CANNOT_RUN;
  g_autofree Scenario *scenario = scenario_copy(groups.at[first].scenario),
                      *stage = scenario_copy(program->stages[last].scenario);
  const Choices free = program_search_choices(search, scenario);
  ProgramCost cost;
  return program_tune_group(search, scenario, &free, GROUP_EFFORT, stage, &cost, NULL) ? cost : CANNOT_RUN;
}

// The best way to run the stages before some stage.
typedef struct {
  ProgramCost cost;
  int first; // of its last group
} Prefix;

void fusion_search(const ProgramSearch *search, Program *program) {
  g_autofree Prefix *best = g_new0(Prefix, program->stage_count + 1);
  const double tie = tune_objective_margin(search->options.objective, program_platform(program), TUNE_TIE);
  for (int last = 0; last < program->stage_count; last++) {
    Prefix *own = &best[last + 1];
    *own = (Prefix){CANNOT_RUN, last};
    for (int first = last, idle = 0;
         first >= MAX(0, last - MAX_PRODUCERS) && idle < PATIENCE && !tune_is_interrupted(&search->options); first--) {
      const ProgramCost group = try_group(search, program, first, last);
      const ProgramCost cost = {best[first].cost.cycles + group.cycles,
                                best[first].cost.dynamic_joules + group.dynamic_joules};
      const bool gains =
          program_cost_value(search, program, cost) * tie < program_cost_value(search, program, own->cost);
      if (gains) *own = (Prefix){cost, first};
      idle = gains ? 0 : idle + isfinite(group.cycles);
    }
  }
  fuse_only(program, 0, 0);
  for (int end = program->stage_count; end > 0; end = best[end].first)
    for (int s = best[end].first; s < end - 1; s++) program->stages[s].scenario->schedule.fuse = FUSE_INTO_NEXT;
}
