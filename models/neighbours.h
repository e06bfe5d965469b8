// What an exchange of halos adds: each worker waits for its neighbours, in a ring.
#pragma once

#include "models/cohort.h"
#include "models/worker.h"

// Holds back the workers that start long before the last, since they soon wait for it.
void neighbours_delay_starts(const Plan *plan, double period, Cohorts *cohorts);

// Whether the worker's steps are those of the first, which takes its halo before it waits for its gets.
bool neighbours_take_early(const Plan *plan, int64_t worker);

// What a halo that is wider than a tile adds to the run of the last worker of `critical`.
double neighbours_relay_delay(const Plan *plan, const Cohorts *cohorts, const Cohort *critical, const WorkerRun *run);
