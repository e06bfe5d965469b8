// Worker classes: groups of workers that have the same work, or nearly. The model treats each class once.
#pragma once

#include "schedule/plan.h"

// Up to this many workers of unequal work are taken one by one. More are grouped by the amount of their work.
enum { SINGLE_WORKERS = 32, MOST_WORK_CLASSES = SINGLE_WORKERS + 4 };

// Work is in iterations, with the nest's mean step as the unit.
typedef struct {
  int64_t first_worker, last_worker; // the last one represents the class
  int64_t first_position;
  double workers;
  double first_start, last_start;
  double first_held, last_held; // the parts of those for which its first and its last core wait for other cores
  double queued;                // the part of the last start for which that worker waits in a shared engine
  double steps;
  double work, first_work, last_work; // of all its steps, of the first and of the last
  double compute_factor;              // above 1 for a team that is smaller than the first
} WorkClass;

typedef struct {
  int count;
  unsigned irregular; // bit l: the steps differ with the position in output level l
  WorkClass at[MOST_WORK_CLASSES];
} WorkClasses;
