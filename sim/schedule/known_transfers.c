#include "schedule/known_transfers.h"

// Beyond this, as where padding is many tiles wide, most places would never be used.
enum { MOST_PLACES = 512 };

typedef struct {
  unsigned levels; // bit l: level l moves the box
  bool skewed;
  int first_place; // or -1
} Moves;

struct KnownTransfers {
  Moves arrays[MAX_ARRAYS];
  KnownTransfer places[];
};

KnownTransfers *known_transfers_new(const Plan *plan) {
  const Kernel *kernel = &plan->scenario->kernel;
  if (!(plan->uniform || plan->repeats_in_chunks) || kernel_is_routed(kernel)) return NULL;
  const Share whole = plan_whole(plan, 1);
  Moves arrays[MAX_ARRAYS];
  int all_places = 0;
  for (int a = 0; a < kernel->array_count; a++) {
    const Array *array = &kernel->arrays[a];
    int64_t places = array_local_element(array) != array->element ? 2 : 1;
    arrays[a] = (Moves){.skewed = box_is_skewed(&whole, array), .first_place = -1};
    for (const Level *level = plan->levels; level < plan->levels + plan->level_count; level++) {
      if (!array_uses_loop(array, level->loop)) continue;
      arrays[a].levels |= 1U << level->number;
      places *= level->head + level->tail + 1;
    }
    if (places > MOST_PLACES) continue;
    arrays[a].first_place = all_places;
    all_places += (int)places;
  }
  KnownTransfers *known = g_malloc(sizeof *known + (size_t)all_places * sizeof(KnownTransfer));
  for (int a = 0; a < kernel->array_count; a++) known->arrays[a] = arrays[a];
  for (int place = 0; place < all_places; place++) known->places[place].box_bytes = 0;
  return known;
}

KnownTransfer *known_transfer(const Plan *plan, int a, const Tile *tile, bool local) {
  KnownTransfers *known = plan->known_transfers;
  if (known == NULL || known->arrays[a].first_place < 0) return NULL;
  int64_t place = local;
  for (unsigned levels = known->arrays[a].levels; levels != 0; levels &= levels - 1) {
    const Level *level = &plan->levels[__builtin_ctz(levels)];
    if (level->head + level->tail == 0) continue;
    place = place * (level->head + level->tail + 1) +
            level_kind(level, tile->first[level->loop] / plan->scenario->schedule.tile[level->loop]);
  }
  return &known->places[known->arrays[a].first_place + place];
}

BoxChange known_change(const Plan *plan, int a, const Tile *from, const Tile *to) {
  if (plan->known_transfers == NULL) return BOX_MAY_MOVE;
  const Moves *moves = &plan->known_transfers->arrays[a];
  for (unsigned levels = moves->levels; levels != 0; levels &= levels - 1) {
    const int loop = plan->levels[__builtin_ctz(levels)].loop;
    if (from->first[loop] != to->first[loop]) return moves->skewed ? BOX_MAY_MOVE : BOX_MOVES;
  }
  return BOX_STAYS;
}
