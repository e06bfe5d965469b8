// A burst of transfers that begin at about the same time: the workers' first gets, or their last puts.
#pragma once

#include "models/pipeline.h"

// Workers whose transfers begin evenly between `most_ahead` and `least_ahead` cycles before ours, or after it where
// that is negative. "Ours" is the transfer whose rate is wanted.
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
  const Demand *step; // where channels are not plain, ours is so many times this step's transfers
  double times;
} Burst;

// The mean number of workers whose transfers are under way while ours is, ours included.
double burst_workers(const Burst *burst);

// The bus time of a transfer with `work` times the iterations of `load`, relative to that of `load`. It is not simply
// `work` if the bus has a least time for each command.
double burst_size(const Pipeline *pipeline, Direction direction, const Load *load, double work);

// The rate while `workers` of the `running` ones each have `commands` to move in one direction, and nothing else moves.
Rate burst_rate(const Pipeline *pipeline, Direction direction, double workers, double running, double commands);
