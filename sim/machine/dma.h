// The DMA actor runs the engines. It admits commands to a queue that is shared or limited, and completes each command
// when the bus has moved its data: it fills or frees the buffer, and resumes the core that waits for it.
#pragma once

#include "machine/parts.h"

void dma_run(Launch *launch);

// The bus's `on_end`.
Ticks dma_free_channel(Flow *flow, Ticks now);

// Issues command `number` of the step's transfer. `buffer` may be NULL.
void dma_issue(Port *port, const TransferCost *transfer, int64_t step, int64_t number, Buffer *buffer, Ticks time);
void dma_issue_all(Port *port, const TransferCost *transfer, int64_t step, Buffer *buffer, Ticks time);

// Issues the next get on an outer hop, if there is one. Each issues the next as it ends, and so only the room in the
// hop's ring holds them back.
void dma_prefetch(Port *port, Ticks time);

// Has a multicast's port pass on the get that the core has just issued for that step.
void dma_issue_multicast(Port *port, const CostedStep *costed, int64_t step, Buffer *buffer, Ticks time);
