// The sections of an explanation. Each is one function here and one row in explanation.c; one that says nothing is
// left out.
#pragma once

#include "analysis/explain/statements.h"
#include "result/result.h"

// What the sections explain.
typedef struct {
  const Scenario *scenario;
  const Result *result;
  const Plan *plan; // of what the cores run: the whole nest, or the first middle tile
} Subject;

void explain_makespan(Explanation *explanation, const Subject *subject);
void explain_grid(Explanation *explanation, const Subject *subject);
void explain_step(Explanation *explanation, const Subject *subject);
void explain_regime(Explanation *explanation, const Subject *subject);
void explain_scratchpad(Explanation *explanation, const Subject *subject);
void explain_time(Explanation *explanation, const Subject *subject);
void explain_energy(Explanation *explanation, const Subject *subject);
void explain_model(Explanation *explanation, const Subject *subject);
void explain_access(Explanation *explanation, const Subject *subject);
void explain_what_if(Explanation *explanation, const Subject *subject);
