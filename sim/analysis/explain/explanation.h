// Why one scenario takes as long as it does, as statements in sections.
#pragma once

#include "analysis/explain/statements.h"
#include "output/table.h"
#include "result/result.h"
#include "scenario/program.h"

// Fails as program_evaluate does. It borrows the names of the stages.
Explanation *explanation_new(const Program *program, const ResultOptions *options, GError **error);
void explanation_free(Explanation *explanation);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Explanation, explanation_free)

// Text has the sentences. CSV and JSON have a row for each, with its section and its figure.
void explanation_print(const Explanation *explanation, FILE *stream, Format format);
