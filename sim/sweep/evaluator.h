// What a sweep makes of each point. The sweep itself knows nothing of scenarios or results.
#pragma once

#include "base/cell.h"
#include "base/error.h"
#include "result/ignored_keys.h"

#include <jansson.h>

// Filled in by an evaluator. Text in the cells must last until its next call.
typedef struct {
  Cell *cells; // one for each name, all empty at first. The sweep sets `status` and `message`.
  bool wants_extra;
  json_t *extra;      // optional further members of a JSON row; the sweep frees them
  GHashTable *chosen; // the value given to each open key, as text; the table frees keys and values
} Evaluation;

typedef struct {
  const char *const *names; // the result's columns, `status` and `message` first, up to a NULL
  const char *settings;     // the options that bear on results, in any form
  // Runs in a worker. It may fill in cells and still fail.
  bool (*evaluate)(const void *document, Evaluation *evaluation, void *context, GError **error);
  // Optional: the keys that the document leaves for `evaluate` to choose, or NULL. Each gets a column.
  GStrv (*open_keys)(const void *document);
  // Optional: is shown each point that is checked, to find the keys that affect none.
  void (*find_ignored)(IgnoredKeys *ignored, const Config *config, const void *document);
  json_t *(*describe)(const void *document); // for the record
  void *context;
} Evaluator;
