// The memory access patterns (MAPs) of Fang, Varbanescu and Sips. A matrix places work-item (tx, ty) in a
// two-dimensional array, and a shape says what it reads from there.
#pragma once

#include "base/error.h"

#include <stdint.h>

enum { PATTERN_ELEMENT = 4, PATTERN_GROUP = 16, PATTERN_RADIUS = 3, MAX_PATTERN_SIZE = 1 << 20 };

enum { MAX_PATTERNS = 5 * 16 }; // shapes × matrices

typedef enum { SHAPE_SINGLE = 1, SHAPE_ROW, SHAPE_COLUMN, SHAPE_BLOCK, SHAPE_CROSS } PatternShape;

// A coordinate is tx × `tx` + ty × `ty`.
typedef struct {
  int tx, ty;
} Weights;

typedef struct {
  int number; // 100 × the shape + the matrix's number
  PatternShape shape;
  Weights column, row;
} Pattern;

typedef struct {
  int64_t size;   // N: there are N × N work-items, and a whole row or column has N elements
  int64_t group;  // a work-group's side
  int64_t radius; // of a block
} Geometry;

// The geometry of the authors' benchmarks.
Geometry geometry_standard(int64_t size);

// Steps to the next pattern in order of number, from a zeroed one to the first. Returns false after the last.
bool pattern_next(Pattern *pattern);

// Takes `408` or `MAP-408`.
bool pattern_parse(const char *text, Pattern *pattern, GError **error);

// Fills in the number from the shape and the matrix. Returns false if they make no pattern.
bool pattern_identify(Pattern *pattern);

const char *pattern_shape_name(PatternShape shape);

// A block that every work-item reads alike, such as a convolution's coefficients.
bool pattern_is_filter(const Pattern *pattern);

// The elements that one work-item reads.
int64_t pattern_reads(const Pattern *pattern, const Geometry *geometry);

// What a kernel's `read` key holds for it, in the loops ty and tx, and k along a whole row or column. The caller frees
// it.
char *pattern_indices(const Pattern *pattern, const Geometry *geometry);
