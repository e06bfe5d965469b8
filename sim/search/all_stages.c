// Runs the stages of a search in order, and divides the work among them.
#include "search/stages.h"

#include <math.h>

// The work of each stage for a kernel of one or two free loops.
static const double ANALYTIC_WORK = 100e3, SIMULATED_WORK = 220e3, TIE_BREAK_WORK = 60e3;

// Most searches need little or none of these.
static const double POWER_OF_TWO_TILES_WORK = 2e6, CONFIRMING_WORK = 2e6;

Trial *search_all(Trials *trials) {
  const double effort = trials->options.effort;
  const bool many_loops = trials->space.loop_count > 2;
  g_autoptr(GPtrArray) power_of_two_tiles = search_power_of_two_tiles(trials, effort * POWER_OF_TWO_TILES_WORK);
  search_analytic(trials, effort * ANALYTIC_WORK * (many_loops ? 3 : 1));
  if (trials->runnable->len == 1) return trials->runnable->pdata[0];
  const double limit = trials->work + effort * SIMULATED_WORK * (many_loops ? 2 : 1);
  search_simulated(trials, limit - trials->work);
  // Where runs are too long to simulate, the model decides, and gets the work that is left.
  if (trials->unsimulated > 0 && trials_may_work(trials, limit)) {
    search_analytic(trials, limit - trials->work);
    search_simulated(trials, 0);
  }
  search_confirm(trials, power_of_two_tiles, effort * CONFIRMING_WORK);
  return isinf(trials->ceiling) ? search_break_ties(trials, effort * TIE_BREAK_WORK * (many_loops ? 4 : 1))
                                : trials_leader(trials);
}
