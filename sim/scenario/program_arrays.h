// A program's arrays. Those of one name are one array, whichever stages use it.
#pragma once

#include "scenario/program.h"

enum { NO_STAGE = -1 };

typedef struct {
  const Array *first_use;
  int first_stage, last_stage, first_writer, last_writer, last_reader;
  bool is_read_first; // some stage reads it before any earlier one has written it
  bool keep, home_is_given, is_routed;
  Home home;
  bool has_one_view;             // all stages index it alike. If not, each gives it a shape of its own.
  const Array *shaped, *blocked; // uses that give it a shape and blocks, or NULL
  int64_t low[DIRECTIONS][MAX_DIMENSIONS], high[DIRECTIONS][MAX_DIMENSIONS]; // of all that the stages read, and write
} ProgramArray;

// From names to ProgramArray, which point into the program. NULL if two stages contradict each other.
GHashTable *program_arrays_find(const Program *program, GError **error);

// Whether it only carries values from some stages to later ones, so that it need not reach off-chip memory.
static inline bool program_array_is_intermediate(const ProgramArray *array) {
  return !array->keep && !array->is_routed && !array->is_read_first && array->last_reader > array->last_writer;
}

int64_t program_array_elements(const ProgramArray *array);

// Whether a search may choose its home: it is an intermediate without one, and the stages write all that they read.
bool program_array_can_move(const ProgramArray *array);

// Gives each of the kernel's arrays what other stages say of it: its home, its shape and its blocks.
void program_arrays_apply(GHashTable *arrays, Kernel *kernel);

// Refuses `keep` together with a home on chip, whether one stage gives both or two stages give one each.
bool array_check_keep(const char *name, bool keep, Home home, GError **error);
