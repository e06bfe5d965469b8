// Simulates a schedule within a limit on work, so that a long run can be compared with others as well as a short one.
#pragma once

#include "result/plans.h"
#include "result/result.h"

// Where a makespan comes from.
typedef enum {
  BASIS_MODEL,  // nothing could be simulated
  BASIS_SAMPLE, // a shorter nest was, and the prediction is corrected by the factor by which it missed there
  BASIS_EXACT,
} Basis;

typedef struct {
  Basis basis;
  Simulation simulation; // a sample's times are scaled, and the model has just the makespan
  double work;           // that it took, in the units of result/budgeted_evaluation.h
} Screening;

// `predicted` is the plans' predicted makespan. The work may exceed `work` a few times over.
Screening screening_run(Plans *plans, double predicted, double work);

// Fills in a result in that way. It fails as result_evaluate does.
bool screening_evaluate(const Scenario *scenario, double work, Result *result, GError **error);
