// The longest path through one worker's program, at rates that are given.
#pragma once

#include "models/coupling.h"

// The rates in each part of a worker's run.
typedef struct {
  Rate fill;                // of its first gets
  const Rate *early, *late; // by direction: before its last tile, and in it
  Rate drain;               // of its last puts
  const StepTimes *typical; // the nest's mean step at the early rates
  const GroupStart *group;  // NULL unless it is taken to start with others
} PathRates;

typedef struct {
  double first_begin, last_end; // of its computations
  double finish;
  double computing; // in all its steps
  StepTimes last;
} WorkerPath;

void worker_path_find(const Pipeline *pipeline, const Share *share, const PathRates *path_rates, WorkerPath *path);
