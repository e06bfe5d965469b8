#include "schedule/references.h"

#include "scenario/copy.h"
#include "schedule/box.h"
#include "schedule/cost.h"

#include <math.h>

// References that share a box, under the number of the first.
typedef struct {
  Box box; // in the first tile
  double price;
} Group;

typedef struct {
  const Scenario *scenario;
  const Array *array;
  double workers;
  Box whole;
  int group_of[MAX_REFERENCE_INDICES];
  Group groups[MAX_REFERENCE_INDICES];
} Grouping;

static const Index *reference_at(const Grouping *grouping, int r) {
  return array_reference(&grouping->scenario->kernel, grouping->array, r);
}

// The lanes address a staged box from one origin, so there the references must move together in every loop.
static bool move_together(const Grouping *grouping, int r, int other) {
  const Scenario *scenario = grouping->scenario;
  const Index *a = reference_at(grouping, r), *b = reference_at(grouping, other);
  for (int loop = 0; grouping->array->mixed && loop < scenario->kernel.loop_count; loop++) {
    const bool is_cut = scenario->schedule.tile[loop] < scenario->kernel.loops[loop].trips;
    for (int d = 0; (is_cut || scenario->schedule.access == ACCESS_STAGED) && d < grouping->array->dimensions; d++)
      if (a[d].low.per_loop[loop] != b[d].low.per_loop[loop] || a[d].high.per_loop[loop] != b[d].high.per_loop[loop])
        return false;
  }
  return true;
}

// A put is priced by its bytes alone, so that its box does not grow to cover elements that the tile does not write.
static double price_of(const Grouping *grouping, const Box *box) {
  if (grouping->array->direction == DIRECTION_PUT) return (double)box_bytes(grouping->array, box);
  const Platform *platform = &grouping->scenario->platform;
  Transfer transfer = box_transfer(grouping->array, grouping->array->element, grouping->whole.extent, box,
                                   platform->dma.costs[DIRECTION_GET].alignment);
  if (isnan(platform->dma.costs[DIRECTION_GET].per_line)) transfer.lines = 1;
  const Cost cost = cost_of_transfer(platform, DIRECTION_GET, transfer);
  const LinkUse bus = cost_on_bus(platform, DIRECTION_GET, &cost, grouping->workers);
  return cost.issue + cost.setup + transfer_data_cycles(cost.channel, &bus, 1);
}

// Unites the groups from `first` to `last` that move with `leader`, unless they are cheaper apart.
static bool try_to_unite(Grouping *grouping, int leader, int first, int last) {
  Group united = grouping->groups[leader];
  bool joins[MAX_REFERENCE_INDICES] = {false}, any = false;
  double apart = united.price;
  for (int r = first; r <= last; r++) {
    if (grouping->group_of[r] != r || !move_together(grouping, leader, r)) continue;
    joins[r] = any = true;
    box_join(grouping->array, &united.box, &grouping->groups[r].box);
    apart += grouping->groups[r].price;
  }
  if (!any || apart < (united.price = price_of(grouping, &united.box))) return false;
  grouping->groups[leader] = united;
  for (int r = first; r < grouping->array->reference_count; r++)
    if (joins[grouping->group_of[r]]) grouping->group_of[r] = leader;
  return true;
}

static void start_groups(Grouping *grouping) {
  const Kernel *kernel = &grouping->scenario->kernel;
  const Tile nest = tile_of_nest(kernel), tile = tile_first(grouping->scenario);
  box_of_tile(kernel, grouping->array, &nest, &grouping->whole);
  for (int r = 0; r < grouping->array->reference_count; r++) {
    Group *group = &grouping->groups[grouping->group_of[r] = r];
    box_of_reference(kernel, grouping->array, r, &tile, &group->box);
    group->price = price_of(grouping, &group->box);
  }
}

// Unites pairs for as long as that pays. One box around all may pay even where no pair does. Returns the groups.
static int find_groups(Grouping *grouping) {
  const int references = grouping->array->reference_count;
  start_groups(grouping);
  for (bool united = true; united;) {
    united = false;
    for (int leader = 0; leader < references; leader++)
      for (int r = leader + 1; grouping->group_of[leader] == leader && r < references; r++)
        united |= grouping->group_of[r] == r && try_to_unite(grouping, leader, r, r);
  }
  int groups = 0;
  for (int leader = 0; leader < references; leader++) {
    if (grouping->group_of[leader] != leader) continue;
    try_to_unite(grouping, leader, leader + 1, references - 1);
    groups++;
  }
  return groups;
}

static Scenario *copy_without_arrays(const Scenario *given) {
  Scenario *copy = scenario_copy(given);
  copy->kernel.array_count = copy->kernel.reference_indices = 0;
  return copy;
}

// Adds the given array number `a`, with those of its references that are in the group, or with all if it has no groups.
static void add_box(const Scenario *given, int a, const int *group_of, int group, Scenario *separated) {
  const Array *array = &given->kernel.arrays[a];
  Kernel *kernel = &separated->kernel;
  separated->schedule.array_buffers[kernel->array_count] = given->schedule.array_buffers[a];
  Array *box = &kernel->arrays[kernel->array_count++];
  *box = *array;
  box->reference_count = 0;
  for (int r = 0; r < array->reference_count; r++)
    if (group_of == NULL || group_of[r] == group)
      array_add_reference(kernel, box, array_reference(&given->kernel, array, r));
}

Scenario *references_separate(const Scenario *given, int64_t workers, int source[MAX_ARRAYS]) {
  const Kernel *kernel = &given->kernel;
  if (kernel->reference_indices == 0 || given->schedule.access == ACCESS_DIRECT) return NULL;
  g_autofree Grouping *grouping = g_new(Grouping, 1);
  grouping->scenario = given;
  grouping->workers = (double)workers;
  Scenario *separated = NULL;
  int boxes = 0;
  for (int a = 0; a < kernel->array_count; a++) {
    grouping->array = &kernel->arrays[a];
    const int groups = grouping->array->reference_count > 0 ? find_groups(grouping) : 1;
    if (groups == 1 || boxes + groups + kernel->array_count - a - 1 > MAX_ARRAYS) {
      if (separated != NULL) add_box(given, a, NULL, 0, separated);
      source[boxes++] = a;
      continue;
    }
    if (separated == NULL) {
      separated = copy_without_arrays(given);
      for (int earlier = 0; earlier < a; earlier++) add_box(given, earlier, NULL, 0, separated);
    }
    for (int leader = 0; leader < grouping->array->reference_count; leader++) {
      if (grouping->group_of[leader] != leader) continue;
      add_box(given, a, grouping->group_of, leader, separated);
      source[boxes++] = a;
    }
  }
  for (int d = 0; separated != NULL && d < kernel->dependence_count; d++)
    for (uint8_t *array = &separated->kernel.dependences[d].array; source[*array] != kernel->dependences[d].array;)
      ++*array;
  return separated;
}
