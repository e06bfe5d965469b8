// The sentences of an explanation, as its sections add them.
#pragma once

#include <glib.h>
#include <math.h>

typedef struct {
  int section;
  const char *stage; // or NULL
  char *name, *text;
  double value;
} Statement;

typedef struct {
  GArray *statements;
  int section;       // the one being written
  const char *stage; // which it is about; NULL for a lone kernel, and for a program as a whole
} Explanation;

static inline double percent(double part, double whole) { return whole > 0 ? 100 * part / whole : 0; }

// An empty array of Statement, which frees their text.
GArray *statements_new(void);

// Adds a sentence, which reports the figure `name` (with its unit, like a result's column). A
// sentence without a figure has a NaN value. Leading spaces indent it.
void explanation_say(Explanation *explanation, const char *name, double value, const char *format, ...)
    G_GNUC_PRINTF(4, 5);
