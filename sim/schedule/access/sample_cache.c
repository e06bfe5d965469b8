#include "schedule/access/sample_cache.h"

enum { MOST_SAMPLES = 256 };

struct SampleCache {
  GHashTable *samples;
};

// The outermost cache that is open on this thread. Its caller owns it, so this is NULL between calls.
static _Thread_local SampleCache *in_use;

SampleCache *sample_cache_open(void) {
  SampleCache *cache = g_new(SampleCache, 1);
  cache->samples = g_hash_table_new_full(g_bytes_hash, g_bytes_equal, (GDestroyNotify)g_bytes_unref, g_free);
  if (in_use == NULL) in_use = cache;
  return cache;
}

void sample_cache_close(SampleCache *cache) {
  if (in_use == cache) in_use = NULL;
  g_hash_table_unref(cache->samples);
  g_free(cache);
}

const Sample *sample_cache_find(GBytes *key) {
  return in_use != NULL ? g_hash_table_lookup(in_use->samples, key) : NULL;
}

void sample_cache_add(GBytes *key, const Sample *sample) {
  if (in_use == NULL) return;
  if (g_hash_table_size(in_use->samples) == MOST_SAMPLES) g_hash_table_remove_all(in_use->samples);
  g_hash_table_insert(in_use->samples, g_bytes_ref(key), g_memdup2(sample, sizeof *sample));
}
