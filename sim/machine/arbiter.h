// Admits commands to a queue that is shared or limited, by their time of issue and then by core. All requests of a tick
// are in before any is admitted, so the order does not depend on which actor SimGrid ran first.
#pragma once

#include "machine/parts.h"

// Passes a command on to its engine. An idle channel takes it at once, unless the engine is arbitrated.
void arbiter_submit(Command *command);

// Asks the bus for an alarm at the next decision, and returns its time or TICKS_NEVER.
Ticks arbiter_set_alarm(EngineState *engine, Ticks not_before);

// Makes the decisions that are due, if the alarm has gone off.
void arbiter_decide(EngineState *engine);
