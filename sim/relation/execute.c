// The executor: a decoder for each encoding, in front of the copy engine. Each loop is compiled for each choice of ends
// and for the common element sizes.
#include "copy.h"

#include <stdlib.h>

enum {
  LOOK_AHEAD = 24,      // entries
  SHORT_RUN_BYTES = 64, // such runs share cache lines with other messages
  SLICE_BYTES = 1536,   // of a mean message
  MOST_TOGETHER = 16,
  NEAR_CACHE_BYTES = 1 << 19, // a processor's arrays of these sizes usually stay in its own cache, or in the shared one
  FAR_CACHE_BYTES = 1 << 22,
};

// A replay that can be stopped and resumed.
typedef struct {
  const Relation *relation;
  const char *from;
  char *to;
  int64_t entry, taken;           // the next entry, and the pairs already taken from it
  int64_t done;                   // pairs
  RelationPair last;              // the element last copied, as the two buffers see it
  const UnrolledPeriod *unrolled; // or NULL
  int64_t repeats;                // of the unrolled period, still to come
} Replay;

ALWAYS_INLINE void copy_run(char *to, const char *from, RelationRun run, ptrdiff_t element) {
  to += run.first.destination * element;
  from += run.first.source * element;
  if (pair_equal(run.step, (RelationPair){1, 1}))
    copy_bytes(to, from, run.count * element);
  else
    copy_strided(to, from, pair_advance((RelationPair){0, 0}, run.step, element), run.count, element);
}

// Where the pair with these addresses, number `done` of its relation, lies in the two buffers.
ALWAYS_INLINE RelationPair ends_address(Ends ends, RelationPair pair, int64_t done) {
  return (RelationPair){ends == ENDS_DESTINATION ? done : pair.source, ends == ENDS_SOURCE ? done : pair.destination};
}

ALWAYS_INLINE void replay_pairs(Replay *replay, int64_t until, Ends ends, ptrdiff_t element) {
  const int64_t *sources = replay->relation->sources, *destinations = replay->relation->destinations;
  const char *from = replay->from;
  char *to = replay->to;
  const int64_t last = replay->relation->size.pairs - 1;
#pragma GCC unroll 4
  for (int64_t i = replay->done; i < until; i++) {
    // The processor overlaps loads that miss the cache, but not stores, so only destinations are prefetched.
    if (ends != ENDS_SOURCE)
      __builtin_prefetch(to + destinations[i + LOOK_AHEAD < last ? i + LOOK_AHEAD : last] * element, 1);
    const RelationPair at = ends_address(ends, (RelationPair){sources[i], destinations[i]}, i);
    copy_bytes(to + at.destination * element, from + at.source * element, element);
  }
  replay->done = until;
}

ALWAYS_INLINE void replay_blocks(Replay *replay, int64_t until, Ends ends, ptrdiff_t element) {
  const Triple *block = replay->relation->triples + replay->entry;
  const char *from = replay->from;
  char *to = replay->to;
  int64_t done = replay->done;
  const Triple *last = replay->relation->triples + replay->relation->size.entries - 1;
  for (; done < until; block++) {
    if (ends != ENDS_SOURCE)
      __builtin_prefetch(to + (last - block > LOOK_AHEAD ? block + LOOK_AHEAD : last)->pair.destination * element, 1);
    const RelationPair at = ends_address(ends, block->pair, done);
    const int64_t count = block->count;
    copy_bytes(to + at.destination * element, from + at.source * element, count * element);
    done += count;
  }
  replay->entry = block - replay->relation->triples;
  replay->done = done;
}

// Stops at pair `until` or at entry `end`. Only a strided run is left half done, since memcpy is faster on whole runs.
ALWAYS_INLINE void replay_triples(Replay *replay, int64_t until, int64_t end, bool indexed, Ends ends,
                                  ptrdiff_t element) {
  const Relation relation = *replay->relation;
  const char *from = replay->from;
  char *to = replay->to;
  int64_t entry = replay->entry, taken = replay->taken, done = replay->done;
  RelationPair last = replay->last;
  while (done < until && entry < end) {
    const Triple *triple = encoded_triple(&relation, indexed, entry);
    RelationRun run = {.step = ends_step(ends, triple->pair), .count = triple->count - taken};
    run.first = pair_advance(last, run.step, 1);
    // A single jump and the steps after it make one run.
    if (run.count == 1 && entry + 1 < end) {
      triple = encoded_triple(&relation, indexed, ++entry);
      run.step = ends_step(ends, triple->pair);
      run.count += triple->count;
    }
    taken = 0;
    if (run.count > until - done && !pair_equal(run.step, (RelationPair){1, 1})) {
      taken = triple->count - (run.count - (until - done));
      run.count = until - done;
    } else {
      entry++;
    }
    copy_run(to, from, run, element);
    last = pair_advance(run.first, run.step, run.count - 1);
    done += run.count;
  }
  replay->entry = entry;
  replay->taken = taken;
  replay->done = done;
  replay->last = last;
}

ALWAYS_INLINE void replay_repeats(Replay *replay, int64_t until, ptrdiff_t element) {
  const UnrolledPeriod *unrolled = replay->unrolled;
  const int64_t wanted =
      ((until - replay->done - 1) / (unrolled->pairs * unrolled->block_repeats) + 1) * unrolled->block_repeats;
  const int64_t repeats = wanted < replay->repeats ? wanted : replay->repeats;
  unrolled->replay(unrolled, repeats, replay->from + replay->last.source * element,
                   replay->to + replay->last.destination * element);
  replay->repeats -= repeats;
  replay->entry += repeats * unrolled->period.entries;
  replay->done += repeats * unrolled->pairs;
  replay->last = pair_advance(replay->last, unrolled->advance, repeats);
  if (replay->repeats > 0 || !unrolled->rest) return;
  replay->unrolled = unrolled->rest;
  replay->repeats = 1;
}

ALWAYS_INLINE void replay_indices(Replay *replay, int64_t until, Ends ends, ptrdiff_t element) {
  while (replay->done < until) {
    const int64_t end = replay->repeats > 0 ? replay->unrolled->period.first : replay->relation->size.entries;
    if (replay->entry < end)
      replay_triples(replay, until, end, true, ends, element);
    else
      replay_repeats(replay, until, element);
  }
}

ALWAYS_INLINE void replay_encoding(Replay *replay, int64_t until, Ends ends, ptrdiff_t element) {
  const RelationEncoding encoding = replay->relation->encoding;
  if (encoding == RELATION_AAPAIR)
    replay_pairs(replay, until, ends, element);
  else if (encoding == RELATION_AABLK)
    replay_blocks(replay, until, ends, element);
  else if (encoding == RELATION_DMRLEC)
    replay_indices(replay, until, ends, element);
  else
    replay_triples(replay, until, replay->relation->size.entries, false, ends, element);
}

ALWAYS_INLINE void replay_sized(Replay *replay, int64_t until, Ends ends) {
  const size_t element = replay->relation->element;
  if (element == 8)
    replay_encoding(replay, until, ends, 8);
  else if (element == 4)
    replay_encoding(replay, until, ends, 4);
  else
    replay_encoding(replay, until, ends, (ptrdiff_t)element);
}

// Goes on to pair `until`, or a little further.
static void replay_until(Replay *replay, int64_t until, Ends ends) {
  if (replay->done >= until) return;
  if (ends == ENDS_SOURCE)
    replay_sized(replay, until, ENDS_SOURCE);
  else if (ends == ENDS_DESTINATION)
    replay_sized(replay, until, ENDS_DESTINATION);
  else
    replay_sized(replay, until, ENDS_BOTH);
}

static RelationPair first_pair(const Relation *relation) {
  return relation->triples ? relation->triples[0].pair
                           : (RelationPair){relation->sources[0], relation->destinations[0]};
}

static Replay replay_begin(const Relation *relation, Ends ends, const void *from, void *to) {
  Replay replay = {.relation = relation, .from = from, .to = to, .last = ends_address(ends, (RelationPair){0, 0}, -1)};
  if (relation->encoding != RELATION_DMRLEC || relation->size.pairs == 0) return replay;
  if (encoded_least_runs(relation, ends) == 1) {
    replay.done = relation->size.pairs;
    const RelationRun all = {ends_address(ends, first_pair(relation), 0), {1, 1}, replay.done};
    copy_run(to, from, all, (ptrdiff_t)relation->element);
  } else if (relation->unrolled_periods) {
    replay.unrolled = &relation->unrolled_periods[ends];
    replay.repeats = replay.unrolled->period.repeats;
  }
  return replay;
}

static void replay_whole(const Relation *relation, Ends ends, const void *from, void *to) {
  Replay replay = replay_begin(relation, ends, from, to);
  replay_until(&replay, relation->size.pairs, ends);
}

void relation_assemble(const Relation *relation, const void *source, void *message) {
  replay_whole(relation, ENDS_SOURCE, source, message);
}

void relation_disassemble(const Relation *relation, const void *message, void *destination) {
  replay_whole(relation, ENDS_DESTINATION, message, destination);
}

void relation_copy(const Relation *relation, const void *source, void *destination) {
  replay_whole(relation, ENDS_BOTH, source, destination);
}

static int64_t message_bytes(const Relation *relation) { return relation->size.pairs * (int64_t)relation->element; }

static int64_t run_bytes(const Relation *relation, Ends ends) {
  return message_bytes(relation) / encoded_least_runs(relation, ends);
}

// Whether the relation leaves gaps in its array for other messages, and sweeps the array once.
static bool may_interleave(const Relation *relation, Ends ends) {
  return encoded_least_runs(relation, ends) > 1 &&
         !(relation->unrolled_periods && relation->unrolled_periods[ends].block_repeats > 1);
}

// The address at the end that is no message.
static int64_t array_address(RelationPair pair, Ends ends) {
  return ends == ENDS_SOURCE ? pair.source : pair.destination;
}

// Short slices defeat the hardware prefetcher. So messages are interleaved only if the array is too large for the
// cache, where each message would otherwise fetch it again.
static int64_t count_slices(const Replay replays[], int64_t count, Ends ends) {
  if (count <= 2) return 0;
  int64_t bytes = 0;
  for (int64_t i = 0; i < count; i++) bytes += message_bytes(replays[i].relation);
  const bool gathers = ends == ENDS_SOURCE, short_runs = run_bytes(replays->relation, ends) < SHORT_RUN_BYTES;
  if (!gathers && !short_runs) return 0;
  return bytes > (gathers && short_runs ? NEAR_CACHE_BYTES : FAR_CACHE_BYTES) ? bytes / (SLICE_BYTES * count) : 0;
}

// Each replay moves the same fraction of its pairs in a slice, so all work on the same part of the array.
static void replay_interleaved(Replay replays[], int64_t count, Ends ends) {
  const int64_t slices = count_slices(replays, count, ends);
  for (int64_t slice = 1; slice < slices; slice++) {
    const double fraction = (double)slice / (double)slices;
    // Multiples of 32 give trip counts that the branch predictor can learn.
    for (Replay *replay = replays; replay < replays + count; replay++)
      replay_until(replay, (int64_t)((double)replay->relation->size.pairs * fraction) & ~INT64_C(31), ends);
  }
  for (int64_t i = 0; i < count; i++) replay_until(&replays[i], replays[i].relation->size.pairs, ends);
}

static bool start_together(const Relation *a, const Relation *b, Ends ends) {
  const int64_t apart = array_address(first_pair(a), ends) - array_address(first_pair(b), ends);
  return llabs(apart) * (int64_t)a->element < SLICE_BYTES + MOST_TOGETHER * run_bytes(a, ends);
}

static void replay_together(const Relation *const relations[], size_t count, Ends ends, const void *source,
                            void *const messages[], void *destination) {
  Replay replays[MOST_TOGETHER];
  int64_t waiting = 0;
  for (size_t i = 0; i < count; i++) {
    const void *from = ends == ENDS_SOURCE ? source : messages[i];
    void *to = ends == ENDS_SOURCE ? messages[i] : destination;
    if (!may_interleave(relations[i], ends)) {
      replay_whole(relations[i], ends, from, to);
      continue;
    }
    if (waiting == MOST_TOGETHER || (waiting > 0 && !start_together(replays[0].relation, relations[i], ends))) {
      replay_interleaved(replays, waiting, ends);
      waiting = 0;
    }
    replays[waiting++] = replay_begin(relations[i], ends, from, to);
  }
  replay_interleaved(replays, waiting, ends);
}

void relation_assemble_all(const Relation *const relations[], size_t count, const void *source,
                           void *const messages[]) {
  replay_together(relations, count, ENDS_SOURCE, source, messages, NULL);
}

void relation_disassemble_all(const Relation *const relations[], size_t count, void *const messages[],
                              void *destination) {
  replay_together(relations, count, ENDS_DESTINATION, NULL, messages, destination);
}
