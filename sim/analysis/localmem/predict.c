#include "analysis/localmem/predict.h"

#include <math.h>

static int count_filters(const Workload *workload) {
  int filters = 0;
  for (int use = 0; use < workload->count; use++) filters += pattern_is_filter(&workload->uses[use].pattern);
  return filters;
}

// With local memory the bandwidths average out, weighted by the reads. Without it the slowest pattern sets the pace.
// A filter beside other patterns is taken to be on chip either way.
bool predict_gain(const Database *database, const Workload *workload, Prediction *prediction, GPtrArray *notes,
                  GError **error) {
  const int filters = count_filters(workload), on_chip = filters < workload->count ? filters : 0;
  double reads = 0, weighted_local = 0, slowest_direct = INFINITY;
  for (const Use *use = workload->uses; use < workload->uses + workload->count; use++) {
    if (on_chip > 0 && pattern_is_filter(&use->pattern)) continue;
    Entry entry;
    if (!database_look_up(database, use->pattern.number, workload->size, &entry, notes, error)) return false;
    reads += use->reads;
    weighted_local += use->reads * entry.local;
    slowest_direct = MIN(slowest_direct, entry.direct);
  }
  const int composed = workload->count - on_chip;
  if (composed > 2)
    g_ptr_array_add(notes, g_strdup_printf("the authors' rule for two patterns is extended to %d", composed));
  *prediction = (Prediction){.direct = slowest_direct, .local = weighted_local / reads};
  prediction->rule = composed > 2    ? "several patterns"
                     : composed == 2 ? "two patterns"
                     : on_chip > 0   ? "on-chip filter"
                                     : "one pattern";
  prediction->ratio = prediction->local / prediction->direct;
  prediction->direct_seconds = workload->work_items * PATTERN_ELEMENT * (1 + reads) / (slowest_direct * BYTES_PER_GB);
  return true;
}
