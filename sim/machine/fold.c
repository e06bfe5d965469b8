#include "machine/fold.h"

#include "schedule/cost.h"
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

static unsigned *classify_workers(const Plan *plan) {
  g_autoptr(GHashTable) numbering = new_numbering();
  unsigned *classes = g_new(unsigned, plan->workers);
  Routine previous = {0};
  for (int64_t worker = 0; worker < plan->workers; worker++) {
    const Share share = plan_share(plan, worker);
    const Routine routine = repetition_routine(plan, &share);
    const bool repeats = worker > 0 && memcmp(&routine, &previous, sizeof routine) == 0;
    classes[worker] = repeats ? classes[worker - 1] : number_of(numbering, &routine, sizeof routine);
    previous = routine;
  }
  return classes;
}

// Appends one fold for each class among the workers first .. end-1, or for each worker if they must stay `apart`.
static void fold_group(GArray *folds, const unsigned *classes, int64_t first, int64_t end, bool apart,
                       int64_t *stand_ins) {
  g_autoptr(GHashTable) places = g_hash_table_new(NULL, NULL);
  for (int64_t worker = first; worker < end; worker++) {
    void *place = NULL, *class = apart ? NULL : GUINT_TO_POINTER(classes[worker]);
    if (!apart && g_hash_table_lookup_extended(places, class, NULL, &place)) {
      g_array_index(folds, Fold, GPOINTER_TO_UINT(place)).link_weight++;
      if (stand_ins != NULL) stand_ins[worker] = g_array_index(folds, Fold, GPOINTER_TO_UINT(place)).worker;
    } else {
      g_hash_table_insert(places, class, GUINT_TO_POINTER(folds->len));
      g_array_append_vals(folds, &(Fold){worker, 0, 1}, 1);
    }
  }
}

GArray *fold_workers(const Plan *plan, bool every_event, int64_t *stand_ins) {
  for (int64_t worker = 0; stand_ins != NULL && worker < plan->workers; worker++) stand_ins[worker] = worker;
  const Platform *platform = &plan->scenario->platform;
  GArray *folds = g_array_new(FALSE, FALSE, sizeof(Fold));
  if (every_event || !plan->uniform || plan->domain != NULL || cost_varies(platform) ||
      plan->scenario->schedule.sharing == SHARING_EXCHANGE) {
    for (int64_t worker = 0; worker < plan->workers; worker++) g_array_append_vals(folds, &(Fold){worker, 1, 1}, 1);
    return folds;
  }
  // Where a cluster's cores share a link or an engine, only whole clusters can stand for one another. Cores that share
  // an engine are served in turn, and so are never alike.
  const bool share_engine = platform->dma.shared_channels > 0;
  const int64_t group = share_engine || platform->cluster.link_per_byte > 0 ? plan->workers_per_cluster : plan->workers;
  g_autofree unsigned *classes = classify_workers(plan);
  g_autoptr(GHashTable) kinds = new_numbering();
  g_autofree unsigned *kind_starts = g_new0(unsigned, plan->workers + 1);
  for (int64_t first = 0; first < plan->workers; first += group) {
    const int64_t end = MIN(first + group, plan->workers);
    const unsigned known = g_hash_table_size(kinds);
    const unsigned kind = number_of(kinds, classes + first, (size_t)(end - first) * sizeof *classes);
    if (kind == known) {
      fold_group(folds, classes, first, end, share_engine, stand_ins);
      kind_starts[kind + 1] = folds->len;
    } else if (stand_ins != NULL) {
      const int64_t first_of_kind = g_array_index(folds, Fold, kind_starts[kind]).worker;
      memcpy(stand_ins + first, stand_ins + first_of_kind, (size_t)(end - first) * sizeof *stand_ins);
    }
    for (unsigned place = kind_starts[kind]; place < kind_starts[kind + 1]; place++)
      g_array_index(folds, Fold, place).weight += g_array_index(folds, Fold, place).link_weight;
  }
  return folds;
}
