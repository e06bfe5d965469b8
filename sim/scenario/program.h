// What a scenario file holds: stages that mean their kernels in order, so many times. A file with one kernel is the
// program of one stage, which has no name.
#pragma once

#include "base/error.h"
#include "scenario/scenario.h"

enum { MAX_STAGES = 4096 };

typedef enum { MODE_SEQUENCE, MODE_FUSED, MODE_PIPELINED } Mode;

typedef struct {
  char name[MAX_NAME];
  Scenario *scenario; // as the stage was written, with the one platform
} ProgramStage;

typedef struct {
  Mode mode;
  bool mode_is_omitted, mode_is_automatic; // it then holds its default
  int64_t repeat;
  // Of the C region that it was imported from: a digest, and the names that nothing uses without it, between spaces.
  // Both are interned, or NULL.
  const char *source_digest, *source_variables;
  int stage_count;
  ProgramStage *stages;
} Program;

// Adds or drops stages at the end. A new one is zeroed.
void program_resize(Program *program, int stage_count);
Program *program_copy(const Program *program);
void program_clear(Program *program);
void program_free(Program *program);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Program, program_free)

static inline bool program_has_stages(const Program *program) { return program->stages->name[0] != '\0'; }
static inline const Platform *program_platform(const Program *program) { return &program->stages->scenario->platform; }

// A program that borrows the scenario, and lasts to the end of the block.
#define PROGRAM_OF(kernel_scenario)                                                                                    \
  (&(const Program){                                                                                                   \
      .repeat = 1, .stage_count = 1, .stages = &(ProgramStage){.scenario = (Scenario *)(kernel_scenario)}})

// The number of the stage with this name, or -1.
int program_find_stage(const Program *program, const char *name);

// Whether the stage is computed within the tiles of the next.
bool program_fuses(const Program *program, int stage);

// For commands that take only one kernel that runs once. NULL if the program is NULL, and with an error if it is more.
const Scenario *program_only_kernel(const Program *program, GError **error);

// Puts the stage in front of a message that starts with one of its keys, or after one that does not. Always false.
bool program_name_stage(const Program *program, int stage, GError **error);
