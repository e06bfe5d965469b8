// Maps numbered items to byte strings in forked workers, and hands the strings back in order, in bounded memory.
//
// A worker is a child process (base/process.h). It takes items in batches of a few milliseconds, and leaves Ctrl-C to
// the caller.
#pragma once

#include "sweep/pool_job.h"

enum { MAX_WORKERS = 1024 };

// No worker is left when it returns.
bool pool_run(const PoolJob *job, GError **error);
