#include "scenario/routes/aliasing.h"

#include "base/count.h"
#include "scenario/kernel.h"
#include "scenario/routes/pair_file.h"
#include "scenario/routes/route.h"

static const GArray *rows_of(const Array *array) { return route_redistribution(array->route)->rows; }

static int64_t elements_of(const Kernel *kernel, const Array *array) {
  int64_t elements = 1, first, count;
  for (int d = 0; d < array->dimensions && kernel_span(kernel, &array->index[d], &first, &count); d++)
    elements = count_multiply(elements, count);
  return elements;
}

// From an off-chip address to the pair that scatters to it. The caller frees it.
static GHashTable *index_destinations(const GArray *rows) {
  GHashTable *by_address = g_hash_table_new(g_int64_hash, g_int64_equal);
  for (PairRow *row = (PairRow *)rows->data; row < (PairRow *)rows->data + rows->len; row++)
    g_hash_table_insert(by_address, &row->pair.destination, &row->pair);
  return by_address;
}

Aliasing aliasing_of(const Kernel *kernel, const Array *read, const Array *write) {
  const bool gathers = read->route != NULL;
  const GArray *rows = rows_of(gathers ? read : write);
  g_autoptr(GHashTable) scattered = gathers && write->route != NULL ? index_destinations(rows_of(write)) : NULL;
  const int64_t dense = elements_of(kernel, gathers ? write : read);
  Aliasing aliasing = ALIASING_NONE;
  for (const PairRow *row = (PairRow *)rows->data; row < (PairRow *)rows->data + rows->len; row++) {
    const int64_t address = gathers ? row->pair.source : row->pair.destination;
    const int64_t element = gathers ? row->pair.destination : row->pair.source;
    const RelationPair *scatter = scattered != NULL ? g_hash_table_lookup(scattered, &address) : NULL;
    if (scattered != NULL ? scatter == NULL : address >= dense) continue;
    if ((scatter != NULL ? scatter->source : address) != element) return ALIASING_OTHER_ELEMENTS;
    aliasing = ALIASING_SAME_ELEMENTS;
  }
  return aliasing;
}
