#include "schedule/clip.h"

#include "base/count.h"
#include "base/mix.h"

#include <string.h>

// About two seconds' work.
enum { MOST_ROWS = 50000000 };

struct Clipper {
  const Kernel *kernel;
  bool governs[MAX_LOOPS]; // an inner loop's bounds depend on it
  int last_governor;
  int index_count;
  const Index **indices; // of all references, in the order of Clip.trims
  GHashTable *shapes;    // each with its clip after it
  int64_t rows;
};

// The size along each loop, and each bound's least slack in the tile, or 0 where the bound does not bind.
typedef struct {
  int64_t count, values[3 * MAX_LOOPS];
} Shape;

// A loop's value less its lower bound, or its upper bound less its value. Both must be at least 0.
static Range slack_over(const Kernel *kernel, int loop, bool upper, const Tile *tile) {
  const Affine *bound = upper ? &kernel->loops[loop].bounds.high : &kernel->loops[loop].bounds.low;
  Range limit = {bound->constant, bound->constant};
  for (int outer = 0; outer < loop; outer++) {
    const int64_t first = bound->per_loop[outer] * tile->first[outer],
                  last = first + bound->per_loop[outer] * (tile->size[outer] - 1);
    limit = (Range){limit.low + MIN(first, last), limit.high + MAX(first, last)};
  }
  const int64_t first = tile->first[loop], last = first + tile->size[loop] - 1;
  return upper ? (Range){limit.low - last, limit.high - first} : (Range){first - limit.high, last - limit.low};
}

// Keeps the values at which slack + slope × value is at least 0.
static void narrow(Range *values, int64_t slack, int64_t slope) {
  if (slope <= 0)
    values->high = MIN(values->high, slack < 0 ? -1 : slope == 0 ? INT64_MAX : slack / -slope);
  else if (slack < 0)
    values->low = MAX(values->low, count_divide_up(-slack, slope));
}

Slices clip_slices(const Kernel *kernel, const Tile *tile, int loop) {
  Slices slices = {{0, tile->size[loop] - 1}, {0, tile->size[loop] - 1}};
  Tile first = *tile;
  first.size[loop] = 1;
  for (int bounded = 0; bounded < kernel->loop_count; bounded++)
    for (int upper = 0; kernel->loops[bounded].bounded && upper <= 1; upper++) {
      const Index *bounds = &kernel->loops[bounded].bounds;
      const int64_t own = bounded == loop;
      const int64_t slope = upper ? bounds->high.per_loop[loop] - own : own - bounds->low.per_loop[loop];
      const Range slack = slack_over(kernel, bounded, upper, &first);
      narrow(&slices.whole, slack.low, slope);
      narrow(&slices.possible, slack.high, slope);
    }
  return slices;
}

// Counting goes through the values of the loops that govern others. For each, the rest make a rectangular row.
typedef struct {
  Clipper *clipper;
  const Tile *tile;
  Tile row;
  Range *ranges; // of each index, over the rows so far
} Rows;

static Range values_in_tile(const Rows *rows, int loop) {
  return (Range){rows->tile->first[loop], rows->tile->first[loop] + rows->tile->size[loop] - 1};
}

static Range values_in_row(const Rows *rows, int loop) {
  const Loop *bounded = &rows->clipper->kernel->loops[loop];
  const Range values = values_in_tile(rows, loop);
  if (!bounded->bounded) return values;
  const Range allowed = index_range(&bounded->bounds, loop, &rows->row);
  return (Range){MAX(values.low, allowed.low), MIN(values.high, allowed.high)};
}

// Which bounds of the inner loops bind at this value, and which leave their loop empty. Each of these conditions is
// linear, so the values that agree on all of them form one piece.
static uint64_t binding_bounds(Rows *rows, int loop, int64_t value) {
  uint64_t binding = 0;
  rows->row.first[loop] = value;
  for (int inner = loop + 1; inner < rows->clipper->kernel->loop_count; inner++) {
    const Range all = values_in_tile(rows, inner), left = values_in_row(rows, inner);
    binding = binding << 3 | (left.low > all.low) << 2 | (left.high < all.high) << 1 | (left.low > left.high);
  }
  return binding;
}

// The first piece of those values.
static Range first_piece(Rows *rows, int loop, Range values) {
  const uint64_t binding = binding_bounds(rows, loop, values.low);
  Range last = values;
  for (int64_t tried = last.high; last.low < last.high; tried = last.high - (last.high - last.low) / 2)
    last = binding_bounds(rows, loop, tried) == binding ? (Range){tried, last.high} : (Range){last.low, tried - 1};
  return (Range){values.low, last.low};
}

static int64_t count_rows(Rows *rows, int loop);

static int64_t count_rows_at(Rows *rows, int loop, int64_t value) {
  rows->row.first[loop] = value;
  return ++rows->clipper->rows <= MOST_ROWS ? count_rows(rows, loop + 1) : 0;
}

// Within a piece, the indices have their extremes at the ends, and a row's iterations are a polynomial with a factor
// for each bounded loop. Newton's forward differences sum it from its first values. They may wrap, as the sum fits.
static int64_t count_piece(Rows *rows, int loop, Range piece) {
  const Kernel *kernel = rows->clipper->kernel;
  const int64_t length = piece.high - piece.low + 1;
  int terms = 1;
  for (int inner = loop + 1; inner < kernel->loop_count && terms < length; inner++)
    terms += kernel->loops[inner].bounded;
  uint64_t differences[MAX_LOOPS] = {0}, sum = 0, binomial = 1;
  for (int term = 0; term < terms; term++) differences[term] = (uint64_t)count_rows_at(rows, loop, piece.low + term);
  if (terms < length) count_rows_at(rows, loop, piece.high);
  for (int term = 0; term < terms; term++) {
    binomial = binomial * (uint64_t)(length - term) / (uint64_t)(term + 1);
    sum += binomial * differences[0];
    for (int next = 1; next < terms - term; next++) differences[next - 1] = differences[next] - differences[next - 1];
  }
  return (int64_t)sum;
}

static int64_t count_rows(Rows *rows, int loop) {
  const Clipper *clipper = rows->clipper;
  if (loop == clipper->kernel->loop_count) {
    for (int i = 0; i < clipper->index_count; i++)
      rows->ranges[i] = range_join(rows->ranges[i], index_range(clipper->indices[i], loop, &rows->row));
    return 1;
  }
  Range values = values_in_row(rows, loop);
  if (values.low > values.high) return 0;
  if (!clipper->governs[loop]) {
    rows->row.first[loop] = values.low;
    rows->row.size[loop] = values.high - values.low + 1;
    return rows->row.size[loop] * count_rows(rows, loop + 1);
  }
  int64_t iterations = 0;
  rows->row.size[loop] = 1;
  for (Range piece; values.low <= values.high && clipper->rows <= MOST_ROWS; values.low = piece.high + 1) {
    piece = loop == clipper->last_governor ? first_piece(rows, loop, values) : (Range){values.low, values.low};
    iterations = count_add(iterations, count_piece(rows, loop, piece));
  }
  return iterations;
}

static void measure(Clipper *clipper, const Tile *tile, Clip *clip) {
  for (int i = 0; i < clipper->index_count; i++) clip->trims[i] = (Range){INT64_MAX, INT64_MIN};
  clip->iterations = count_rows(&(Rows){clipper, tile, *tile, clip->trims}, 0);
  for (int i = 0; i < clipper->index_count && clip->iterations > 0; i++) {
    const Range full = index_range(clipper->indices[i], clipper->kernel->loop_count, tile);
    clip->trims[i] = (Range){clip->trims[i].low - full.low, clip->trims[i].high - full.high};
  }
}

void clipper_add_slices(const Clipper *clipper, Clip *sum, int loop, const Tile *slice, const Clip *clip,
                        int64_t count) {
  // The values of the loop that come before the slices, and after them.
  const int64_t before = slice->first[loop],
                after = clipper->kernel->loops[loop].trips - before - count * slice->size[loop];
  for (int i = 0; i < clipper->index_count; i++) {
    const int64_t low = clipper->indices[i]->low.per_loop[loop], high = clipper->indices[i]->high.per_loop[loop];
    const Range trim = {clip->trims[i].low + low * (low < 0 ? -after : before),
                        clip->trims[i].high + high * (high < 0 ? before : -after)};
    sum->trims[i] = sum->iterations > 0 ? range_join(sum->trims[i], trim) : trim;
  }
  sum->iterations += count * clip->iterations;
}

static size_t shape_bytes(const Shape *shape) { return (size_t)(shape->count + 1) * sizeof(int64_t); }

static guint hash_shape(const void *key) {
  const Shape *shape = key;
  uint64_t hash = 0;
  for (int v = 0; v < shape->count; v++) hash = hash * MIX_STEP + (uint64_t)shape->values[v];
  return (guint)mix(hash);
}

static gboolean same_shape(const void *one, const void *other) { return memcmp(one, other, shape_bytes(one)) == 0; }

Clip *clipper_find(Clipper *clipper, const Tile *tile) {
  const Kernel *kernel = clipper->kernel;
  Shape shape;
  shape.count = 0;
  for (int loop = 0; loop < kernel->loop_count; loop++) {
    shape.values[shape.count++] = tile->size[loop];
    for (int upper = 0; kernel->loops[loop].bounded && upper <= 1; upper++) {
      const int64_t least = slack_over(kernel, loop, upper, tile).low;
      shape.values[shape.count++] = MIN(least, 0);
    }
  }
  const size_t bytes = shape_bytes(&shape);
  char *known = g_hash_table_lookup(clipper->shapes, &shape);
  if (known == NULL) {
    known = memcpy(g_malloc(bytes + sizeof(Clip) + (size_t)clipper->index_count * sizeof(Range)), &shape, bytes);
    ((Clip *)(known + bytes))->iterations = NOT_COUNTED;
    g_hash_table_add(clipper->shapes, known);
  }
  return (Clip *)(known + bytes);
}

const Clip *clipper_clip(Clipper *clipper, const Tile *tile) {
  Clip *clip = clipper_find(clipper, tile);
  if (clip->iterations == NOT_COUNTED) measure(clipper, tile, clip);
  return clipper->rows > MOST_ROWS ? NULL : clip;
}

Clipper *clipper_new(const Kernel *kernel) {
  Clipper *clipper = g_new0(Clipper, 1);
  clipper->kernel = kernel;
  clipper->shapes = g_hash_table_new_full(hash_shape, same_shape, g_free, NULL);
  for (int loop = 0; loop < kernel->loop_count; loop++) {
    clipper->governs[loop] = kernel_bounds_others(kernel, loop);
    if (clipper->governs[loop]) clipper->last_governor = loop;
  }
  clipper->indices = g_new(const Index *, MAX_ARRAYS *MAX_DIMENSIONS + MAX_REFERENCE_INDICES);
  for (const Array *array = kernel->arrays; array < kernel->arrays + kernel->array_count; array++) {
    int count;
    const Index *indices = array_box_indices(kernel, array, &count);
    for (int i = 0; i < count; i++) clipper->indices[clipper->index_count++] = &indices[i];
  }
  return clipper;
}

void clipper_free(Clipper *clipper) {
  g_hash_table_unref(clipper->shapes);
  g_free(clipper->indices);
  g_free(clipper);
}
