// The ways in which people head the columns of a topology file.
#pragma once

#include <glib.h>
#include <stdbool.h>

typedef enum {
  TRAIT_INPUT,
  TRAIT_FILTER,
  TRAIT_STRIDE,
  TRAIT_PADDING,
  TRAIT_DILATION,
  TRAIT_OUTPUT, // the last that has a height and a width
  TRAIT_CHANNELS,
  TRAIT_FILTERS,
  TRAIT_GROUPS,
  TRAIT_DEPTHWISE,
  TRAIT_TYPE,
  TRAIT_M,
  TRAIT_N,
  TRAIT_K,
  TRAIT_BATCH,
  TRAIT_NAME,
  TRAITS
} LayerTrait;

// Only padding tells all four apart. A height stands at the top, and a width at the left.
typedef enum { SIDE_TOP, SIDE_BOTTOM, SIDE_LEFT, SIDE_RIGHT, SIDES } LayerSide;

// Sets of sides.
enum {
  ON_TOP = 1 << SIDE_TOP,
  ON_BOTTOM = 1 << SIDE_BOTTOM,
  ON_LEFT = 1 << SIDE_LEFT,
  ON_RIGHT = 1 << SIDE_RIGHT,
  ON_HEIGHT = ON_TOP | ON_BOTTOM,
  ON_WIDTH = ON_LEFT | ON_RIGHT,
  ON_ALL = ON_HEIGHT | ON_WIDTH,
};

enum {
  AMBIGUOUS = 1 << 0,    // other notations use the heading for something else
  AFTER_HEIGHT = 1 << 1, // it is a width only beside a column for the height
  IN_PLACE = 1 << 2,     // it counts only at the place that SCALE-Sim has for this size
};

typedef struct {
  LayerTrait trait;
  unsigned sides;
  const char *pattern; // of a whole heading, in small letters
  unsigned flags;
} HeadingPattern;

// Each list ends with an entry whose pattern is NULL. An entry claims a column that is still free, for the sides that
// are still free. So the order decides what an ambiguous heading means, and a column for one axis overrides one for
// both.
extern const HeadingPattern CONVOLUTION_HEADINGS[], PRODUCT_HEADINGS[];

GRegex *heading_pattern_compile(const HeadingPattern *rule);
bool heading_pattern_matches(const GRegex *pattern, const char *heading);

// Whether two headings have the same letters.
bool heading_pattern_repeats(const char *heading, const char *other);
