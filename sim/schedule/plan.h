// A scenario as a schedule of steps. Steps are generated on demand, and only a few are kept.
//
// All steps of the nest stand in one sequence, and a step's *position* in it is a mixed-radix number with one digit
// for each *level*: the loops that are cut into several tiles, output loops first. A *worker* runs a share of the
// sequence. It is a core, or a whole cluster when fetching is collaborative.
//
// planner.c builds a plan. share.c, step.c and step_counts.c answer the questions about it, and do not call the
// planner.
#pragma once

#include "base/error.h"
#include "scenario/kernel.h"

// What one get or put moves: `lines` runs of equal length. No bytes means no command.
typedef struct {
  int64_t bytes, lines;
  int64_t padding;      // the part of `bytes` that only aligns the lines
  int64_t commands;     // above 0, the transfer is no box, and its bytes are dealt evenly over so many commands
  double decode_cycles; // that a relation's decoder keeps the channel busy
} Transfer;

typedef struct {
  int64_t iterations;
  double compute_cycles; // with the core's overhead and a team's barrier
  double sharing_cycles; // copying the halo, or taking it from the neighbour
  int64_t shared_bytes;  // that halo
  bool begins_tile, ends_tile;
  uint32_t renewed;              // bit a: array a takes a fresh buffer in this step
  int64_t box_bytes[MAX_ARRAYS]; // what that buffer holds
  Transfer moved[MAX_ARRAYS];    // gets before the step, puts after it
} Step;

typedef struct {
  int64_t team;    // cores that split each step's computation
  int64_t cluster; // counted from 0
  double start_cycles;
  int64_t first;  // position of its first step
  int64_t stride; // positions from one step to its next: above 1 only when tiles are dealt round-robin
  int64_t tiles, steps;
} Share;

typedef struct {
  int loop;
  int64_t count; // tiles of that loop
  int64_t span;  // positions from one of them to the next
  bool ragged;   // the last is shorter
} Level;

enum { NOT_COUNTED = -1 };

// One box of an array: all of its references, or some of them.
typedef struct {
  int source; // the array's number in the kernel that the plan was given
  int64_t extent[MAX_DIMENSIONS];
  int64_t bytes;                        // of the whole array
  bool constant;                        // its box is the same in every step
  bool carried_over;                    // some output tile begins with data that were fetched for the one before
  int64_t depth;                        // d: how far its commands run ahead of the computation, or behind
  int64_t buffers;                      // d, or 1 when it is constant
  int64_t buffer_bytes;                 // its largest box
  int64_t moved_bytes, commands, lines; // in the whole run
  int64_t padding_bytes;                // of the moved bytes
  int64_t refetched_bytes; // only in a Result, and there NOT_COUNTED if the boxes were too many and irregular
  double decode_cycles;    // in the whole run
} ArrayPlan;

// Steps of one kind have the same iterations and transfers, so a plan keeps those that are asked for most.
typedef struct {
  uint32_t kind;
  Step step;
} KeptStep;
enum { MAX_KEPT_STEPS = 3 };

typedef struct Domain Domain;

typedef struct {
  const Scenario *given; // borrowed
  // What runs. It is the given scenario, unless an array has several boxes: then it has an array for each box.
  // Its latencies are those under load.
  const Scenario *scenario;
  bool uniform; // a box's shape depends on the tile's shape alone, not on where the tile lies
  // NULL unless loops have affine bounds. If they do, `levels` and `uniform` describe the grid over the bounding box,
  // positions number only the tiles that have iterations, and `steps_per_tile` is a mean, rounded up.
  Domain *domain;
  bool uneven; // a step's work does not follow from its tile's shape, as in a domain, or among unequal senders
  bool reduces[MAX_LOOPS];
  int level_count, output_levels;
  Level levels[MAX_LOOPS];
  int64_t tiles, steps_per_tile, steps, iterations;
  int64_t workers; // those that get a tile
  int64_t workers_per_cluster;
  bool relays;   // an exchanged halo is wider than a tile, so a core passes on what it took from its own neighbour
  int64_t depth; // the deepest array's
  ArrayPlan arrays[MAX_ARRAYS];
  int64_t moved_bytes[DIRECTIONS], shared_bytes;
  int64_t worker_bytes;     // the buffers of one worker
  int64_t scratchpad_bytes; // what is needed of the fullest scratchpad
  // If set, a step computes for the entry at the mask of the levels where its tile is ragged. Borrowed.
  const double *compute_by_shape;
  int kept_count;
  KeptStep kept[MAX_KEPT_STEPS];
} Plan;

// Fails with ERROR_INPUT on overflow, and with ERROR_INFEASIBLE on a strategy that this platform or tiling cannot run.
// Legality (legality.h), capacity (capacity.h) and unknown costs (cost.h) are checked apart.
// Clear the plan whether or not this fails.
bool plan_init(Plan *plan, const Scenario *scenario, GError **error);
void plan_clear(Plan *plan);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Plan, plan_clear)

// The part of plan_init that cuts the loops and deals the tiles. It cannot fail, but its counts may be COUNT_OVERFLOW,
// it leaves the traffic at zero, and it ignores affine bounds. Clear this plan too.
void plan_lay_out(Plan *plan, const Scenario *scenario);

Share plan_share(const Plan *plan, int64_t worker);

// The share's step number `index`, counted from 0.
void plan_step(const Plan *plan, const Share *share, int64_t index, Step *step);

// The step at a position, as a worker with `team` cores meets it when it has just run the step before.
static inline void plan_step_at(const Plan *plan, int64_t position, int64_t team, Step *step) {
  plan_step(plan, &(Share){.team = team, .stride = 1}, position, step);
}

// Steps of a share that follow one another and are equal.
typedef struct {
  int64_t steps;  // 0 if the step is like no other
  uint32_t kind;  // workers with equal teams have equal steps wherever this is equal
  unsigned shape; // bit l: the tile is the ragged last one of level l
} StepRun;

// The run of equal steps that starts at the share's step number `index`. It may reach past the share's end.
StepRun plan_step_run(const Plan *plan, const Share *share, int64_t index);

// Whether the level's last tile is unlike its others: it is ragged, or may end a reduction.
static inline bool plan_last_tile_differs(const Plan *plan, int level) {
  return plan->levels[level].ragged || level >= plan->output_levels;
}

typedef void StepVisitor(const Step *step, int64_t count, void *context);

// Visits each kind of step at the positions first .. end-1, as plan_step_at gives it, with how often it occurs.
// On a uniform plan the time does not depend on the number of steps.
void plan_tally(const Plan *plan, int64_t first, int64_t end, int64_t team, StepVisitor *visit, void *context);
