// What a kernel's iterations touch and compute, in the nest's own order. execution.h says what they compute.
#pragma once

#include "schedule/box.h"
#include "support/execution.h"

enum { ELEMENTS = EXECUTION_ARRAYS * EXECUTION_SIDE * EXECUTION_SIDE, POISON = 0xDEAD };

typedef struct {
  int64_t at[MAX_LOOPS];
} Iteration;

GArray *list_iterations(const Kernel *kernel, const Tile *tile);

// An element is an int: its place in the memory that holds all arrays.
void list_box(const Array *array, const Box *box, GArray *elements);
GArray *list_touched(const Kernel *kernel, const Array *array, const Iteration *iteration);

const Array *find_written(const Kernel *kernel, const char *name);
bool accumulates(const Kernel *kernel, const char *name);

// Some elements with their values: a buffer, or what a tile has computed.
GHashTable *values_new(void);
void values_set(GHashTable *values, int element, uint64_t value);
uint64_t values_get(GHashTable *values, int element, uint64_t otherwise);

void execute_tile(const Kernel *given, const Kernel *kernel, const Tile *tile, GHashTable *const *inputs,
                  GHashTable *computed);

uint64_t initial_value(int element);
uint64_t *memory_new(void);

// Runs the nest in its own order, and adds all that it touches to `touched`.
void run_in_order(const Kernel *kernel, uint64_t *memory, GHashTable *touched);
