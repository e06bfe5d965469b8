// The commands that a core's step needs for one array.
#pragma once

#include "support/brute_job.h"

typedef struct {
  int64_t bytes, lines;
} BrutePiece;

typedef struct {
  GArray *pieces; // of BrutePiece, one for each command
  BruteBox box;   // what moves, with any padding around it
  int64_t element;
  int64_t copied_bytes; // from the step before
} BruteTransfer;

// The caller frees `pieces`.
BruteTransfer brute_transfer(const BruteJob *job, const BruteShare *share, const BruteVisit *visit, int a);
