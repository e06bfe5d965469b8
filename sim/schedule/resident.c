#include "schedule/resident.h"

#include "base/count.h"
#include "schedule/domain.h"
#include "schedule/storage.h"
#include "schedule/union.h"

#include <string.h>

// What a worker touches of the arrays that go by one name.
typedef struct {
  const Plan *plan;
  uint32_t arrays;
  GArray *boxes;
} Touched;

static void add_box(Touched *touched, const Array *array, Box box) {
  storage_clip(array, &box);
  storage_round_to_blocks(array, &box);
  if (box_bytes(array, &box) > 0) g_array_append_val(touched->boxes, box);
}

static void add_tile(Touched *touched, const Tile *tile) {
  const Kernel *kernel = &touched->plan->scenario->kernel;
  for (int a = 0; a < kernel->array_count; a++) {
    if ((touched->arrays >> a & 1U) == 0) continue;
    Box box;
    box_of_tile(kernel, &kernel->arrays[a], tile, &box);
    add_box(touched, &kernel->arrays[a], box);
  }
}

static void add_nest(Touched *touched) {
  const Plan *plan = touched->plan;
  const Kernel *kernel = &plan->scenario->kernel;
  const Tile nest = tile_of_nest(kernel);
  if (plan->domain == NULL) {
    add_tile(touched, &nest);
    return;
  }
  for (int a = 0; a < kernel->array_count; a++)
    if ((touched->arrays >> a & 1U) != 0) add_box(touched, &kernel->arrays[a], *domain_box(plan->domain, a));
}

// Cuts the output tiles first .. end-1 into rectangles. They lie within `tile`, which has `within` of them.
static void add_chunk(Touched *touched, int level, Tile tile, int64_t within, int64_t first, int64_t end) {
  const Plan *plan = touched->plan;
  if (end - first == within) {
    add_tile(touched, &tile);
    return;
  }
  const int loop = plan->levels[level].loop;
  const int64_t span = within / plan->levels[level].count, size = plan->scenario->schedule.tile[loop];
  while (first < end) {
    const int64_t digit = first / span, whole = first % span == 0 ? (end - first) / span : 0;
    const int64_t next = whole > 0 ? first + whole * span : MIN(end, (digit + 1) * span);
    tile.first[loop] = digit * size;
    tile.size[loop] = MIN(count_multiply(MAX(whole, 1), size), plan->scenario->kernel.loops[loop].trips - digit * size);
    add_chunk(touched, level + 1, tile, MAX(whole, 1) * span, first - digit * span, next - digit * span);
    first = next;
  }
}

static void add_steps(Touched *touched, const Share *share) {
  const Kernel *kernel = &touched->plan->scenario->kernel;
  for (int a = 0; a < kernel->array_count; a++)
    for (int64_t index = 0; (touched->arrays >> a & 1U) != 0 && index < share->steps; index++) {
      Box box;
      plan_box(touched->plan, share->first + index * share->stride, a, &box);
      add_box(touched, &kernel->arrays[a], box);
    }
}

// Where tiles are scattered, and too many to be laid over one another, the worker is taken to touch everything.
static void add_share(Touched *touched, const Share *share) {
  const Plan *plan = touched->plan;
  const Part *part = share->part;
  Tile tile = tile_of_nest(&plan->scenario->kernel);
  if (part != NULL && part->irregular) {
    add_chunk(touched, 0, tile, plan->tiles, part->first_tile, part->first_tile + part->tiles);
  } else if (part != NULL) {
    memcpy(tile.first, part->first, sizeof tile.first);
    memcpy(tile.size, part->trips, sizeof tile.size);
    add_tile(touched, &tile);
  } else if (plan->domain == NULL && share->stride == 1) {
    const int64_t first = share->first / plan->steps_per_tile;
    add_chunk(touched, 0, tile, plan->tiles, first, first + share->tiles);
  } else if (plan->steps <= MOST_UNITED_BOXES) {
    add_steps(touched, share);
  } else {
    add_nest(touched);
  }
}

// The array's boxes, read and written, if it is the first of them; otherwise none.
static uint32_t boxes_of_array(const Kernel *kernel, int a) {
  uint32_t arrays = 0;
  for (int other = 0; other < kernel->array_count; other++)
    if (strcmp(kernel->arrays[other].name, kernel->arrays[a].name) == 0 &&
        kernel->arrays[other].dimensions == kernel->arrays[a].dimensions)
      arrays |= 1U << other;
  return (arrays & ((1U << a) - 1)) == 0 ? arrays : 0;
}

static Box true_shape(const Array *array) {
  Box box = {0};
  memcpy(box.extent, array_has_shape(array) ? array->shape : array->extent, sizeof box.extent);
  return box;
}

// The elements that the share touches, or without one, all that is stored of the array.
static int64_t count_elements(const Plan *plan, int a, const Share *share) {
  const Kernel *kernel = &plan->scenario->kernel;
  const Array *array = &kernel->arrays[a];
  g_autoptr(GArray) boxes = g_array_new(FALSE, FALSE, sizeof(Box));
  Touched touched = {plan, boxes_of_array(kernel, a), boxes};
  if (touched.arrays == 0) return 0;
  if (share != NULL)
    add_share(&touched, share);
  else if (array_has_shape(array) || array->extent[0] > 0)
    add_box(&touched, array, true_shape(array));
  else
    add_nest(&touched);
  return union_count(boxes, array->dimensions);
}

// The sizes are those of the worker that holds the most in all.
static void size_in_scratchpads(Plan *plan) {
  const Kernel *kernel = &plan->scenario->kernel;
  int64_t most = -1;
  for (int64_t worker = 0; worker < plan->workers; worker++) {
    const Share share = plan_share(plan, worker);
    int64_t bytes[MAX_ARRAYS], sum = 0;
    for (int a = 0; a < kernel->array_count; a++) {
      const int64_t elements =
          plan->arrays[a].resident && !kernel->arrays[a].room_is_reserved ? count_elements(plan, a, &share) : 0;
      sum = count_add(sum, bytes[a] = count_multiply(elements, array_local_element(&kernel->arrays[a])));
    }
    for (int a = 0; sum > most && a < kernel->array_count; a++)
      if (plan->arrays[a].resident) plan->arrays[a].buffer_bytes = bytes[a];
    most = MAX(most, sum);
  }
}

// A box grows or shrinks steadily along each loop, so in each dimension the first tile or the last has the longest.
static int64_t largest_scratch(const Plan *plan, const Array *array) {
  const Kernel *kernel = &plan->scenario->kernel;
  int64_t bytes = array_local_element(array);
  for (const Index *index = array->index; index < array->index + array->dimensions; index++) {
    Tile tile = tile_of_nest(kernel);
    for (const Level *level = plan->levels; level < plan->levels + plan->level_count; level++) {
      const int loop = level->loop;
      tile.size[loop] = plan->scenario->schedule.tile[loop];
      if (index->high.per_loop[loop] > index->low.per_loop[loop])
        tile.first[loop] = kernel->loops[loop].trips - tile.size[loop];
    }
    const Range range = index_range(index, kernel->loop_count, &tile);
    bytes = count_multiply(bytes, range.high - range.low + 1);
  }
  return bytes;
}

void resident_size(Plan *plan) {
  const Kernel *kernel = &plan->scenario->kernel;
  plan->middle_bytes = 0;
  for (int a = 0; a < kernel->array_count; a++) {
    if (kernel->arrays[a].home == HOME_MIDDLE)
      plan->middle_bytes =
          count_add(plan->middle_bytes, count_multiply(count_elements(plan, a, NULL), kernel->arrays[a].element));
  }
  if (kernel_has_home(kernel, HOME_SCRATCHPAD)) size_in_scratchpads(plan);
  for (int a = 0; a < kernel->scratch_count; a++) plan->scratch_bytes[a] = largest_scratch(plan, &kernel->scratch[a]);
}

void resident_list_boxes(const Plan *plan, int a, const Share *share, GArray *boxes) {
  add_share(&(Touched){plan, 1U << a, boxes}, share);
}
