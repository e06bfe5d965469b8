#include "analysis/redistribution/plateau.h"

#include "analysis/redistribution/cpu_timer.h"

#include <glib.h>
#include <stdint.h>
#include <string.h>

enum { WORDS = 1 << 23, CHAINS = 8 }; // two arrays of 64 MiB defeat most caches

typedef struct {
  const uint64_t *from;
  uint64_t *to;
} Arrays;

// The empty assembler statements keep the compiler from merging the additions, or widening the loads and stores.
static inline __attribute__((always_inline)) void copy_beside(const Arrays *arrays, int instructions) {
  const uint64_t *from = arrays->from;
  uint64_t *to = arrays->to, chains[CHAINS] = {0};
  for (int64_t first = 0; first < WORDS; first += CHAINS) {
#pragma GCC unroll 8
    for (int i = 0; i < CHAINS; i++) {
      uint64_t word = from[first + i];
      __asm__ volatile("" : "+r"(word));
      to[first + i] = word;
#pragma GCC unroll 64
      for (int n = 0; n < instructions; n++) {
        uint64_t *chain = &chains[(i * instructions + n) % CHAINS];
        *chain += first;
        __asm__ volatile("" : "+r"(*chain));
      }
    }
  }
}

#define EACH_POINT(POINT)                                                                                              \
  POINT(0)                                                                                                             \
  POINT(1) POINT(2) POINT(3) POINT(4) POINT(6) POINT(8) POINT(12) POINT(16) POINT(24) POINT(32) POINT(48) POINT(64)
#define DEFINE_LOOP(count)                                                                                             \
  static void copy_beside_##count(void *arrays) { copy_beside(arrays, count); }
#define LIST_LOOP(count) {count, copy_beside_##count},

EACH_POINT(DEFINE_LOOP)

static const struct {
  int instructions;
  void (*run)(void *arrays);
} LOOPS[PLATEAU_POINTS] = {EACH_POINT(LIST_LOOP)};

int plateau_width(const PlateauPoint points[], int count) {
  int last = count - 1;
  while (last > 0 && points[last].bytes_per_second < 0.9 * points[0].bytes_per_second) last--;
  return points[last].instructions;
}

Plateau plateau_measure(void) {
  g_autofree uint64_t *memory = g_new(uint64_t, 2 * WORDS);
  memset(memory, 1, 2 * WORDS * sizeof *memory);
  Arrays arrays = {memory, memory + WORDS};
  TimedJob jobs[PLATEAU_POINTS];
  for (int i = 0; i < PLATEAU_POINTS; i++) jobs[i] = (TimedJob){.run = LOOPS[i].run, .context = &arrays};
  cpu_timer_measure(jobs, PLATEAU_POINTS, 0.5);
  Plateau plateau;
  for (int i = 0; i < PLATEAU_POINTS; i++)
    plateau.points[i] = (PlateauPoint){LOOPS[i].instructions, (double)(WORDS * sizeof *memory) / jobs[i].seconds};
  plateau.instructions = plateau_width(plateau.points, PLATEAU_POINTS);
  return plateau;
}
