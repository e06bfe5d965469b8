// A transfer's time depends on how many workers are at work around it, which depends on the path. So the path is found
// a few times, each with the traffic of the time before.
#include "models/critical_path.h"

#include "models/arithmetic.h"
#include "models/contention.h"
#include "models/step_graph.h"
#include "schedule/cost.h"

#include <math.h>

enum { PASSES = 8, BINS = 64 };

typedef struct {
  double begin, end;                // of the core's part
  double done[DIRECTIONS];          // the gets have arrived, and the puts have completed
  double free[DIRECTIONS][LINKS];   // the channels
  double stall, stalls;             // the recent time lost to its own stage's tiles, and the steps that this covers
  double pace, put;                 // of a step in the gap, and how long after its end its put completes
  double others[DIRECTIONS][LINKS]; // the transfers that each of its own meets
  double nearby;                    // the workers of its cluster that are at work
  double at_engine;                 // the workers whose transfers are at its cluster's shared engine

} Times;

// What the workers of one stage do in one bin of time.
typedef struct {
  double working, at_engine;
  double moving[DIRECTIONS][LINKS];
} Traffic;

typedef struct {
  const Precedence *precedence;
  StepGraph graph;
  Times *times;
  Traffic *traffic; // for each stage and bin
  double bin;       // its length
  double lockstep;
} Path;

static const Plan *plan_of(const Path *path, const StepNode *node) {
  return precedence_plan(path->precedence, node->step.stage);
}

static double data_cycles(const Plan *plan, const Times *times, Direction direction, Home link, const Cost *cost) {
  if (cost->bytes == 0) return 0;
  const double transfers = 1 + times->others[direction][link];
  const LinkUse uses[] = {
      {cost->bus_bytes, contention_per_byte(plan, link, direction, transfers), cost->bus_least, transfers},
      {.bytes = link == HOME_MEMORY ? cost->bytes : 0,
       .per_byte = plan->scenario->platform.cluster.link_per_byte * smaller(transfers, times->nearby)}};
  return transfer_data_cycles(cost->channel, uses, G_N_ELEMENTS(uses));
}

// A shared engine serves the workers of the cluster in turn.
static double channel_cycles(const Plan *plan, const Times *times, Direction direction, Home link, const Cost *cost) {
  const double channels = (double)dma_usable_channels(&plan->scenario->platform.dma);
  const double turns = channels > 0 && link == HOME_MEMORY ? larger(1, times->at_engine / channels) : 1;
  return (cost->setup + data_cycles(plan, times, direction, link, cost)) * turns;
}

// A step's transfers in one direction.
typedef struct {
  double issue, busy[LINKS][2];
} Service;

static Service service_of(const Plan *plan, const Times *times, const StepLoad *load, Direction direction) {
  Service service = {0};
  for (Home link = 0; link < (Home)LINKS; link++)
    for (int waits = 0; waits < 2; waits++) {
      const Cost *cost = &load->moved[direction][link][waits];
      if (cost->commands == 0) continue;
      service.issue += cost->issue;
      service.busy[link][waits] = channel_cycles(plan, times, direction, link, cost);
    }
  return service;
}

static double busy_on(const Service *service, Home link) { return service->busy[link][0] + service->busy[link][1]; }

// When the transfers complete that are issued at one time, and of which some must wait until another. Moves the
// channels' times on.
static double serve(const StepLoad *load, Direction direction, const Service *service, double issued, double released,
                    double *free) {
  double done = 0;
  for (Home link = 0; link < (Home)LINKS; link++)
    for (int waits = 0; waits < 2; waits++) {
      const Cost *cost = &load->moved[direction][link][waits];
      if (cost->commands == 0) continue;
      const double busy = service->busy[link][waits], commands = (double)cost->commands;
      const double start = larger(larger(issued + cost->issue / commands, waits ? released : 0), free[link]);
      issued += cost->issue;
      free[link] = larger(start + busy, issued + busy / commands);
      done = larger(done, free[link] + cost->latency);
    }
  return done + (direction == DIRECTION_GET && done > 0 ? load->multicast : 0);
}

static int64_t depth_of(const Plan *plan, Direction direction) {
  int64_t depth = plan->depth;
  for (const ArrayPlan *array = plan->arrays; array < plan->arrays + plan->scenario->kernel.array_count; array++)
    if (array->direction == direction && !array->constant) depth = MIN(depth, array->depth);
  return depth;
}

// The time of a transfer of the step so many after the node's.
static double done_at(const Times *times, int64_t further, Direction direction) {
  if (further == 0) return times->done[direction];
  const double shift = (double)further * times->pace;
  return direction == DIRECTION_GET ? times->done[direction] + shift : times->end + shift + times->put;
}

// Finds the worker's earlier step of that index.
static Edge look_back(const Path *path, guint node, int64_t index) {
  while (step_graph_node(&path->graph, node)->step.index > index) node = step_graph_node(&path->graph, node)->previous;
  return (Edge){.node = node, .further = index - step_graph_node(&path->graph, node)->step.index};
}

static double begin_of(const Path *path, guint node, int64_t index) {
  const Edge at = look_back(path, node, MAX(index, 0));
  const Times *times = &path->times[at.node];
  return at.further == 0 ? times->begin : times->end + (double)(at.further - 1) * times->pace;
}

// When all has completed that the node's transfers in that direction wait for, with or without its own stage's.
static double released_at(const Path *path, const StepNode *node, Direction direction, bool own_stage) {
  const guint first = node->first_edge + (direction == DIRECTION_PUT ? node->edges[DIRECTION_GET] : 0);
  double released = 0;
  for (guint e = first; e < first + node->edges[direction]; e++) {
    const Edge *edge = &g_array_index(path->graph.edges, Edge, e);
    if (own_stage || step_graph_node(&path->graph, edge->node)->step.stage != node->step.stage)
      released = larger(released, done_at(&path->times[edge->node], edge->further, edge->direction));
  }
  return released;
}

static void time_gap(const Plan *plan, const StepNode *node, Times *times) {
  const StepLoad *load = &node->gap_load;
  const Service gets = service_of(plan, times, load, DIRECTION_GET),
                puts = service_of(plan, times, load, DIRECTION_PUT);
  const double get = serve(load, DIRECTION_GET, &gets, 0, 0, (double[LINKS]){0}),
               put = serve(load, DIRECTION_PUT, &puts, 0, 0, (double[LINKS]){0});
  const double get_depth = (double)depth_of(plan, DIRECTION_GET), put_depth = (double)depth_of(plan, DIRECTION_PUT);
  const double getting = get_depth > 1 ? gets.issue : get, putting = put_depth > 1 ? puts.issue : put;
  times->pace = load->compute + getting + putting + (times->stalls > 0 ? times->stall / times->stalls : 0);
  times->pace = larger(
      times->pace, larger((load->compute + get + putting) / get_depth, (load->compute + put + getting) / put_depth));
  for (Home link = 0; link < (Home)LINKS; link++) {
    const double in = busy_on(&gets, link), out = busy_on(&puts, link);
    times->pace = larger(times->pace, contention_one_channel(plan) ? in + out : larger(in, out));
  }

  times->put = put_depth > 1 ? (put - puts.issue) * (double)plan->steps_per_tile : 0;
}

static void continue_worker(const Path *path, const StepNode *node, Times *times) {
  const bool is_first = node->previous == NO_NODE;
  const Times *before =
      is_first ? &(Times){.end = precedence_share(path->precedence, node->step.stage, node->step.worker)->start_cycles}
               : &path->times[node->previous];
  const double gap = is_first ? 0 : (double)step_graph_node(&path->graph, node->previous)->gap * before->pace;
  times->begin = before->end + gap;
  for (int d = 0; d < DIRECTIONS; d++)
    for (int link = 0; link < LINKS; link++) times->free[d][link] = before->free[d][link] + gap;

  times->stall = node->settled ? before->stall : 0;
  times->stalls = node->settled ? before->stalls : 0;
}

// The core's program of docs/timing.md, for one step.
static void time_node(Path *path, guint number) {
  const StepNode *node = step_graph_node(&path->graph, number);
  const Plan *plan = plan_of(path, node);
  const StepLoad *load = &node->load;
  Times *times = &path->times[number];
  continue_worker(path, node, times);
  const Service gets = service_of(plan, times, load, DIRECTION_GET),
                puts = service_of(plan, times, load, DIRECTION_PUT);
  const int64_t put_depth = depth_of(plan, DIRECTION_PUT),
                last_put = node->step.index - 1 - (put_depth - 1) * plan->steps_per_tile;
  const double issued = begin_of(path, number, node->step.index - depth_of(plan, DIRECTION_GET) + 1);
  double core = times->begin + gets.issue, *free = times->free[DIRECTION_GET];
  if (load->begins_tile && last_put >= 0) {
    const Edge put = look_back(path, number, last_put);
    core = larger(core, done_at(&path->times[put.node], put.further, DIRECTION_PUT));
  }
  const double unstalled =
      larger(core, serve(load, DIRECTION_GET, &gets, issued, released_at(path, node, DIRECTION_GET, false),
                         (double[LINKS]){free[0], free[1]}));
  times->done[DIRECTION_GET] =
      larger(issued, serve(load, DIRECTION_GET, &gets, issued, released_at(path, node, DIRECTION_GET, true), free));
  // Where a tile of its own stage holds the get back, none of the get's time is hidden.
  times->stall += node->settled && times->done[DIRECTION_GET] > unstalled ? times->done[DIRECTION_GET] - core : 0;
  times->stalls += node->settled;
  core = larger(core, times->done[DIRECTION_GET]);
  core += load->compute;
  times->done[DIRECTION_PUT] =
      larger(core, serve(load, DIRECTION_PUT, &puts, core, released_at(path, node, DIRECTION_PUT, true),
                         times->free[DIRECTION_PUT]));
  times->end = put_depth > 1 ? core + puts.issue : times->done[DIRECTION_PUT];
  // One channel for both directions has the step's gets and puts to serve before it takes the next of either.
  for (Home link = 0; link < (Home)LINKS && contention_one_channel(plan) && plan->depth > 1; link++) {
    times->free[DIRECTION_GET][link] += busy_on(&puts, link);
    times->free[DIRECTION_PUT][link] += busy_on(&gets, link);
  }
  times->pace = 0;
  if (node->gap > 0) time_gap(plan, node, times);
  if (node->gap > 0 && node->period > 0)
    times->pace = (times->end - begin_of(path, number, node->step.index + 1 - node->period)) / (double)node->period;
}

// Spreads so many steps' traffic evenly over the time that they take.
static void add_traffic(Path *path, guint number, const StepLoad *load, double steps, double from, double to) {
  const StepNode *node = step_graph_node(&path->graph, number);
  if (!(to > from)) return;
  Traffic rate = {.working = 1};
  for (Direction d = 0; d < (Direction)DIRECTIONS; d++)
    for (Home link = 0; link < (Home)LINKS; link++)
      for (const Cost *cost = load->moved[d][link]; cost < load->moved[d][link] + 2; cost++) {
        if (cost->commands == 0) continue;
        rate.moving[d][link] +=
            steps * data_cycles(plan_of(path, node), &path->times[number], d, link, cost) / (to - from);
        if (link == HOME_MEMORY)
          rate.at_engine +=
              steps * channel_cycles(plan_of(path, node), &path->times[number], d, link, cost) / (to - from);
      }
  for (int bin = MIN((int)(from / path->bin), BINS - 1); bin < BINS && bin * path->bin < to; bin++) {
    const double share = (smaller(to, (bin + 1) * path->bin) - larger(from, bin * path->bin)) / path->bin;
    Traffic *traffic = &path->traffic[node->step.stage * BINS + bin];
    traffic->working += share;
    traffic->at_engine += share * smaller(1, rate.at_engine);
    for (int d = 0; d < DIRECTIONS; d++)
      for (int link = 0; link < LINKS; link++) traffic->moving[d][link] += share * smaller(1, rate.moving[d][link]);
  }
}

// A worker that waits for others is at work only from the time at which its gets may start.
static void measure_traffic(Path *path, double makespan) {
  path->bin = makespan / BINS;
  for (int bin = 0; bin < precedence_stages(path->precedence) * BINS; bin++) path->traffic[bin] = (Traffic){0};
  for (guint number = 0; number < path->graph.nodes->len; number++) {
    const StepNode *node = step_graph_node(&path->graph, number);
    const Times *times = &path->times[number];
    const double from =
        larger(times->begin, node->previous == NO_NODE ? released_at(path, node, DIRECTION_GET, true) : 0);
    add_traffic(path, number, &node->load, 1, from, times->end);
    add_traffic(path, number, &node->gap_load, (double)node->gap, times->end,
                times->end + (double)node->gap * times->pace);
  }
}

// Workers that are not in lockstep meet by chance.
static void find_contention(Path *path, guint number) {
  const StepNode *node = step_graph_node(&path->graph, number);
  const Plan *plan = plan_of(path, node);
  const Platform *platform = &plan->scenario->platform;
  Times *times = &path->times[number];
  const int bin =
      MIN((int)((times->end + (double)node->gap * times->pace / 2 - node->load.compute / 2) / path->bin), BINS - 1);

  const Traffic *own = &path->traffic[node->step.stage * BINS + bin];
  const double peers = larger(own->working - 1, 0), working = larger(own->working, 1);
  Traffic met = {0};
  for (int stage = 0; stage < precedence_stages(path->precedence); stage++) {
    const Traffic *traffic = &path->traffic[stage * BINS + bin];
    met.working += traffic->working;
    met.at_engine += traffic->at_engine;
    for (int d = 0; d < DIRECTIONS; d++)
      for (int link = 0; link < LINKS; link++)
        met.moving[d][link] += traffic->moving[d][link] * (stage == node->step.stage ? peers / working : 1);
  }
  times->at_engine = met.at_engine * smaller(1, (double)platform->cores / larger(met.working, 1));
  for (int d = 0; d < DIRECTIONS; d++)
    for (int link = 0; link < LINKS; link++) {
      double others = met.moving[d][link] + path->lockstep * peers * (1 - own->moving[d][link] / working);
      if (platform->bus.duplex == DUPLEX_HALF) others += met.moving[1 - d][link];
      if (link == HOME_MEMORY && platform->dma.shared_channels > 0)
        others = smaller(others, contention_most_transfers(plan, working) - 1);
      times->others[d][link] = others;
    }
  times->nearby = smaller(working, (double)plan->workers_per_cluster);
}

static bool waits_for_another_worker(const StepGraph *graph, const StepNode *node) {
  for (guint e = node->first_edge; e < node->first_edge + node->edges[DIRECTION_GET]; e++)
    if (step_graph_node(graph, g_array_index(graph->edges, Edge, e).node)->step.worker != node->step.worker)
      return true;
  return false;
}

// How far a kernel's workers move their data at the same time, from 0 to 1. They do if they start together, or if
// each waits for its neighbour in every step. Skewed starts leave them half way to meeting by chance, and so does
// the drift of many time steps.
static double find_lockstep(const Precedence *precedence, const StepGraph *graph) {
  static const double HALF_WAY = 0.5;
  const Scenario *scenario = precedence_plan(precedence, 0)->scenario;
  if (precedence_stages(precedence) > 1 || cost_varies(&scenario->platform)) return 0;
  for (guint number = 0; number < graph->nodes->len; number++) {
    const StepNode *node = step_graph_node(graph, number);
    if (node->gap > 0 && node->period > 0) return HALF_WAY;
    if (node->step.index == 1 && waits_for_another_worker(graph, step_graph_node(graph, node->previous)) &&
        !waits_for_another_worker(graph, node))
      return 0;
  }
  return cost_start(scenario, 1) > cost_start(scenario, 0) ? HALF_WAY : 1;
}

void critical_path_predict(const Precedence *precedence, double *ends) {
  const int stages = precedence_stages(precedence);
  g_auto(StepGraph) graph = step_graph_sample(precedence);
  g_autofree Times *times = g_new0(Times, graph.nodes->len);
  g_autofree Traffic *traffic = g_new(Traffic, (size_t)stages * BINS);
  Path path = {precedence, graph, times, traffic, 0, find_lockstep(precedence, &graph)};
  for (int pass = 1;; pass++) {
    double makespan = 0;
    for (int stage = 0; stage < stages; stage++) ends[stage] = 0;
    for (guint number = 0; number < graph.nodes->len; number++) {
      time_node(&path, number);
      const StepNode *node = step_graph_node(&graph, number);
      double *end = &ends[node->step.stage];
      *end = larger(*end, done_at(&times[number], node->gap, DIRECTION_PUT));
      makespan = larger(makespan, *end);
    }
    if (pass == PASSES || makespan == 0) return;
    measure_traffic(&path, makespan);
    for (guint number = 0; number < graph.nodes->len; number++) find_contention(&path, number);
  }
}
