// It always simulates the schedule of which most can be hoped. When nothing is left that may beat the leader, it hopes
// for more, and so looks wider.
#include "search/simulated_search.h"

#include "search/correction.h"
#include "search/moves.h"

#include <math.h>
#include <string.h>

// How many standard deviations of the model's error are hoped for. It doubles from the first to the last.
static const double FIRST_DEVIATIONS = 1, LAST_DEVIATIONS = 16;

// Where the model's error is above the first, the number of simulations grows in proportion. Above the second so does
// the limit on their work, up to twice.
static const double USUAL_DEVIATION = 0.01, LARGE_DEVIATION = 0.05;

// So many neighbours in a row must be without hope before the search looks wider.
enum { PATIENCE = 500 };

// Neighbours are drawn for so many of the best, and mostly for the first few.
enum { PARENTS = 32 };

typedef struct {
  Trial *trial;
  Nearest nearest;
  double hope; // as of `nearest`
} Contender;

typedef struct {
  Trials *trials;
  Correction *correction;
  GSequence *queue; // Contender, by rising hope
  guint admitted;   // of the runnable trials
  double deviations;
} SimulatedSearch;

static int compare_hopes(gconstpointer first, gconstpointer second, gpointer unused G_GNUC_UNUSED) {
  const Contender *a = first, *b = second;
  if (a->hope != b->hope) return a->hope < b->hope ? -1 : 1;
  if (a->trial->predicted != b->trial->predicted) return a->trial->predicted < b->trial->predicted ? -1 : 1;
  return memcmp(&a->trial->point, &b->trial->point, sizeof(Point));
}

// A gain that is much smaller than a tie is not worth a simulation.
static double worth_beating(const Trials *trials) {
  return trials_to_beat(trials) / trials_margin(trials, TUNE_TIE / 6);
}

static void rate(void *contender, void *search) {
  Contender *rated = contender;
  const SimulatedSearch *rater = search;
  rated->hope = correction_hope(rater->correction, rated->trial, &rated->nearest, rater->deviations);
}

static void admit_new_trials(SimulatedSearch *search) {
  const Trials *trials = search->trials;
  for (; search->admitted < trials->runnable->len; search->admitted++) {
    Trial *trial = trials->runnable->pdata[search->admitted];
    if (!isnan(trial->measured) || trial->bound >= worth_beating(trials)) continue;
    Contender *contender = g_new(Contender, 1);
    *contender = (Contender){trial, NO_NEAREST, 0};
    correction_update(search->correction, trial, &contender->nearest);
    rate(contender, search);
    g_sequence_insert_sorted(search->queue, contender, compare_hopes, NULL);
  }
}

// A simulation mostly lowers the hopes for the schedules around it, so only the first in the queue is rated afresh.
static bool simulate_next(SimulatedSearch *search) {
  admit_new_trials(search);
  while (!g_sequence_is_empty(search->queue)) {
    GSequenceIter *first = g_sequence_get_begin_iter(search->queue);
    Contender *contender = g_sequence_get(first);
    if (contender->hope >= worth_beating(search->trials)) break;
    if (correction_update(search->correction, contender->trial, &contender->nearest)) {
      rate(contender, search);
      g_sequence_sort_changed(first, compare_hopes, NULL);
      search->trials->work += 1;
      continue;
    }
    trials_measure(search->trials, contender->trial);
    correction_learn(search->correction, contender->trial, &contender->nearest);
    g_sequence_remove(first);
    return true;
  }
  return false;
}

static void predict_neighbour(Trials *trials) {
  const guint rank = (guint)pow(MIN(trials->measured->len, PARENTS) + 1, g_rand_double(trials->random)) - 1;
  const Trial *parent = trials->measured->pdata[rank];
  Point point;
  trials->work += 1;
  if (move_draw(&trials->space, trials->random, false, &parent->point, &point))
    trials_predict_drawn(trials, &point, parent);
}

// The leader of the model, and then the plain schedule that a person would have tried.
static void simulate_leaders(Trials *trials) {
  Trial *best = NULL, *plain = NULL;
  for (guint tried = 0; tried < trials->runnable->len; tried++) {
    Trial *trial = trials->runnable->pdata[tried];
    if (best == NULL || trial->predicted < best->predicted) best = trial;
    if (trial->complexity == 0 && (plain == NULL || trial->predicted < plain->predicted)) plain = trial;
  }
  if (best != NULL) trials_measure(trials, best);
  if (plain != NULL && plain->bound < trials_to_beat(trials) && !tune_is_interrupted(&trials->options))
    trials_measure(trials, plain);
}

// A gain is possible while the leader is not at the bound.
static bool may_go_on(const Trials *trials, const Correction *correction, Allowance allowance, double first) {
  const Allowance left = allowance_at(allowance, trials, trials_to_beat(trials));
  const double tries = left.tries * fmax(1, correction_deviation(correction) / USUAL_DEVIATION);
  const double most = left.most * CLAMP(correction_deviation(correction) / LARGE_DEVIATION, 1, 2);
  return trials_may_work(trials, first + (trials->measured->len < tries ? most : left.least)) &&
         worth_beating(trials) > trials->least * trials_margin(trials, TUNE_TIE / 6);
}

void search_by_simulation(Trials *trials, Allowance allowance) {
  const double first = trials_work(trials);
  simulate_leaders(trials);
  if (trials->options.analytic) return;
  g_autoptr(Correction) correction = correction_new(trials);
  g_autoptr(GSequence) queue = g_sequence_new(g_free);
  SimulatedSearch search = {trials, correction, queue, 0, FIRST_DEVIATIONS};
  for (int hopeless = 0; may_go_on(trials, correction, allowance, first);) {
    const double before = trials_work(trials);
    hopeless = simulate_next(&search) ? 0 : hopeless + 1;
    // Neighbours get half as much work as simulations.
    const double until = trials_work(trials) + (trials_work(trials) - before) / 2;
    do predict_neighbour(trials);
    while (trials_may_work(trials, until));
    if (hopeless < PATIENCE * sqrt(trials->options.effort)) continue;
    if (search.deviations >= LAST_DEVIATIONS) return;
    hopeless = 0;
    search.deviations *= 2;
    g_sequence_foreach(queue, rate, &search);
    g_sequence_sort(queue, compare_hopes, NULL);
  }
}
