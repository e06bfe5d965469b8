// The room that a job takes, counted element by element.
#pragma once

#include "support/brute_job.h"

// Of the fullest scratchpad.
int64_t brute_scratchpad_bytes(const BruteJob *job);

// Of the arrays whose home is the middle memory.
int64_t brute_middle_bytes(const BruteJob *job);
