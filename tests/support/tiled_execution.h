// Runs plans tile by tile through buffers, with their workers' steps and transfers in a random order.
#pragma once

#include "schedule/plan.h"
#include "schedule/precedence.h"

// `lasts` has, for each plan, the kernel that its producers are fused into. Returns false after a deadlock.
bool run_tiled(const Plan *const *plans, const Kernel *const *lasts, int count, const Precedence *precedence,
               GRand *random, uint64_t *memory);
