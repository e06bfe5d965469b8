// Consecutive steps as a max-plus matrix: the longest path from each clock before them to each clock after them.
// Matrices compose by a product and repeat in closed form, so their cost does not depend on the number of steps.
#pragma once

#include "models/pipeline.h"

// When each part of a worker is done with the steps so far.
typedef enum {
  CLOCK_GETS,
  CLOCK_CORE,
  CLOCK_PUTS,
  CLOCK_GET_BUFFER, // a buffer is free for the next step's gets
  CLOCK_PUT_BUFFER, // one is free for the next tile's results
} Clock;
enum { CLOCKS = CLOCK_PUT_BUFFER + 1 };

typedef struct {
  double at[CLOCKS];
} Clocks;

typedef struct {
  Clocks from[CLOCKS];
} MaxPlusMatrix;

// A step at known rates.
typedef struct {
  StepTimes times;
  bool begins_tile, ends_tile, ends_share;
  double lead[DIRECTIONS]; // how much sooner than with two buffers a buffer is free
} TimedStep;

// Moves the clocks over one step, and returns when its computation began.
double maxplus_advance(const Pipeline *pipeline, const TimedStep *step, Clocks *clocks);

// The matrix of no steps.
void maxplus_identity(MaxPlusMatrix *matrix);

void maxplus_of_step(const Pipeline *pipeline, const TimedStep *step, MaxPlusMatrix *matrix);

// Moves `count` sets of clocks, such as the rows of another matrix, over `times` repetitions of the matrix.
void maxplus_repeat(const MaxPlusMatrix *matrix, int64_t times, Clocks *clocks, int count);

// The same by repeated squaring, which is slower, but also follows a path that goes round several clocks.
void maxplus_power(const MaxPlusMatrix *matrix, int64_t times, Clocks *clocks, int count);
