#include "analysis/redistribution/cpu_timer.h"

#include <math.h>
#include <stdint.h>
#include <time.h>

enum { LEAST_ROUNDS = 2, RUNS_IN_A_ROW = 3 };

// Reading the clock is a system call, so short jobs are timed in batches.
static const double SHORTEST_BATCH = 1e-4;

double cpu_timer_now(void) {
  struct timespec now;
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
  return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

static double time_one_run(const TimedJob *job) {
  for (int64_t batch = 1;; batch *= 4) {
    const double start = cpu_timer_now();
    for (int64_t i = 0; i < batch; i++) job->run(job->context);
    const double elapsed = cpu_timer_now() - start;
    if (elapsed >= SHORTEST_BATCH) return elapsed / (double)batch;
  }
}

void cpu_timer_measure(TimedJob jobs[], int count, double budget) {
  const double end = cpu_timer_now() + budget;
  for (int i = 0; i < count; i++) jobs[i].seconds = INFINITY;
  for (int round = 0; round < LEAST_ROUNDS || cpu_timer_now() < end; round++)
    for (int i = 0; i < count * RUNS_IN_A_ROW; i++) {
      TimedJob *job = &jobs[i / RUNS_IN_A_ROW];
      job->seconds = fmin(job->seconds, time_one_run(job));
    }
}
