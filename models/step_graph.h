// A sample of the steps of workers that wait for each other, with their demands and what each waits for.
#pragma once

#include "models/channels.h"
#include "schedule/cost.h"
#include "schedule/step_walk.h"

// What a step asks of its worker, or the mean of several steps.
typedef struct {
  double compute;
  Cost moved[DIRECTIONS][LINKS][2]; // the last index says whether the arrays may have to wait
  double multicast;
  bool begins_tile;
} StepLoad;

// A transfer that a step waits for. It belongs to the step so many after a node's, which may lie in the gap behind it.
typedef struct {
  guint node;
  int64_t further;
  Direction direction;
} Edge;

enum { NO_NODE = G_MAXUINT };

// A sampled step, and the gap of steps up to the worker's next sampled one.
typedef struct {
  StepId step;
  guint previous; // of the same worker, or NO_NODE
  int64_t gap;
  int64_t period; // above 0, the gap runs at the pace of so many steps before it
  bool settled;   // earlier steps of its run of samples have made up for any error in the gap before
  StepLoad load, gap_load;
  guint first_edge, edges[DIRECTIONS]; // those of its gets, and then those of its puts
} StepNode;

typedef struct {
  GArray *nodes; // of StepNode, each after those that it waits for
  GArray *edges;
} StepGraph;

StepGraph step_graph_sample(const Precedence *precedence);
void step_graph_clear(StepGraph *graph);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(StepGraph, step_graph_clear)

// About how many steps of a plan with so many workers and steps are sampled.
int64_t step_graph_size(int64_t workers, int64_t steps);

static inline const StepNode *step_graph_node(const StepGraph *graph, guint node) {
  return &g_array_index(graph->nodes, StepNode, node);
}
