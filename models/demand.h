// Service demands: what a step asks of its core and its channels, before contention is known.
#pragma once

#include "models/arithmetic.h"
#include "schedule/cost.h"

// The Cost of a step's commands in one direction. In a mean step, even the commands are a fraction.
typedef struct {
  double commands, issue, setup, channel, bytes, bus_bytes, bus_least, latency;
  double longest_setup; // of any one command
  double staging;       // the time of the host's slowest thread
  double staged_share;  // the fraction of the bytes that are that thread's
} Load;

typedef struct {
  double compute, sharing; // the first includes the second
  Load moved[DIRECTIONS];
  Load awaited[DIRECTIONS]; // up to the last command of an array that has the fewest buffers
} Demand;

// load += times × cost, but for the latency, which is paid once.
void load_add(Load *load, const Cost *cost, double times);

// `times` as many commands, each `size` times as large.
Load load_scaled(const Load *load, double times, double size);

// The fewest buffers of any array that moves in that direction.
int64_t demand_depth(const Plan *plan, Direction direction);

void demand_of_step(const Plan *plan, const Step *step, Demand *demand);

// As demand_of_step, for the first of a worker's `steps`: it awaits all its gets, and those issued before them.
void demand_of_first_step(const Plan *plan, const Step *step, int64_t steps, Demand *demand);

// The mean step of the whole nest, from the plan's totals and the first step.
void demand_mean(const Plan *plan, const Step *first, Demand *demand);
