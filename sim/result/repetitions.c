#include "result/repetitions.h"

#include "base/statistics.h"
#include "result/plans.h"
#include "schedule/cost.h"

typedef struct {
  const MachineOptions *whole;
  int64_t done, count;
} Repetitions;

static bool report_repetition(double fraction, void *context) {
  const Repetitions *repetitions = context;
  return repetitions->whole->progress(((double)repetitions->done + fraction) / (double)repetitions->count,
                                      repetitions->whole->context);
}

bool repetitions_simulate(const Platform *platform, const Repeated *repeated, const MachineOptions *options,
                          Simulation *means, Scatter *scatter, GError **error) {
  if (!cost_varies(platform)) return repeated->simulate(repeated->subject, options, means, error);
  const int64_t count = MAX(platform->variation.repetitions, 1);
  Repetitions repetitions = {options, 0, count};
  MachineOptions each = *options;
  each.progress = options->progress != NULL ? report_repetition : NULL;
  each.context = &repetitions;
  g_autofree double *makespans = g_new(double, count);
  g_autofree Simulation *one = g_new(Simulation, repeated->count);
  for (int s = 0; s < repeated->count; s++) means[s] = (Simulation){0};
  for (; repetitions.done < count; repetitions.done++) {
    each.repetition = repetitions.done;
    if (!repeated->simulate(repeated->subject, &each, one, error)) return false;
    if (each.progress != NULL && !each.progress(1, each.context))
      return error_set(error, ERROR_FAILURE, "the simulation was stopped");
    makespans[repetitions.done] = one[repeated->count - 1].makespan_cycles;
    for (int s = 0; s < repeated->count; s++) simulation_add(&means[s], &one[s], 1 / (double)count);
  }
  *scatter = (Scatter){statistics_deviation(makespans, count), statistics_percentile(makespans, count, 5),
                       statistics_percentile(makespans, count, 50), statistics_percentile(makespans, count, 95)};
  return true;
}
