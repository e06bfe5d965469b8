// Latency under load. A command queues behind the others in the network, so its wait follows the run's mean command and
// not its own length. Each direction thus keeps one latency, and a channel's commands still complete in order.
#pragma once

#include "schedule/plan.h"

// The bytes in the mean off-chip command of that direction, or 0 if the arrays have none.
double mean_command_bytes(const ArrayPlan *arrays, int count, Direction direction);

// Adds dma.latency_per_byte to the latencies of the scenario that runs. The plan's traffic must have been counted.
void loaded_latency_apply(Plan *plan);

// For complete plans that run at once: gives all the latency that their commands together cause.
void loaded_latency_share(Plan *const *plans, int count);
