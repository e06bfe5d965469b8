// A redistribution on the simulated machine. It is an ordinary kernel, which gathers each tile of a sender's messages
// into the scratchpad and scatters it to the receivers.
#pragma once

#include "result/result.h"

enum { REDISTRIBUTION_SENDER_LOOP, REDISTRIBUTION_PAIR_LOOP };

// Runs the scenario with one way of moving the data. Where the schedule leaves them out, a tile belongs to one sender,
// each processor has a core, and a tile has the power of two of pairs that the model finds best, which goes to `tile`.
bool redistribution_simulate(const Scenario *scenario, Encoding encoding, const ResultOptions *options, Result *result,
                             int64_t *tile, GError **error);
