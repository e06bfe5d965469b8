// An engine's queue, whose channels take its commands in order.
#pragma once

#include "machine/parts.h"

// The command is admitted at that time.
void queue_append(Command *command, Ticks time);

// Starts the waiting commands in order, for as long as there are free channels and buffers.
void queue_serve(Queue *queue);
