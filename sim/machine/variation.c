#include "machine/variation.h"

#include "base/mix.h"

static uint64_t absorb(uint64_t hash, int64_t word) { return mix(hash + (uint64_t)word + MIX_STEP); }

// Evenly spread over -1 .. 1.
static double draw(const Core *core, int64_t step, int64_t purpose) {
  const Machine *machine = core->machine;
  const uint64_t run =
      absorb(absorb(0, machine->plan->scenario->platform.variation.seed), machine->options->repetition);
  return ldexp((double)(absorb(absorb(absorb(run, core->number), step), purpose) >> 11), -52) - 1;
}

double variation_of_compute(const Core *core, int64_t step) {
  const double fraction = core->machine->plan->scenario->platform.variation.compute;
  if (fraction == 0) return 1;
  double slowest = -1;
  for (int64_t member = 0; member < core->share.team; member++)
    slowest = fmax(slowest, draw(core, step, MAX_ARRAYS + member));
  return 1 + fraction * slowest;
}

double variation_of_transfer(const Core *core, int64_t step, int array) {
  const double fraction = core->machine->plan->scenario->platform.variation.transfer;
  return fraction == 0 ? 1 : 1 + fraction * draw(core, step, array);
}
