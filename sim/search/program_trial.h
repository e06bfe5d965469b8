// What the searches over a whole program have in common: tuning one group of stages, and judging a candidate.
#pragma once

#include "program/groups.h"
#include "search/tune_options.h"

#include <math.h>

typedef struct {
  TuneOptions options;  // but for its `free`
  bool chooses_omitted; // as `tune` does; otherwise only what is set to `auto` is chosen
} ProgramSearch;

// Of one repeat. The cycles are infinite if it cannot run.
typedef struct {
  double cycles, dynamic_joules;
} ProgramCost;

// A candidate is simulated if it takes no more steps than this, and is otherwise predicted.
enum { MOST_JUDGED_STEPS = 300000 };

#define CANNOT_RUN ((ProgramCost){INFINITY, 0})

double program_cost_value(const ProgramSearch *search, const Program *program, ProgramCost cost);

// The choices of a stage, or of a group that it ends.
Choices program_search_choices(const ProgramSearch *search, const Scenario *scenario);

// Tunes a group's scenario, which the caller may have changed, and gives the schedule to the group's last stage.
// `effort` is a fraction of the search's. `cost` may be NULL.
bool program_tune_group(const ProgramSearch *search, Scenario *scenario, const Choices *free, double effort,
                        Scenario *last_stage, ProgramCost *cost, GError **error);

// The same for every group, each with all its choices.
bool program_tune_groups(const ProgramSearch *search, Program *program, GError **error);

// Simulates the program, unless it is to be predicted or is too long for that.
ProgramCost program_judge(const ProgramSearch *search, const Program *program, bool predicted, GError **error);
