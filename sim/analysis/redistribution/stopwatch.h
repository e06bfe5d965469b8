// Times work on this machine.
#pragma once

// The CPU time of this thread, in seconds.
double stopwatch_now(void);

typedef struct {
  void (*run)(void *context);
  void *context;
  double seconds; // the least CPU time that one run took
} Timed;

// Runs the jobs in turn, for a few rounds and then until `budget` seconds are spent, so that all meet the same noise.
// Each is run a few times in a row, so that the least time is that of a transfer that is repeated.
void stopwatch_race(Timed jobs[], int count, double budget);
