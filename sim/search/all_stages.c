// Runs the stages of a search in order, and divides the work among them.
#include "search/tune_search.h"

#include <math.h>

// The work of each stage for a kernel of one or two free loops.
static const double EXPLORING_WORK = 100e3, DECIDING_WORK = 220e3, TRIMMING_WORK = 60e3;

// Most searches need little or none of these.
static const double ROUND_TILES_WORK = 2e6, CONFIRMING_WORK = 2e6;

Trial *search_all(Trials *trials) {
  const double effort = trials->options.effort;
  const bool many_loops = trials->space.loop_count > 2;
  g_autoptr(GPtrArray) round_tiles = search_round_tiles(trials, effort * ROUND_TILES_WORK);
  search_explore(trials, effort * EXPLORING_WORK * (many_loops ? 3 : 1));
  if (trials->runnable->len == 1) return trials->runnable->pdata[0];
  const double limit = trials->work + effort * DECIDING_WORK * (many_loops ? 2 : 1);
  search_decide(trials, limit - trials->work);
  // Where runs are too long to simulate, the model decides, and gets the work that is left.
  if (trials->unsimulated > 0 && trials_may_work(trials, limit)) {
    search_explore(trials, limit - trials->work);
    search_decide(trials, 0);
  }
  search_confirm(trials, round_tiles, effort * CONFIRMING_WORK);
  return isinf(trials->ceiling) ? search_trim(trials, effort * TRIMMING_WORK * (many_loops ? 4 : 1))
                                : trials_leader(trials);
}
