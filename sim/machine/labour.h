// A rough price of a stretch of a core's steps, by which unequal steps can be compared.
#pragma once

#include "machine/parts.h"

typedef enum { LABOUR_CORE, LABOUR_GET_SETUP, LABOUR_PUT_SETUP, LABOUR_GET_DATA, LABOUR_PUT_DATA } LabourPart;
enum { LABOUR_PARTS = LABOUR_PUT_DATA + 1 };

// In cycles, under full contention.
typedef struct {
  double cycles; // of each step's slowest stage
  double parts[LABOUR_PARTS];
} Labour;

// sum += times × more.
void labour_add(Labour *sum, const Labour *more, double times);

// Of the core's steps first .. end-1.
Labour labour_of(const Core *core, int64_t first, int64_t end);

// The most steps, from the one in hand and up to `limit`, whose labour is within `cycles`. That goes to `covered`.
int64_t labour_steps_within(const Core *core, int64_t limit, double cycles, Labour *covered);

// How far two stretches differ in what their labour is made of: the largest difference in a part's share.
double labour_mismatch(const Labour *a, const Labour *b);
