#include "analysis/redistribution/stopwatch.h"

#include <math.h>
#include <stdint.h>
#include <time.h>

enum { LEAST_ROUNDS = 2, RUNS_IN_A_ROW = 3 };

// Reading the clock is a system call, so short jobs are timed in batches.
static const double SHORTEST_BATCH = 1e-4;

double stopwatch_now(void) {
  struct timespec now;
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
  return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

static double time_one_run(const Timed *job) {
  for (int64_t batch = 1;; batch *= 4) {
    const double start = stopwatch_now();
    for (int64_t i = 0; i < batch; i++) job->run(job->context);
    const double elapsed = stopwatch_now() - start;
    if (elapsed >= SHORTEST_BATCH) return elapsed / (double)batch;
  }
}

void stopwatch_race(Timed jobs[], int count, double budget) {
  const double end = stopwatch_now() + budget;
  for (int i = 0; i < count; i++) jobs[i].seconds = INFINITY;
  for (int round = 0; round < LEAST_ROUNDS || stopwatch_now() < end; round++)
    for (int i = 0; i < count * RUNS_IN_A_ROW; i++) {
      Timed *job = &jobs[i / RUNS_IN_A_ROW];
      job->seconds = fmin(job->seconds, time_one_run(job));
    }
}
