// The state of a running machine, as its actors and its observer see it.
#pragma once

#include "machine/bus.h"
#include "machine/simulation.h"
#include "machine/timebase.h"
#include "machine/tokens.h"
#include "schedule/cost.h"

typedef struct Machine Machine;
typedef struct Launch Launch;
typedef struct Core Core;
typedef struct Command Command;
typedef struct EngineState EngineState;

// The costs of one command, before variation.
typedef struct {
  Ticks issue, setup, latency;
  int64_t work, bytes;
  int64_t merged;                  // the equal commands that this one's flow stands for
  int64_t repeats;                 // or so many follow it, each with its own issue and setup
  double setup_cycles, link_bytes; // from which variation works out `setup` and `work` anew
  FlowDemand demand;
} CommandCost;

// One array's transfer on one hop.
typedef struct {
  int64_t commands;
  CommandCost full, rest;
  Pieces pieces;
} TransferCost;

// A step, with all that it costs worked out.
typedef struct {
  Ticks compute, halo;
  Ticks least_compute; // under variation
  double compute_cycles;
  Ticks take_sums; // from one other core
  bool begins_tile, ends_tile, has_halo;
  unsigned last_loops; // as in a Step
  uint32_t renewed;    // bit s: stream s takes a fresh buffer
  unsigned shape;
  struct StreamCost {
    int64_t box_bytes;
    TransferCost hops[MAX_HOPS];
    Ticks multicast;
  } streams[];
} CostedStep;

// The costs of the steps first .. end-1 of a share, which are equal.
typedef struct {
  int64_t first, end;
  const CostedStep *step;
  CostedStep *own; // for steps that are like no other
} StepCursor;

// One of a worker's buffers, or anything else whose commands it waits for.
typedef struct {
  int64_t pending; // commands that have yet to move their last byte
  Ticks ready;     // when the others complete
  Ticks released;  // until when its commands waited for other tiles
} Buffer;

// A core's buffers for one stream, used in turn.
typedef struct {
  Buffer *slots;
  int64_t slot_count, slot_bytes, oldest, live;
} Grant;

// Commands in the order in which they were admitted, and the channels that serve them.
typedef struct {
  EngineState *engine;
  Command *first, *last; // those in service, and then those that wait
  Command *waiting;      // the first that waits
  Tokens channels;
} Queue;

// Commands that wait to be admitted to an arbitrated engine, in order of time.
typedef struct {
  Command *first, *last;
} Requester;

// One copy of an engine.
struct EngineState {
  Launch *launch;
  Queue queues[DIRECTIONS];
  bool one_queue;  // serves both directions
  bool arbitrated; // several cores share it, or its queue is limited, or commands reach it late
  bool limited;
  Tokens room;     // in a limited queue
  Heap requesters; // those with commands to admit, by the time of their oldest
  Ticks earliest;  // at which the arbiter can next decide
  Alarm alarm;
  EngineState *next;
};

// The buffers between two hops, or between two cores that exchange halos or partial sums.
typedef struct {
  Tokens empty, full;
  Queue *filler, *emptier; // that serve the hops
} Ring;

typedef struct Multicast Multicast;
typedef struct Gate Gate;
typedef struct Completions Completions;

// A core's use of one hop of a stream.
typedef struct {
  Core *core;
  int stream, hop;
  double variation;
  Queue *queue;
  Path path;
  Requester *requester;
  Gate *gate;                 // if its transfers may have to wait for those of other tiles
  Completions *completions;   // if others may wait for them
  Ring *source, *destination; // NULL at the stream's two ends
  Multicast *multicast;       // if the port passes gets on to other cores
  StepCursor *cursor;
  int64_t next_step; // on an outer hop of a get: the first step that it has not looked at
} Port;

// A sender's side of a stream whose gets several cores share.
struct Multicast {
  Port port;
  Core **receivers;
  int64_t receiver_count;
  int64_t with_room; // the leading receivers that are known to have room for the multicast that waits
};

struct Command {
  Flow flow;
  Port *port;
  Command *previous, *next;
  Buffer *buffer; // or NULL
  Ticks issued, admitted, setup, latency;
  Ticks moves;          // when its setup ends; TICKS_NEVER until a channel has taken it
  bool opens, closes;   // on a port with a ring: it is its transfer's first command, or its last
  int64_t step, number; // the number is for a recording; the step does not count those that its core has skipped
  int64_t bytes, merged;
  unsigned last_loops; // of a multicast: those of its step along which it is sent
};

// A core's side of a stream.
typedef struct {
  Grant grant;
  int64_t depth; // how many steps its gets run ahead of the computation, or its puts behind, plus one
  int hop_count;
  Port ports[MAX_HOPS];
  Multicast *multicast; // that the core sends or receives
  bool receives;
  Tokens room; // the buffers in which it waits for a multicast
} CoreStream;

// Where a core stands in its program.
typedef enum {
  PLACE_UNSTARTED,
  PLACE_PROLOGUE,
  PLACE_BEGIN,
  PLACE_TAKE_EARLY,
  PLACE_RECLAIM,
  PLACE_GETS,
  PLACE_AWAIT_GETS,
  PLACE_HALO,
  PLACE_AWAIT_PUTS,
  PLACE_AWAIT_HANDOVER,
  PLACE_COMPUTE,
  PLACE_TAKE_SUMS,
  PLACE_PUTS,
  PLACE_AWAIT_OWN_PUTS,
  PLACE_DRAIN,
  PLACE_ENDED,
} Place;

// Workers that behave alike. The first runs for all of them.
typedef struct {
  int64_t worker;
  int64_t weight, cluster_weight; // how many they are, in all and in its own cluster
} WorkerClass;

// An array of WorkerClass in which no worker stands for another.
static inline GArray *classes_of_single_workers(const Plan *plan) {
  GArray *classes = g_array_new(FALSE, FALSE, sizeof(WorkerClass));
  for (int64_t worker = 0; worker < plan->workers; worker++)
    g_array_append_vals(classes, &(WorkerClass){worker, 1, 1}, 1);
  return classes;
}

// A worker: a core, a team of cores, or a controller.
struct Core {
  Launch *launch;
  const Stage *stage;
  const Plan *plan;
  CoreStream *streams;
  Share share;

  int64_t index; // of the step in hand; an observer may move it on
  Place place;
  int turn;        // how many streams it has dealt with at that place
  int64_t command; // the next of that stream's transfer, or -1 if the transfer has not begun
  Ticks time;
  const void *awaited; // the Buffer, Tokens, Requester or inner Stage that it is blocked on
  Ticks quiet;         // once resumed, it affects no other part for at least this long
  bool has_issued;     // a command since its last step began
  StepCursor *cursor;
  Flow reminder; // whose message is the one that resumes the core

  int64_t opening;      // the step whose gets the prologue issues
  Requester *requester; // of the commands that it issues to its engine on the bus
  Ticks admitted;       // when it last had one admitted
  bool queue_is_limited;
  Buffer outer_puts; // those on further hops than the first

  Ring halo; // to the next core
  Core *lender, *taker;
  StepCursor taker_cursor;
  bool lent, owed; // it has offered this step's box, and it must wait for the box that it offered

  Ring sums;       // its tiles of partial sums, on their way to the core that adds them
  Core *adder;     // or NULL
  Core **summands; // whose sums this one adds

  WorkerClass workers;
  int64_t skipped_steps;
  LongTicks spent[ACTIVITIES], step_began, ended;
};

typedef struct {
  Launch *launch;
  int64_t number;
  Core *cores;
  int64_t core_count;
} Cluster;

// Each actor costs SimGrid time in every round, so more clusters than this take turns on one.
enum { MAX_CLUSTER_ACTORS = 4 };

typedef struct {
  Launch *launch;
  Inbox inbox;
} ClusterActor;

// What a launch came to, in cycles.
typedef struct {
  long double duration, spent[ACTIVITIES], bus_busy[DIRECTIONS];
  double margin; // as a fraction of the duration
  bool extrapolated;
} LaunchResult;

// One run of a stage, or of several at once. Its times are in ticks of its own, and count from its own start.
struct Launch {
  Machine *machine;
  const Stage *stage; // the first
  const Plan *plan;
  Core *controller; // that called for it, or NULL
  Timebase timebase;
  Group group;
  BusActor bus;
  Inbox dma_inbox;
  ClusterActor cluster_actors[MAX_CLUSTER_ACTORS];
  Arena arena;

  Core *cores;
  Cluster *clusters;
  struct LaunchedStage {
    GArray *classes; // of WorkerClass, with a core for each
    Core *cores;
    GHashTable *costed_steps;
  } * stages;
  GArray *prerequisites; // room for a transfer's, if any wait
  EngineState *engines;
  LinkState *reported_link;
  int64_t core_count, cluster_count;

  Command *spare_commands;

  int64_t started_cores, ended_cores, living_actors;
  Ticks last_tick;   // that the clock has room for
  long double epoch; // its start, in cycles of the whole run
  LongTicks skipped; // by the observer, which is not on the clock
  double margin_ticks, inner_margin;
  bool extrapolated, cut_short;
  Message call, ended; // to the host

  const Core *leader; // the core whose steps the observer is told of
  void *observed;     // the observer's own state, or NULL if it does not follow the launch
  struct {
    LongTicks from, to;  // the window
    LongTicks horizon;   // the latest end of any span so far
    int64_t expected;    // commands that began before the window's end, and have not ended
    int64_t passed;      // the leading cores that have nothing more to add
    int64_t *next_alike; // for each worker, the next of its class, or 0
  } recorded;
};

// Whoever watches the machine in order to save it work. The machine knows nothing else of the shortcuts.
typedef struct {
  void *context;
  // An array of WorkerClass, by rising worker. Unless NULL, `stand_ins` gets for each worker the one that runs for it.
  GArray *(*classify)(const Stage *stage, int64_t *stand_ins);
  // Gives the result that the controller's launch of an inner stage will have, if that is known.
  const LaunchResult *(*recall)(void *context, const Core *controller, const Stage *inner);
  // Returns the launch's `observed`, which lives in the launch's arena.
  void *(*launched)(Launch *launch);
  // The leader begins a step. Returns whether to pause the launch, and call `paused` then.
  bool (*step_begun)(void *observed, const Core *leader);
  void (*paused)(void *observed);
  void (*ended)(void *context, const Launch *launch, const LaunchResult *result);
} Observer;

struct Machine {
  const Topology *topology;
  const MachineOptions *options;
  const Observer *observer; // or NULL
  Simulation *results;      // for each stage of the sequence
  Ticks last_tick;          // that this run may take of SimGrid's clock
  GPtrArray *launches;      // those under way
  Group group;              // of the host alone
  Inbox inbox;
  Waiter *to_wake;
  int64_t simulated_steps;
  bool completed, out_of_ticks;
  GError *error;
};

// The place of the core's stage among those of its launch.
static inline int core_stage_number(const Core *core) { return (int)(core->stage - core->launch->stage); }

static inline struct LaunchedStage *core_launched_stage(const Core *core) {
  return &core->launch->stages[core_stage_number(core)];
}

// Whether the launch is one stage whose tiles do not wait for each other.
static inline bool launch_is_plain(const Launch *launch) {
  return launch->stage->launched_together == 1 && launch->stage->precedence == NULL;
}

static inline bool core_is_running(const Core *core) {
  return core->place != PLACE_UNSTARTED && core->place != PLACE_ENDED;
}

// The stream that the core is dealing with, among those of that direction.
static inline int core_stream(const Core *core, Direction direction) {
  return core->stage->streams_of[direction][core->turn];
}

// Whether the stage's cores wait for each other, beyond contending for links and engines.
static inline bool stage_couples_cores(const Stage *stage) {
  return stage->halo_from_neighbour || plan_uses_network(stage->plan);
}

// Resumes the core if it is blocked on that.
static inline void core_notify(Core *core, const void *awaited, Ticks time) {
  if (core->awaited != awaited) return;
  core->awaited = NULL;
  inbox_post(core->reminder.inbox, &core->reminder.done, time);
}

// One of the commands that the core's buffer waits for has moved its last byte.
static inline void buffer_complete(Buffer *buffer, Core *core, Ticks moved, Ticks completed) {
  buffer->ready = MAX(buffer->ready, completed);
  if (--buffer->pending == 0) core_notify(core, buffer, moved);
}

// Blocks the core, and returns false for the caller to pass on.
static inline bool core_block(Core *core, const void *awaited) {
  core->awaited = awaited;
  return false;
}

// Whether the port's `next_step` moves on with the core's steps.
static inline bool port_looks_ahead(const Port *port) {
  return port->hop > 0 && port->path.direction == DIRECTION_GET && !port->core->plan->arrays[port->stream].constant;
}
