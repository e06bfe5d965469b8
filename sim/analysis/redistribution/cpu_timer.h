// Times work on this machine.
#pragma once

// The CPU time of this thread, in seconds.
double cpu_timer_now(void);

typedef struct {
  void (*run)(void *context);
  void *context;
  double seconds; // the least CPU time that one run took
} TimedJob;

// Runs the jobs in turn, for a few rounds and then until `budget` seconds are spent, so that noise affects all alike.
// Each is run a few times in a row, so that its least time is measured with warm caches.
void cpu_timer_measure(TimedJob jobs[], int count, double budget);
