// Why one scenario takes as long as it does, as statements in sections.
#pragma once

#include "output/table.h"
#include "result/result.h"

// What the sections explain.
typedef struct {
  const Scenario *scenario;
  const Result *result;
  const Plan *plan; // of what the cores run: the whole nest, or the first middle tile
} Subject;

typedef struct Explanation Explanation;

// Fails as result_evaluate does.
Explanation *explanation_new(const Scenario *scenario, const ResultOptions *options, GError **error);
void explanation_free(Explanation *explanation);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Explanation, explanation_free)

// Text has the sentences. CSV and JSON have a row for each, with its section and its figure.
void explanation_print(const Explanation *explanation, FILE *stream, Format format);

// For the sections: adds a sentence, which reports the figure `name` (with its unit, like a result's column). A
// sentence without a figure has a NaN value. Leading spaces indent it.
void explanation_say(Explanation *explanation, const char *name, double value, const char *format, ...)
    G_GNUC_PRINTF(4, 5);
