// A scenario as checked plans: one or, with a middle memory, an outer one and an inner one for each shape of middle
// tile. To the analytic models, an inner plan's time is that for which a step of the outer plan computes.
#pragma once

#include "machine/simulation.h"
#include "models/models.h"
#include "schedule/access/access.h"

typedef struct MiddlePlans MiddlePlans;

typedef struct {
  const Scenario *scenario;
  Plan outer;                                           // on the bus
  MiddlePlans *middle;                                  // or NULL
  Lowering *lowering;                                   // without DMA, `outer` is the plan of this; else NULL
  int64_t tiles, steps, active_cores, scratchpad_bytes; // of the cores
} Levels;

// Clear `levels` whether or not this fails. After a failure, `tiles` is 0 unless only capacity was lacking.
bool levels_init(Levels *levels, const Scenario *scenario, GError **error);
void levels_clear(Levels *levels);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Levels, levels_clear)

double levels_model(Levels *levels, double (*model)(const Plan *plan));

// The prediction and the bound together, for less than the cost of both.
double levels_predict(Levels *levels, double *bound);

// With a middle memory: the outer level's if that waits for the bus, and otherwise the cores'.
Balance levels_balance(Levels *levels);

// The `host.launch` that spreads the starts evenly over a step's T. It is 0 if the cores do not start together, or if
// there is only one.
double levels_spread_launch(Levels *levels);

// The same where the balance is known already.
double levels_launch_to_spread(const Scenario *scenario, int64_t cores, Balance balance);

// The caller frees it with g_free, before clearing the plans.
Topology *levels_topology(const Levels *levels);

bool levels_simulate(Levels *levels, const MachineOptions *options, Simulation *simulation, GError **error);

// Adds one simulation's times, multiplied by `times`, to a sum.
void simulation_add(Simulation *sum, const Simulation *one, double times);
