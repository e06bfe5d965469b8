// What a search minimises.
#pragma once

#include "result/result.h"

typedef enum { OBJECTIVE_MAKESPAN, OBJECTIVE_ENERGY, OBJECTIVE_EDP } TuneObjective;

// Ends with NULL.
extern const char *const OBJECTIVE_NAMES[];

// Refuses an objective that needs energy costs on a platform that gives none.
bool tune_objective_check(TuneObjective objective, const Platform *platform, GError **error);

// In its own unit: cycles, joules, or their product.
double tune_objective_figure(TuneObjective objective, const Platform *platform, double cycles, double dynamic_joules);

// What a search ranks by. It grows with the objective, and with each of its arguments.
double tune_objective_value(TuneObjective objective, const Platform *platform, double cycles, double dynamic_joules);

// By about what factor tune_objective_value grows if a schedule takes `fraction` longer. Ties are judged on this
// scale.
double tune_objective_margin(TuneObjective objective, const Platform *platform, double fraction);
