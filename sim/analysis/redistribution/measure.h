// Times a redistribution on this machine, in each encoding and without any.
#pragma once

#include "analysis/redistribution/pack_benchmark.h"

// Seconds of CPU time, for all processors' messages.
typedef struct {
  int64_t bytes, expanded_bytes[RELATION_ENCODINGS];
  double inspect[RELATION_ENCODINGS], replay[RELATION_ENCODINGS][PHASES];
  double memcpy[PHASES];
  double in_line[PHASES]; // NaN for a file of pairs, which has no formula
} Timings;

bool measure_redistribution(const Redistribution *redistribution, size_t element, Timings *timings, GError **error);

// The fewest repeats for which inspecting once and replaying costs no more than computing addresses in line. NaN if
// there are none.
double measure_break_even(const Timings *timings, RelationEncoding encoding);
