#include "schedule/precedence.h"

#include "base/count.h"
#include "scenario/kernel.h"
#include "schedule/storage.h"
#include "schedule/touching.h"

#include <string.h>

typedef struct {
  int stage, array;
} Partner;

typedef struct {
  GArray *earlier; // of Partner: the boxes whose transfers this one may wait for
  GArray *readers; // of Partner: those that later stages read
  bool is_awaited;
  int64_t *replaced; // or NULL
} Relations;

typedef struct {
  const Plan *plan;
  Share *shares;
  int64_t *steps_before;
  Relations arrays[MAX_ARRAYS];
} Member;

struct Precedence {
  int count;
  Member members[];
};

static const Array *array_of(const Precedence *precedence, int stage, int a) {
  return &precedence->members[stage].plan->scenario->kernel.arrays[a];
}

static void add_partner(GArray **partners, Partner partner) {
  if (*partners == NULL) *partners = g_array_new(FALSE, FALSE, sizeof(Partner));
  g_array_append_val(*partners, partner);
}

static void relate(Precedence *precedence, Partner own, Partner other) {
  const Array *array = array_of(precedence, own.stage, own.array),
              *met = array_of(precedence, other.stage, other.array);
  Member *member = &precedence->members[own.stage];
  if (strcmp(array->name, met->name) != 0 || array->home == HOME_SCRATCHPAD ||
      (array->direction == DIRECTION_GET && met->direction == DIRECTION_GET))
    return;
  if (other.stage > own.stage && met->direction == DIRECTION_GET)
    add_partner(&member->arrays[own.array].readers, other);
  // Within a kernel, two puts can be left unordered by the gets between them only when a loop returns to a tile.
  const bool waits_within =
      member->plan->arrays[own.array].waits && (array->direction != met->direction || member->plan->outer_loops != 0);
  if (other.stage > own.stage || (other.stage == own.stage && !waits_within)) return;
  add_partner(&member->arrays[own.array].earlier, other);
  precedence->members[other.stage].arrays[other.array].is_awaited = true;
}

Precedence *precedence_new(const Plan *const *plans, int count) {
  Precedence *precedence = g_malloc0(sizeof *precedence + (size_t)count * sizeof(Member));
  precedence->count = count;
  for (int stage = 0; stage < count; stage++) {
    const Plan *plan = plans[stage];
    Member *member = &precedence->members[stage];
    member->plan = plan;
    member->shares = g_new(Share, plan->workers);
    member->steps_before = g_new0(int64_t, plan->workers + 1);
    for (int64_t worker = 0; worker < plan->workers; worker++) {
      member->shares[worker] = plan_share(plan, worker);
      member->steps_before[worker + 1] = member->steps_before[worker] + member->shares[worker].steps;
    }
  }
  for (Partner own = {0, 0}; own.stage < count; own.stage++)
    for (own.array = 0; own.array < plans[own.stage]->scenario->kernel.array_count; own.array++)
      for (Partner other = {0, 0}; other.stage < count; other.stage++)
        for (other.array = 0; other.array < plans[other.stage]->scenario->kernel.array_count; other.array++)
          relate(precedence, own, other);
  return precedence;
}

void precedence_free(Precedence *precedence) {
  for (Member *member = precedence->members; member < precedence->members + precedence->count; member++) {
    for (Relations *array = member->arrays; array < member->arrays + MAX_ARRAYS; array++) {
      g_clear_pointer(&array->earlier, g_array_unref);
      g_clear_pointer(&array->readers, g_array_unref);
      g_free(array->replaced);
    }
    g_free(member->shares);
    g_free(member->steps_before);
  }
  g_free(precedence);
}

int precedence_stages(const Precedence *precedence) { return precedence->count; }

const Plan *precedence_plan(const Precedence *precedence, int stage) { return precedence->members[stage].plan; }

const Share *precedence_share(const Precedence *precedence, int stage, int64_t worker) {
  return &precedence->members[stage].shares[worker];
}

int64_t precedence_steps_before(const Precedence *precedence, int stage, int64_t worker) {
  return precedence->members[stage].steps_before[worker];
}

bool precedence_waits(const Precedence *precedence, int stage, int a) {
  const Relations *array = &precedence->members[stage].arrays[a];
  return array->earlier != NULL || array->replaced != NULL;
}

bool precedence_is_awaited(const Precedence *precedence, int stage, int a) {
  return precedence->members[stage].arrays[a].is_awaited;
}

bool precedence_has_readers(const Precedence *precedence, int stage, int a) {
  return precedence->members[stage].arrays[a].readers != NULL;
}

void precedence_reuse_room(Precedence *precedence, int stage, int a, int64_t *replaced) {
  Relations *array = &precedence->members[stage].arrays[a];
  array->replaced = replaced;
  for (guint r = 0; array->readers != NULL && r < array->readers->len; r++) {
    const Partner reader = g_array_index(array->readers, Partner, r);
    precedence->members[reader.stage].arrays[reader.array].is_awaited = true;
  }
}

// The search for the transfers of one partner that meet one transfer.
typedef struct {
  const Precedence *precedence;
  TransferId transfer;
  Work work; // that the transfer serves
  Partner partner;
  GArray *found;
} Query;

static void add_found(int64_t worker, int64_t index, void *context) {
  const Query *query = context;
  const TransferId found = {query->partner.stage, query->partner.array, worker, index};
  // A worker has its own earlier gets by the time it puts.
  if (found.stage != query->transfer.stage || worker != query->transfer.worker ||
      array_of(query->precedence, found.stage, found.array)->direction == DIRECTION_PUT)
    g_array_append_val(query->found, found);
}

static void add_block(Query *query, TileBlock block) {
  const Member *member = &query->precedence->members[query->partner.stage];
  const Plan *plan = member->plan;
  const ArrayPlan *array = &plan->arrays[query->partner.array];
  // Only the first core along a loop moves data that the others share or add to.
  for (const Level *level = plan->levels; level < plan->levels + plan->level_count; level++)
    if (array->direction == DIRECTION_PUT ? plan->reduces[level->loop]
                                          : (array->multicast_loops >> level->loop & 1U) != 0)
      block.at[level->number].high =
          MIN(block.at[level->number].high, count_chunk_start(level->count, plan->grid[level->loop], 1) - 1);
  touching_last_steps(plan, member->shares, &block, add_found, query);
}

// Adds the tiles of the block that come before the query's own: those that first fall behind it at each level in turn.
static void add_earlier_tiles(Query *query, TileBlock *block) {
  const Plan *plan = query->precedence->members[query->partner.stage].plan;
  for (int place = 0; place < plan->tile_order.tile_levels; place++) {
    const int level = plan->tile_order.levels[place], loop = plan->levels[level].loop;
    const int64_t own = query->work.tile.first[loop] / plan->scenario->schedule.tile[loop];
    const Range all = block->at[level];
    block->at[level] = (plan->tile_order.reversed >> level & 1U) != 0 ? (Range){MAX(all.low, own + 1), all.high}
                                                                      : (Range){all.low, MIN(all.high, own - 1)};
    if (block->at[level].low <= block->at[level].high) add_block(query, *block);
    if (own < all.low || own > all.high) return;
    block->at[level] = (Range){own, own};
  }
}

static bool are_indexed_alike(const Array *one, const Array *other) {
  return one->dimensions == other->dimensions && one->route == NULL && other->route == NULL &&
         memcmp(one->shape, other->shape, (size_t)one->dimensions * sizeof *one->shape) == 0;
}

// Within a kernel each reference counts by itself, so that the corners of a stencil's box make no tile wait.
static void add_touching(Query *query, const Array *array, Box box) {
  const Plan *plan = query->precedence->members[query->partner.stage].plan;
  const Array *met = array_of(query->precedence, query->partner.stage, query->partner.array);
  const bool within = query->partner.stage == query->transfer.stage, by_reference = within || met->mixed;
  storage_clip(array, &box);
  if (box_bytes(array, &box) == 0) return;
  for (int r = 0; r < (by_reference ? MAX(met->reference_count, 1) : 1); r++) {
    const Index *reference = by_reference ? array_reference(&plan->scenario->kernel, met, r) : met->index;
    TileBlock block;
    if (!touching_tiles(plan, reference, are_indexed_alike(array, met) ? met->dimensions : 0, &box, &block)) continue;
    if (within)
      add_earlier_tiles(query, &block);
    else
      add_block(query, block);
  }
}

static void list_among(const Precedence *precedence, TransferId transfer, const GArray *partners, GArray *found) {
  if (partners == NULL) return;
  const Plan *plan = precedence->members[transfer.stage].plan;
  const Kernel *kernel = &plan->scenario->kernel;
  const Share *share = precedence_share(precedence, transfer.stage, transfer.worker);
  const Array *array = &kernel->arrays[transfer.array];
  Location at;
  locate(plan, share, share->first + transfer.index * share->stride, &at);
  if (array->direction == DIRECTION_PUT && !at.ends_tile) return;
  Query query = {.precedence = precedence, .transfer = transfer, .work = at.work, .found = found};
  const Work *moved = array->direction == DIRECTION_PUT ? &at.output : &at.work;
  for (guint p = 0; p < partners->len; p++) {
    query.partner = g_array_index(partners, Partner, p);
    // A box that stays from one step to the next must hold all that the later steps read too.
    const bool by_reference = query.partner.stage == transfer.stage && array->direction == DIRECTION_GET &&
                              !array->mixed && plan->domain == NULL;
    for (int r = 0; r < (by_reference ? MAX(array->reference_count, 1) : 1); r++) {
      Box box;
      if (by_reference)
        box_of_reference(kernel, array, r, &moved->tile, &box);
      else
        box_of_clipped(kernel, transfer.array, &moved->tile, moved->clip, &box);
      add_touching(&query, array, box);
    }
  }
}

void precedence_list_readers(const Precedence *precedence, TransferId put, GArray *readers) {
  list_among(precedence, put, precedence->members[put.stage].arrays[put.array].readers, readers);
}

int64_t precedence_replaced(const Precedence *precedence, TransferId put) {
  const int64_t *replaced = precedence->members[put.stage].arrays[put.array].replaced;
  return replaced != NULL ? replaced[precedence_steps_before(precedence, put.stage, put.worker) + put.index] : NO_TILE;
}

void precedence_list(const Precedence *precedence, TransferId transfer, GArray *prerequisites) {
  const Relations *array = &precedence->members[transfer.stage].arrays[transfer.array];
  list_among(precedence, transfer, array->earlier, prerequisites);
  transfer.index = precedence_replaced(precedence, transfer);
  if (transfer.index != NO_TILE) precedence_list_readers(precedence, transfer, prerequisites);
}
