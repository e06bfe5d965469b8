// The delays of a halo exchange, in which the workers form a ring and each takes its halo from its neighbour.
#pragma once

#include "models/worker_classes.h"
#include "models/worker_path.h"

// Delays the workers that start long before the last one, since they soon have to wait for it.
void halo_exchange_delay_starts(const Plan *plan, double period, WorkClasses *classes);

// Whether the worker takes its halo before it waits for its gets, as the first worker does.
bool halo_exchange_take_early(const Plan *plan, int64_t worker);

// The delay to the last worker of the class when the halo is wider than a tile, and so is relayed from worker to
// worker.
double halo_exchange_relay_delay(const Plan *plan, const WorkClasses *classes, const WorkClass *ours,
                                 const WorkerPath *path);
