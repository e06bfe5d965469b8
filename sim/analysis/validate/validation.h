// Runs every point through the simulator, the analytic model and Saïdi's formula, to compare them with its
// measurement or, where there is none, with the simulator.
#pragma once

#include "analysis/validate/accuracy.h"
#include "analysis/validate/measurements.h"
#include "result/result.h"

typedef enum { MODEL_SIMULATOR, MODEL_ANALYTIC, MODEL_PAPER } Model;
enum { MODELS = MODEL_PAPER + 1 };

typedef struct {
  double cycles[MODELS];
  double reference;
  double clock; // Hz, or 0

  GError *error; // set if the point gave no result, and then the times are NaN
  GStrv groups;  // its value of each column that the comparison is broken down by
} Comparison;

typedef struct {
  Measurements *measurements; // borrowed
  Model first_model;          // the simulator, unless it is the reference
  int count, failures;
  bool paper_applies; // to some row

  Comparison *rows;
} Validation;

// Each name in `by`, up to a NULL, is a column of the points, a column of the results, or a key.
Validation *validation_run(Measurements *measurements, const ResultOptions *options, const char *const *by, int workers,
                           GError **error);
void validation_free(Validation *validation);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Validation, validation_free)

// The rows that have a result and share one value of a column.
typedef struct {
  const char *value; // borrowed
  GArray *rows;      // of int
} Group;

// The groups of name number `by`, with numbers in rising order. With -1, one group of all rows. It owns the groups.
GArray *validation_groups(const Validation *validation, int by);

Accuracy validation_accuracy(const Validation *validation, const Group *group, Model model);

// The rows that have a result, as ints, from the one on which the first model errs most.
GArray *validation_worst_first(const Validation *validation);
