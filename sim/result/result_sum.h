// Results of several runs as one.
#pragma once

#include "result/result_record.h"

// Adds the counts and the energy, and takes the larger sizes. The times are left alone.
void result_add_counts(Result *sum, const Result *other);

// Adds a run that begins when the sum's last has ended. The regime is that of the run that takes longer.
void result_append(Result *sum, const Result *next);

// Makes it the result of so many such runs in turn. False if a count overflows.
bool result_repeat(Result *result, int64_t times);
