// A binary heap with the least key on top. Keys are compared by their difference, so they may wrap around. Among equal
// keys, the item at the lower address comes first.
#pragma once

#include "machine/arena.h"

#include <stdbool.h>
#include <stdint.h>

typedef struct {
  int64_t key;
  void *item;
} HeapEntry;

// Zeroed, it is empty.
typedef struct {
  HeapEntry *entries;
  size_t length, capacity;
} Heap;

static inline bool heap_precedes(HeapEntry a, HeapEntry b) {
  return (int64_t)((uint64_t)a.key - (uint64_t)b.key - ((uintptr_t)a.item < (uintptr_t)b.item)) < 0;
}

// INT64_MAX if the heap is empty.
static inline int64_t heap_least(const Heap *heap) { return heap->length > 0 ? heap->entries[0].key : INT64_MAX; }

static inline void heap_sift_up(Heap *heap, size_t place, HeapEntry entry) {
  HeapEntry *entries = heap->entries;
  for (; place > 0 && heap_precedes(entry, entries[(place - 1) / 2]); place = (place - 1) / 2)
    entries[place] = entries[(place - 1) / 2];
  entries[place] = entry;
}

static inline void heap_push(Heap *heap, Arena *arena, int64_t key, void *item) {
  if (heap->length == heap->capacity) {
    heap->capacity = MAX(4, 2 * heap->capacity);
    heap->entries =
        arena_grow(arena, heap->entries, heap->length * sizeof(HeapEntry), heap->capacity * sizeof(HeapEntry));
  }
  heap_sift_up(heap, heap->length++, (HeapEntry){key, item});
}

// The gap moves down to a leaf, which takes no branch that is hard to predict, and the last entry rises from there.
static inline void *heap_pop(Heap *heap) {
  HeapEntry *entries = heap->entries;
  void *first = entries[0].item;
  const size_t length = --heap->length;
  size_t place = 0;
  for (size_t child = 1; child < length; place = child, child = 2 * child + 1) {
    child += heap_precedes(entries[child + 1], entries[child]);
    entries[place] = entries[child];
  }
  if (place < length) heap_sift_up(heap, place, entries[length]);
  return first;
}
