#include "schedule/routed.h"

#include "base/count.h"
#include "scenario/routes/route.h"
#include "schedule/cost.h"

#include <math.h>

enum { MOST_COMPARED_TILES = 1 << 20 };

// What the ranges of one box add up to.
typedef struct {
  const Scenario *scenario;
  const Array *array;
  const Marks *marks;
  int64_t pairs, entries, bytes, commands;
} Sum;

static MarkKind entry_mark(Encoding encoding) {
  if (encoding == ENCODING_AAPAIR) return MARK_PAIR;
  return encoding == ENCODING_AABLK || encoding == ENCODING_COMMANDS ? MARK_BLOCK : MARK_TRIPLE;
}

static int64_t alignment_of(const Sum *sum) {
  return sum->scenario->platform.dma.costs[sum->array->direction].alignment;
}

static int64_t commands_for_run(const Sum *sum, int64_t bytes) {
  const Pieces pieces =
      cost_split(&sum->scenario->platform.dma, sum->array->direction, (Transfer){.bytes = bytes, .lines = 1});
  return pieces.full_count + pieces.rest_count;
}

// Padding and the largest command depend on the length of each run, and not only on their number.
static void add_runs(Sum *sum, int64_t first, int64_t end) {
  const MarkKind own_end = sum->array->direction == DIRECTION_GET ? MARK_SOURCE_RUN : MARK_DESTINATION_RUN;
  const MarkKind mark = sum->scenario->schedule.encoding == ENCODING_COMMANDS ? MARK_BLOCK : own_end;
  for (int64_t next; first < end; first = next) {
    next = marks_next(sum->marks, mark, first, end);
    const int64_t bytes = count_round_up(count_multiply(next - first, sum->array->element), alignment_of(sum));
    sum->bytes = count_add(sum->bytes, bytes);
    sum->commands = count_add(sum->commands, commands_for_run(sum, bytes));
  }
}

static void add_range(Sum *sum, int64_t first, int64_t end) {
  const Dma *dma = &sum->scenario->platform.dma;
  const Encoding encoding = sum->scenario->schedule.encoding;
  const int64_t pairs = marks_overlapping(sum->marks, MARK_PAIR, first, end);
  const int64_t entries = marks_overlapping(sum->marks, entry_mark(encoding), first, end);
  sum->pairs += pairs;
  sum->entries += entries;
  if (sum->array->is_relation) return;
  const int64_t bytes = count_multiply(pairs, sum->array->element);
  const bool may_split = encoding == ENCODING_COMMANDS && dma->max_command > 0 && bytes > dma->max_command;
  if (alignment_of(sum) > 0 || may_split) {
    add_runs(sum, first, first + pairs);
  } else {
    sum->bytes = count_add(sum->bytes, bytes);
    sum->commands += entries;
  }
}

// `whole` is the first dimension from which on the box is one range of the array.
static void add_box(Sum *sum, const int64_t *extent, const Box *box, int dimension, int whole, int64_t outer) {
  const int64_t first = outer * extent[dimension] + box->low[dimension];
  if (dimension < whole) {
    for (int64_t i = 0; i < box->extent[dimension]; i++) add_box(sum, extent, box, dimension + 1, whole, first + i);
    return;
  }
  int64_t inner = 1;
  for (int later = dimension + 1; later < sum->array->dimensions; later++) inner *= extent[later];
  add_range(sum, first * inner, (first + box->extent[dimension]) * inner);
}

static Sum sum_box(const Plan *plan, int a, Box box) {
  const Kernel *kernel = &plan->scenario->kernel;
  const Array *array = &kernel->arrays[a];
  const int64_t *extent = plan->arrays[a].extent;
  const Tile nest = tile_of_nest(kernel);
  Box all;
  box_of_tile(kernel, array, &nest, &all);
  for (int dimension = 0; dimension < array->dimensions; dimension++) box.low[dimension] -= all.low[dimension];
  int whole = array->dimensions - 1;
  // A redistribution's rows may end in empty places, which a range may not cross.
  while (whole > 0 && box.extent[whole] == extent[whole] && !kernel->redistribution) whole--;
  Sum sum = {.scenario = plan->scenario, .array = array, .marks = route_marks(array->route)};
  add_box(&sum, extent, &box, 0, whole, 0);
  return sum;
}

// A tile fetches the entries that overlap it and, for DMRLEC, a row of the table for each, up to the whole table.
static Transfer fetch_of_relation(const Sum *sum) {
  const Encoding encoding = sum->scenario->schedule.encoding;
  if (encoding == ENCODING_COMMANDS || sum->entries == 0) return (Transfer){0};
  const int64_t table = route_table_entries(sum->array->route), alignment = alignment_of(sum);
  int64_t bytes = relation_bytes(route_stored_as(encoding), sum->entries, table);
  if (encoding == ENCODING_DMRLEC) bytes -= relation_bytes(RELATION_DMRLE, MAX(table - sum->entries, 0), 0);
  return (Transfer){.bytes = count_round_up(bytes, alignment), .lines = 1};
}

static double decode_cycles(const Sum *sum) {
  const Decoder *decoder = &sum->scenario->platform.decoder;
  const double instructions = decoder->instructions[sum->scenario->schedule.encoding] * (double)sum->entries;
  return decoder->per_instruction * fmax(0, instructions - decoder->plateau * (double)sum->pairs);
}

Transfer routed_transfer(const Plan *plan, int a, const Box *box) {
  const Sum sum = sum_box(plan, a, *box);
  if (sum.array->is_relation) return fetch_of_relation(&sum);
  if (sum.pairs == 0) return (Transfer){0};
  const bool decoded = plan->scenario->schedule.encoding != ENCODING_COMMANDS;
  const int64_t commands = decoded ? commands_for_run(&sum, sum.bytes) : sum.commands;
  return (Transfer){.bytes = sum.bytes,
                    .lines = commands,
                    .padding = sum.bytes - count_multiply(sum.pairs, sum.array->element),
                    .commands = commands,
                    .decode_cycles = decoded ? decode_cycles(&sum) : 0};
}

int64_t routed_pairs(const Plan *plan, const Tile *tile) {
  const Kernel *kernel = &plan->scenario->kernel;
  Box box;
  box_of_tile(kernel, kernel->arrays, tile, &box);
  return sum_box(plan, 0, box).pairs;
}

static bool same_transfer(Transfer a, Transfer b) {
  return a.bytes == b.bytes && a.commands == b.commands && a.decode_cycles == b.decode_cycles;
}

// Whether each tile moves the same as the one of its shape in `model`, over this level and those within it.
static bool tiles_alike(const Plan *plan, int a, int level, Tile *tile, Tile *model) {
  const Kernel *kernel = &plan->scenario->kernel;
  if (level == plan->level_count) {
    Box box, model_box;
    box_of_tile(kernel, &kernel->arrays[a], tile, &box);
    box_of_tile(kernel, &kernel->arrays[a], model, &model_box);
    return same_transfer(routed_transfer(plan, a, &box), routed_transfer(plan, a, &model_box));
  }
  const int loop = plan->levels[level].loop;
  const int64_t size = plan->scenario->schedule.tile[loop], trips = kernel->loops[loop].trips;
  if (!array_uses_loop(&kernel->arrays[a], loop)) return tiles_alike(plan, a, level + 1, tile, model);
  for (int64_t first = 0; first < trips; first += size) {
    tile->first[loop] = first;
    tile->size[loop] = model->size[loop] = MIN(size, trips - first);
    model->first[loop] = tile->size[loop] < size ? first : 0;
    if (!tiles_alike(plan, a, level + 1, tile, model)) return false;
  }
  return true;
}

static bool array_is_uniform(const Plan *plan, int a) {
  Tile tile = tile_of_nest(&plan->scenario->kernel), model = tile;
  return plan->steps <= MOST_COMPARED_TILES && tiles_alike(plan, a, 0, &tile, &model);
}

static bool prefix_with_key(const Kernel *kernel, const Array *array, GError **error) {
  if (kernel->redistribution != NULL)
    g_prefix_error(error, "kernel.redistribution.size: ");
  else
    g_prefix_error(error, "kernel.arrays.%s.%s: ", array->name,
                   array->direction == DIRECTION_GET ? "gather" : "scatter");
  return false;
}

bool routed_prepare(Plan *plan, GError **error) {
  const Kernel *kernel = &plan->scenario->kernel;
  // Backwards, so that an array is checked before the one that stands for its relation is used.
  for (int a = kernel->array_count - 1; a >= 0; a--) {
    const Array *array = &kernel->arrays[a];
    if (array->route == NULL) continue;
    if (!array->is_relation && !route_check(array->route, plan->arrays[a].bytes / array->element, error))
      return prefix_with_key(kernel, array, error);
    plan->arrays[a].buffer_bytes = 0; // counting the traffic finds it
    plan->uniform = plan->uniform && array_is_uniform(plan, a);
  }
  if (kernel->redistribution != NULL) {
    const Tile nest = tile_of_nest(kernel);
    const int64_t pairs = routed_pairs(plan, &nest);
    // Senders that differ by less than this stay in step for most of the run.
    plan->uneven = (double)pairs < 0.9 * (double)plan->iterations;
    plan->iterations = pairs;
  }
  return true;
}
