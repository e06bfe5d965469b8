#include "program/groups.h"

#include "base/count.h"
#include "program/fusion.h"
#include "program/homes.h"
#include "scenario/copy.h"
#include "scenario/kernel.h"

#include <inttypes.h>
#include <math.h>

static Scenario *link_stage(const Groups *groups, int stage) {
  Scenario *scenario = scenario_copy(groups->program->stages[stage].scenario);
  program_arrays_apply(groups->arrays, &scenario->kernel);
  return scenario;
}

static uint32_t find_stored(const Groups *groups, const StageGroup *group, const Kernel *kernel) {
  uint32_t stored = 0;
  for (int a = 0; a < kernel->array_count; a++) {
    const ProgramArray *array = groups_array(groups, kernel->arrays[a].name);
    if (!program_array_is_intermediate(array) || array->last_reader > group->last) stored |= 1U << a;
  }
  return stored;
}

static bool fuse(const Groups *groups, StageGroup *group, GError **error) {
  const Program *program = groups->program;
  const int count = group->last - group->first + 1;
  g_autofree FusedStage *stages = g_new0(FusedStage, count);
  Producer *producers = g_new(Producer, count - 1);
  group->parts = g_ptr_array_new_with_free_func(g_free);
  g_ptr_array_add(group->parts, producers);
  for (int s = 0; s < count; s++) {
    Scenario *scenario = link_stage(groups, group->first + s);
    g_ptr_array_add(group->parts, scenario);
    stages[s] =
        (FusedStage){program->stages[group->first + s].name, scenario, find_stored(groups, group, &scenario->kernel)};
    if (isnan(scenario->kernel.compute))
      return error_set(error, ERROR_INPUT, "stages.%s.kernel.compute: this cost is unknown; give it a value",
                       stages[s].name);
  }
  group->own = g_new(Scenario, 1);
  if (fusion_compose(stages, count, producers, group->own, error)) return true;
  g_prefix_error(error, "the stages %s to %s cannot be fused: ", stages->name, stages[count - 1].name);
  return program->mode == MODE_FUSED ? error_prefix(error, "program.mode: ")
                                     : error_prefix(error, "stages.%s.schedule.fuse: ", stages->name);
}

static bool leaves_cores_open(const Schedule *schedule) { return schedule->omitted.cores || schedule->automatic.cores; }

// A cluster that fetches together holds no other stage.
static int64_t unit_of(const StageGroup *group) {
  return group->own->schedule.fetch == FETCH_COLLABORATIVE ? group->own->platform.cores : 1;
}

// Stages that name no cores share the rest evenly.
static bool divide_cores(Groups *groups, GError **error) {
  const Platform *platform = program_platform(groups->program);
  const int64_t all = platform->clusters * platform->cores;
  int64_t left = all, open = 0, first = 0, used = 0;
  for (const StageGroup *group = groups->at; group < groups->at + groups->count; group++) {
    open += leaves_cores_open(&group->own->schedule);
    left -= leaves_cores_open(&group->own->schedule) ? 0 : count_round_up(group->own->schedule.cores, unit_of(group));
  }
  for (StageGroup *group = groups->at; group < groups->at + groups->count; group++) {
    Schedule *schedule = &group->own->schedule;
    const int64_t unit = unit_of(group);
    if (leaves_cores_open(schedule)) {
      // The stages after it must keep a core each.
      const int64_t even = count_divide_up(left, MAX(open, 1)),
                    most = MIN(left - open + 1, all - count_round_up(first, unit));
      schedule->cores = MAX(1, MIN(count_round_up(even, unit), most / unit * unit));
      left -= schedule->cores;
      open--;
    }
    schedule->first_core = count_round_up(first, unit);
    first = schedule->first_core + count_round_up(schedule->cores, unit);
    used += schedule->cores;
  }
  for (StageGroup *group = groups->at; group < groups->at + groups->count; group++)
    group->own->schedule.other_cores = used - group->own->schedule.cores;
  return first <= all || error_set(error, ERROR_INFEASIBLE,
                                   "program.mode: pipelined stages have cores of their own, %" PRId64
                                   " in all, and the platform has %" PRId64,
                                   first, all);
}

bool groups_init(Groups *groups, const Program *program, GError **error) {
  *groups = (Groups){.program = program, .at = g_new(StageGroup, program->stage_count)};
  const Scenario *first = program->stages->scenario;
  if (program->stage_count == 1 && !kernel_has_home(&first->kernel, HOME_DISTRIBUTED)) {
    groups->at[groups->count++] = (StageGroup){.scenario = first};
    return true;
  }
  if ((groups->arrays = program_arrays_find(program, error)) == NULL) return false;
  for (int stage = 0; stage < program->stage_count; stage++) {
    StageGroup *group = &groups->at[groups->count++];
    *group = (StageGroup){.first = stage};
    while (program_fuses(program, stage)) stage++;
    group->last = stage;
    if (group->first == stage)
      group->own = link_stage(groups, stage);
    else if (!fuse(groups, group, error))
      return false;
    group->scenario = group->own;
  }
  return (!groups_are_pipelined(groups) || divide_cores(groups, error)) && homes_apply(groups, error);
}

void groups_clear(Groups *groups) {
  for (StageGroup *group = groups->at; group < groups->at + groups->count; group++) {
    g_free(group->own);
    g_clear_pointer(&group->parts, g_ptr_array_unref);
  }
  g_free(groups->at);
  g_clear_pointer(&groups->arrays, g_hash_table_unref);
}
