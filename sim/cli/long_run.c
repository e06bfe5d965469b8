#include "cli/long_run.h"

#include "base/number.h"
#include "output/terminal.h"

#include <math.h>

// A run counts as long once it has taken this much, with as much again to go.
static const double LONG_RUN_SECONDS = 1.5;

const char *long_run_advice(const MachineOptions *options, bool may_predict) {
  if (options->tolerance > 0) return may_predict ? ". For a quicker answer, --analytic skips the simulation" : NULL;
  return may_predict ? ". For a quicker answer, --tolerance 0.1% extrapolates and --analytic skips the simulation"
                     : ". For a quicker answer, --tolerance 0.1% extrapolates";
}

bool long_run_watch(double fraction, void *long_run) {
  LongRun *run = long_run;
  // A further run, such as the one with spread starts, counts from 0 again.
  if (run->progress.unit == NULL || fraction < run->fraction) {
    progress_clear(&run->progress);
    run->progress = progress_start("%", 0, 100);
  }
  run->fraction = fraction;
  const double elapsed = (double)(g_get_monotonic_time() - run->progress.started) / G_USEC_PER_SEC;
  const double left = elapsed * (1 - fraction) / fraction;
  if (!run->advised && elapsed > LONG_RUN_SECONDS && left > LONG_RUN_SECONDS && fraction > 0) {
    run->advised = true;
    progress_clear(&run->progress);
    terminal_note("this run is %.2g%% done, with about %s left%s", 100 * fraction, number_seconds(ceil(left)).text,
                  run->advice != NULL ? run->advice : "");
  }
  progress_update(&run->progress, 100 * fraction);
  return true;
}
