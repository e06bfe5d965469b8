// A worker keeps data only from one step to its next, and the two differ along some loop. Each box that this loop moves
// is then new, or has a new slab. The larger the step, the more iterations share those bytes, but its boxes must fit.
#include "models/least/refetching.h"

#include "base/count.h"
#include "models/arithmetic.h"
#include "models/least/extent_search.h"
#include "models/least/touched.h"
#include "schedule/box.h"
#include "schedule/middle.h"

#include <math.h>
#include <string.h>

typedef struct {
  Sweeps sweeps;
  double bytes; // that move for each new element
  unsigned
      movers; // bit l: a move along loop l surely brings in a slab, unless another loop of its index makes up for it
} Stream;

typedef struct {
  const Kernel *kernel;
  int count;
  Stream streams[MAX_ARRAYS];
  bool reduces[MAX_LOOPS];
  unsigned partners[MAX_LOOPS]; // the other loops that share an index with it
  bool splits;                  // cores may split a reduction
  int64_t edge[MAX_LOOPS];      // iterations that may touch padding, and so are left out
} Traffic;

// Leaves out an array whose padding no output loop's edge covers.
static bool add_stream(Traffic *traffic, const Array *array, double bytes) {
  const Kernel *kernel = traffic->kernel;
  Stream *stream = &traffic->streams[traffic->count];
  *stream = (Stream){.bytes = bytes};
  touched_sweeps(kernel, array_reference(kernel, array, 0), array->dimensions, &stream->sweeps);
  int64_t edge[MAX_LOOPS] = {0};
  for (int d = 0; d < array->dimensions; d++) {
    const Sweep *sweep = &stream->sweeps.of[d];
    const double padding = touched_padding(kernel, array, array->index, d);
    const int lead = sweep->loop[sweep->lead];
    if (padding > 0 && (sweep->count == 0 || traffic->reduces[lead])) return false;
    // The padding may lie at both ends, each of which is rounded up to whole strides.
    if (padding > 0)
      edge[lead] =
          (int64_t)smaller(ceil((padding - 1) / sweep->stride[sweep->lead]) + 1, (double)kernel->loops[lead].trips);
    for (int place = 0; place < sweep->count && index_keeps_length(&array->index[d]); place++)
      if (padding == 0 || place == sweep->lead) stream->movers |= 1U << sweep->loop[place];
    for (int loop = 0; loop < kernel->loop_count; loop++)
      if ((sweep->uses >> loop & 1U) != 0) traffic->partners[loop] |= sweep->uses & ~(1U << loop);
  }
  for (int loop = 0; loop < kernel->loop_count; loop++)
    traffic->edge[loop] = count_add(traffic->edge[loop], edge[loop]);
  traffic->count++;
  return true;
}

// The new bytes of a step that has moved along each loop. `sure` counts only indices that no other loop moves.
typedef struct {
  double all[MAX_LOOPS], sure[MAX_ARRAYS][MAX_LOOPS];
} NewBytes;

static void add_slabs(const Stream *stream, const int64_t *extents, double *all, double *sure) {
  double values[MAX_DIMENSIONS], box = stream->bytes;
  for (int d = 0; d < stream->sweeps.dimensions; d++) box *= values[d] = touched_values(&stream->sweeps.of[d], extents);
  for (int d = 0; d < stream->sweeps.dimensions; d++) {
    const Sweep *sweep = &stream->sweeps.of[d];
    for (int place = 0; place < sweep->count; place++) {
      const int loop = sweep->loop[place];
      if ((stream->movers >> loop & 1U) == 0) continue;
      int64_t one[MAX_LOOPS];
      memcpy(one, extents, sizeof one);
      one[loop] = 1;
      const double thickness = sweep->stride[place] > 1 ? smaller(sweep->stride[place], touched_values(sweep, one)) : 1;
      const double slab = box / values[d] * thickness * (double)extents[loop];
      all[loop] += slab;
      if (sweep->uses == 1U << loop) sure[loop] = slab;
    }
  }
}

// A partner that moves in the same step can undo a loop's slab, but then brings in slabs of its own.
static double cost_of_move(const Traffic *traffic, const NewBytes *new, int loop, unsigned cut) {
  double least = new->all[loop];
  for (unsigned left = traffic->partners[loop] & cut; left != 0; left &= left - 1) {
    double bytes = 0;
    for (int s = 0; s < traffic->count; s++) bytes += larger(new->sure[s][loop], new->sure[s][__builtin_ctz(left)]);
    least = smaller(least, bytes);
  }
  return least;
}

// Every step pays for the cheapest move. If that is along a reduction loop, it can be repeated only so often before the
// next cheapest is due.
static double bytes_per_iteration(const Extents *extents, const void *context) {
  const Traffic *traffic = context;
  const Kernel *kernel = traffic->kernel;
  NewBytes new;
  memset(&new, 0, sizeof new.all + (size_t)traffic->count * sizeof *new.sure);
  for (int s = 0; s < traffic->count; s++) add_slabs(&traffic->streams[s], extents->high, new.all, new.sure[s]);
  unsigned cut = 0;
  double cost[MAX_LOOPS] = {0}, iterations = 1, bytes = 0, paid = 0, share = 1;
  for (int loop = 0; loop < kernel->loop_count; loop++) {
    iterations *= (double)extents->high[loop];
    if (extents->low[loop] < kernel->loops[loop].trips) cut |= 1U << loop;
  }
  for (int loop = 0; loop < kernel->loop_count; loop++) cost[loop] = cost_of_move(traffic, &new, loop, cut);
  while (cut != 0) {
    int cheapest = 0;
    for (int loop = 1; loop < kernel->loop_count; loop++)
      if ((cut >> cheapest & 1U) == 0 || ((cut >> loop & 1U) != 0 && cost[loop] < cost[cheapest])) cheapest = loop;
    bytes += share * (cost[cheapest] - paid);
    paid = cost[cheapest];
    // Of a split reduction, a core can have up to twice the mean of tiles.
    share *= (double)extents->low[cheapest] / (double)kernel->loops[cheapest].trips / (traffic->splits ? 2 : 1);
    cut = traffic->reduces[cheapest] ? cut & ~(1U << cheapest) : 0;
  }
  return bytes / iterations;
}

bool refetching_has_network(const Scenario *scenario, int64_t cores) {
  const Platform *platform = &scenario->platform;
  return cores > 1 && !isnan(platform->network.per_byte + platform->network.synchronisation) &&
         kernel_is_rectangular(&scenario->kernel);
}

// Cores that share their gets and sums move no less than one core with all their scratchpads would.
static Room largest_room(const Scenario *scenario, int64_t cores) {
  const Platform *platform = &scenario->platform;
  const int64_t all = platform->scratchpad.scope == SCOPE_CLUSTER ? count_divide_up(cores, platform->cores) : cores;
  const double bytes = (double)platform->scratchpad.size * (refetching_has_network(scenario, cores) ? (double)all : 1);
  const bool middle = middle_check(scenario, NULL);
  return (Room){larger(bytes, middle ? (double)platform->middle.size : 0), middle};
}

double least_refetching(const Scenario *scenario, int64_t cores, bool with_puts) {
  const Kernel *kernel = &scenario->kernel;
  if (!kernel_is_rectangular(kernel)) return 0;
  g_autofree Traffic *traffic = g_new0(Traffic, 1);
  traffic->kernel = kernel;
  traffic->splits = refetching_has_network(scenario, cores);
  for (int loop = 0; loop < kernel->loop_count; loop++) traffic->reduces[loop] = kernel_reduces(kernel, loop);
  // Sums are got back whenever a worker comes to their tile, except the first time.
  double first_times = 0;
  const Tile nest = tile_of_nest(kernel);
  for (const Array *array = kernel->arrays; array < kernel->arrays + kernel->array_count; array++) {
    const bool puts = array->direction == DIRECTION_PUT,
               reloads = puts && kernel_find_read(kernel, array->name) == NULL;
    const int64_t element =
        MIN(array->element, kernel_writes(kernel, array->name) ? array_local_element(array) : INT64_MAX);
    const int moves = puts ? reloads + with_puts : 1;
    if (array->home != HOME_MEMORY || array->mixed || moves == 0 ||
        !add_stream(traffic, array, moves * (double)element))
      continue;
    Box whole;
    box_of_tile(kernel, array, &nest, &whole);
    if (reloads) first_times += (double)box_bytes(array, &whole) / (double)array->element * (double)element;
  }
  double iterations = 1;
  for (int loop = 0; loop < kernel->loop_count; loop++)
    iterations *= (double)MAX(0, nest.size[loop] - traffic->edge[loop]);
  const double each = extent_search(kernel, largest_room(scenario, cores), false, bytes_per_iteration, traffic);
  return larger(0, each * iterations - first_times);
}
