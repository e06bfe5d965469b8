#include "support/brute_steps.h"

#include <string.h>

static int64_t value_of(const Kernel *kernel, const Affine *affine, const int64_t *iteration) {
  int64_t value = affine->constant;
  for (int loop = 0; loop < kernel->loop_count; loop++) value += affine->per_loop[loop] * iteration[loop];
  return value;
}

static void include(const Kernel *kernel, const Array *array, const int64_t *iteration, bool first, BruteBox *box) {
  const Index *index = array->reference_count > 0 ? &kernel->references[array->first_reference] : array->index;
  for (int reference = 0; reference < MAX(array->reference_count, 1); reference++, first = false)
    for (int d = 0; d < array->dimensions; d++, index++) {
      const int64_t low = value_of(kernel, &index->low, iteration), high = value_of(kernel, &index->high, iteration);
      box->low[d] = first ? low : MIN(box->low[d], low);
      box->high[d] = first ? high : MAX(box->high[d], high);
    }
}

static bool in_domain(const Kernel *kernel, const int64_t *iteration) {
  for (int l = 0; l < kernel->loop_count; l++) {
    const Loop *loop = &kernel->loops[l];
    if (loop->bounded && (iteration[l] < value_of(kernel, &loop->bounds.low, iteration) ||
                          iteration[l] > value_of(kernel, &loop->bounds.high, iteration)))
      return false;
  }
  return true;
}

static bool reduces(const Kernel *kernel, int loop) {
  bool writes = false;
  for (const Array *array = kernel->arrays; array < kernel->arrays + kernel->array_count; array++)
    for (int d = 0; array->direction == DIRECTION_PUT && d < array->dimensions; d++) {
      if (array->index[d].low.per_loop[loop] != 0) return false;
      writes = true;
    }
  return writes;
}

// Visits the iterations at the step's place.
static void visit(const Scenario *scenario, BruteStep *step) {
  const Kernel *kernel = &scenario->kernel;
  int64_t first[MAX_LOOPS] = {0}, last[MAX_LOOPS] = {0}, at[MAX_LOOPS] = {0};
  for (int loop = 0; loop < kernel->loop_count; loop++) {
    at[loop] = first[loop] = step->place[loop] * scenario->schedule.tile[loop];
    last[loop] = MIN(first[loop] + scenario->schedule.tile[loop], kernel->loops[loop].trips) - 1;
    step->extent[loop] = last[loop] - first[loop] + 1;
  }
  BruteBox scratch[MAX_SCRATCH_ARRAYS] = {0};
  do {
    if (!in_domain(kernel, at)) continue;
    for (int a = 0; a < kernel->array_count; a++)
      include(kernel, &kernel->arrays[a], at, step->iterations == 0, &step->boxes[a]);
    for (int a = 0; a < kernel->scratch_count; a++)
      include(kernel, &kernel->scratch[a], at, step->iterations == 0, &scratch[a]);
    step->iterations++;
  } while (brute_advance(at, first, last, kernel->loop_count));
  for (int a = 0; a < kernel->scratch_count; a++)
    step->scratch_elements[a] = brute_volume(&kernel->scratch[a], &scratch[a]);
}

// Gives the steps from `first` on the puts' boxes of their whole output tile.
static void end_tile(const Kernel *kernel, guint first, BruteSteps *all) {
  if (first == all->steps->len) return;
  BruteStep *const steps = &g_array_index(all->steps, BruteStep, first), *const end = steps + (all->steps->len - first);
  for (int a = 0; a < kernel->array_count; a++) {
    BruteBox box = steps->boxes[a];
    for (BruteStep *step = steps; step < end; step++) brute_join(&kernel->arrays[a], &box, &step->boxes[a]);
    const bool is_put = kernel->arrays[a].direction == DIRECTION_PUT && kernel->arrays[a].home != HOME_SCRATCHPAD;
    for (BruteStep *step = steps; step < end && is_put; step++) step->boxes[a] = box;
    if (first == 0) all->whole[a] = box;
    brute_join(&kernel->arrays[a], &all->whole[a], &box);
  }
  all->tiles++;
}

// Output loops come first, in the schedule's order. Reduction loops obey that only where partial sums may spill.
static int sort_loops(const Scenario *scenario, const BruteSteps *all, int *loops) {
  const int *order = scenario->schedule.order, count = scenario->kernel.loop_count;
  int outputs = 0;
  for (int n = 0; n < count; n++)
    if (!all->reduces[order[n]]) loops[outputs++] = order[n];
  for (int n = 0, next = outputs; n < count; n++) {
    const int loop = scenario->schedule.partial_sums == PARTIAL_SUMS_SPILL ? order[n] : n;
    if (all->reduces[loop]) loops[next++] = loop;
  }
  return outputs;
}

void brute_steps(const Scenario *scenario, BruteSteps *all) {
  const Kernel *kernel = &scenario->kernel;
  const int count = kernel->loop_count;
  *all = (BruteSteps){.steps = g_array_new(FALSE, TRUE, sizeof(BruteStep))};
  for (int loop = 0; loop < count; loop++) {
    all->reduces[loop] = reduces(kernel, loop);
    all->places[loop] = (kernel->loops[loop].trips - 1) / scenario->schedule.tile[loop] + 1;
  }
  int loops[MAX_LOOPS] = {0};
  const int outputs = sort_loops(scenario, all, loops);
  int64_t zero[MAX_LOOPS] = {0}, last[MAX_LOOPS] = {0}, at[MAX_LOOPS] = {0};
  for (int n = 0; n < count; n++) last[n] = all->places[loops[n]] - 1;
  do {
    const guint first = all->steps->len;
    do {
      BruteStep step = {.tile = all->tiles};
      for (int n = 0; n < count; n++) step.place[loops[n]] = at[n];
      visit(scenario, &step);
      if (step.iterations > 0) g_array_append_val(all->steps, step);
    } while (brute_advance(at + outputs, zero, last + outputs, count - outputs));
    end_tile(kernel, first, all);
  } while (brute_advance(at, zero, last, outputs));
}
