// The room of an intermediate that lies on chip between pipelined stages. Each worker that writes it has a fixed number
// of slots, of one tile each. A put into a slot waits until the readers have got the tile that the slot held.
#pragma once

#include "base/error.h"
#include "schedule/precedence.h"

// An order of all steps that suits their dependences.
typedef struct StepRanks StepRanks;

// Fails if there are too many steps to go through.
StepRanks *step_ranks_new(const Precedence *precedence, GError **error);
void step_ranks_free(StepRanks *ranks);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(StepRanks, step_ranks_free)

// Gives the array's puts their slots, and returns the bytes of all. A worker has as many as its tiles that are live at
// once in that order, and one more for each of its buffers.
// That order stays possible, so slots cause no deadlock unless a multicast or an exchange ties workers together.
int64_t live_tiles_assign(Precedence *precedence, const StepRanks *ranks, int stage, int a);
