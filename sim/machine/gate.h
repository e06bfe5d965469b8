// Holds a transfer back until those that it depends on have completed. A held transfer takes no place in a queue, and
// the core that issued it goes on. Only the later transfers of its own port stay behind it.
#pragma once

#include "machine/parts.h"

Gate *gate_new(Port *port);
Completions *gate_completions_new(Launch *launch);

// Passes the command on to its engine, now or once its transfer may start.
void gate_submit(Command *command);

// These three are for a port that has `completions`. Its steps come in order.
void gate_record_issued(const Port *port, int64_t step, int64_t commands);
void gate_record_omitted(const Port *port, int64_t step, Ticks time);
void gate_record_completed(const Command *command, Ticks time);
