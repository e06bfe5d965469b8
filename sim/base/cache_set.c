#include "base/cache_set.h"

#include <glib.h>

typedef struct Entry {
  const CacheKind *kind;
  void *cache;
  struct Entry *next;
} Entry;

struct CacheSet {
  Entry *first;
};

static CacheSet default_set, *current = &default_set;

CacheSet *cache_set_new(void) { return g_new0(CacheSet, 1); }

void cache_set_free(CacheSet *set) {
  for (Entry *entry = set->first, *next; entry != NULL; entry = next) {
    next = entry->next;
    entry->kind->destroy(entry->cache);
    g_free(entry);
  }
  g_free(set);
}

void cache_set_select(CacheSet *set) { current = set != NULL ? set : &default_set; }

void *cache_set_get(const CacheKind *kind) {
  for (const Entry *entry = current->first; entry != NULL; entry = entry->next)
    if (entry->kind == kind) return entry->cache;
  void *cache = kind->create();
  current->first = g_memdup2(&(Entry){kind, cache, current->first}, sizeof(Entry));
  return cache;
}
