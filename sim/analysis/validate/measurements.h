// Sweep points with the time that each took on hardware.
#pragma once

#include "scenario/scenario.h"
#include "sweep/points.h"

typedef struct {
  double time;
  bool in_seconds;
} Measurement;

typedef struct {
  Config *config;
  Points *points;
  int count;
  Measurement *measured; // one for each point; NULL if the points have no measured column
} Measurements;

// Takes over the config, which holds the scenario and --set. Fails on a missing, zero or negative measurement.
Measurements *measurements_open(Config *config, const PointsRequest *request, GError **error);
void measurements_free(Measurements *measurements);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Measurements, measurements_free)

// Fails if the points have no measured column, and lists those that they have.
bool measurements_require(const Measurements *measurements, const char *path, GError **error);

// The row's scenario, which lasts until another row is selected. Fails on a program of several stages.
const Scenario *measurements_kernel(const Measurements *measurements, int row, GError **error);

// The row's measurement on the clock of its scenario. Fails on seconds without a clock.
bool measurements_cycles(const Measurements *measurements, int row, const Scenario *scenario, double *cycles,
                         GError **error);

// Makes the row the selected point, and adds to the message which one it is.
void measurements_name_error(const Measurements *measurements, int row, GError **error);
