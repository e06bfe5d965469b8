// The one way to get results from a program.
#pragma once

#include "program/groups.h"
#include "result/result.h"

typedef struct {
  Groups groups;
  Result *of_groups; // for one repeat
  Result *total;     // over all repeats
} ProgramResult;

// Gives a simulated result its makespan with spread starts, as result_estimate_spread does.
typedef void SpreadEstimator(const Scenario *scenario, Result *result);

// Runs the program as it stands, whatever is marked `auto`. Each repeat begins when the one before has ended, so one is
// simulated for all. `estimate_spread` may be NULL. The total is as result_evaluate leaves it, even after a failure.
// Clear the result in any case; it borrows the program.
bool program_evaluate(const Program *program, const ResultOptions *options, SpreadEstimator *estimate_spread,
                      ProgramResult *result, GError **error);
void program_result_clear(ProgramResult *result);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(ProgramResult, program_result_clear)

// Over all repeats. Fused stages share their group's times, and each has its own iterations and traffic. The last has
// their energy.
void program_result_of_stage(const ProgramResult *result, int stage, Result *of_stage);
