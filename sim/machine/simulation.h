// What a simulation is given besides its topology, and what it gives back.
#pragma once

#include "machine/recording.h"

// Where a core's time goes. The parts sum to the time at which its last command completed.
typedef enum {
  ACTIVITY_STARTUP,
  ACTIVITY_COMPUTE,
  ACTIVITY_ISSUE,
  ACTIVITY_GET_WAIT,
  ACTIVITY_PUT_WAIT,
  ACTIVITY_SHARING,
  ACTIVITY_TILE_WAIT,
} Activity;
enum { ACTIVITIES = ACTIVITY_TILE_WAIT + 1 };

typedef struct {
  bool every_event;   // no shortcut is taken, and every actor keeps to SimGrid's clock
  double tolerance;   // a fraction; above 0, a long run that never recurs may be extrapolated
  int64_t repetition; // chooses the draws of a platform with variation
  int64_t step_limit; // above 0, a run that simulates more steps is abandoned, with ERROR_STEP_LIMIT
  // If set, the run fills this in and may end with its window, so the Simulation means nothing. Use no tolerance.
  Recording *recording;
  // If set, called now and then with the fraction of steps done. Returning false abandons the run, with ERROR_FAILURE.
  bool (*progress)(double fraction, void *context);
  void *context;
} MachineOptions;

typedef struct {
  double makespan_cycles;
  double margin_cycles;               // half the width of an extrapolated makespan's 95% confidence interval
  double activity_cycles[ACTIVITIES]; // of the last core to finish
  double bus_busy_cycles[DIRECTIONS]; // while at least one transfer moves data that way
  int64_t simulated_steps;            // those neither folded nor skipped
  bool extrapolated;
} Simulation;
