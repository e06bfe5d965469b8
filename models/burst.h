// A burst of transfers that begin at about the same time: the workers' first gets, or their last puts.
#pragma once

#include "models/pipeline.h"

// Workers whose transfers begin evenly between `most_ahead` and `least_ahead` cycles before ours, or after it where
// that is negative.
typedef struct {
  double workers;
  double most_ahead, least_ahead;
  double size; // relative to ours
} Arrivals;

typedef struct {
  const Pipeline *pipeline;
  Direction direction;
  const Load *ours;
  const Arrivals *groups; // one of them includes our own worker
  int group_count;
} Burst;

// The mean number of workers whose transfers are under way while ours is, ours included.
double burst_workers(const Burst *burst);

// How many times as long as `load` a transfer of `work` times its iterations keeps the bus, which may charge by the
// command.
double burst_size(const Pipeline *pipeline, Direction direction, const Load *load, double work);

// While `workers` of the `running` ones each have `commands` to move in one direction, and nothing else moves.
Rate burst_rate(const Pipeline *pipeline, Direction direction, double workers, double running, double commands);
