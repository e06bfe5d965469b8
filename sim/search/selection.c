// It finds the plainest of the ties, and makes sure that this owes its place neither to a short sample nor to luck.
#include "search/selection.h"

#include "base/count.h"
#include "scenario/copy.h"
#include "search/correction.h"
#include "search/moves.h"

#include <math.h>
#include <string.h>

// Among equally plain schedules, those within this fraction of the best go to fewer cores and less scratchpad.
static const double RESOURCE_TIE = 0.001;

// A finalist is run again with a cost that is higher by this fraction. It has been lucky if it loses over twice that.
static const double PERTURBATION = 0.01;

// Nobody saves scratchpad at the price of more steps than this on each core.
static const int64_t MANY_STEPS = 2000;

enum { PATIENCE = 300, MOST_FINALISTS = 12 };

// Negative if `a` is plainer or, failing that, takes fewer cores or less scratchpad. Only a trial equals itself.
static int compare_plainness(const Trial *a, const Trial *b) {
  const Point *p = &a->point, *q = &b->point;
  const int64_t keys[][2] = {{a->complexity, b->complexity},
                             {p->cores, q->cores},
                             {MAX(a->steps, MANY_STEPS * p->cores), MAX(b->steps, MANY_STEPS * q->cores)},
                             {a->bytes, b->bytes},
                             {p->buffers[TIER_SCRATCHPAD], q->buffers[TIER_SCRATCHPAD]}};
  for (size_t key = 0; key < G_N_ELEMENTS(keys); key++)
    if (keys[key][0] != keys[key][1]) return count_compare(keys[key][0], keys[key][1]);
  if (a->measured < b->measured || a->measured > b->measured) return a->measured < b->measured ? -1 : 1;
  const int order = memcmp(p->order, q->order, sizeof p->order);
  return order != 0 ? order : memcmp(p, q, sizeof *p);
}

static Trial *measured_at(const Trials *trials, guint rank) { return trials->measured->pdata[rank]; }

// The most that a schedule of this complexity may score and still win.
static double worst_tie(const Trials *trials, int complexity) {
  const double worst = trial_score(trials_leader(trials)) * trials_margin(trials, TUNE_TIE);
  for (guint rank = 0; rank < trials->measured->len && trial_score(measured_at(trials, rank)) < worst; rank++)
    if (measured_at(trials, rank)->complexity <= complexity)
      return fmin(worst, trial_score(measured_at(trials, rank)) * trials_margin(trials, RESOURCE_TIE));
  return worst;
}

Trial *search_winner(const Trials *trials) {
  Trial *winner = trials_leader(trials);
  const double worst = worst_tie(trials, -1);
  for (guint rank = 1; rank < trials->measured->len && trial_score(measured_at(trials, rank)) <= worst; rank++) {
    Trial *trial = measured_at(trials, rank);
    if (compare_plainness(trial, winner) < 0 && trial_score(trial) <= worst_tie(trials, trial->complexity))
      winner = trial;
  }
  return winner;
}

// Whether the trial is plainer than `other`, and is expected to tie.
static bool may_replace(Trials *trials, Correction *correction, const Trial *trial, const Trial *other,
                        Nearest *nearest) {
  *nearest = NO_NEAREST;
  if (!isnan(trial->measured) || compare_plainness(trial, other) >= 0) return false;
  const double worst = worst_tie(trials, trial->complexity);
  if (trial->bound > worst) return false;
  correction_update(correction, trial, nearest);
  return correction_hope(correction, trial, nearest, trials->options.analytic ? 0 : 0.5) <= worst;
}

// Goes by the corrected model to ever plainer schedules, first among those known and then among neighbours.
static Trial *predict_plainest(Trials *trials, Correction *correction, Trial *at, double limit) {
  Nearest nearest;
  trials->work += trials->runnable->len * 0.02;
  for (guint tried = 0; tried < trials->runnable->len; tried++)
    if (may_replace(trials, correction, trials->runnable->pdata[tried], at, &nearest))
      at = trials->runnable->pdata[tried];
  for (int idle = 0; idle < PATIENCE && trials_may_work(trials, limit); idle++) {
    Point point;
    if (!move_draw(&trials->space, trials->random, idle % 2 == 0, &at->point, &point)) continue;
    Trial *trial = trials_predict(trials, &point);
    if (isinf(trial->predicted) || !may_replace(trials, correction, trial, at, &nearest)) continue;
    at = trial;
    idle = 0;
  }
  return at;
}

// Returns whether the point, normalised, has taken the winner's place.
static bool try_instead(Trials *trials, const Trial *winner, Point point) {
  space_normalise(&trials->space, &point);
  Trial *trial = trials_predict(trials, &point);
  if (trial->bound <= worst_tie(trials, trial->complexity)) trials_measure(trials, trial);
  return search_winner(trials) != winner;
}

// Buffers that do nothing are common, and the model cannot always tell. So fewer are simply tried.
static bool try_fewer_buffers(Trials *trials, const Trial *winner) {
  const Space *space = &trials->space;
  Point point = winner->point;
  int32_t *depths[MAX_ARRAYS + TIERS];
  int count = 0;
  for (const int *a = space->buffered.at; a < space->buffered.at + space->buffered.count; a++)
    depths[count++] = &point.array_buffers[*a];
  if (space->free.buffers) depths[count++] = &point.buffers[TIER_SCRATCHPAD];
  if (space->free.middle_buffers) depths[count++] = &point.buffers[TIER_MIDDLE];
  for (int number = 0; number < count && !tune_is_interrupted(&trials->options); number++) {
    const int32_t depth = *depths[number];
    // For an array, 0 is the common number.
    for (int32_t fewer = number < space->buffered.count ? 0 : 2; fewer < depth; fewer = MAX(2, 2 * fewer)) {
      *depths[number] = fewer;
      if (try_instead(trials, winner, point)) return true;
    }
    *depths[number] = depth;
  }
  return false;
}

static void simplify(Trials *trials, double limit) {
  g_autoptr(Correction) correction = correction_new(trials);
  while (trials_may_work(trials, limit)) {
    Trial *winner = search_winner(trials);
    Trial *plainer = predict_plainest(trials, correction, winner, (trials_work(trials) * 3 + limit) / 4);
    if (plainer == winner) return;
    Nearest nearest = NO_NEAREST;
    correction_update(correction, plainer, &nearest);
    trials_measure(trials, plainer);
    correction_learn(correction, plainer, &nearest);
  }
}

static void raise_bus_costs(Scenario *scenario) {
  for (BusCosts *bus = scenario->platform.bus.costs; bus < scenario->platform.bus.costs + DIRECTIONS; bus++) {
    for (int point = 0; point < bus->per_byte.count; point++) bus->per_byte.points[point].value *= 1 + PERTURBATION;
    bus->concurrent_per_byte *= 1 + PERTURBATION;
  }
}

static void raise_core_costs(Scenario *scenario) {
  scenario->kernel.compute *= 1 + PERTURBATION;
  formula_scale(&scenario->kernel.compute_per_step, 1 + PERTURBATION);
  for (DmaCosts *dma = scenario->platform.dma.costs; dma < scenario->platform.dma.costs + DIRECTIONS; dma++)
    dma->issue *= 1 + PERTURBATION;
}

// A lucky trial is then ranked by its worse result, less what the higher cost explains.
static void check_luck(Trials *trials, Trial *trial, double work) {
  static void (*const RAISE[])(Scenario * scenario) = {raise_bus_costs, raise_core_costs};
  double floor = G_MINDOUBLE;
  for (size_t cost = 0; cost < G_N_ELEMENTS(RAISE); cost++) {
    g_autofree Scenario *perturbed = scenario_copy(&trials->space.scenario);
    RAISE[cost](perturbed);
    const double value = trials_screen_in(trials, trial, perturbed, work);
    if (value > trial->measured * trials_margin(trials, 2 * PERTURBATION))
      floor = fmax(floor, value / trials_margin(trials, PERTURBATION));
  }
  trials_set_floor(trials, trial, floor);
}

Trial *search_select(Trials *trials, double limit) {
  const double work = limit - trials_work(trials);
  if (trials_may_work(trials, limit)) simplify(trials, limit - work / 2);
  while (trials_may_work(trials, limit + work) && try_fewer_buffers(trials, search_winner(trials))) continue;
  if (trials->options.analytic) return search_winner(trials);
  // A sample's error decides among near ties, so finalists get longer runs until the winner has had one.
  for (int finalists = 0; finalists < MOST_FINALISTS && trials_may_work(trials, limit + work * 2); finalists++) {
    Trial *winner = search_winner(trials);
    if (winner->floor > 0) break;
    trials_screen(trials, winner, work / 3);
    if (search_winner(trials) == winner) check_luck(trials, winner, work / 6);
  }
  return search_winner(trials);
}
