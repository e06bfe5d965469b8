// Simulates once, or under variation as often as the platform asks.
#pragma once

#include "base/error.h"
#include "result/result_record.h"

typedef struct {
  bool (*simulate)(void *subject, const MachineOptions *options, Simulation *simulations, GError **error);
  void *subject;
  int count; // of the simulations that one run gives. The last is that of the whole.
} Repeated;

// `scatter` is set only under variation.
bool repetitions_simulate(const Platform *platform, const Repeated *repeated, const MachineOptions *options,
                          Simulation *means, Scatter *scatter, GError **error);
