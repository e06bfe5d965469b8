// What `dmatile tune` prints.
#pragma once

#include "output/table.h"
#include "search/tune_summary.h"

// `scenario` is the one that was tuned. CSV has no place for the held and skipped options, so they go to stderr.
void tune_report_print(FILE *stream, Format format, const Scenario *scenario, const TuneSummary *summary);
