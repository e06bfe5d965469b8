// A counting semaphore whose tokens carry the time from which they are free, so that actors with different clocks can
// share it. It stands for free channels, room in a queue, and the full or empty buffers of a ring. Tokens are given in
// order of time, and taken in that order.
#pragma once

#include "machine/arena.h"
#include "machine/ticks.h"

#include <stdbool.h>

// Zeroed, it has no token.
typedef struct {
  int64_t ready; // tokens that are free by `taken`
  Ticks taken;   // when the last one was taken
  Ticks *times;  // of the others, in a ring whose capacity is a power of two
  uint32_t oldest, count, capacity;
} Tokens;

static inline bool tokens_any(const Tokens *tokens) { return tokens->ready > 0 || tokens->count > 0; }

static inline Ticks *tokens_time(const Tokens *tokens, uint32_t age) {
  return &tokens->times[(tokens->oldest + age) & (tokens->capacity - 1)];
}

// The first time from `wanted` on at which a token can be taken. There must be one.
static inline Ticks tokens_free_at(const Tokens *tokens, Ticks wanted) {
  const Ticks free = tokens->ready > 0 ? tokens->taken : *tokens_time(tokens, 0);
  return MAX(wanted, free);
}

// `time` must be one at which a token is free.
static inline void tokens_take(Tokens *tokens, Ticks time) {
  for (; tokens->count > 0 && *tokens_time(tokens, 0) <= time; tokens->count--) tokens->oldest++, tokens->ready++;
  tokens->ready--;
  tokens->taken = time;
}

static inline void tokens_give(Tokens *tokens, Arena *arena, Ticks time) {
  if (tokens->count == tokens->capacity) {
    Ticks *times = arena_new(arena, Ticks, MAX(1, 2 * tokens->capacity));
    for (uint32_t age = 0; age < tokens->count; age++) times[age] = *tokens_time(tokens, age);
    tokens->times = times;
    tokens->oldest = 0;
    tokens->capacity = MAX(1, 2 * tokens->capacity);
  }
  *tokens_time(tokens, tokens->count++) = time;
}
