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
} PackBenchmark;

// Fills the source arrays with bytes that vary. Refuses what would not fit in a modest memory.
PackBenchmark *pack_benchmark_new(const Redistribution *redistribution, size_t element, GError **error);
void pack_benchmark_free(PackBenchmark *benchmark);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(PackBenchmark, pack_benchmark_free)

// Every message's relation, in the same two orders.
typedef struct {
  int64_t count;
  const Relation **relations[PHASES];
} Inspection;

Inspection inspection_new(const PackBenchmark *benchmark, RelationEncoding encoding);
void inspection_clear(Inspection *inspection);

// The context of each job below, which does one phase for every processor (see cpu_timer.h).
typedef struct {
  const PackBenchmark *benchmark;
  MessagePhase phase;
  const Inspection *inspection; // for the replays
} PackJob;

// Replays all of a processor's messages together, or one after another.
void pack_benchmark_replay(void *context);
void pack_benchmark_replay_singly(void *context);

// Works out each element's place from the distributions as it goes. Not for a file of pairs.
void pack_benchmark_in_line(void *context);

// Copies as many bytes between the arrays and the messages, as they lie.
void pack_benchmark_memcpy(void *context);
