#include "machine/arena.h"

#include "machine/runtime.h"

#include <stdalign.h>
#include <string.h>

// AddressSanitizer guards the ends of blocks, so there each allocation is a block.
#ifdef __SANITIZE_ADDRESS__
enum { BLOCK_BYTES = 0 };
#else
enum { BLOCK_BYTES = 8 << 10 };
#endif

void *arena_allocate(Arena *arena, size_t bytes) {
  bytes = (MAX(bytes, 1) + alignof(max_align_t) - 1) & -alignof(max_align_t);
  if (bytes > arena->left) {
    arena->left = MAX(bytes, (size_t)BLOCK_BYTES);
    runtime_require_room(arena->left);
    arena->next = g_malloc0(arena->left);
    arena->blocks = g_slist_prepend(arena->blocks, arena->next);
    arena->taken += arena->left;
  }
  void *memory = arena->next;
  arena->next += bytes;
  arena->left -= bytes;
  return memory;
}

void *arena_grow(Arena *arena, const void *array, size_t bytes, size_t new_bytes) {
  void *larger = arena_allocate(arena, new_bytes);
  return bytes > 0 ? memcpy(larger, array, bytes) : larger;
}

void arena_clear(Arena *arena) {
  g_slist_free_full(arena->blocks, g_free);
  *arena = (Arena){0};
}
