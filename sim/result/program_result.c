#include "result/program_result.h"

#include "program/locality.h"
#include "result/pipeline_result.h"
#include "result/result_sum.h"
#include "scenario/kernel.h"

#include <inttypes.h>
#include <math.h>

static bool name_stage(const Groups *groups, const StageGroup *group, GError **error) {
  if (error != NULL && *error != NULL && (*error)->code == ERROR_INFEASIBLE &&
      group->held_scratchpad + group->held_middle > 0) {
    char *message = g_strdup_printf("%s; arrays on chip take a further %" PRId64 " bytes", (*error)->message,
                                    MAX(group->held_scratchpad, group->held_middle));
    g_free((*error)->message);
    (*error)->message = message;
  }
  return program_name_stage(groups->program, group->last, error);
}

static bool evaluate_in_sequence(ProgramResult *result, const ResultOptions *options, SpreadEstimator *estimate_spread,
                                 GError **error) {
  const Groups *groups = &result->groups;
  if (!locality_check(groups, error)) return false;
  for (int g = 0; g < groups->count; g++) {
    const StageGroup *group = &groups->at[g];
    Result *own = &result->of_groups[g];
    if (!result_evaluate(group->scenario, options, own, error)) return name_stage(groups, group, error);
    if (estimate_spread != NULL && own->simulated && !options->spread_starts) estimate_spread(group->scenario, own);
    own->scratchpad_bytes += group->held_scratchpad;
    own->middle_bytes += group->held_middle;
    if (g > 0)
      result_append(result->total, own);
    else if (own != result->total)
      *result->total = *own;
  }
  if (groups->count > 1)
    result->total->peak_bytes = result_peak_bytes(program_platform(groups->program), result->total->moved_bytes);
  return true;
}

bool program_evaluate(const Program *program, const ResultOptions *options, SpreadEstimator *estimate_spread,
                      ProgramResult *result, GError **error) {
  const Groups *groups = &result->groups;
  const bool grouped = groups_init(&result->groups, program, error),
             is_one_run = groups->count == 1 && program->repeat == 1;
  result->of_groups = g_new(Result, groups->count + !is_one_run);
  result->total = &result->of_groups[is_one_run ? 0 : groups->count];
  result_begin(program_platform(program), result->total);
  if (grouped && (groups_are_pipelined(groups) ? pipeline_evaluate(groups, options, result->of_groups, error)
                                               : evaluate_in_sequence(result, options, estimate_spread, error))) {
    if (is_one_run || result_repeat(result->total, program->repeat)) return true;
    error_format(error, ERROR_INPUT, "%s are too much work for a 64-bit count",
                 program->repeat > 1 ? "program.repeat: so many repeats" : "stages: together they");
  }
  if (!is_one_run) result_begin(program_platform(program), result->total);
  return false;
}

void program_result_clear(ProgramResult *result) {
  groups_clear(&result->groups);
  g_free(result->of_groups);
}

// The first of the group's stages that reads the array, or the last that writes it.
static int mover_of(const Program *program, const StageGroup *group, const Array *array) {
  const bool gets = array->direction == DIRECTION_GET;
  int stage = gets ? group->first : group->last;
  for (; stage != (gets ? group->last : group->first); stage += gets ? 1 : -1) {
    const Kernel *kernel = &program->stages[stage].scenario->kernel;
    if (gets ? kernel_find_read(kernel, array->name) != NULL : kernel_writes(kernel, array->name)) break;
  }
  return stage;
}

static void keep_own_part(const Program *program, const StageGroup *group, int stage, Result *result) {
  for (int p = 0; p < group->last - group->first; p++) result->iterations -= result->produced[p];
  if (stage < group->last) {
    result->iterations = result->produced[stage - group->first];
    result->dynamic_joules = NAN;
  }
  const int boxes = result->array_count;
  result->array_count = 0;
  result->moved_bytes[DIRECTION_GET] = result->moved_bytes[DIRECTION_PUT] = result->refetched_bytes = 0;
  for (int a = 0; a < boxes; a++) {
    const ArrayPlan box = result->arrays[a];
    if (mover_of(program, group, &group->scenario->kernel.arrays[box.source]) != stage) continue;
    result->arrays[result->array_count++] = box;
    result->moved_bytes[box.direction] += box.moved_bytes;
    result_add_refetched(result, box.refetched_bytes);
  }
}

void program_result_of_stage(const ProgramResult *result, int stage, Result *of_stage) {
  const Groups *groups = &result->groups;
  const int number = groups_find(groups, stage);
  *of_stage = result->of_groups[number];
  if (groups->at[number].first < groups->at[number].last)
    keep_own_part(groups->program, &groups->at[number], stage, of_stage);
  result_repeat(of_stage, groups->program->repeat);
}
