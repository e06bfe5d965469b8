// A set of caches with one owner. Code that keeps results between calls finds its cache in the current set, so that it
// needs no global of its own and the owner can release them all. Not thread-safe.
#pragma once

typedef struct CacheSet CacheSet;

// One static instance identifies each cache.
typedef struct {
  void *(*create)(void);
  void (*destroy)(void *cache);
} CacheKind;

CacheSet *cache_set_new(void);

// The set must not be the current one.
void cache_set_free(CacheSet *set);

// Makes the set current. NULL selects the default set, which lasts as long as the process.
void cache_set_select(CacheSet *set);

// The current set's cache of this kind, which is created on first use.
void *cache_set_get(const CacheKind *kind);
