// How a core issues the transfers of its streams, and waits for them.
//
// Each function returns false if the core is blocked. It is then called again, and goes on where it was.
#pragma once

#include "machine/parts.h"

// Starts the outer hops of the gets, which then run by themselves.
void transfers_start_prefetching(Core *core);

// Issues each stream's get for the step that lies as far ahead as the stream is deep. In the prologue, that is the get
// for the step `opening`, if the stream is deep enough to want it already.
bool transfers_issue_gets(Core *core);

void transfers_release_inputs(Core *core, const CostedStep *step);
bool transfers_await_gets(Core *core, const CostedStep *step);

// Takes a buffer for each output that the step begins, and waits for an earlier put if none is free.
bool transfers_claim_outputs(Core *core, const CostedStep *step);

bool transfers_issue_puts(Core *core, const CostedStep *step);

// Waits for the puts of the streams that have one buffer or, if `all`, for every put on every hop.
bool transfers_await_puts(Core *core, bool all);
