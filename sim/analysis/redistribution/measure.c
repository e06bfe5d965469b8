#include "analysis/redistribution/measure.h"

#include "analysis/redistribution/cpu_timer.h"

#include <math.h>

enum { JOB_MEMCPY = RELATION_ENCODINGS, JOB_IN_LINE, JOBS };

static const double INSPECT_SECONDS = 0.02, PHASE_SECONDS = 0.25;

typedef struct {
  const PackBenchmark *benchmark;
  RelationEncoding encoding;
  Inspection *inspection;
} InspectJob;

static void inspect(void *context) {
  const InspectJob *job = context;
  inspection_clear(job->inspection);
  *job->inspection = inspection_new(job->benchmark, job->encoding);
}

static void measure_phase(const PackBenchmark *benchmark, MessagePhase phase, const Inspection inspections[],
                          Timings *timings) {
  PackJob contexts[RELATION_ENCODINGS];
  TimedJob jobs[JOBS] = {[JOB_MEMCPY] = {.run = pack_benchmark_memcpy, .context = contexts},
                         [JOB_IN_LINE] = {.run = pack_benchmark_in_line, .context = contexts, .seconds = NAN}};
  for (int encoding = 0; encoding < RELATION_ENCODINGS; encoding++) {
    contexts[encoding] = (PackJob){benchmark, phase, &inspections[encoding]};
    jobs[encoding] = (TimedJob){.run = pack_benchmark_replay, .context = &contexts[encoding]};
  }
  cpu_timer_measure(jobs, benchmark->redistribution->rows ? JOB_IN_LINE : JOBS, PHASE_SECONDS);
  for (int encoding = 0; encoding < RELATION_ENCODINGS; encoding++)
    timings->replay[encoding][phase] = jobs[encoding].seconds;
  timings->memcpy[phase] = jobs[JOB_MEMCPY].seconds;
  timings->in_line[phase] = jobs[JOB_IN_LINE].seconds;
}

bool measure_redistribution(const Redistribution *redistribution, size_t element, Timings *timings, GError **error) {
  g_autoptr(PackBenchmark) benchmark = pack_benchmark_new(redistribution, element, error);
  if (!benchmark) return false;
  timings->bytes = benchmark->pairs * (int64_t)element;
  Inspection inspections[RELATION_ENCODINGS] = {0};
  for (int encoding = 0; encoding < RELATION_ENCODINGS; encoding++) {
    TimedJob job = {.run = inspect, .context = &(InspectJob){benchmark, encoding, &inspections[encoding]}};
    cpu_timer_measure(&job, 1, INSPECT_SECONDS);
    timings->inspect[encoding] = job.seconds;
    timings->expanded_bytes[encoding] = 0;
    for (int64_t i = 0; i < inspections[encoding].count; i++)
      timings->expanded_bytes[encoding] += relation_expanded_bytes(inspections[encoding].relations[PHASE_ASSEMBLE][i]);
  }
  for (int phase = 0; phase < PHASES; phase++) measure_phase(benchmark, phase, inspections, timings);
  for (int encoding = 0; encoding < RELATION_ENCODINGS; encoding++) inspection_clear(&inspections[encoding]);
  return true;
}

double measure_break_even(const Timings *timings, RelationEncoding encoding) {
  double saving = 0;
  for (int phase = 0; phase < PHASES; phase++) saving += timings->in_line[phase] - timings->replay[encoding][phase];
  return saving > 0 ? ceil(timings->inspect[encoding] / saving) : NAN;
}
