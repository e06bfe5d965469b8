// A box can meet only those within some *reach* of its own tile along a level. Past that, each further tile adds as
// many elements as the one before, so two short nests give the count of a long one.
#include "schedule/lattice.h"

#include "base/count.h"
#include "schedule/box.h"
#include "schedule/union.h"

#include <stdlib.h>

typedef struct {
  const Plan *plan;
  const Array *array;
  int64_t reach[MAX_LOOPS];  // in tiles, by level
  int64_t counts[MAX_LOOPS]; // of tiles in the nest in hand, whose last ones are as ragged as the plan's
} Lattice;

static int64_t shift_of(const Lattice *lattice, int level, int dimension) {
  const int loop = lattice->plan->levels[level].loop;
  return llabs(lattice->array->index[dimension].low.per_loop[loop]) * lattice->plan->scenario->schedule.tile[loop];
}

// Boxes that meet are closer in each dimension than the box is long, plus what the other levels can make up.
static void narrow_reach(Lattice *lattice, int level, const Box *full) {
  for (int dimension = 0; dimension < lattice->array->dimensions; dimension++) {
    const int64_t shift = shift_of(lattice, level, dimension);
    int64_t slack = full->extent[dimension] - 1;
    for (int other = 0; other < lattice->plan->level_count; other++)
      if (other != level) slack = count_add(slack, shift_of(lattice, other, dimension) * lattice->reach[other]);
    if (shift > 0) lattice->reach[level] = MIN(lattice->reach[level], slack / shift);
  }
}

static int64_t unite(const Lattice *lattice) {
  const Plan *plan = lattice->plan;
  int64_t count = 1;
  for (int level = 0; level < plan->level_count; level++) count *= lattice->counts[level];
  g_autoptr(GArray) boxes = g_array_set_size(g_array_new(FALSE, FALSE, sizeof(Box)), (unsigned)count);
  Tile full, last;
  plan_tile(plan, 0, &full);
  plan_tile(plan, plan->steps - 1, &last);
  for (int64_t number = 0; number < count; number++) {
    Tile tile = full;
    int64_t rest = number;
    for (int level = 0; level < plan->level_count; rest /= lattice->counts[level++]) {
      const int loop = plan->levels[level].loop;
      const int64_t digit = rest % lattice->counts[level];
      tile.first[loop] = digit * full.size[loop];
      if (digit == lattice->counts[level] - 1 && digit > 0) tile.size[loop] = last.size[loop];
    }
    box_of_tile(&plan->scenario->kernel, lattice->array, &tile, &g_array_index(boxes, Box, number));
  }
  return union_count(boxes, lattice->array->dimensions);
}

// Enough for a whole reach of full tiles before the last.
static int64_t short_count(const Lattice *lattice, int level) {
  if (!array_uses_loop(lattice->array, lattice->plan->levels[level].loop)) return 1;
  return MIN(lattice->plan->levels[level].count, lattice->reach[level] + 2);
}

static int64_t count_from(Lattice *lattice, int level) {
  if (level == lattice->plan->level_count) return unite(lattice);
  const int64_t few = lattice->counts[level] = short_count(lattice, level);
  const int64_t elements = count_from(lattice, level + 1), more = lattice->plan->levels[level].count - few;
  if (few == 1 || more == 0) return elements;
  lattice->counts[level]++;
  return elements + more * (count_from(lattice, level + 1) - elements);
}

int64_t lattice_count(const Plan *plan, const Array *array) {
  Lattice lattice = {.plan = plan, .array = array};
  Tile first;
  Box full;
  plan_tile(plan, 0, &first);
  box_of_tile(&plan->scenario->kernel, array, &first, &full);
  for (int level = 0; level < plan->level_count; level++) lattice.reach[level] = plan->levels[level].count - 1;
  for (int round = 0; round < plan->level_count; round++)
    for (int level = 0; level < plan->level_count; level++) narrow_reach(&lattice, level, &full);

  int64_t boxes = 1;
  for (int level = 0; level < plan->level_count; level++) {
    const int64_t few = short_count(&lattice, level);
    boxes = count_multiply(boxes, few == 1 || few == plan->levels[level].count ? few : 2 * few + 1);
  }
  return boxes <= MOST_UNITED_BOXES ? count_from(&lattice, 0) : NOT_COUNTED;
}
