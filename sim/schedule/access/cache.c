// Building a localmem database makes some 10^8 accesses, so the lines are kept in one array and linked by index.
#include "schedule/access/cache.h"

#include "base/mix.h"

#include <glib.h>

enum { MOST_BUCKET_BITS = 18 };

// Index 0 holds no line. It is the sentinel of the circular list in order of use, and it ends each bucket's chain.
typedef struct {
  int64_t number, note;
  uint32_t older, newer, next_in_bucket;
} Line;

struct Cache {
  int64_t capacity;
  GArray *lines;
  int bucket_bits;
  uint32_t buckets[];
};

Cache *cache_new(int64_t lines) {
  const int bits = MIN((int)g_bit_storage((gulong)lines) + 1, MOST_BUCKET_BITS);
  Cache *cache = g_malloc0(sizeof *cache + (sizeof(uint32_t) << bits));
  cache->capacity = lines;
  cache->lines = g_array_set_size(g_array_new(FALSE, TRUE, sizeof(Line)), 1);
  cache->bucket_bits = bits;
  return cache;
}

void cache_free(Cache *cache) {
  if (cache != NULL) g_array_unref(cache->lines);
  g_free(cache);
}

static Line *line_at(const Cache *cache, uint32_t place) { return &g_array_index(cache->lines, Line, place); }

// The link that leads to the line, or else the 0 at the end of its bucket's chain.
static uint32_t *find_link(Cache *cache, int64_t number) {
  uint32_t *link = &cache->buckets[(uint64_t)number * MIX_STEP >> (64 - cache->bucket_bits)];
  while (*link != 0 && line_at(cache, *link)->number != number) link = &line_at(cache, *link)->next_in_bucket;
  return link;
}

static void leave_ring(Cache *cache, const Line *line) {
  line_at(cache, line->older)->newer = line->newer;
  line_at(cache, line->newer)->older = line->older;
}

static uint32_t vacate_place(Cache *cache) {
  if (cache->lines->len <= cache->capacity) return g_array_set_size(cache->lines, cache->lines->len + 1)->len - 1;
  const uint32_t oldest = line_at(cache, 0)->newer;
  const Line *line = line_at(cache, oldest);
  *find_link(cache, line->number) = line->next_in_bucket;
  leave_ring(cache, line);
  return oldest;
}

int64_t *cache_touch(Cache *cache, int64_t number, bool *hit) {
  uint32_t place = *find_link(cache, number);
  *hit = place != 0;
  if (*hit) {
    leave_ring(cache, line_at(cache, place));
  } else {
    place = vacate_place(cache);
    *line_at(cache, place) = (Line){.number = number};
    *find_link(cache, number) = place;
  }
  Line *line = line_at(cache, place), *ends = line_at(cache, 0);
  line->older = ends->older;
  line->newer = 0;
  line_at(cache, ends->older)->newer = place;
  ends->older = place;
  return &line->note;
}
