// A fully associative cache that evicts the line least recently used.
#pragma once

#include <stdbool.h>
#include <stdint.h>

typedef struct Cache Cache;

Cache *cache_new(int64_t lines);
void cache_free(Cache *cache);

// Sets *hit to whether the line was there; afterwards it is. Returns a place where the caller may keep a note for as
// long as the line stays, valid until the next touch.
int64_t *cache_touch(Cache *cache, int64_t number, bool *hit);
