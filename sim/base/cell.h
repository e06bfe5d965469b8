// One typed value of a table.
#pragma once

#include <math.h>
#include <stddef.h>
#include <stdint.h>

typedef enum { CELL_EMPTY, CELL_TEXT, CELL_VERBATIM, CELL_COUNT, CELL_NUMBER } CellKind;

// A zeroed cell is empty, which JSON writes as null.
typedef struct {
  CellKind kind;
  union {
    const char *text; // borrowed
    int64_t count;
    double number;
  };
} Cell;

static inline Cell cell_empty(void) { return (Cell){.kind = CELL_EMPTY}; }

static inline Cell cell_count(int64_t count) { return (Cell){.kind = CELL_COUNT, .count = count}; }

// Empty unless finite.
static inline Cell cell_number(double number) {
  return (Cell){.kind = isfinite(number) ? CELL_NUMBER : CELL_EMPTY, .number = number};
}

// Any bytes: each format makes them safe in its own way. Empty if NULL.
static inline Cell cell_text(const char *text) { return (Cell){.kind = text ? CELL_TEXT : CELL_EMPTY, .text = text}; }

// A value as the user wrote it: like text, except that JSON leaves it unquoted if it is a JSON number.
static inline Cell cell_verbatim(const char *text) {
  return (Cell){.kind = text && *text ? CELL_VERBATIM : CELL_EMPTY, .text = text};
}
