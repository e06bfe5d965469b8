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
} Plans;

// Clear `plans` whether or not this fails. After a failure, `tiles` is 0 unless only capacity was lacking.
bool plans_init(Plans *plans, const Scenario *scenario, GError **error);
void plans_clear(Plans *plans);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Plans, plans_clear)

double plans_model(Plans *plans, double (*model)(const Plan *plan));

// The prediction and the bound together, for less than the cost of both.
double plans_predict(Plans *plans, double *bound);

// With a middle memory: the outer level's if that waits for the bus, and otherwise the cores'.
Balance plans_balance(Plans *plans);

// The `host.launch` that spreads the starts evenly over a step's T. It is 0 if the cores do not start together, or if
// there is only one.
double plans_spread_launch(Plans *plans);

// The same where the balance is known already.
double plans_launch_to_spread(const Scenario *scenario, int64_t cores, Balance balance);

// The caller frees it with g_free, before clearing the plans.
Topology *plans_topology(const Plans *plans);

bool plans_simulate(Plans *plans, const MachineOptions *options, Simulation *simulation, GError **error);

// Adds one simulation's times, multiplied by `times`, to a sum.
void simulation_add(Simulation *sum, const Simulation *one, double times);
