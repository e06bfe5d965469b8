// The one result record.
#pragma once

#include "base/count.h"
#include "machine/simulation.h"
#include "models/models.h"
#include "result/energy_parts.h"
#include "result/senders.h"
#include "schedule/access/summary.h"

// Over the repetitions of a platform with variation.
typedef struct {
  double deviation, p5, p50, p95;
} Scatter;

// What direct and staged access are translated into.
#define TRANSLATION_NOTE "DMA transfers with the same traffic and waits as the accesses"

// Plain data. A figure that was not computed is NaN.
typedef struct {
  double clock; // Hz, or 0
  bool simulated;
  Simulation simulation; // the mean over the repetitions
  Scatter scatter;
  double spread_makespan_cycles;
  bool spread_estimated; // extrapolated or predicted
  double predicted_cycles, paper_cycles, bound_cycles;
  bool paper_applies; // the run is within the assumptions of that formula
  Balance balance;    // as the run shows it (regime.h)
  Balance contended;  // as the model has it, under full contention
  int64_t tiles, steps, iterations, active_cores;
  int64_t produced[MAX_PRODUCERS];                  // the part of the iterations that belongs to each fused stage
  int64_t moved_bytes[DIRECTIONS], refetched_bytes; // off chip
  int64_t scratchpad_bytes, middle_bytes;
  double peak_iterations, peak_bytes; // in a cycle: the roofline, of the cores and of the bus
  SenderLoad sender;                  // the busiest of those on the bus
  int array_count;
  ArrayPlan arrays[MAX_ARRAYS]; // for each box, with its array's number in `source`
  bool translated;              // as TRANSLATION_NOTE says
  unsigned outside_fit;         // how the run leaves the platform's fitted range (fitted_range.h), or 0
  LanesSummary lanes;           // without DMA
  double dynamic_joules;        // NaN if the platform gives no energy
  EnergyParts dynamic_parts;
  double static_joules_per_cycle;
} Result;

// The simulated makespan, or the predicted one if nothing was simulated.
static inline double result_makespan(const Result *result) {
  return result->simulated ? result->simulation.makespan_cycles : result->predicted_cycles;
}

static inline double result_static_joules(const Result *result) {
  return result->static_joules_per_cycle * result_makespan(result);
}

// In joules. NaN if the platform gives no energy.
static inline double result_energy(const Result *result) {
  return result->dynamic_joules + result_static_joules(result);
}

static inline void result_add_refetched(Result *result, int64_t bytes) {
  const bool counted = result->refetched_bytes != NOT_COUNTED && bytes != NOT_COUNTED;
  result->refetched_bytes = counted ? count_add(result->refetched_bytes, bytes) : NOT_COUNTED;
}

// The most steps that a core has in flight.
static inline int64_t result_buffers(const Scenario *scenario, const Result *result) {
  const Schedule *schedule = &scenario->schedule;
  if (schedule->access != ACCESS_DMA) return result->lanes.depth;
  int64_t most = 0;
  for (int a = 0; a < scenario->kernel.array_count; a++) most = MAX(most, schedule_buffers_of(schedule, a));
  return most;
}
