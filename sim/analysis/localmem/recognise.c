#include "analysis/localmem/recognise.h"

#include "schedule/box.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

// The constant memory that every OpenCL device has.
static const double MAX_FILTER_BYTES = 64 * 1024;

typedef struct {
  const Kernel *kernel;
  int tx, ty;
} Nest;

// One dimension of a reference.
typedef struct {
  Weights weights;
  double span;         // the elements that one work-item reads along it
  unsigned reductions; // a mask of the loops that widen it
} Reach;

static bool indexes(const Index *index, int loop) { return index->low.per_loop[loop] != 0; }

static const Array *first_written(const Kernel *kernel) {
  for (int a = 0; a < kernel->array_count; a++)
    if (kernel->arrays[a].direction == DIRECTION_PUT) return &kernel->arrays[a];
  return NULL;
}

static bool find_work_items(Nest *nest, GError **error) {
  int outputs[MAX_LOOPS], count = 0, running = 0;
  for (int loop = 0; loop < nest->kernel->loop_count; loop++)
    running += !kernel_reduces(nest->kernel, loop) && nest->kernel->loops[loop].trips > 1;
  for (int loop = 0; loop < nest->kernel->loop_count; loop++)
    if (!kernel_reduces(nest->kernel, loop) && (running < 2 || nest->kernel->loops[loop].trips > 1))
      outputs[count++] = loop;
  if (count != 2)
    return error_set(error, ERROR_INPUT,
                     "kernel.loops: the patterns describe kernels with two output loops, and this has %d; name the "
                     "nearest patterns with --maps",
                     count);
  const Array *written = first_written(nest->kernel);
  const Index *columns = written != NULL ? &written->index[written->dimensions - 1] : NULL;
  const bool swapped = columns != NULL && indexes(columns, outputs[0]) && !indexes(columns, outputs[1]);
  nest->ty = outputs[swapped];
  nest->tx = outputs[!swapped];
  return true;
}

// A step of -1 reads what a step of 1 does, mirrored, unless the other loop steps the opposite way.
static bool find_weights(const Nest *nest, const Affine *index, Weights *weights) {
  const int64_t tx = index->per_loop[nest->tx], ty = index->per_loop[nest->ty];
  *weights = (Weights){tx != 0, ty != 0};
  return llabs(tx) <= 1 && llabs(ty) <= 1 && tx * ty >= 0;
}

static bool find_reach(const Nest *nest, const Index *index, Reach *reach) {
  *reach = (Reach){.span = (double)(index->high.constant - index->low.constant + 1)};
  if (!index_keeps_length(index)) return false;
  for (int loop = 0; loop < nest->kernel->loop_count; loop++) {
    const int64_t trips = nest->kernel->loops[loop].trips;
    if (!kernel_reduces(nest->kernel, loop) || !indexes(index, loop) || trips == 1) continue;
    if (llabs(index->low.per_loop[loop]) != 1) return false;
    reach->span += (double)(trips - 1);
    reach->reductions |= 1U << loop;
  }
  return find_weights(nest, &index->low, &reach->weights);
}

static PatternShape shape_of(const Reach *rows, const Reach *columns) {
  if (rows->span > 1) return columns->span > 1 ? SHAPE_BLOCK : SHAPE_COLUMN;
  return columns->span > 1 ? SHAPE_ROW : SHAPE_SINGLE;
}

static bool is_midway(const Index *index, const Index *hull) {
  return index->low.constant == index->high.constant &&
         2 * index->low.constant == hull->low.constant + hull->high.constant;
}

// Whether every reference keeps to the middle row or the middle column of the block that holds them all.
static bool is_cross(const Nest *nest, const Array *array) {
  const Index *index;
  for (int r = 0; (index = array_reference(nest->kernel, array, r)) != NULL; r++)
    if (!is_midway(&index[0], &array->index[0]) && !is_midway(&index[1], &array->index[1])) return false;
  return true;
}

static void note_differences(const Array *array, const Use *use, const Reach *rows, const Reach *columns,
                             GPtrArray *notes) {
  const PatternShape shape = use->pattern.shape;
  const int side = shape == SHAPE_CROSS ? 3 : 2 * PATTERN_RADIUS + 1;
  if (shape >= SHAPE_BLOCK && (rows->span != side || columns->span != side))
    g_ptr_array_add(notes,
                    g_strdup_printf("the %s of %s spans %.0f x %.0f, and the benchmark's %d x %d",
                                    pattern_shape_name(shape), array->name, rows->span, columns->span, side, side));
  if (array->element != PATTERN_ELEMENT)
    g_ptr_array_add(notes, g_strdup_printf("%s has elements of %" PRId64 " bytes, and the benchmark's have %d",
                                           array->name, array->element, PATTERN_ELEMENT));
}

// A one-dimensional array is a single row.
static bool recognise_array(const Nest *nest, const Array *array, Use *use, GPtrArray *notes) {
  Reach rows = {.span = 1}, columns;
  if (array->dimensions > 2 || array->mixed || array->route != NULL ||
      !find_reach(nest, &array->index[array->dimensions - 1], &columns) ||
      (array->dimensions == 2 && !find_reach(nest, &array->index[0], &rows)) ||
      (rows.reductions & columns.reductions) != 0)
    return false;
  *use = (Use){.pattern = {.shape = shape_of(&rows, &columns), .column = columns.weights, .row = rows.weights},
               .reads = rows.span * columns.span};
  if (use->pattern.shape == SHAPE_BLOCK && (rows.reductions | columns.reductions) == 0 && is_cross(nest, array)) {
    use->pattern.shape = SHAPE_CROSS;
    use->reads = rows.span + columns.span - 1;
  }
  if (use->pattern.shape == SHAPE_ROW && rows.weights.tx + rows.weights.ty == 0) use->pattern.shape = SHAPE_BLOCK;
  if (!pattern_identify(&use->pattern)) return false;
  if (pattern_is_filter(&use->pattern)) return use->reads * (double)array->element <= MAX_FILTER_BYTES;
  note_differences(array, use, &rows, &columns, notes);
  return true;
}

// A sum that a reduction adds to stays in a register.
static bool is_accumulator(const Nest *nest, const Array *array) {
  bool reduces = false;
  for (int loop = 0; loop < nest->kernel->loop_count; loop++)
    reduces = reduces || (kernel_reduces(nest->kernel, loop) && nest->kernel->loops[loop].trips > 1);
  for (const Array *other = nest->kernel->arrays; other < nest->kernel->arrays + nest->kernel->array_count; other++)
    if (other->direction == DIRECTION_PUT && strcmp(other->name, array->name) == 0 &&
        memcmp(other->index, array->index, (size_t)array->dimensions * sizeof(Index)) == 0)
      return reduces;
  return false;
}

// A pattern's work-items all run at once.
static bool check_independent(const Nest *nest, GError **error) {
  const Kernel *kernel = nest->kernel;
  for (const Dependence *dependence = kernel->dependences; dependence < kernel->dependences + kernel->dependence_count;
       dependence++)
    for (int loop = 0; loop < kernel->loop_count; loop++)
      if (!kernel_reduces(nest->kernel, loop) && ((dependence->forward | dependence->backward) >> loop & 1U) != 0)
        return error_set(error, ERROR_INFEASIBLE,
                         "kernel.arrays.%s: work-items run at once, which breaks a dependence along the loop %s; write "
                         "to another array",
                         kernel->arrays[dependence->array].name, kernel->loops[loop].name);
  return true;
}

bool recognise_kernel(const Scenario *scenario, Workload *workload, GPtrArray *notes, GError **error) {
  const Kernel *kernel = &scenario->kernel;
  Nest nest = {.kernel = kernel};
  if (!check_independent(&nest, error) || !find_work_items(&nest, error)) return false;
  *workload = (Workload){.work_items = (double)kernel->loops[nest.tx].trips * (double)kernel->loops[nest.ty].trips};
  workload->size = llround(sqrt(workload->work_items));
  for (const Array *array = kernel->arrays; array < kernel->arrays + kernel->array_count; array++) {
    if (array->direction != DIRECTION_GET || is_accumulator(&nest, array)) continue;
    if (!recognise_array(&nest, array, &workload->uses[workload->count++], notes))
      return error_set(error, ERROR_INPUT,
                       "kernel.arrays.%s.read: this is none of the patterns of `dmatile localmem patterns`; name the "
                       "nearest with --maps",
                       array->name);
  }
  return workload->count > 0 ||
         error_set(error, ERROR_INPUT, "kernel.arrays: the kernel reads nothing that local memory could hold");
}
