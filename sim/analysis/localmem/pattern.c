#include "analysis/localmem/pattern.h"

#include "settings/quantity.h"

#include <inttypes.h>
#include <string.h>

// The authors' numbering, from 1. With bits abcd, the column is a·tx + b·ty and the row is c·tx + d·ty.
static const char *const MATRICES[] = {"0000", "1000", "0100", "0010", "0001", "1100", "1010", "1001",
                                       "0101", "0110", "0011", "0111", "1011", "1101", "1110", "1111"};
enum { MATRIX_COUNT = G_N_ELEMENTS(MATRICES), NUMBERS_PER_SHAPE = 100 };

Geometry geometry_standard(int64_t size) { return (Geometry){size, PATTERN_GROUP, PATTERN_RADIUS}; }

static bool moves(Weights weights) { return weights.tx != 0 || weights.ty != 0; }

bool pattern_is_filter(const Pattern *pattern) {
  return pattern->shape == SHAPE_BLOCK && !moves(pattern->column) && !moves(pattern->row);
}

// The matrix must move a work-item along just those dimensions that its shape does not span.
static bool is_pattern(const Pattern *pattern) {
  return pattern_is_filter(pattern) || (moves(pattern->column) == (pattern->shape != SHAPE_ROW) &&
                                        moves(pattern->row) == (pattern->shape != SHAPE_COLUMN));
}

bool pattern_next(Pattern *pattern) {
  for (int number = MAX(pattern->number, NUMBERS_PER_SHAPE) + 1; number / NUMBERS_PER_SHAPE <= SHAPE_CROSS; number++) {
    const int matrix = number % NUMBERS_PER_SHAPE;
    if (matrix < 1 || matrix > MATRIX_COUNT) continue;
    const char *bits = MATRICES[matrix - 1];
    *pattern = (Pattern){.number = number,
                         .shape = (PatternShape)(number / NUMBERS_PER_SHAPE),
                         .column = {bits[0] - '0', bits[1] - '0'},
                         .row = {bits[2] - '0', bits[3] - '0'}};
    if (is_pattern(pattern)) return true;
  }
  return false;
}

bool pattern_parse(const char *text, Pattern *pattern, GError **error) {
  static const char PREFIX[] = "MAP-";
  const char *digits = text + (g_ascii_strncasecmp(text, PREFIX, strlen(PREFIX)) == 0 ? strlen(PREFIX) : 0);
  int64_t number = 0;
  if (quantity_parse_integer(digits, 0, G_MAXINT, &number, NULL))
    for (*pattern = (Pattern){0}; pattern_next(pattern);)
      if (pattern->number == number) return true;
  return error_set(error, ERROR_INPUT, "`%s` is not the number of a pattern; `dmatile localmem patterns` lists them",
                   text);
}

static bool same_weights(Weights a, Weights b) { return a.tx == b.tx && a.ty == b.ty; }

bool pattern_identify(Pattern *pattern) {
  for (Pattern known = {0}; pattern_next(&known);)
    if (known.shape == pattern->shape && same_weights(known.column, pattern->column) &&
        same_weights(known.row, pattern->row)) {
      pattern->number = known.number;
      return true;
    }
  return false;
}

const char *pattern_shape_name(PatternShape shape) {
  static const char *const NAMES[] = {"single", "row", "column", "block", "cross"};
  return NAMES[shape - SHAPE_SINGLE];
}

int64_t pattern_reads(const Pattern *pattern, const Geometry *geometry) {
  const int64_t side = 2 * geometry->radius + 1;
  const int64_t reads[] = {1, geometry->size, geometry->size, side * side, 5};
  return reads[pattern->shape - SHAPE_SINGLE];
}

static void append_coordinate(GString *text, Weights weights, int64_t offset) {
  if (weights.ty != 0) g_string_append(text, weights.tx != 0 ? "ty+" : "ty");
  if (weights.tx != 0) g_string_append(text, "tx");
  if (!moves(weights))
    g_string_append_printf(text, "%" PRId64, offset);
  else if (offset != 0)
    g_string_append_printf(text, "%+" PRId64, offset);
}

static void append_index(GString *text, Weights weights, bool whole, int64_t offset, int64_t radius) {
  if (whole) {
    g_string_append_c(text, 'k');
    return;
  }
  append_coordinate(text, weights, offset - radius);
  if (radius == 0) return;
  g_string_append(text, "..");
  append_coordinate(text, weights, offset + radius);
}

static void append_reference(GString *text, const Pattern *pattern, int down, int right, int64_t radius) {
  g_string_append_c(text, '[');
  append_index(text, pattern->row, pattern->shape == SHAPE_COLUMN, down, radius);
  g_string_append(text, ", ");
  append_index(text, pattern->column, pattern->shape == SHAPE_ROW, right, radius);
  g_string_append_c(text, ']');
}

char *pattern_indices(const Pattern *pattern, const Geometry *geometry) {
  GString *text = g_string_new(NULL);
  if (pattern->shape != SHAPE_CROSS) {
    append_reference(text, pattern, 0, 0, pattern->shape == SHAPE_BLOCK ? geometry->radius : 0);
    return g_string_free(text, FALSE);
  }
  for (int down = -1; down <= 1; down++)
    for (int right = -1; right <= 1; right++) {
      if (down != 0 && right != 0) continue;
      g_string_append(text, text->len == 0 ? "[" : ", ");
      append_reference(text, pattern, down, right, 0);
    }
  return g_string_free(g_string_append_c(text, ']'), FALSE);
}
