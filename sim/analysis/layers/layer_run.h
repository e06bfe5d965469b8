// Tunes and simulates layers in worker processes, each distinct one once.
#pragma once

#include "result/result.h"
#include "search/point.h"
#include "search/tune_objective.h"

typedef enum {
  LAYER_SUMMARY, // all of the others in one
  LAYER_TILE,
  LAYER_ORDER,
  LAYER_SHARING,
  LAYER_FETCH,
  LAYER_GRID,
  LAYER_MULTICAST,
  LAYER_PARTIAL_SUMS,
  LAYER_ARRAY_BUFFERS,
  LAYER_MIDDLE_TILE,
  LAYER_MIDDLE_BUFFERS,
  LAYER_LIMIT, // no choice, but what limits the run
} LayerChoice;
enum { LAYER_CHOICES = LAYER_LIMIT + 1, LAYER_CHOICE_SIZE = 512 };

// The texts are arrays, since this is copied from a worker process.
typedef struct {
  GError *error; // set if the layer could not be run, and then the rest is zero
  Point point;
  char choices[LAYER_CHOICES][LAYER_CHOICE_SIZE]; // empty for a mechanism that is not used
  Result result;
} LayerRun;

// What to do for one layer.
typedef struct {
  char *key;          // tasks with equal keys have equal scenarios; NULL if there is nothing to do
  double effort;      // of the search, as a fraction of `tune`'s. At 0 there is none, unless the start cannot run.
  const Point *start; // or NULL
} LayerTask;

typedef struct {
  ResultOptions options;
  TuneObjective objective;
  int workers; // 0: one for each processor
} LayerSettings;

// Fills in the scenario of the layer with that number.
typedef bool LayerSource(guint layer, Scenario *scenario, const void *context, GError **error);

// Holds the runs, by their keys.
GHashTable *layer_runs_new(void);

// Sets runs[n] for each task that has a key, to a run in `known`. A layer that cannot be run is no failure.
bool layer_runs_find(GHashTable *known, const LayerSettings *settings, const GArray *tasks, LayerSource *source,
                     const void *context, const LayerRun **runs, GError **error);

// An empty array of LayerTask that frees their keys.
GArray *layer_tasks_new(void);
