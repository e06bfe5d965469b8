// Makes sure that no schedule wins on a prediction alone over one that has been simulated.
#include "search/stages.h"

#include <math.h>

enum { CONFIRMED_LEADERS = 3, CONFIRMED_POWER_OF_TWO_TILES = 3 };

// A power-of-two tile is not simulated if its prediction is behind the leader by more than this factor.
static const double WIDEST_LAG = 1.05;

void search_confirm(Trials *trials, const GPtrArray *power_of_two_tiles, double work) {
  if (trials->options.analytic || trials_leader(trials) == NULL) return;
  const double limit = trials->work + work;
  for (int count = 0; count < CONFIRMED_LEADERS && trials_may_work(trials, limit); count++)
    if (trials_leader(trials)->basis != BASIS_MODEL || !trials_simulate(trials, trials_leader(trials), work / 2)) break;
  for (guint rank = 0;
       rank < MIN(power_of_two_tiles->len, CONFIRMED_POWER_OF_TWO_TILES) && trials_may_work(trials, limit); rank++) {
    Trial *trial = power_of_two_tiles->pdata[rank];
    double to_beat = trials->ceiling;
    for (guint m = 0; m < trials->measured->len; m++) {
      const Trial *other = trials->measured->pdata[m];
      if (other->basis != BASIS_MODEL) to_beat = fmin(to_beat, other->measured);
    }
    if (trial->basis == BASIS_MODEL && trial->predicted < to_beat * WIDEST_LAG && trials_bound(trials, trial) < to_beat)
      trials_simulate(trials, trial, work / 2);
  }
}

bool search_is_beaten(const Trials *trials, const Trial *winner) {
  return trial_score(winner) > search_slowest_tie(trials);
}

Trial *search_settle(Trials *trials, Trial *winner, Runner *run, void *context) {
  while (run(trials, winner, context)) {
    trials_drop_unsimulated(trials);
    if (!search_is_beaten(trials, winner)) break;
    winner = search_smallest_tie(trials);
  }
  return winner;
}
