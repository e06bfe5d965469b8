#include "support/brute_boxes.h"

bool brute_advance(int64_t *at, const int64_t *low, const int64_t *high, int count) {
  for (int digit = count - 1; digit >= 0; digit--) {
    if (at[digit]++ < high[digit]) return true;
    at[digit] = low[digit];
  }
  return false;
}

int64_t brute_volume(const Array *array, const BruteBox *box) {
  int64_t volume = 1;
  for (int d = 0; d < array->dimensions; d++) volume *= box->high[d] - box->low[d] + 1;
  return volume;
}

// Of the box's elements, its low corner is the first.
static bool next_element(const Array *array, const BruteBox *box, BruteBox *at) {
  return brute_advance(at->low, box->low, box->high, array->dimensions);
}

static void include(const Array *array, const int64_t *element, bool first, BruteBox *box) {
  for (int d = 0; d < array->dimensions; d++) {
    box->low[d] = first ? element[d] : MIN(box->low[d], element[d]);
    box->high[d] = first ? element[d] : MAX(box->high[d], element[d]);
  }
}

void brute_join(const Array *array, BruteBox *box, const BruteBox *other) {
  include(array, other->low, false, box);
  include(array, other->high, false, box);
}

static bool holds(const Array *array, const BruteBox *box, const int64_t *element) {
  for (int d = 0; d < array->dimensions; d++)
    if (element[d] < box->low[d] || element[d] > box->high[d]) return false;
  return true;
}

int64_t brute_subtract(const Array *array, BruteBox *box, const BruteBox *other) {
  BruteBox at = *box, rest = {.high = {-1}};
  int64_t left = 0;
  do
    if (!holds(array, other, at.low)) include(array, at.low, left++ == 0, &rest);
  while (next_element(array, box, &at));
  if (left != brute_volume(array, &rest)) return 0;
  const int64_t shared = brute_volume(array, box) - left;
  *box = rest;
  return shared;
}

static bool exists(const Array *array, const int64_t *element) {
  for (int d = 0; d < array->dimensions && array->shape[0] > 0; d++)
    if (element[d] < 0 || element[d] >= array->shape[d]) return false;
  return true;
}

// Small scenarios have up to four dimensions, and indices of 16 bits.
static void *key_of(const Array *array, const int64_t *element) {
  uint64_t key = 0;
  for (int d = 0; d < array->dimensions; d++) key = key << 16 | (uint16_t)element[d];
  return GSIZE_TO_POINTER(key);
}

int64_t brute_collect(const Array *array, const BruteBox *box, GHashTable *elements) {
  int64_t count = 0;
  if (brute_volume(array, box) == 0) return 0;
  BruteBox at = *box;
  do {
    if (!exists(array, at.low)) continue;
    g_hash_table_add(elements, key_of(array, at.low));
    count++;
  } while (next_element(array, box, &at));
  return count;
}

static BruteBox block_of(const Array *array, const int64_t *element) {
  BruteBox block = {0};
  for (int d = 0; d < array->dimensions; d++) {
    for (block.low[d] = element[d]; block.low[d] % array->block[d] != 0;) block.low[d]--;
    block.high[d] = block.low[d] + array->block[d] - 1;
  }
  return block;
}

void brute_collect_stored(const Array *array, const BruteBox *box, GHashTable *elements) {
  if (array->block[0] == 0) {
    brute_collect(array, box, elements);
    return;
  }
  BruteBox at = *box;
  do {
    if (!exists(array, at.low) || g_hash_table_contains(elements, key_of(array, at.low))) continue;
    const BruteBox block = block_of(array, at.low);
    BruteBox within = block;
    do g_hash_table_add(elements, key_of(array, within.low));
    while (next_element(array, &block, &within));
  } while (next_element(array, box, &at));
}

static GArray *list_blocks(const Array *array, const BruteBox *box, bool clipped) {
  GArray *lines = g_array_new(FALSE, FALSE, sizeof(int64_t));
  g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
  BruteBox at = *box;
  do {
    const BruteBox block = block_of(array, at.low);
    if ((clipped && !exists(array, at.low)) || !g_hash_table_add(seen, key_of(array, block.low))) continue;
    g_array_append_vals(lines, &(int64_t){brute_volume(array, &block)}, 1);
  } while (next_element(array, box, &at));
  return lines;
}

// In a row-major array of these widths.
static GArray *list_runs(const Array *array, const BruteBox *box, const int64_t *width, bool clipped) {
  GArray *lines = g_array_new(FALSE, TRUE, sizeof(int64_t));
  BruteBox at = *box;
  int64_t follower = INT64_MIN;
  do {
    if (clipped && !exists(array, at.low)) continue;
    int64_t offset = 0;
    for (int d = 0; d < array->dimensions; d++) offset = offset * width[d] + at.low[d];
    if (offset != follower) g_array_set_size(lines, lines->len + 1);
    g_array_index(lines, int64_t, lines->len - 1)++;
    follower = offset + 1;
  } while (next_element(array, box, &at));
  return lines;
}

static int64_t width_of(const Array *array, const BruteBox *whole, int d) {
  return array->shape[0] > 0 ? array->shape[d] : whole->high[d] - whole->low[d] + 1;
}

GArray *brute_lines(const Array *array, const BruteBox *box, const BruteBox *whole) {
  if (brute_volume(array, box) == 0) return g_array_new(FALSE, FALSE, sizeof(int64_t));
  int64_t width[MAX_DIMENSIONS] = {0};
  for (int d = 0; d < array->dimensions; d++) width[d] = width_of(array, whole, d);
  return array->block[0] > 0 ? list_blocks(array, box, true) : list_runs(array, box, width, true);
}

// Rows that their padding makes wider than the array do not run into each other.
GArray *brute_buffer_lines(const Array *array, const BruteBox *box, const BruteBox *whole) {
  int64_t width[MAX_DIMENSIONS] = {0};
  for (int d = 0; d < array->dimensions; d++) {
    const int64_t length = box->high[d] - box->low[d] + 1;
    width[d] = length > width_of(array, whole, d) ? length + 1 : width_of(array, whole, d);
  }
  return array->block[0] > 0 ? list_blocks(array, box, false) : list_runs(array, box, width, false);
}
