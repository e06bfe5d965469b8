#include "analysis/redistribution/measure.h"

#include "analysis/redistribution/stopwatch.h"

#include <math.h>

enum { JOB_MEMCPY = RELATION_ENCODINGS, JOB_IN_LINE, JOBS };

static const double INSPECT_SECONDS = 0.02, PHASE_SECONDS = 0.25;

typedef struct {
  const Rehearsal *rehearsal;
  RelationEncoding encoding;
  Inspection *inspection;
} InspectJob;

static void inspect(void *context) {
  const InspectJob *job = context;
  inspection_clear(job->inspection);
  *job->inspection = inspection_new(job->rehearsal, job->encoding);
}

static void measure_phase(const Rehearsal *rehearsal, MessagePhase phase, const Inspection inspections[],
                          Timings *timings) {
  RehearsalJob contexts[RELATION_ENCODINGS];
  Timed jobs[JOBS] = {[JOB_MEMCPY] = {.run = rehearsal_memcpy, .context = contexts},
                      [JOB_IN_LINE] = {.run = rehearsal_in_line, .context = contexts, .seconds = NAN}};
  for (int encoding = 0; encoding < RELATION_ENCODINGS; encoding++) {
    contexts[encoding] = (RehearsalJob){rehearsal, phase, &inspections[encoding]};
    jobs[encoding] = (Timed){.run = rehearsal_replay, .context = &contexts[encoding]};
  }
  stopwatch_race(jobs, rehearsal->redistribution->rows ? JOB_IN_LINE : JOBS, PHASE_SECONDS);
  for (int encoding = 0; encoding < RELATION_ENCODINGS; encoding++)
    timings->replay[encoding][phase] = jobs[encoding].seconds;
  timings->memcpy[phase] = jobs[JOB_MEMCPY].seconds;
  timings->in_line[phase] = jobs[JOB_IN_LINE].seconds;
}

bool measure_redistribution(const Redistribution *redistribution, size_t element, Timings *timings, GError **error) {
  g_autoptr(Rehearsal) rehearsal = rehearsal_new(redistribution, element, error);
  if (!rehearsal) return false;
  timings->bytes = rehearsal->pairs * (int64_t)element;
  Inspection inspections[RELATION_ENCODINGS] = {0};
  for (int encoding = 0; encoding < RELATION_ENCODINGS; encoding++) {
    Timed job = {.run = inspect, .context = &(InspectJob){rehearsal, encoding, &inspections[encoding]}};
    stopwatch_race(&job, 1, INSPECT_SECONDS);
    timings->inspect[encoding] = job.seconds;
    timings->expanded_bytes[encoding] = 0;
    for (int64_t i = 0; i < inspections[encoding].count; i++)
      timings->expanded_bytes[encoding] += relation_expanded_bytes(inspections[encoding].relations[PHASE_ASSEMBLE][i]);
  }
  for (int phase = 0; phase < PHASES; phase++) measure_phase(rehearsal, phase, inspections, timings);
  for (int encoding = 0; encoding < RELATION_ENCODINGS; encoding++) inspection_clear(&inspections[encoding]);
  return true;
}

double measure_break_even(const Timings *timings, RelationEncoding encoding) {
  double saving = 0;
  for (int phase = 0; phase < PHASES; phase++) saving += timings->in_line[phase] - timings->replay[encoding][phase];
  return saving > 0 ? ceil(timings->inspect[encoding] / saving) : NAN;
}
