// A scenario's steps, dealt to its cores, with each array's buffers.
#pragma once

#include "support/brute_steps.h"

// A step as one core meets it. A *stay* is a run of its steps on one output tile.
typedef struct {
  const BruteStep *step;
  int64_t stay;
  bool arrives, leaves; // the stay begins or ends
  bool opens, closes;   // it is the core's first stay with the tile, or its last
} BruteVisit;

typedef struct {
  GArray *visits; // of BruteVisit
  int64_t stays;
  int64_t position[MAX_LOOPS];    // on the grid
  int64_t first_place[MAX_LOOPS]; // where its chunk of each loop begins there
  int64_t rank;                   // among the cores that split a reduction
} BruteShare;

typedef struct {
  Scenario scenario; // with an array for each box, and one to get each spilt array back that is only written
  BruteSteps all;
  bool spills;
  int64_t grid[MAX_LOOPS], cores;
  BruteShare *shares;
  int64_t depth[MAX_ARRAYS], buffers[MAX_ARRAYS];
  bool holds_sums[MAX_ARRAYS]; // it is read, and written too
} BruteJob;

BruteJob *brute_job_new(const Scenario *given);
void brute_job_free(BruteJob *job);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(BruteJob, brute_job_free)

static inline const BruteVisit *brute_visit(const BruteShare *share, int64_t number) {
  return &g_array_index(share->visits, BruteVisit, number);
}

static inline int64_t brute_local_element(const Array *array) {
  return array->local_element > 0 ? array->local_element : array->element;
}

// Of a line, with its padding.
static inline int64_t brute_aligned(const BruteJob *job, const Array *array, int64_t bytes) {
  while (bytes % MAX(job->scenario.platform.dma.costs[array->direction].alignment, 1) != 0) bytes++;
  return bytes;
}
