// The DMA actor of a cluster runs the engines that serve the cluster's cores. It admits commands to a queue that is
// shared or limited, gives each a channel, and completes it when the bus has moved its data.
#pragma once

#include "machine/parts.h"

void dma_run(Cluster *cluster);

// The core issues command `number` of the step's transfer, at its own time. An idle channel takes it at once, unless
// the engine is arbitrated. `buffer` may be NULL.
void dma_issue(Port *port, const TransferCost *transfer, const CommandCost *cost, int64_t step, int64_t number,
               Buffer *buffer);
