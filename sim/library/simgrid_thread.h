// The one thread that runs SimGrid. SimGrid keeps its scheduler in thread-local storage, and crashes if it is run from
// any thread but the one that started it. So whichever thread calls the library hands its simulations to this one.
#pragma once

#include "base/error.h"

// Runs the job on that thread, which is started on first use, and waits for it. The caller holds the library's lock.
// Fails without running the job if the thread cannot start, or was left behind in the parent of a forked process.
bool simgrid_thread_run(void (*job)(void *data), void *data, GError **error);
