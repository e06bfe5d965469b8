// Remembers the event counts of replayed nests. A replay takes milliseconds, and a search, a fit or a sweep over costs
// asks for the same one thousands of times.
//
// Whoever evaluates many scenarios owns the cache, and it serves all evaluations on that thread until it is closed:
//
//   G_GNUC_UNUSED g_autoptr(SampleCache) samples = sample_cache_open();
//
// Without an open cache every evaluation replays its nest, and gives the same result.
#pragma once

#include "schedule/access/replay.h"

typedef struct SampleCache SampleCache;

// If a cache is open on this thread already, that one stays in use. Close caches in the reverse order of opening.
SampleCache *sample_cache_open(void);
void sample_cache_close(SampleCache *cache);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(SampleCache, sample_cache_close)

typedef struct {
  EventCounts counts;
  bool exact;
} Sample;

// NULL if no cache is open, or if it lacks the key. Valid until the next sample is added.
const Sample *sample_cache_find(GBytes *key);

// Copies the sample into the open cache, if there is one.
void sample_cache_add(GBytes *key, const Sample *sample);
