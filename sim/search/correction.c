#include "search/correction.h"

#include <math.h>

// The misses of two schedules are correlated by 1/e if they differ by this many doublings or changes of an option.
static const double CORRELATION_DISTANCE = 3;

// A neighbour explains at most this share of a miss's variance: one size may divide its loop, and the next not.
static const double MOST_EXPLAINED = 0.9;

// The model's standard deviation, before anything has been simulated. It weighs as much as one simulation.
static const double PRIOR_DEVIATION = 0.05;

static const double COMPARISON_WORK = 0.015;

enum { MOST_FEATURES = 4 * MAX_LOOPS + OPTIONS + 5 };

struct Correction {
  Trials *trials;
  GArray *features; // of float: those of each simulated trial, one after another
  GArray *misses;   // of double
  double squares;   // of the surprises, each divided by what its distance leads one to expect
};

// Returns how many there are, which is the same for all points of a space.
static int describe(const Space *space, const Point *point, float *features) {
  const int loops = space->scenario.kernel.loop_count;
  float *next = features;
  for (int loop = 0; loop < loops; loop++) {
    *next++ = log2f((float)point->tile[TIER_SCRATCHPAD][loop]);
    if (space->gridded.count > 0) *next++ = log2f((float)point->grid[loop]);
    if (space->tiled[TIER_MIDDLE].count > 0) *next++ = log2f((float)point->tile[TIER_MIDDLE][loop]);
  }
  for (int place = 0; place < loops; place++) next[point->order[place]] = (float)place / (float)loops;
  next += loops;
  for (int option = 0; option < OPTIONS; option++)
    if (offers_choice(&space->offers, (Option)option)) *next++ = point->option[option];
  *next++ = log2f((float)point->cores);
  for (int tier = 0; tier < TIERS; tier++) *next++ = log2f((float)point->buffers[tier]);
  *next = 0;
  for (const int *a = space->buffered.at; a < space->buffered.at + space->buffered.count; a++)
    if (point->array_buffers[*a] > 0)
      *next += log2f((float)point->array_buffers[*a] / (float)point->buffers[TIER_SCRATCHPAD]) / 2;
  next++;
  // Cores with equally many tiles tend to stay in step, and the others to drift apart.
  *next++ = (float)(!point->option[OPTION_GRID] && space_tiles(space, point) % space_workers(space, point) != 0);
  return (int)(next - features);
}

Correction *correction_new(Trials *trials) {
  Correction *correction = g_new(Correction, 1);
  *correction = (Correction){.trials = trials,
                             .features = g_array_new(FALSE, FALSE, sizeof(float)),
                             .misses = g_array_new(FALSE, FALSE, sizeof(double)),
                             .squares = pow(trials_margin(trials, PRIOR_DEVIATION) - 1, 2)};
  // Only the best matter to what is tried next.
  enum { MOST_RECALLED = 200 };
  for (guint rank = 0; rank < MIN(trials->measured->len, MOST_RECALLED); rank++) {
    Nearest nearest = NO_NEAREST;
    correction_update(correction, trials->measured->pdata[rank], &nearest);
    correction_learn(correction, trials->measured->pdata[rank], &nearest);
  }
  return correction;
}

void correction_free(Correction *correction) {
  g_array_unref(correction->features);
  g_array_unref(correction->misses);
  g_free(correction);
}

bool correction_update(Correction *correction, const Trial *trial, Nearest *nearest) {
  if (nearest->compared == correction->misses->len) return false;
  float own[MOST_FEATURES];
  const int count = describe(&correction->trials->space, &trial->point, own);
  correction->trials->work += COMPARISON_WORK * (count + correction->misses->len - nearest->compared);
  for (; nearest->compared < correction->misses->len; nearest->compared++) {
    const float *other = &g_array_index(correction->features, float, nearest->compared *count);
    float distance = 0;
    for (int feature = 0; feature < count; feature++) distance += fabsf(own[feature] - other[feature]);
    if (distance >= nearest->distance) continue;
    nearest->distance = distance;
    nearest->miss = g_array_index(correction->misses, double, nearest->compared);
  }
  return true;
}

static double correlation(const Nearest *nearest) { return exp(-nearest->distance / CORRELATION_DISTANCE); }

static double unexplained(const Nearest *nearest) { return sqrt(1 - MOST_EXPLAINED * pow(correlation(nearest), 2)); }

void correction_learn(Correction *correction, const Trial *trial, const Nearest *nearest) {
  if (trial->basis == BASIS_MODEL || trial->predicted == 0) return;
  float features[MOST_FEATURES];
  const double miss = log(trial->measured / trial->predicted);
  correction->squares += pow((miss - correlation(nearest) * nearest->miss) / unexplained(nearest), 2);
  g_array_append_vals(correction->features, features,
                      (guint)describe(&correction->trials->space, &trial->point, features));
  g_array_append_val(correction->misses, miss);
}

double correction_deviation(const Correction *correction) {
  return sqrt(correction->squares / (correction->misses->len + 1));
}

double correction_hope(const Correction *correction, const Trial *trial, const Nearest *nearest, double deviations) {
  const double miss =
      correlation(nearest) * nearest->miss - deviations * correction_deviation(correction) * unexplained(nearest);
  return fmax(trial->bound, trial->predicted * exp(miss));
}
