#include "machine/variation.h"

#include "base/mix.h"

static uint64_t absorb(uint64_t hash, int64_t word) { return mix(hash + (uint64_t)word + MIX_STEP); }

// Evenly spread over -1 .. 1.
static double draw(const Core *core, int64_t step, int64_t purpose) {
  const Launch *launch = core->launch;
  const uint64_t run =
      absorb(absorb(0, core->plan->scenario->platform.variation.seed), launch->machine->options->repetition);
  return ldexp((double)(absorb(absorb(absorb(run, core->plan->first_worker + core->workers.worker), step), purpose) >>
                        11),
               -52) -
         1;
}

double variation_of_compute(const Core *core, double fraction) {
  double slowest = -1;
  for (int64_t member = 0; member < core->share.team; member++)
    slowest = fmax(slowest, draw(core, core->index, MAX_ARRAYS + member));
  return 1 + fraction * slowest;
}

double variation_of_transfer(const Port *port, int64_t step) {
  return 1 + port->variation * draw(port->core, step, port->stream);
}
