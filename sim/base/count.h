// Arithmetic on 64-bit counts. Overflow saturates at COUNT_OVERFLOW, so a chain of operations needs one check.
#pragma once

#include <stdint.h>

#define COUNT_OVERFLOW INT64_MAX

static inline int64_t count_add(int64_t a, int64_t b) {
  int64_t sum;
  return __builtin_add_overflow(a, b, &sum) ? COUNT_OVERFLOW : sum;
}

static inline int64_t count_multiply(int64_t a, int64_t b) {
  int64_t product;
  return __builtin_mul_overflow(a, b, &product) ? COUNT_OVERFLOW : product;
}

static inline int64_t count_divide_up(int64_t a, int64_t b) { return a / b + (a % b != 0); }

// To a multiple of `unit`, unless that is 0.
static inline int64_t count_round_up(int64_t count, int64_t unit) {
  return unit > 0 ? count_multiply(count_divide_up(count, unit), unit) : count;
}

static inline int64_t count_common_divisor(int64_t a, int64_t b) { return b == 0 ? a : count_common_divisor(b, a % b); }

// Of so many things dealt in contiguous chunks, the first of those that go to a place. The first places take one more.
static inline int64_t count_chunk_start(int64_t things, int64_t places, int64_t place) {
  return place * (things / places) + (place < things % places ? place : things % places);
}

// The place to which that deal gives the thing.
static inline int64_t count_chunk_of(int64_t things, int64_t places, int64_t thing) {
  const int64_t least = things / places, longer = things % places;
  return thing < longer * (least + 1) ? thing / (least + 1) : (thing - longer) / least;
}

// For sorting.
static inline int count_compare(int64_t a, int64_t b) { return (a > b) - (a < b); }
