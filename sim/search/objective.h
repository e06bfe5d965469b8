// What a search minimises.
#pragma once

#include "result/result.h"

typedef enum { OBJECTIVE_MAKESPAN, OBJECTIVE_ENERGY, OBJECTIVE_EDP } Objective;

// Ends with NULL.
extern const char *const OBJECTIVE_NAMES[];

// Refuses an objective that needs energy costs on a platform that gives none.
bool objective_check(Objective objective, const Platform *platform, GError **error);

// Grows with the objective, and with each of its arguments.
double objective_value(Objective objective, const Platform *platform, double cycles, double dynamic_joules);

static inline double objective_of_result(Objective objective, const Platform *platform, const Result *result) {
  return objective_value(objective, platform, result_makespan(result), result->dynamic_joules);
}

// By about what fraction objective_value grows if a schedule takes a fraction longer. Ties are judged on this scale.
double objective_sensitivity(Objective objective, const Platform *platform);
