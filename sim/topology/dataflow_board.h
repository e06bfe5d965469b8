// The topology of a dataflow design. Each phase is a stage that streams in equal chunks, and a cycle is a second.
#pragma once

#include "scenario/design.h"
#include "topology/topology.h"

typedef struct {
  double compute_seconds;
  double bytes[STREAM_PATHS]; // as they cross the links: at the engine's width, and compressed
} PhaseWork;

typedef struct PhasePlan PhasePlan;

typedef struct {
  Topology *topology;
  PhasePlan *plans;
  int plan_count;
} DataflowBoard;

// `work` has an entry for each phase. Clear the board whether or not this fails.
bool dataflow_board_init(DataflowBoard *board, const Design *design, const PhaseWork *work, GError **error);
void dataflow_board_clear(DataflowBoard *board);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(DataflowBoard, dataflow_board_clear)
