// Runs the stages of a search in order, and divides the work among them.
#include "search/stages.h"

#include <math.h>

// The most work of each stage, at the usual effort.
static const double MODEL_WORK = 130e3, SIMULATION_WORK = 170e3, SELECTION_WORK = 80e3;

Trial *search_run(Trials *trials) {
  const double effort = trials->options.effort;
  if (trials->least >= trials->ceiling) return NULL;
  search_by_model(trials, trials_work(trials) + effort * MODEL_WORK);
  if (trials->runnable->len <= 1) return trials->runnable->len == 1 ? trials->runnable->pdata[0] : NULL;
  search_by_simulation(trials, trials_work(trials) + effort * SIMULATION_WORK);
  if (isfinite(trials->ceiling)) return trials_leader(trials);
  return search_select(trials, trials_work(trials) + effort * SELECTION_WORK);
}
