// A redistribution carried out on real arrays in this process, one processor after another, so that it can be timed.
#pragma once

#include "scenario/routes/redistribution.h"

typedef enum { PHASE_ASSEMBLE, PHASE_DISASSEMBLE } MessagePhase;
enum { PHASES = PHASE_DISASSEMBLE + 1 };

typedef struct {
  const Redistribution *redistribution; // borrowed
  size_t element;
  int64_t pairs;
  Holding *holdings;
  char *memory;
  char **arrays[PHASES];   // each processor's source, or its destination
  void **messages[PHASES]; // by sender and then receiver, or by receiver and then sender
  char *all_messages;
} Rehearsal;

// Fills the source arrays with bytes that vary. Refuses what would not fit in a modest memory.
Rehearsal *rehearsal_new(const Redistribution *redistribution, size_t element, GError **error);
void rehearsal_free(Rehearsal *rehearsal);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Rehearsal, rehearsal_free)

// Every message's relation, in the same two orders.
typedef struct {
  int64_t count;
  const Relation **relations[PHASES];
} Inspection;

Inspection inspection_new(const Rehearsal *rehearsal, RelationEncoding encoding);
void inspection_clear(Inspection *inspection);

// The context of each job below, which does one phase for every processor (see stopwatch.h).
typedef struct {
  const Rehearsal *rehearsal;
  MessagePhase phase;
  const Inspection *inspection; // for the replays
} RehearsalJob;

// Replays all of a processor's messages together, or one after another.
void rehearsal_replay(void *context);
void rehearsal_replay_singly(void *context);

// Works out each element's place from the distributions as it goes. Not for a file of pairs.
void rehearsal_in_line(void *context);

// Copies as many bytes between the arrays and the messages, as they lie.
void rehearsal_memcpy(void *context);
