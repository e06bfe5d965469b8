// A program as the scenarios that run. Each *group* is one stage, or several that are fused.
#pragma once

#include "scenario/program_arrays.h"

typedef struct {
  int first, last;          // its stages
  const Scenario *scenario; // with what the other stages say of its arrays, and only the room that they leave
  int64_t held_scratchpad, held_middle; // the bytes of each that arrays take besides
  Scenario *own;                        // the same, unless it is the program's
  GPtrArray *parts;                     // what that points to, or NULL
} StageGroup;

typedef struct {
  const Program *program; // borrowed
  GHashTable *arrays;     // program_arrays.h; NULL for a lone kernel that needs none
  int count;
  StageGroup *at;
} Groups;

// Whether they run at once. If not, each begins when the one before has ended.
static inline bool groups_are_pipelined(const Groups *groups) {
  return groups->program->mode == MODE_PIPELINED && groups->count > 1;
}

static inline const ProgramArray *groups_array(const Groups *groups, const char *name) {
  return g_hash_table_lookup(groups->arrays, name);
}

// The number of the group that holds the stage.
static inline int groups_find(const Groups *groups, int stage) {
  int group = 0;
  while (groups->at[group].last < stage) group++;
  return group;
}
