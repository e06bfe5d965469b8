// A scenario as a schedule of steps. Steps are generated on demand, and only a few are kept.
//
// All steps of the nest stand in one sequence, and a step's *position* in it is a mixed-radix number with one digit
// for each *level*: the loops that are cut into several tiles, output loops first. A *worker* runs a share of the
// sequence. It is a core, or a whole cluster when fetching is collaborative.
//
// On a grid of cores, or where partial sums spill, each worker has a *part* of the nest instead. That has levels and
// positions of its own, and the worker's share is all of it.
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
  int64_t charged_iterations;  // those that it computes for: its extents are rounded up to the kernel's multiples
  double fixed_cycles;         // the kernel's compute_per_step
  double producer_cycles;      // the iterations of the stages that are fused in; their fixed cycles count above
  double compute_cycles;       // of all three, with the core's overhead and a team's barrier
  double sharing_cycles;       // copying the halo, or taking it from the neighbour
  int64_t shared_bytes;        // that halo
  int64_t sum_bytes;           // the partial sums that a core of a split reduction hands over after this step, or takes
  double summing_cycles;       // taking those of all the cores that hand theirs to this one
  bool begins_tile, ends_tile; // where partial sums spill, each return to a tile counts as one
  uint32_t renewed;            // bit a: array a takes a fresh buffer in this step
  uint32_t reused;             // bit a: some or all of its box comes from the step before
  uint32_t received;           // bit a: another core gets its box, and multicasts it to this one
  unsigned last_loops;         // bit l: it is the share's last tile of loop l, whose tiles the grid deals unevenly
  int64_t produced[MAX_PRODUCERS]; // the iterations of each; not set without any
  int64_t box_bytes[MAX_ARRAYS];   // what the fresh buffer holds
  Transfer moved[MAX_ARRAYS];      // gets before the step, puts after it
} Step;

typedef struct {
  int loop;
  int number;         // its place among the levels of the whole nest
  int64_t count;      // tiles of that loop, at least two
  int64_t span;       // positions from one of them to the next
  int64_t head, tail; // so many tiles at the start and at the end are each unlike any other. The rest are alike.
  bool ragged;        // the last is shorter
} Level;

// The tiles that one worker runs, as a nest of their own.
typedef struct {
  int64_t tiles, steps;
  // The worker's chunk of output tiles is no rectangle. The levels are then the whole nest's, but positions number only
  // the steps of the `tiles` output tiles from `first_tile` on.
  bool irregular;
  int64_t first_tile;
  uint32_t receives;    // bit a: array a comes by multicast from another core
  unsigned short_loops; // bit l: it has a tile fewer of loop l than the grid's first core
  bool hands_over;      // its partial sums go to another core, and so it puts nothing
  int takes;            // from so many cores it takes theirs
  int64_t like;         // the first worker that has the same steps
  int64_t twin;         // in that worker's part, the next such worker whose steps differ only in what it receives, or 0
  bool is_twin;
  int64_t alike; // in that worker's part, how many have; otherwise 0
  int level_count;
  int64_t first[MAX_LOOPS], trips[MAX_LOOPS]; // its iterations of each loop
  Level levels[MAX_LOOPS];
} Part;

typedef struct {
  int64_t team;    // cores that split each step's computation
  int64_t cluster; // counted from 0
  double start_cycles;
  const Part *part; // or NULL
  int level_count;
  const Level *levels; // of the part, or else of the whole nest; borrowed from the plan
  int64_t first;       // position of its first step
  int64_t stride;      // positions from one step to its next: above 1 only when tiles are dealt round-robin
  int64_t tiles, steps;
} Share;

enum { NOT_COUNTED = -1 };

// One box of an array: all of its references, or some of them.
typedef struct {
  int source; // the array's number in the kernel that the plan was given
  Direction direction;
  bool resident;   // it lies in the scratchpads, and never moves
  bool holds_sums; // it is read to be accumulated into, so its gets may bring partial sums back
  bool waits;      // its transfers wait for those of the kernel's other tiles, and so each tile fetches its own
  unsigned multicast_loops; // bit l: cores that differ only along such loops of the grid share each get
  int64_t extent[MAX_DIMENSIONS];
  int64_t bytes;                        // of the whole array
  bool constant;                        // its box is the same in every step
  bool carried_over;                    // some output tile begins with data that were fetched for the one before
  int64_t depth;                        // d: how far its commands run ahead of the computation, or behind
  int64_t buffers;                      // d, or 1 when it is constant
  int64_t buffer_bytes;                 // its largest box, or all that a core holds of a resident array
  int64_t moved_bytes, commands, lines; // to or from off-chip memory, in the whole run
  int64_t middle_bytes, middle_commands, middle_lines; // the same, if its home is the middle memory
  int64_t multicast_bytes;                             // that reach a core from another
  int64_t padding_bytes;                               // of the moved bytes
  int64_t refetched_bytes; // only in a Result, and there NOT_COUNTED if the boxes were too many and irregular
  double decode_cycles;    // in the whole run
} ArrayPlan;

// Steps of one kind have the same iterations and transfers, so a plan keeps those that are asked for most.
typedef struct {
  uint32_t kind;
  Step step;
} KeptStep;
enum { MAX_KEPT_STEPS = 3 };

// An order of the steps in which no dependence may lead backwards. Every worker keeps to it.
typedef struct {
  int levels[MAX_LOOPS]; // by their numbers, outermost first
  int tile_levels;       // the first so many tell tiles apart, and the others run within a tile
  unsigned reversed;     // bit n: the tiles of level n count down
} TileOrder;

typedef struct Precedence Precedence;
typedef struct Domain Domain;
typedef struct KnownTransfers KnownTransfers;

typedef struct {
  const Scenario *given; // borrowed
  // What runs. It is the given scenario, unless an array has several boxes: then it has an array for each box.
  // Its latencies are those under load.
  const Scenario *scenario;
  bool uniform;           // a box's shape depends on the tile's shape alone, not on where the tile lies
  bool repeats_in_chunks; // it would be uniform, but some part is irregular
  // NULL unless loops have affine bounds. If they do, `levels` and `uniform` describe the grid over the bounding box,
  // positions number only the tiles that have iterations, and `steps_per_tile` is a mean, rounded up.
  Domain *domain;
  bool uneven; // a step's work does not follow from its tile's shape, as in a domain, or among unequal senders
  bool reduces[MAX_LOOPS];
  int loop_order[MAX_LOOPS]; // as a worker runs them, outermost first
  unsigned outer_loops;      // bit l: though loop l indexes no output, each of its steps gets and puts the tile anew
  int level_count, output_levels;
  Level levels[MAX_LOOPS];
  int64_t tiles, steps_per_tile, steps, iterations;
  double charged_iterations, fixed_cycles, producer_cycles; // of all steps
  int64_t produced[MAX_PRODUCERS];
  int64_t workers; // those that get a tile
  int64_t workers_per_cluster;
  int64_t first_worker;    // the number on the chip of worker 0
  Part *parts;             // one for each worker, or NULL. With them, `steps_per_tile` is the first worker's.
  int64_t grid[MAX_LOOPS]; // the cores along each loop that get a tile; all 1 without a grid
  bool spills;             // some reduction loop runs outside an output loop
  bool splits;             // the grid has several cores along some reduction loop
  bool multicasts;
  bool relays;   // an exchanged halo is wider than a tile, so a core passes on what it took from its own neighbour
  int64_t depth; // the deepest array's
  bool waits;    // some array does
  TileOrder tile_order;   // set only if the kernel has dependences
  Precedence *precedence; // which transfers wait for which; NULL unless the plan is complete and waits
  ArrayPlan arrays[MAX_ARRAYS];
  int64_t moved_bytes[DIRECTIONS], shared_bytes;
  int64_t scratch_bytes[MAX_SCRATCH_ARRAYS];
  int64_t middle_bytes;     // that arrays take up whose home is the middle memory
  int64_t worker_bytes;     // the buffers of one worker
  int64_t scratchpad_bytes; // what is needed of the fullest scratchpad
  // If set, a step computes for the entry at the mask of the levels where its tile is ragged. Borrowed.
  const double *compute_by_shape;
  KnownTransfers *known_transfers; // or NULL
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
// it leaves the traffic at zero, it may lack its parts, and it ignores affine bounds. Clear this plan too.
void plan_lay_out(Plan *plan, const Scenario *scenario);

// Changes the room that a resident array takes.
void plan_set_room(Plan *plan, int a, int64_t bytes);

Share plan_share(const Plan *plan, int64_t worker);

// The share's step number `index`, counted from 0.
void plan_step(const Plan *plan, const Share *share, int64_t index, Step *step);

// Whether the loop's steps follow each other on one output tile, with no put between them.
static inline bool plan_stays_on_tile(const Plan *plan, int loop) {
  return plan->reduces[loop] && (plan->outer_loops >> loop & 1U) == 0;
}

// All of the nest's positions, as if one worker with `team` cores ran them and no sum were split or spilt.
static inline Share plan_whole(const Plan *plan, int64_t team) {
  return (Share){.team = team,
                 .level_count = plan->level_count,
                 .levels = plan->levels,
                 .stride = 1,
                 .tiles = plan->tiles,
                 .steps = plan->steps};
}

// The step at one of the positions of the share's levels, as its worker meets it when it has just run the one before.
void plan_step_within(const Plan *plan, const Share *share, int64_t position, Step *step);

// The same in the whole nest.
static inline void plan_step_at(const Plan *plan, int64_t position, int64_t team, Step *step) {
  const Share whole = plan_whole(plan, team);
  plan_step_within(plan, &whole, position, step);
}

// Steps of a share that follow one another and are equal.
typedef struct {
  int64_t steps;  // 0 if the step is like no other
  uint32_t kind;  // workers with equal teams, or with parts that are alike, have equal steps wherever this is equal
  unsigned shape; // bit l: the tile is the ragged last one of level l
} StepRun;

// The run of equal steps that starts at the share's step number `index`. It may reach past the share's end.
StepRun plan_step_run(const Plan *plan, const Share *share, int64_t index);

// The end of the run of like tiles that starts at this one of the level's.
static inline int64_t level_run_end(const Level *level, int64_t digit) {
  return digit < level->head || digit >= level->count - level->tail ? digit + 1 : level->count - level->tail;
}

// Numbers the level's unlike tiles from 0, up to head + tail. Those that are alike have one number.
static inline int64_t level_kind(const Level *level, int64_t digit) {
  const int64_t into_tail = digit - (level->count - level->tail);
  return into_tail >= 0 ? level->head + 1 + into_tail : MIN(digit, level->head);
}

// A stretch of so many steps, that comes so many times in a row.
typedef struct {
  int64_t steps, count;
} Repeat;

// In an irregular part, the repeat that starts at the position `first` and ends by `end`. It may be one step, once.
Repeat plan_repeat_in_chunk(const Plan *plan, const Part *part, int64_t first, int64_t end);

typedef void StepVisitor(const Step *step, int64_t count, void *context);

// Visits each kind of step at the positions first .. end-1, as plan_step_within gives it, with how often it occurs.
// On a uniform plan the time does not depend on the number of steps.
void plan_tally(const Plan *plan, const Share *share, int64_t first, int64_t end, StepVisitor *visit, void *context);

// The same for the steps of all workers. Without parts, it takes the first step of each to follow the one before.
void plan_tally_all(const Plan *plan, int64_t team, StepVisitor *visit, void *context);

// Whether the step's transfer of that array crosses the bus.
static inline bool step_moves_off_chip(const Plan *plan, const Step *step, int a) {
  return (step->received >> a & 1U) == 0 && plan->scenario->kernel.arrays[a].home == HOME_MEMORY;
}

// Whether a worker without a grid has consecutive tiles.
static inline bool plan_deals_chunks(const Plan *plan) { return plan->scenario->schedule.sharing != SHARING_EXCHANGE; }

static inline bool plan_uses_network(const Plan *plan) { return plan->multicasts || plan->splits; }
