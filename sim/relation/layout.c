// HPF distributions: reading them, and the local arrays that they give.
#include "relation.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef enum { FORMAT_WHOLE, FORMAT_BLOCK, FORMAT_CYCLIC } FormatKind;

typedef struct {
  FormatKind kind;
  int64_t block; // 0 if not given
} Format;

typedef struct {
  int count, distributed;
  Format formats[RELATION_MAX_DIMENSIONS];
} Distribution;

__attribute__((format(printf, 2, 3))) static void describe(RelationError *error, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  if (error) vsnprintf(error->message, sizeof error->message, format, arguments);
  va_end(arguments);
}
#define refuse(...) (describe(__VA_ARGS__), false)

static const char *skip_spaces(const char *text) { return text + strspn(text, " \t"); }

// toupper depends on the locale: in Turkish, the capital of i is not I.
static int ascii_upper(char letter) { return letter >= 'a' && letter <= 'z' ? letter - 'a' + 'A' : letter; }

// `token` is in capitals, and the text may be in any case.
static bool accept(const char **text, const char *token) {
  const char *next = skip_spaces(*text);
  for (; *token != '\0'; token++, next++)
    if (ascii_upper(*next) != *token) return false;
  *text = next;
  return true;
}

static bool expected(RelationError *error, const char *what, const char *text) {
  text = skip_spaces(text);
  return *text ? refuse(error, "expected %s at '%.40s'", what, text) : refuse(error, "expected %s at the end", what);
}

static bool parse_block(const char **text, int64_t *block, RelationError *error) {
  const char *digits = skip_spaces(*text);
  char *end = NULL;
  *block = isdigit((unsigned char)*digits) ? strtoll(digits, &end, 10) : 0;
  if (*block < 1 || *block > RELATION_MAX_ELEMENTS) return expected(error, "a block size from 1 to 2^48", digits);
  *text = end;
  return accept(text, ")") || expected(error, "')'", *text);
}

static bool parse_format(const char **text, Format *format, RelationError *error) {
  *format = (Format){FORMAT_WHOLE, 0};
  if (accept(text, "*")) return true;
  if (accept(text, "BLOCK"))
    format->kind = FORMAT_BLOCK;
  else if (accept(text, "CYCLIC"))
    format->kind = FORMAT_CYCLIC;
  else
    return expected(error, "BLOCK, CYCLIC, CYCLIC(k) or *", *text);
  return !accept(text, "(") || parse_block(text, &format->block, error);
}

static bool parse_distribution(const char *text, Distribution *distribution, RelationError *error) {
  const bool bracketed = accept(&text, "(");
  do {
    if (distribution->count == RELATION_MAX_DIMENSIONS)
      return refuse(error, "an array has at most %d dimensions", RELATION_MAX_DIMENSIONS);
    Format *format = &distribution->formats[distribution->count++];
    if (!parse_format(&text, format, error)) return false;
    distribution->distributed += format->kind != FORMAT_WHOLE;
  } while (accept(&text, ","));
  if (bracketed && !accept(&text, ")")) return expected(error, "',' or ')'", text);
  return *skip_spaces(text) == '\0' || expected(error, bracketed ? "nothing more" : "','", text);
}

// Whether `processors` is a product of `count` sides of at most `longest`, which then fill `sides`, longest first.
static bool factor(int64_t processors, int count, int64_t longest, int64_t sides[]) {
  if (count == 0) return processors == 1;
  for (int64_t side = 1; side <= longest; side++) {
    sides[0] = side;
    if (processors % side == 0 && factor(processors / side, count - 1, side, sides + 1)) return true;
  }
  return false;
}

// The product of the sides, or 0 unless they are positive and it is within the limit.
static int64_t volume(RelationShape shape, int64_t limit) {
  int64_t product = 1;
  for (int i = 0; i < shape.count; i++) {
    if (shape.along[i] < 1 || shape.along[i] > limit / product) return 0;
    product *= shape.along[i];
  }
  return product;
}

// Leaves one side for each distributed dimension.
static bool choose_grid(const Distribution *distribution, int64_t processors, RelationShape *grid,
                        RelationError *error) {
  if (processors < 1 || processors > RELATION_MAX_PROCESSORS)
    return refuse(error, "the processors must number from 1 to %d", RELATION_MAX_PROCESSORS);
  if (grid->count > 0 && volume(*grid, processors) != processors)
    return refuse(error, "the grid's sides do not multiply to the %" PRId64 " processors", processors);
  if (grid->count == 0 || distribution->distributed <= 1) {
    grid->count = distribution->distributed;
    factor(processors, grid->count, processors, grid->along);
  }
  if (grid->count == distribution->distributed) return true;
  return refuse(error, "%d dimensions are distributed, but the grid has %d", distribution->distributed, grid->count);
}

static bool make_axis(RelationAxis *axis, Format format, int64_t extent, int64_t processors, RelationError *error) {
  const int64_t share = (extent + processors - 1) / processors;
  const int64_t block = format.block ? format.block : format.kind == FORMAT_CYCLIC ? 1 : share;
  if (format.kind == FORMAT_BLOCK && block < share)
    return refuse(error, "BLOCK(%" PRId64 ") on %" PRId64 " processors does not cover %" PRId64 " elements", block,
                  processors, extent);
  *axis = (RelationAxis){extent, processors == 1 || block > extent ? extent : block, processors};
  return true;
}

bool relation_layout_parse(RelationLayout *layout, const char *text, RelationShape size, int64_t processors,
                           RelationShape grid, RelationError *error) {
  Distribution distribution = {0};
  if (!parse_distribution(text, &distribution, error) || !choose_grid(&distribution, processors, &grid, error))
    return false;
  if (size.count == 1)
    while (size.count < distribution.count) size.along[size.count++] = size.along[0];
  if (size.count != distribution.count)
    return refuse(error, "the array has %d dimensions, but the distribution has %d", size.count, distribution.count);
  if (volume(size, RELATION_MAX_ELEMENTS) == 0) return refuse(error, "the array must have from 1 to 2^48 elements");
  *layout = (RelationLayout){.dimensions = size.count};
  for (int i = 0, side = 0; i < size.count; i++) {
    const Format format = distribution.formats[i];
    const int64_t along = format.kind == FORMAT_WHOLE ? 1 : grid.along[side++];
    if (!make_axis(&layout->axes[i], format, size.along[i], along, error)) return false;
  }
  return true;
}

int64_t relation_layout_processors(const RelationLayout *layout) {
  int64_t processors = 1;
  for (int i = 0; i < layout->dimensions; i++) processors *= layout->axes[i].processors;
  return processors;
}

RelationShape relation_layout_shape(const RelationLayout *layout, int64_t processor) {
  RelationShape shape = {.count = layout->dimensions};
  if (processor >= relation_layout_processors(layout)) return shape;
  for (int i = layout->dimensions; i-- > 0; processor /= layout->axes[i].processors) {
    const RelationAxis *axis = &layout->axes[i];
    const int64_t round = axis->block * axis->processors;
    const int64_t rest = axis->extent % round - processor % axis->processors * axis->block;
    shape.along[i] = axis->extent / round * axis->block + (rest < 0 ? 0 : rest < axis->block ? rest : axis->block);
  }
  return shape;
}

int64_t relation_layout_elements(const RelationLayout *layout, int64_t processor) {
  return volume(relation_layout_shape(layout, processor), RELATION_MAX_ELEMENTS);
}
