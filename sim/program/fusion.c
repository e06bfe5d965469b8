// The stages are taken from the last to the first. What is needed of an array gives the iterations of the stage that
// writes it, and those give what is needed of the arrays that this stage reads.
#include "program/fusion.h"

#include "program/composed_index.h"
#include "scenario/copy.h"
#include "scenario/dependence.h"
#include "scenario/kernel.h"
#include "schedule/coverage.h"

#include <string.h>

// One reference to an array, in terms of the last stage's loops.
typedef struct {
  int stage;
  const Array *array;
  Index index[MAX_DIMENSIONS];
} Use;

typedef struct {
  const FusedStage *stages;
  int last;
  const Kernel *nest; // the last stage's
  GArray *uses;       // of Use, from the last stage's to the first's
} Composer;

#define refuse(error, ...) error_set(error, ERROR_INFEASIBLE, __VA_ARGS__)

static const Kernel *kernel_of(const Composer *composer, int stage) {
  return &composer->stages[stage].scenario->kernel;
}

static const Use *use_at(const Composer *composer, guint number) { return &g_array_index(composer->uses, Use, number); }

static bool is_named(const Use *use, const Array *array) { return strcmp(use->array->name, array->name) == 0; }

static bool is_written_before(const Composer *composer, const char *name, int stage) {
  while (--stage >= 0)
    if (kernel_writes(kernel_of(composer, stage), name)) return true;
  return false;
}

static bool is_written_after(const Composer *composer, const char *name, int stage) {
  while (++stage <= composer->last)
    if (kernel_writes(kernel_of(composer, stage), name)) return true;
  return false;
}

// `values` has a range for each of the stage's loops.
static bool add_uses(Composer *composer, int stage, const Index *values, GError **error) {
  const Kernel *kernel = kernel_of(composer, stage);
  for (const Array *array = kernel->arrays + kernel->array_count; array-- > kernel->arrays;)
    for (int r = MAX(array->reference_count, 1); r-- > 0;) {
      Use use = {.stage = stage, .array = array};
      for (int d = 0; d < array->dimensions; d++)
        if (!composed_index(composer->nest, &array_reference(kernel, array, r)[d], values, &use.index[d]))
          return refuse(error, "the indices of %s overflow 64 bits", array->name);
      g_array_append_val(composer->uses, use);
    }
  return true;
}

// What later stages read of the written array. Returns false if that is nothing.
static bool find_need(const Composer *composer, const Array *written, Index *need, bool *is_reshaped) {
  bool is_needed = false;
  for (guint u = 0; u < composer->uses->len; u++) {
    const Use *use = use_at(composer, u);
    if (!is_named(use, written) || use->array->direction != DIRECTION_GET) continue;
    *is_reshaped |= use->array->dimensions != written->dimensions ||
                    memcmp(use->array->shape, written->shape, sizeof written->shape) != 0;
    for (int d = 0; d < written->dimensions; d++)
      need[d] = is_needed ? composed_hull(composer->nest, &need[d], &use->index[d]) : use->index[d];
    is_needed = true;
  }
  return is_needed;
}

// Whether the stage writes all that the range reaches in that dimension, apart from padding.
static bool covers(const Composer *composer, int stage, const Array *written, int d, const Index *need) {
  int64_t first, count, wanted, length;
  kernel_span(kernel_of(composer, stage), &written->index[d], &first, &count);
  kernel_span(composer->nest, need, &wanted, &length);
  const int64_t end = array_has_shape(written) ? MIN(wanted + length, written->shape[d]) : wanted + length;
  return (array_has_shape(written) ? MAX(wanted, 0) : wanted) >= first && end <= first + count;
}

// Widens the ranges of the stage's loops to those that write what is needed. Bit l of `known` says that l has one.
static bool add_need(const Composer *composer, int stage, const Array *written, const Index *need, Index *values,
                     unsigned *known, GError **error) {
  const char *name = composer->stages[stage].name;
  unsigned used = 0;
  for (int d = 0; d < written->dimensions; d++) {
    int loop;
    Index range;
    if (written->reference_count > 0 || !composed_inverse(&written->index[d], &need[d], &loop, &range) ||
        (loop >= 0 && (used >> loop & 1U) != 0))
      return refuse(error, "%s must write %s at one place, with each loop alone in an index of its own", name,
                    written->name);
    if (!covers(composer, stage, written, d, &need[d]))
      return refuse(error, "a later stage reads elements of %s that %s does not write", written->name, name);
    if (loop < 0) continue;
    values[loop] = (*known >> loop & 1U) != 0 ? composed_hull(composer->nest, &values[loop], &range) : range;
    *known |= 1U << loop;
    used |= 1U << loop;
  }
  return true;
}

// A loop that some result sums over must run whole, even if it indexes another.
static unsigned loops_of_every_result(const Kernel *kernel) {
  unsigned loops = UINT_MAX;
  for (const Array *array = kernel->arrays; array < kernel->arrays + kernel->array_count; array++)
    for (int loop = 0; loop < kernel->loop_count && array->direction == DIRECTION_PUT; loop++)
      if (!array_uses_loop(array, loop)) loops &= ~(1U << loop);
  return loops;
}

static bool add_producer(Composer *composer, int stage, Producer *producer, GError **error) {
  const Kernel *kernel = kernel_of(composer, stage);
  const char *name = composer->stages[stage].name;
  if (kernel->dependence_count > 0)
    return refuse(error, "the iterations of %s depend on each other, so a tile cannot compute a part of them", name);
  Index values[MAX_LOOPS] = {0}, need[MAX_DIMENSIONS];
  unsigned known = 0;
  bool is_needed = false, is_reshaped = false;
  for (const Array *array = kernel->arrays; array < kernel->arrays + kernel->array_count; array++) {
    if (array->direction != DIRECTION_PUT || !find_need(composer, array, need, &is_reshaped)) continue;
    if (is_reshaped) return refuse(error, "a later stage sees %s in another shape", array->name);
    if (!add_need(composer, stage, array, need, values, &known, error)) return false;
    is_needed = true;
  }
  if (!is_needed) return refuse(error, "none of the later stages reads what %s writes", name);
  *producer = (Producer){.kernel = kernel, .iterations.element = 1};
  Array *iterations = &producer->iterations;
  known &= loops_of_every_result(kernel);
  for (int loop = 0; loop < kernel->loop_count; loop++) {
    if ((known >> loop & 1U) == 0) {
      values[loop] = (Index){.high.constant = kernel->loops[loop].trips - 1};
      continue;
    }
    producer->loops[iterations->dimensions] = loop;
    iterations->shape[iterations->dimensions] = kernel->loops[loop].trips;
    iterations->index[iterations->dimensions++] = values[loop];
  }
  return add_uses(composer, stage, values, error);
}

static bool is_stored(const Composer *composer, const Use *use) {
  const FusedStage *stage = &composer->stages[use->stage];
  return use->stage == composer->last || ((stage->stored >> (use->array - stage->scenario->kernel.arrays) & 1U) != 0 &&
                                          !is_written_after(composer, use->array->name, use->stage));
}

// Whether it is a get or a put of the fused kernel.
static bool moves(const Composer *composer, const Use *use) {
  return use->array->direction == DIRECTION_GET ? !is_written_before(composer, use->array->name, use->stage)
                                                : is_stored(composer, use);
}

static bool have_same_index(const Use *one, const Use *other) {
  return one->array->dimensions == other->array->dimensions &&
         memcmp(one->index, other->index, (size_t)one->array->dimensions * sizeof(Index)) == 0;
}

// Whether each element belongs to one iteration of the last stage.
static bool is_exclusive(const Composer *composer, const Use *use) {
  unsigned revealed = 0;
  for (const Index *index = use->index; index < use->index + use->array->dimensions; index++) {
    int loop;
    if (!composed_inverse(index, index, &loop, &(Index){0})) return false;
    revealed |= loop >= 0 ? 1U << loop : 0;
  }
  for (int loop = 0; loop < composer->nest->loop_count; loop++)
    if (composer->nest->loops[loop].trips > 1 && (revealed >> loop & 1U) == 0) return false;
  return true;
}

// A tile's producers run again wherever tiles overlap, so they must find the same inputs each time.
static bool check_write(const Composer *composer, const Use *write, GError **error) {
  const char *array = write->array->name, *writer = composer->stages[write->stage].name;
  for (guint u = 0; u < composer->uses->len; u++) {
    const Use *other = use_at(composer, u);
    const char *name = composer->stages[other->stage].name;
    if (!is_named(other, write->array) || other == write || other->stage == composer->last) continue;
    const bool alike = have_same_index(other, write), writes_too = other->array->direction == DIRECTION_PUT;
    if (writes_too && (!alike || write->stage == composer->last))
      return refuse(error, "both %s and %s write %s", name, writer, array);
    if (!writes_too && moves(composer, other) && !(alike && is_exclusive(composer, write)))
      return refuse(error, "%s would overwrite elements of %s that %s has yet to read for other tiles", writer, array,
                    name);
  }
  return true;
}

// What a producer must store is put by the tiles that compute it, so together they must compute all of it.
static bool check_stored(const Composer *composer, const Use *write, const Producer *producer, GError **error) {
  const Array *iterations = &producer->iterations;
  bool is_whole = !coverage_may_leave_gaps(composer->nest, iterations);
  for (int d = 0; d < iterations->dimensions; d++) {
    int64_t first, count;
    kernel_span(composer->nest, &iterations->index[d], &first, &count);
    is_whole &= first <= 0 && first + count >= iterations->shape[d];
  }
  if (!is_whole)
    return refuse(error, "%s is needed afterwards, but the tiles would compute only a part of it", write->array->name);
  for (int loop = 0; loop < composer->nest->loop_count; loop++)
    if (kernel_reduces(composer->nest, loop) && array_uses_loop(iterations, loop))
      return refuse(error, "%s is needed afterwards, but changes along the reduction loop %s", write->array->name,
                    composer->nest->loops[loop].name);
  return true;
}

// Padding keeps the edge of a stage's iterations from being computed, and so its inputs end where they did before.
static void keep_bounds(const Composer *composer, const GPtrArray *uses, Array *array) {
  bool reaches_out = false;
  int64_t ends[MAX_DIMENSIONS] = {0};
  for (int d = 0; d < array->dimensions; d++) {
    int64_t low = INT64_MAX, end = INT64_MIN, wanted_low = INT64_MAX, wanted_end = INT64_MIN, first, count;
    for (guint u = 0; u < uses->len; u++) {
      const Use *use = uses->pdata[u];
      kernel_span(kernel_of(composer, use->stage), &use->array->index[d], &first, &count);
      low = MIN(low, first);
      end = MAX(end, first + count);
      kernel_span(composer->nest, &use->index[d], &first, &count);
      wanted_low = MIN(wanted_low, first);
      wanted_end = MAX(wanted_end, first + count);
    }
    array->extent[d] = MAX(array->extent[d], end - low);
    // A shape begins at 0, which would lengthen the rows unless this is the first dimension.
    ends[d] = (low == 0 || (low > 0 && d == 0)) && array->extent[d] == end - low ? end : -1;
    reaches_out |= wanted_low < low || wanted_end > end;
  }
  for (int d = 0; d < array->dimensions; d++) reaches_out &= ends[d] > 0;
  if (reaches_out && !array_has_shape(array)) memcpy(array->shape, ends, sizeof ends);
}

// Adds one array that has all the moving uses of that name and direction.
static bool add_array(const Composer *composer, const char *name, Direction direction, Kernel *kernel, GError **error) {
  g_autoptr(GPtrArray) distinct = g_ptr_array_new();
  for (guint u = composer->uses->len; u-- > 0;) {
    const Use *use = use_at(composer, u);
    bool is_new = strcmp(use->array->name, name) == 0 && use->array->direction == direction && moves(composer, use);
    for (guint d = 0; is_new && d < distinct->len; d++) is_new = !have_same_index(use, distinct->pdata[d]);
    if (is_new) g_ptr_array_add(distinct, (Use *)use);
  }
  if (distinct->len == 0) return true;
  const Use *first = distinct->pdata[0];
  if (kernel->array_count == MAX_ARRAYS ||
      (int)distinct->len * first->array->dimensions > MAX_REFERENCE_INDICES - kernel->reference_indices)
    return refuse(error, "together they have too many arrays or references");
  Array *array = &kernel->arrays[kernel->array_count++];
  *array = *first->array;
  array->reference_count = 0;
  array->mixed = false;
  array->is_recomputed = direction == DIRECTION_PUT && first->stage < composer->last;
  memcpy(array->index, first->index, sizeof array->index);
  for (guint d = 0; d < distinct->len; d++) {
    const Use *use = distinct->pdata[d];
    if (use->array->dimensions != array->dimensions) return refuse(error, "they see %s in different shapes", name);
    if (distinct->len > 1) array_add_reference(kernel, array, use->index);
  }
  keep_bounds(composer, distinct, array);
  return true;
}

static bool add_scratch(const Array *array, const Index *index, Kernel *kernel, GError **error) {
  if (kernel->scratch_count == MAX_SCRATCH_ARRAYS)
    return refuse(error, "together they have more than %d intermediate and scratch arrays", MAX_SCRATCH_ARRAYS);
  Array *scratch = &kernel->scratch[kernel->scratch_count++];
  *scratch = (Array){.element = array->element, .local_element = array->local_element, .dimensions = array->dimensions};
  memcpy(scratch->name, array->name, sizeof scratch->name);
  memcpy(scratch->index, index, (size_t)array->dimensions * sizeof *index);
  return true;
}

static bool add_own_scratch(const Composer *composer, const Producer *producer, Kernel *kernel, GError **error) {
  const Kernel *own = producer->kernel;
  Index values[MAX_LOOPS] = {0}, index[MAX_DIMENSIONS];
  for (int loop = 0; loop < own->loop_count; loop++) values[loop].high.constant = own->loops[loop].trips - 1;
  for (int d = 0; d < producer->iterations.dimensions; d++) values[producer->loops[d]] = producer->iterations.index[d];
  for (const Array *array = own->scratch; array < own->scratch + own->scratch_count; array++) {
    for (int d = 0; d < array->dimensions; d++)
      if (!composed_index(composer->nest, &array->index[d], values, &index[d]))
        return refuse(error, "the indices of %s overflow 64 bits", array->name);
    if (!add_scratch(array, index, kernel, error)) return false;
  }
  return true;
}

// Arrays stand in the order in which the stages first name them.
static bool add_arrays(const Composer *composer, const Producer *producers, Kernel *kernel, GError **error) {
  g_autoptr(GHashTable) added = g_hash_table_new(g_str_hash, g_str_equal),
                        held = g_hash_table_new(g_str_hash, g_str_equal);
  kernel->array_count = kernel->reference_indices = 0;
  for (guint u = composer->uses->len; u-- > 0;) {
    const Use *use = use_at(composer, u);
    char *name = (char *)use->array->name;
    if (use->array->direction == DIRECTION_PUT && !check_write(composer, use, error)) return false;
    if (g_hash_table_add(added, name) && !(add_array(composer, name, DIRECTION_GET, kernel, error) &&
                                           add_array(composer, name, DIRECTION_PUT, kernel, error)))
      return false;
    if (use->array->direction == DIRECTION_GET || use->stage == composer->last) continue;
    if (is_stored(composer, use) && !check_stored(composer, use, &producers[use->stage], error)) return false;
    // A put's buffer holds the result for the later stages too.
    if (!kernel_writes(kernel, name) && g_hash_table_add(held, name) &&
        !add_scratch(use->array, use->index, kernel, error))
      return false;
  }
  for (int p = 0; p < composer->last; p++)
    if (!add_own_scratch(composer, &producers[p], kernel, error)) return false;
  return true;
}

// The last stage's choices hold for its own arrays. The others take `buffers`.
static void renumber_buffers(const Scenario *last, Scenario *fused) {
  Schedule *schedule = &fused->schedule;
  for (int a = 0; a < MAX_ARRAYS; a++) {
    int own = last->kernel.array_count - 1;
    while (own >= 0 &&
           (a >= fused->kernel.array_count || strcmp(last->kernel.arrays[own].name, fused->kernel.arrays[a].name) != 0))
      own--;
    schedule->array_buffers[a] = own >= 0 ? last->schedule.array_buffers[own] : 0;
    schedule->omitted.array_buffers[a] = own >= 0 && last->schedule.omitted.array_buffers[own];
    schedule->automatic.array_buffers[a] = own >= 0 && last->schedule.automatic.array_buffers[own];
  }
}

bool fusion_compose(const FusedStage *stages, int count, Producer *producers, Scenario *fused, GError **error) {
  const Scenario *last = stages[count - 1].scenario;
  g_autoptr(GArray) uses = g_array_new(FALSE, FALSE, sizeof(Use));
  Composer composer = {stages, count - 1, &last->kernel, uses};
  if (count - 1 > MAX_PRODUCERS) return refuse(error, "at most %d stages can be fused into another", MAX_PRODUCERS);
  for (int stage = 0; stage < count; stage++)
    if (!kernel_is_rectangular(kernel_of(&composer, stage)))
      return refuse(error, "%s has affine loop bounds, a gather or a scatter", stages[stage].name);
  Index own[MAX_LOOPS] = {0};
  for (int loop = 0; loop < last->kernel.loop_count; loop++)
    own[loop].low.per_loop[loop] = own[loop].high.per_loop[loop] = 1;
  if (!add_uses(&composer, count - 1, own, error)) return false;
  for (int stage = count - 2; stage >= 0; stage--)
    if (!add_producer(&composer, stage, &producers[stage], error)) return false;
  fused->platform = last->platform;
  fused->schedule = last->schedule;
  kernel_copy(&last->kernel, &fused->kernel);
  fused->kernel.statement = NULL;
  fused->kernel.producers = producers;
  fused->kernel.producer_count = count - 1;
  if (!add_arrays(&composer, producers, &fused->kernel, error)) return false;
  renumber_buffers(last, fused);
  dependence_analyse(&fused->kernel);
  return true;
}
