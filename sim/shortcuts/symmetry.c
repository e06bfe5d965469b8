#include "shortcuts/symmetry.h"

#include "schedule/grid.h"
#include "schedule/repetition.h"

#include <string.h>

static GHashTable *new_numbering(void) {
  return g_hash_table_new_full(g_bytes_hash, g_bytes_equal, (GDestroyNotify)g_bytes_unref, NULL);
}

// Numbers distinct values from 0, in order of first appearance.
static unsigned number_of(GHashTable *numbering, const void *value, size_t size) {
  g_autoptr(GBytes) key = g_bytes_new(value, size);
  void *found = NULL;
  if (g_hash_table_lookup_extended(numbering, key, NULL, &found)) return GPOINTER_TO_UINT(found);
  const unsigned number = g_hash_table_size(numbering);
  g_hash_table_insert(numbering, g_bytes_ref(key), GUINT_TO_POINTER(number));
  return number;
}

static unsigned *number_routines(const Plan *plan) {
  g_autoptr(GHashTable) numbering = new_numbering();
  unsigned *routines = g_new(unsigned, plan->workers);
  Routine previous = {0};
  for (int64_t worker = 0; worker < plan->workers; worker++) {
    const Share share = plan_share(plan, worker);
    const Routine routine = repetition_routine(plan, &share);
    const bool repeats = worker > 0 && memcmp(&routine, &previous, sizeof routine) == 0;
    routines[worker] = repeats ? routines[worker - 1] : number_of(numbering, &routine, sizeof routine);
    previous = routine;
  }
  return routines;
}

// Whether the workers at two positions along one loop of the grid have the same routines.
static bool positions_alike(const Plan *plan, const unsigned *routines, int loop, int64_t one, int64_t other) {
  const int64_t stride = grid_stride(plan, loop);
  for (int64_t row = 0; row < plan->workers; row += stride * plan->grid[loop])
    if (memcmp(routines + row + one * stride, routines + row + other * stride, (size_t)stride * sizeof *routines) != 0)
      return false;
  return true;
}

// Cores on a grid that wait for each other are alike only as whole rows and columns, of which neighbours are compared.
// Those that run then form a smaller grid, in which each has its senders and its summands.
static void fold_grid(const Plan *plan, unsigned *routines) {
  g_autofree int64_t *stand_ins = g_new0(int64_t, plan->workers);
  for (int loop = 0; loop < plan->scenario->kernel.loop_count; loop++) {
    g_autofree int64_t *firsts = g_new0(int64_t, plan->grid[loop]);
    for (int64_t position = 1; position < plan->grid[loop]; position++) {
      const bool alike = !plan->reduces[loop] && positions_alike(plan, routines, loop, position - 1, position);
      firsts[position] = alike ? firsts[position - 1] : position;
    }
    for (int64_t worker = 0; worker < plan->workers; worker++)
      stand_ins[worker] += firsts[grid_position(plan, worker, loop)] * grid_stride(plan, loop);
  }
  for (int64_t worker = 0; worker < plan->workers; worker++) routines[worker] = (unsigned)stand_ins[worker];
}

// Appends one class for each routine among the workers first .. end-1, or for each worker if they must stay `apart`.
static void fold_group(GArray *classes, const unsigned *routines, int64_t first, int64_t end, bool apart,
                       int64_t *stand_ins) {
  g_autoptr(GHashTable) places = g_hash_table_new(NULL, NULL);
  for (int64_t worker = first; worker < end; worker++) {
    void *place = NULL, *routine = apart ? NULL : GUINT_TO_POINTER(routines[worker]);
    if (!apart && g_hash_table_lookup_extended(places, routine, NULL, &place)) {
      g_array_index(classes, WorkerClass, GPOINTER_TO_UINT(place)).cluster_weight++;
      if (stand_ins != NULL) stand_ins[worker] = g_array_index(classes, WorkerClass, GPOINTER_TO_UINT(place)).worker;
    } else {
      g_hash_table_insert(places, routine, GUINT_TO_POINTER(classes->len));
      g_array_append_vals(classes, &(WorkerClass){worker, 0, 1}, 1);
    }
  }
}

// What the workers of a cluster share besides what the whole chip does.
typedef struct {
  bool link, engine;
} ClusterParts;

static ClusterParts cluster_parts(const Stage *stage) {
  ClusterParts parts = {0};
  for (const Stream *stream = stage->streams; stream < stage->streams + stage->stream_count; stream++)
    for (const Hop *hop = stream->hops; hop < stream->hops + stream->hop_count; hop++) {
      parts.engine = parts.engine || hop->engine->multiplicity == PER_CLUSTER;
      for (int l = 0; l < hop->path_length; l++) parts.link = parts.link || hop->path[l]->multiplicity == PER_CLUSTER;
    }
  return parts;
}

GArray *symmetry_classes(const Stage *stage, int64_t *stand_ins) {
  const Plan *plan = stage->plan;
  for (int64_t worker = 0; stand_ins != NULL && worker < plan->workers; worker++) stand_ins[worker] = worker;
  if (!plan->uniform || plan->domain != NULL || cost_varies(&plan->scenario->platform) || stage->halo_from_neighbour)
    return classes_of_single_workers(plan);
  // Where a cluster's cores share a link or an engine, only whole clusters can stand for one another. Cores that share
  // an engine are served in turn, and so are never alike.
  const ClusterParts shared = cluster_parts(stage);
  const int64_t group = shared.engine || shared.link ? plan->workers_per_cluster : plan->workers;
  const bool coupled = stage_couples_cores(stage);
  if (coupled && group < plan->workers) return classes_of_single_workers(plan);
  GArray *classes = g_array_new(FALSE, FALSE, sizeof(WorkerClass));
  g_autofree unsigned *routines = number_routines(plan);
  if (coupled) fold_grid(plan, routines);
  g_autoptr(GHashTable) kinds = new_numbering();
  g_autofree unsigned *kind_starts = g_new0(unsigned, plan->workers + 1);
  for (int64_t first = 0; first < plan->workers; first += group) {
    const int64_t end = MIN(first + group, plan->workers);
    const unsigned known = g_hash_table_size(kinds);
    const unsigned kind = number_of(kinds, routines + first, (size_t)(end - first) * sizeof *routines);
    if (kind == known) {
      fold_group(classes, routines, first, end, shared.engine, stand_ins);
      kind_starts[kind + 1] = classes->len;
    } else if (stand_ins != NULL) {
      const int64_t first_of_kind = g_array_index(classes, WorkerClass, kind_starts[kind]).worker;
      memcpy(stand_ins + first, stand_ins + first_of_kind, (size_t)(end - first) * sizeof *stand_ins);
    }
    for (unsigned place = kind_starts[kind]; place < kind_starts[kind + 1]; place++)
      g_array_index(classes, WorkerClass, place).weight += g_array_index(classes, WorkerClass, place).cluster_weight;
  }
  return classes;
}
