#include "search/stages.h"

#include "search/model_search.h"
#include "search/selection.h"
#include "search/simulated_search.h"

#include <math.h>

// At the usual effort, a stage tries so many schedules, but takes no less work than the least and no more than the
// most. The model's number is for each choice of a size.
static const Allowance MODEL = {.tries = 800, .least = 80e3, .most = 350e3};
static const Allowance SIMULATION = {.tries = 60, .least = 150e3, .most = 500e3};
static const double SELECTION_WORK = 60e3;

static Allowance scaled(Allowance allowance, double effort) {
  return (Allowance){allowance.tries * effort, allowance.least * effort, allowance.most * effort};
}

Trial *search_run(Trials *trials) {
  const Space *space = &trials->space;
  const double effort = trials->options.effort;
  if (trials->least >= trials->ceiling) return NULL;
  Allowance model = scaled(MODEL, effort);
  model.tries *= 1 + space->tiled[TIER_SCRATCHPAD].count + space->tiled[TIER_MIDDLE].count + space->gridded.count / 2.0;
  search_by_model(trials, model);
  if (trials->runnable->len <= 1) return trials->runnable->len == 1 ? trials->runnable->pdata[0] : NULL;
  search_by_simulation(trials, scaled(SIMULATION, effort));
  if (isfinite(trials->ceiling)) return trials_leader(trials);
  return search_select(trials, trials_work(trials) + effort * SELECTION_WORK);
}
