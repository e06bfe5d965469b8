// Memory that is freed all at once. Actors keep no other, since a failure ends them at any point.
#pragma once

#include <glib.h>
#include <stddef.h>

// Zeroed, it is ready for use.
typedef struct {
  GSList *blocks;
  char *next;
  size_t left, taken;
} Arena;

// Zeroed memory. Stops the run if there is none.
void *arena_allocate(Arena *arena, size_t bytes);
#define arena_new(arena, Type, count) ((Type *)arena_allocate(arena, sizeof(Type) * (size_t)(count)))

// A larger copy of an array that has `bytes` in use.
void *arena_grow(Arena *arena, const void *array, size_t bytes, size_t new_bytes);

void arena_clear(Arena *arena);
