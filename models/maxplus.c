#include "models/maxplus.h"

#include <math.h>

// Moves a channel's clock over commands whose issue starts at `issued`. Returns when the awaited ones have completed.
static double serve(const Pipeline *pipeline, const StepTimes *times, Direction direction, double issued,
                    double *channel) {
  // On one channel, the puts use a part of the time in which the gets wait for the host.
  const double filled = pipeline->one_channel && direction == DIRECTION_GET ? times->busy[DIRECTION_PUT] : 0;
  const double next = larger(times->busy[direction], times->spacing[direction] - filled) - times->trailing[direction];
  const double last_byte = larger(*channel + next, issued + times->service[direction]);
  *channel = last_byte + times->trailing[direction];
  return larger(last_byte, issued + times->service[direction] + times->beside[direction]) + times->latency[direction];
}

double maxplus_advance(const Pipeline *pipeline, const TimedStep *step, Clocks *clocks) {
  const StepTimes *times = &step->times;
  const bool blocking_gets = pipeline->depth[DIRECTION_GET] == 1, blocking_puts = pipeline->depth[DIRECTION_PUT] == 1;
  double *const at = clocks->at;

  const double arrived =
      serve(pipeline, times, DIRECTION_GET, at[blocking_gets ? CLOCK_CORE : CLOCK_GET_BUFFER], &at[CLOCK_GETS]);
  double begin = larger(at[CLOCK_CORE] + times->issue[DIRECTION_GET], arrived);
  if (step->begins_tile) begin = larger(begin, at[CLOCK_PUT_BUFFER]);
  const double computed = begin + times->compute;
  at[CLOCK_GET_BUFFER] = at[CLOCK_CORE] - step->lead[DIRECTION_GET];
  at[CLOCK_CORE] = computed + times->issue[DIRECTION_PUT];
  if (!step->ends_tile) return begin;

  at[CLOCK_PUT_BUFFER] = at[CLOCK_PUTS] - times->trailing[DIRECTION_PUT] + times->latency[DIRECTION_PUT] +
                         times->beside[DIRECTION_PUT] - step->lead[DIRECTION_PUT];
  const double written = serve(pipeline, times, DIRECTION_PUT, computed, &at[CLOCK_PUTS]);
  if (blocking_puts) at[CLOCK_CORE] = larger(at[CLOCK_CORE], written);
  if (pipeline->one_channel) at[CLOCK_GETS] += times->busy[DIRECTION_PUT];
  if (pipeline->one_channel && pipeline->engine_channels == 0 && !step->ends_share) {
    // The next step's gets stand behind one tile's puts, which were issued just before them.
    const double issued = blocking_gets ? computed : at[CLOCK_GET_BUFFER] - times->issue[DIRECTION_PUT];
    const double host_wait =
        pipeline_channel(pipeline, times, DIRECTION_GET) - times->busy[DIRECTION_GET] - times->busy[DIRECTION_PUT];
    at[CLOCK_GETS] = larger(at[CLOCK_GETS], issued + times->service[DIRECTION_PUT] - host_wait);
  }
  return begin;
}

void maxplus_identity(MaxPlusMatrix *matrix) {
  for (int from = 0; from < CLOCKS; from++)
    for (int to = 0; to < CLOCKS; to++) matrix->from[from].at[to] = from == to ? 0 : -INFINITY;
}

void maxplus_of_step(const Pipeline *pipeline, const TimedStep *step, MaxPlusMatrix *matrix) {
  maxplus_identity(matrix);
  for (int from = 0; from < CLOCKS; from++) maxplus_advance(pipeline, step, &matrix->from[from]);
}

static void multiply(const MaxPlusMatrix *matrix, Clocks *clocks) {
  Clocks after;
  for (int to = 0; to < CLOCKS; to++) after.at[to] = clocks->at[0] + matrix->from[0].at[to];
  for (int from = 1; from < CLOCKS; from++)
    for (int to = 0; to < CLOCKS; to++)
      after.at[to] = larger(after.at[to], clocks->at[from] + matrix->from[from].at[to]);
  *clocks = after;
}

// Between the first repetition and the last, the longest path stays on one clock, so only the diagonal is needed.
void maxplus_repeat(const MaxPlusMatrix *matrix, int64_t times, Clocks *clocks, int count) {
  for (Clocks *row = clocks; row < clocks + count && times > 0; row++) {
    multiply(matrix, row);
    if (times == 1) continue;
    for (int clock = 0; clock < CLOCKS && times > 2; clock++)
      row->at[clock] += (double)(times - 2) * matrix->from[clock].at[clock];
    multiply(matrix, row);
  }
}

void maxplus_power(const MaxPlusMatrix *matrix, int64_t times, Clocks *clocks, int count) {
  for (MaxPlusMatrix square = *matrix; times > 0; times /= 2) {
    const MaxPlusMatrix factor = square;
    for (int row = 0; row < count && times % 2 == 1; row++) multiply(&factor, &clocks[row]);
    for (int row = 0; row < CLOCKS && times > 1; row++) multiply(&factor, &square.from[row]);
  }
}
