// What `dmatile tune` prints.
#pragma once

#include "output/table.h"
#include "search/tune_survey.h"

// `scenario` is the one that was tuned. CSV has no place for the held and skipped options, so they go to stderr.
void survey_print(FILE *stream, Format format, const Scenario *scenario, const Survey *survey);
