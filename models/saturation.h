// The makespan if a shared resource is never idle: the bus, a cluster's link or a cluster's DMA engine.
#pragma once

#include "models/run_rates.h"
#include "models/worker_path.h"

double saturation_of_bus(const RunRates *run, const WorkerPath *path);

// 0 without a shared engine.
double saturation_of_engine(const RunRates *run, const WorkerPath *path);

// The most by which the other workers can delay the critical one: it waits for the bus or a link only while that
// carries their data.
double saturation_longest_delay(const RunRates *run);
