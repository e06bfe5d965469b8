#include "schedule/access/replay.h"

#include "base/count.h"
#include "schedule/access/address.h"
#include "schedule/access/banks.h"
#include "schedule/access/cache.h"
#include "schedule/access/lanes.h"
#include "schedule/access/packing.h"

#include <string.h>

typedef struct {
  double events[EVENTS];
  double covered; // the iterations behind them, or the work-items
} Counts;

// A source of accesses: a reference to an array, or the copy of an array's box into the scratchpad.
typedef struct {
  int array;
  int64_t element;
  bool reads, on_chip;
  bool repeats;    // depends on a reduction loop; otherwise a work-item needs it once, and keeps it in a register
  Layout layout;   // of the memory that it addresses
  Affine address;  // of a reference's first element
  GArray *offsets; // of all its elements
  Addresses lanes; // of the current group
  int64_t by_lane[MAX_LANES]; // on chip, the same in the lanes' order
  int64_t passes;             // that these take over the banks
  int storing;                // of a copy: the lanes for which `passes` holds
  // Under the min allocation, the first tile's, unless that fills its box. The array's copy owns it. On chip, addresses
  // then number the box's cells.
  Packing *packing;
  GHashTable *packed_passes; // of a reference, by the tile's shape and the iteration of the first lane
  int64_t partition_bytes[MAX_PARTITIONS];
  Counts counts, warm_up;
} Source;

typedef struct {
  int count, loop[MAX_LOOPS];
} Loops;

struct Replay {
  const Plan *plan;
  const Platform *platform;
  Loops outputs, reductions;
  GArray *references, *copies; // of Source
  Cache **caches, *shared_cache;
  int64_t core, work;
  Tile tile;                     // of the current step
  int64_t first_item[MAX_LOOPS]; // of the current group
  // Lane groups are numbered as they are replayed. A tile's groups run side by side, in *batches* of so many.
  int64_t group, batch_start, batch_size;
};

static Source *source_at(const GArray *sources, guint place) { return &g_array_index(sources, Source, place); }

static void add_reference(Replay *replay, Source source, const Index *index) {
  source.address = layout_address(&source.layout, index);
  source.offsets = layout_offsets(&source.layout, index);
  for (int place = 0; place < replay->reductions.count; place++)
    source.repeats = source.repeats || source.address.per_loop[replay->reductions.loop[place]] != 0;
  if (source.packing != NULL)
    source.packed_passes = g_hash_table_new_full(g_bytes_hash, g_bytes_equal, (GDestroyNotify)g_bytes_unref, NULL);
  g_array_append_val(replay->references, source);
}

static void add_array(Replay *replay, int a) {
  const Plan *plan = replay->plan;
  const Array *array = &plan->scenario->kernel.arrays[a];
  Source source = {.array = a, .element = array->element, .reads = array->direction == DIRECTION_GET};
  source.layout = layout_of_array(plan, array);
  if (source.reads && plan->scenario->schedule.access == ACCESS_STAGED) {
    source.packing = packing_of_tile(plan, array, &replay->tile);
    if (source.packing != NULL && source.packing->count == source.packing->rows * source.packing->columns)
      g_clear_pointer(&source.packing, g_free);
    Source copy = source;
    for (int level = plan->output_levels; level < plan->level_count; level++)
      copy.repeats = copy.repeats || array_uses_loop(array, plan->levels[level].loop);
    g_array_append_val(replay->copies, copy);
    source.on_chip = true;
    source.layout = source.packing != NULL ? layout_of_cells(&plan->scenario->kernel, array, &replay->tile)
                                           : layout_of_tile(plan, array);
  }
  const Index *index;
  for (int r = 0; (index = array_reference(&plan->scenario->kernel, array, r)) != NULL; r++)
    add_reference(replay, source, index);
}

static Cache *cache_of_size(const Platform *platform, int64_t bytes) {
  return bytes > 0 ? cache_new(bytes / platform->memory.transaction) : NULL;
}

Replay *replay_new(const Plan *plan) {
  const Scenario *scenario = plan->scenario;
  Replay *replay = g_new0(Replay, 1);
  replay->plan = plan;
  replay->platform = &scenario->platform;
  replay->batch_size = replay_tile_groups(plan);
  for (int loop = 0; loop < scenario->kernel.loop_count; loop++) {
    Loops *loops = plan->reduces[loop] ? &replay->reductions : &replay->outputs;
    loops->loop[loops->count++] = loop;
  }
  plan_tile(plan, 0, &replay->tile);
  replay->references = g_array_new(FALSE, FALSE, sizeof(Source));
  replay->copies = g_array_new(FALSE, FALSE, sizeof(Source));
  for (int a = 0; a < scenario->kernel.array_count; a++) add_array(replay, a);
  replay->caches = g_new0(Cache *, plan->workers);
  replay->shared_cache = cache_of_size(replay->platform, replay->platform->cache.shared_size);
  return replay;
}

void replay_free(Replay *replay) {
  for (guint r = 0; r < replay->references->len; r++) {
    g_array_unref(source_at(replay->references, r)->offsets);
    g_clear_pointer(&source_at(replay->references, r)->packed_passes, g_hash_table_unref);
  }
  for (guint c = 0; c < replay->copies->len; c++) g_free(source_at(replay->copies, c)->packing);
  g_array_unref(replay->references);
  g_array_unref(replay->copies);
  for (int64_t core = 0; core < replay->plan->workers; core++) cache_free(replay->caches[core]);
  g_free(replay->caches);
  cache_free(replay->shared_cache);
  g_free(replay);
}

static Source *any_source(const Replay *replay, guint place) {
  const guint references = replay->references->len;
  if (place < references) return source_at(replay->references, place);
  return place - references < replay->copies->len ? source_at(replay->copies, place - references) : NULL;
}

static int64_t tile_extent(const Loops *loops, const Tile *tile) {
  int64_t extent = 1;
  for (int place = 0; place < loops->count; place++) extent *= tile->size[loops->loop[place]];
  return extent;
}

// Moves `at` to the tile's next point along these loops, the last fastest. After the last it is back at the first.
static bool advance(const Loops *loops, const Tile *tile, int64_t *at) {
  for (int place = loops->count - 1; place >= 0; place--) {
    const int loop = loops->loop[place];
    if (++at[loop] < tile->first[loop] + tile->size[loop]) return true;
    at[loop] = tile->first[loop];
  }
  return false;
}

static int64_t address_along(const Loops *loops, const Affine *address, const int64_t *at) {
  int64_t sum = 0;
  for (int place = 0; place < loops->count; place++)
    sum += address->per_loop[loops->loop[place]] * at[loops->loop[place]];
  return sum;
}

static int64_t partition_of(const LaneMemory *memory, int64_t address) {
  return memory->partitions > 1 ? address / memory->interleave % memory->partitions : 0;
}

static void start_batch(Replay *replay) { replay->batch_start = replay->group + 1; }

static void start_group(Replay *replay) {
  if (replay->group + 1 - replay->batch_start == replay->batch_size) start_batch(replay);
  replay->group++;
}

// Returns whether the core's cache has the line, and sets *waits unless the group can use it at once. A line that
// another group of the batch has requested has not arrived yet, so each line stores the last group that waited for it.
static bool try_own_cache(Replay *replay, int64_t line, bool *waits) {
  Cache *cache = replay->caches[replay->core];
  bool hit = false;
  int64_t *waiter = cache != NULL ? cache_touch(cache, line, &hit) : NULL;
  if (hit && (*waiter < replay->batch_start || *waiter == replay->group)) return true;
  if (waiter != NULL) *waiter = replay->group;
  *waits = true;
  return hit;
}

static bool try_shared_cache(Replay *replay, int64_t line) {
  bool hit = false;
  if (replay->shared_cache != NULL) cache_touch(replay->shared_cache, line, &hit);
  return hit;
}

static void access_memory(Replay *replay, Source *source, int64_t shift) {
  const LaneMemory *memory = &replay->platform->memory;
  const bool cached = replay->caches[replay->core] != NULL || replay->shared_cache != NULL;
  double *events = source->counts.events;
  Merger merger = {.memory = memory, .addresses = &source->lanes, .shift = shift, .element = source->element};
  bool waits = false;
  int64_t transactions = 0;
  for (Transaction transaction; merger_next(&merger, &transaction); transactions++) {
    const int64_t line = (transaction.address & -memory->transaction) * MAX_ARRAYS + source->array;
    if (try_own_cache(replay, line, &waits) || try_shared_cache(replay, line)) continue;
    const int64_t bytes = cached ? memory->transaction : transaction.bytes;
    events[EVENT_MISS]++;
    events[EVENT_BYTE] += (double)bytes;
    source->partition_bytes[partition_of(memory, transaction.address)] += bytes;
  }
  events[EVENT_ACCESS]++;
  events[EVENT_TRANSACTION] += (double)transactions;
  events[EVENT_WAIT] += waits && source->reads;
  replay->work += MAX(transactions, replay->platform->lanes.count);
}

// Packed rows are shifted unequally, so each element of each iteration has conflicts of its own. They are the same in
// all tiles of one size.
static int64_t passes_when_packed(Replay *replay, const Source *reference, const int64_t *at, int items) {
  const Scenario *scenario = replay->plan->scenario;
  const Tile *tile = &replay->tile;
  struct {
    int64_t size, offset;
  } place[MAX_LOOPS];
  for (int loop = 0; loop < scenario->kernel.loop_count; loop++) {
    place[loop].size = tile->size[loop];
    place[loop].offset = (replay->plan->reduces[loop] ? at : replay->first_item)[loop] - tile->first[loop];
  }
  g_autoptr(GBytes) key = g_bytes_new(place, (size_t)scenario->kernel.loop_count * sizeof *place);
  int64_t passes = (int64_t)GPOINTER_TO_SIZE(g_hash_table_lookup(reference->packed_passes, key));
  if (passes > 0) return passes;
  const int64_t shift = address_along(&replay->reductions, &reference->address, at) -
                        address_along(&replay->reductions, &reference->address, tile->first);
  for (guint element = 0; element < reference->offsets->len; element++) {
    const int64_t offset = shift + g_array_index(reference->offsets, int64_t, element);
    int64_t addresses[MAX_LANES];
    for (int lane = 0; lane < items; lane++)
      addresses[lane] = packing_address(reference->packing, reference->by_lane[lane] + offset, reference->element,
                                        scenario->schedule.row_alignment);
    passes += banks_passes(replay->platform, addresses, items, reference->element);
    replay->work += items;
  }
  g_hash_table_insert(reference->packed_passes, g_bytes_ref(key), GSIZE_TO_POINTER(passes));
  return passes;
}

static void run_reference(Replay *replay, Source *reference, const int64_t *at, int items) {
  const GArray *offsets = reference->offsets;
  if (reference->on_chip) {
    reference->counts.events[EVENT_ACCESS] += offsets->len;
    reference->counts.events[EVENT_PASS] +=
        (double)(reference->packing != NULL ? passes_when_packed(replay, reference, at, items)
                                            : reference->passes * offsets->len);
    replay->work += replay->platform->lanes.count;
    return;
  }
  const int64_t first = address_along(&replay->reductions, &reference->address, at);
  for (guint element = 0; element < offsets->len; element++)
    access_memory(replay, reference, first + g_array_index(offsets, int64_t, element));
}

// Gives the lanes the next work-items, from `at` on, and returns how many. Clears *more after the tile's last.
static int fill_lanes(Replay *replay, const Tile *tile, int64_t *at, bool *more) {
  const GArray *references = replay->references;
  for (guint r = 0; r < references->len; r++) source_at(references, r)->lanes.count = 0;
  memcpy(replay->first_item, at, sizeof replay->first_item);
  int items = 0;
  for (; *more && items < replay->platform->lanes.count; items++) {
    for (guint r = 0; r < references->len; r++) {
      Source *reference = source_at(references, r);
      const int64_t address = reference->address.constant + address_along(&replay->outputs, &reference->address, at);
      if (reference->on_chip)
        reference->by_lane[items] = address - address_along(&replay->outputs, &reference->address, tile->first);
      else
        addresses_add(&reference->lanes, address);
    }
    *more = advance(&replay->outputs, tile, at);
  }
  for (guint r = 0; r < references->len; r++) {
    Source *reference = source_at(references, r);
    if (reference->on_chip && reference->packing == NULL)
      reference->passes = banks_passes(replay->platform, reference->by_lane, items, reference->element);
  }
  return items;
}

static void run_references(Replay *replay, bool repeating, const int64_t *at, int items) {
  for (guint r = 0; r < replay->references->len; r++) {
    Source *reference = source_at(replay->references, r);
    if (reference->repeats != repeating) continue;
    run_reference(replay, reference, at, items);
    reference->counts.covered += items;
  }
}

// The off-chip address of a box's element, whose rows are numbered through all its dimensions but the last.
static int64_t box_address(const Layout *layout, const Box *box, int64_t row, int64_t column) {
  const int last = layout->dimensions - 1;
  int64_t address = (box->low[last] + column - layout->low[last]) * layout->stride[last];
  for (int dimension = last - 1; dimension >= 0; dimension--) {
    address +=
        (box->low[dimension] + row % box->extent[dimension] - layout->low[dimension]) * layout->stride[dimension];
    row /= box->extent[dimension];
  }
  return address;
}

static void copy_lanes(Replay *replay, Source *copy) {
  if (copy->lanes.count == 0) return;
  start_group(replay);
  access_memory(replay, copy, 0);
  if (copy->lanes.count != copy->storing)
    copy->passes = banks_passes_in_line(replay->platform, copy->lanes.count, copy->element);
  copy->storing = copy->lanes.count;
  copy->counts.events[EVENT_PASS] += (double)copy->passes;
  copy->lanes.count = 0;
}

typedef struct {
  int64_t rows, columns;
} Cells;

// With a packing, the round lies over the packed rows, and a lane beyond the end of its row is idle.
static void copy_round(Replay *replay, Source *copy, const Box *box, const Packing *packing, Cells corner,
                       Cells covered, int64_t width) {
  int64_t group = 0;
  start_batch(replay);
  for (int64_t down = 0; down < covered.rows; down++)
    for (int64_t right = 0; right < covered.columns; right++) {
      const int64_t row = corner.rows + down, place = corner.columns + right;
      if (packing != NULL && place >= packing_row_length(packing, row)) break;
      const int64_t item_group = (down * width + right) / replay->platform->lanes.count;
      if (item_group != group) copy_lanes(replay, copy);
      group = item_group;
      addresses_add(&copy->lanes, box_address(&copy->layout, box, row,
                                              packing != NULL ? packing_column(packing, row, place) : place));
    }
  copy_lanes(replay, copy);
}

static bool is_ragged(const Plan *plan, const Tile *tile) {
  for (const Level *level = plan->levels; level < plan->levels + plan->level_count; level++)
    if (tile->size[level->loop] < plan->scenario->schedule.tile[level->loop]) return true;
  return false;
}

// The work-items form a block as wide as the tile's last output loop. The box is covered with copies of that block, one
// for each round, and each work-item copies the element at its own position.
static void copy_box(Replay *replay, Source *copy, const Tile *tile) {
  const Kernel *kernel = &replay->plan->scenario->kernel;
  const Array *array = &kernel->arrays[copy->array];
  const Loops *outputs = &replay->outputs;
  const int64_t items = tile_extent(outputs, tile);
  const int64_t width = outputs->count > 0 ? tile->size[outputs->loop[outputs->count - 1]] : 1, height = items / width;
  Box box;
  box_of_tile(kernel, array, tile, &box);
  // A ragged tile copies only what it reads itself.
  g_autofree Packing *own =
      copy->packing != NULL && is_ragged(replay->plan, tile) ? packing_of_tile(replay->plan, array, tile) : NULL;
  const Packing *packing = own != NULL ? own : copy->packing;
  const int64_t rows = box_bytes(array, &box) / array->element / box.extent[array->dimensions - 1];
  const int64_t columns = packing != NULL ? packing->width : box.extent[array->dimensions - 1];
  for (int64_t top = 0; top < rows; top += height)
    for (int64_t left = 0; left < columns; left += width) {
      copy_round(replay, copy, &box, packing, (Cells){top, left},
                 (Cells){MIN(height, rows - top), MIN(width, columns - left)}, width);
      copy->counts.events[EVENT_COPY] += (double)count_divide_up(items, replay->platform->lanes.count);
    }
  copy->counts.covered += (double)(items * (copy->repeats ? tile_extent(&replay->reductions, tile) : 1));
}

void replay_step(Replay *replay, int64_t core, int64_t position, bool opens, int64_t work_limit) {
  replay->core = core;
  if (replay->caches[core] == NULL)
    replay->caches[core] = cache_of_size(replay->platform, replay->platform->cache.size);
  plan_tile(replay->plan, position, &replay->tile);
  const Tile *tile = &replay->tile;
  for (guint c = 0; c < replay->copies->len; c++)
    if (opens || source_at(replay->copies, c)->repeats) copy_box(replay, source_at(replay->copies, c), tile);
  int64_t at[MAX_LOOPS];
  memcpy(at, tile->first, sizeof at);
  bool more = true;
  start_batch(replay);
  do {
    start_group(replay);
    const int items = fill_lanes(replay, tile, at, &more);
    if (opens) run_references(replay, false, at, items);
    do {
      run_references(replay, true, at, items);
      replay->work++;
    } while (advance(&replay->reductions, tile, at) && replay->work < work_limit);
  } while (more && replay->work < work_limit);
}

void replay_end_wave(Replay *replay) {
  const int64_t partitions = MAX(1, replay->platform->memory.partitions);
  Source *source;
  for (guint place = 0; (source = any_source(replay, place)) != NULL; place++) {
    int64_t busiest = 0;
    for (int partition = 0; partition < partitions; partition++) {
      busiest = MAX(busiest, source->partition_bytes[partition]);
      source->partition_bytes[partition] = 0;
    }
    source->counts.events[EVENT_CROWDED_BYTE] += (double)(busiest * partitions);
  }
}

void replay_end_warm_up(Replay *replay) {
  Source *source;
  for (guint place = 0; (source = any_source(replay, place)) != NULL; place++) {
    source->warm_up = source->counts;
    source->counts = (Counts){0};
  }
}

static double whole_extent(const Replay *replay, const Source *source) {
  const Plan *plan = replay->plan;
  double extent = 1;
  for (int loop = 0; loop < plan->scenario->kernel.loop_count; loop++)
    if (source->repeats || !plan->reduces[loop]) extent *= (double)plan->scenario->kernel.loops[loop].trips;
  return extent;
}

void replay_totals(const Replay *replay, EventCounts *totals) {
  *totals = (EventCounts){0};
  const Source *source;
  for (guint place = 0; (source = any_source(replay, place)) != NULL; place++) {
    const Counts *typical = source->counts.covered > 0 ? &source->counts : &source->warm_up;
    const double scale = (whole_extent(replay, source) - source->warm_up.covered) / typical->covered;
    for (int event = 0; event < EVENTS; event++)
      totals->of[source->array][event] += source->warm_up.events[event] + typical->events[event] * scale;
  }
}

int64_t replay_tile_items(const Plan *plan) {
  int64_t items = 1;
  for (int loop = 0; loop < plan->scenario->kernel.loop_count; loop++)
    if (!plan->reduces[loop]) items *= plan->scenario->schedule.tile[loop];
  return items;
}

int64_t replay_tile_groups(const Plan *plan) {
  const Lanes *lanes = &plan->scenario->platform.lanes;
  return count_divide_up(MIN(replay_tile_items(plan), MAX(lanes->resident_items, lanes->count)), lanes->count);
}

int64_t replay_work(const Replay *replay) { return replay->work; }

double replay_whole_work(const Replay *replay) {
  const int64_t transaction = replay->platform->memory.transaction;
  double work = (double)replay->plan->iterations;
  const Source *source;
  for (guint place = 0; (source = any_source(replay, place)) != NULL; place++) {
    const double pieces = transaction > 0 ? (double)count_divide_up(source->element, transaction) : 1;
    const ArrayPlan *array = &replay->plan->arrays[source->array];
    work += pieces * (source->offsets != NULL
                          ? whole_extent(replay, source) * source->offsets->len
                          : (double)replay->plan->steps * (double)array->buffer_bytes / (double)source->element);
  }
  return work;
}
