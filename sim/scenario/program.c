#include "scenario/program.h"

#include "scenario/copy.h"
#include "scenario/kernel.h"

#include <string.h>

void program_resize(Program *program, int stage_count) {
  if (stage_count == program->stage_count) return;
  while (program->stage_count > stage_count) g_free(program->stages[--program->stage_count].scenario);
  program->stages = g_renew(ProgramStage, program->stages, stage_count);
  // Static analysis cannot see that the count is never negative.
  for (int s = MAX(program->stage_count, 0); s < stage_count; s++)
    program->stages[s] = (ProgramStage){.scenario = g_new0(Scenario, 1)};
  program->stage_count = stage_count;
}

Program *program_copy(const Program *program) {
  Program *copy = g_memdup2(program, sizeof *program);
  copy->stages = g_memdup2(program->stages, (size_t)program->stage_count * sizeof *program->stages);
  for (int s = 0; s < program->stage_count; s++) copy->stages[s].scenario = scenario_copy(program->stages[s].scenario);
  return copy;
}

void program_clear(Program *program) { program_resize(program, 0); }

void program_free(Program *program) {
  program_clear(program);
  g_free(program);
}

int program_find_stage(const Program *program, const char *name) {
  for (int s = 0; s < program->stage_count; s++)
    if (strcmp(program->stages[s].name, name) == 0) return s;
  return -1;
}

bool program_fuses(const Program *program, int stage) {
  return stage < program->stage_count - 1 &&
         (program->mode == MODE_FUSED || program->stages[stage].scenario->schedule.fuse == FUSE_INTO_NEXT);
}

const Scenario *program_only_kernel(const Program *program, GError **error) {
  if (program == NULL) return NULL;
  const Scenario *scenario = program->stages->scenario;
  const char *key = program_has_stages(program)                            ? "stages"
                    : program->repeat > 1                                  ? "program.repeat"
                    : kernel_has_home(&scenario->kernel, HOME_DISTRIBUTED) ? "kernel.arrays"
                                                                           : NULL;
  if (key == NULL) return scenario;
  error_format(error, ERROR_INPUT, "%s: this command takes one kernel that runs once, with no distributed array", key);
  return NULL;
}

bool program_name_stage(const Program *program, int stage, GError **error) {
  if (error == NULL || *error == NULL || !program_has_stages(program)) return false;
  const char *name = program->stages[stage].name, *message = (*error)->message;
  if (g_str_has_prefix(message, "kernel") || g_str_has_prefix(message, "schedule"))
    return error_prefix(error, "stages.%s.", name);
  char *named = g_strdup_printf("%s (in stage %s)", message, name);
  g_free((*error)->message);
  (*error)->message = named;
  return false;
}
