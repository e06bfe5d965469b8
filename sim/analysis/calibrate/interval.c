#include "analysis/calibrate/interval.h"

#include "analysis/calibrate/descent.h"
#include "analysis/calibrate/global_search.h"
#include "analysis/calibrate/identifiability.h"
#include "analysis/calibrate/surrogate_correction.h"
#include "sweep/parallel.h"

#include <math.h>
#include <string.h>

enum { MAX_PROBES = 14 };
static const double PROFILE_PRECISION = 0.05;
static const double CLOSE_ENOUGH = 0.12; // to a profile_distance of 1, for the end to be extrapolated
static const double SEARCH_SLACK = 0.5;  // in units of noise: a descent stops short of the least loss
static const double NO_LIMIT = 1e3;      // times the unknown's scale

typedef struct {
  Objective *objective;
  Fit fit;
  double allowed_rise; // of the loss, within an interval
  const Identifiability *identifiabilities;
  double ends[2 * MAX_UNKNOWNS]; // low and high, as far as they are known
} Profile;

// Student's t at 97.5%, by its expansion around the normal quantile; the series is poor below 3 degrees of freedom.
static double student_quantile(int freedom) {
  if (freedom < 3) return freedom == 2 ? 4.303 : 12.706;
  const double n = freedom;
  return 1.959964 + (2.372272 + (2.822499 + (2.555850 + 1.589534 / n) / n) / n) / n;
}

// The distance of a fit from the best one, scaled to be 1 at an interval's end. It is linear in the value where the
// loss is a parabola.
static double profile_distance_of(const Profile *profile, const Fit *fit) {
  return sqrt(fmax(fit->loss - profile->fit.loss, 0) / profile->allowed_rise);
}

// A cost that is masked at the best fit may replace the one being lowered. Its slope is 0, so a descent would not find
// that.
static void try_hidden_costs(const Profile *profile, Fit *best) {
  for (int u = 0; u < best->count && profile_distance_of(profile, best) > 1 - CLOSE_ENOUGH; u++) {
    Fit trial = *best;
    if (profile->identifiabilities[u].shows || !unknown_is_smooth(&trial.unknowns[u]) ||
        !search_reveal(profile->objective, &trial, u))
      continue;
    descent_run(profile->objective, &trial, PROFILE_PRECISION);
    if (trial.loss < best->loss) *best = trial;
  }
}

// The others start from `inside`, which follows the search for as long as that stays within the interval.
static double profile_distance(const Profile *profile, Fit *inside, int position, double value) {
  Fit trial = *inside;
  trial.unknowns[position].value = value;
  trial.unknowns[position].held = true;
  descent_run(profile->objective, &trial, PROFILE_PRECISION);
  if (value < profile->fit.unknowns[position].value) try_hidden_costs(profile, &trial);
  // Two integers may compensate for each other only in steps of several units. They are relaxed to fractions, or the
  // interval would end at the first value in between.
  trial.loss = descent_relaxed_loss(profile->objective, &trial);
  const double remote = profile_distance_of(profile, &trial);
  if (remote < 1) *inside = trial;
  return remote;
}

typedef struct {
  double distance, profile_distance;
} Probe;

static double next_distance(Probe inner, Probe outer) {
  if (isinf(outer.distance)) return inner.distance * CLAMP(1.05 / inner.profile_distance, 1.1, 6);
  const double share = (1 - inner.profile_distance) / (outer.profile_distance - inner.profile_distance);
  return inner.distance + (outer.distance - inner.distance) * CLAMP(share, inner.distance > 0 ? 0.15 : 0.01, 0.9);
}

// Searches outwards from a fit that lies within the interval.
static double find_end(const Profile *profile, const Fit *start, int position, double direction) {
  const Unknown *unknown = &start->unknowns[position];
  const bool whole = unknown->whole;
  const double size = unknown_size(unknown);
  const double limit = unknown_allowed(unknown, direction * NO_LIMIT * size);
  const double key_end = direction > 0 ? unknown->key->most : unknown->key->least;
  const bool has_no_floor = whole || unknown_is_param(unknown); // any other value ends at 0
  const double open_end = (has_no_floor ? limit == key_end : direction < 0) ? key_end : direction * INFINITY;
  const double room = fabs(limit - unknown->value);
  Fit inside = *start;
  Probe inner = {0, 0}, outer = {INFINITY, INFINITY};
  double distance = size / 40;
  for (int probes = 0; probes < MAX_PROBES; probes++, distance = next_distance(inner, outer)) {
    if (inner.distance == room) return open_end;
    if (whole && outer.distance - inner.distance <= 1) break;
    distance = fmin(whole ? CLAMP(round(distance), inner.distance + 1, outer.distance - 1) : distance, room);
    const double value = distance == room ? limit : unknown->value + direction * distance;
    const Probe probe = {distance, profile_distance(profile, &inside, position, value)};
    if (!whole && fabs(probe.profile_distance - 1) < CLOSE_ENOUGH && distance < room)
      return unknown->value + direction * fmin(distance / probe.profile_distance, room);
    *(probe.profile_distance < 1 ? &inner : &outer) = probe;
  }
  if (isinf(outer.distance)) return direction > 0 || has_no_floor ? open_end : limit;
  if (!whole && isinf(outer.profile_distance)) return unknown->value + direction * inner.distance;
  return unknown->value + direction * (outer.distance - whole);
}

static bool find_near_end(int end, void *output, void *context, G_GNUC_UNUSED GError **error) {
  const Profile *profile = context;
  *(double *)output = find_end(profile, &profile->fit, end / 2, end % 2 ? 1 : -1);
  return true;
}

// Moves an end outwards if the loss is low enough again somewhere beyond it.
static bool find_far_end(int end, void *output, void *context, G_GNUC_UNUSED GError **error) {
  const Profile *profile = context;
  const int position = end / 2;
  const double direction = end % 2 ? 1 : -1;
  double *found = output;
  *found = profile->ends[end];
  const Unknown *unknown = &profile->fit.unknowns[position];
  if (!unknown_is_smooth(unknown) || profile->identifiabilities[position].unique > RIDGE_SHARE) return true;
  for (int far = -2; far < FAR_VALUES && isfinite(*found); far++) {
    const double just_beyond = *found + (*found - unknown->value) / 4;
    const double value = unknown_allowed(unknown, far == -2   ? just_beyond
                                                  : far == -1 ? 0
                                                              : search_far_value(unknown, far));
    Fit other = profile->fit;
    if ((value - *found) * direction > 0 && profile_distance(profile, &other, position, value) < 1)
      *found = find_end(profile, &other, position, direction);
  }
  return true;
}

bool intervals_find(Objective *objective, const Fit *fit, Interval *intervals, GError **error) {
  const double quantile = student_quantile(objective->rows - fit_free_count(fit));
  g_autofree Identifiability *identifiabilities = identifiability_measure(objective, fit);
  Profile profile = {
      objective, *fit, (quantile * quantile + SEARCH_SLACK) * objective_noise(objective, fit), identifiabilities, {0}};
  fit_free_all(&profile.fit);
  objective_score(objective, &profile.fit);
  double ends[2 * MAX_UNKNOWNS];
  if (!parallel_map((ParallelOptions){.workers = objective->workers, .unit = "interval ends"}, 2 * fit->count,
                    find_near_end, &profile, ends, sizeof *ends, error))
    return false;
  memcpy(profile.ends, ends, 2 * (size_t)fit->count * sizeof *ends);
  // Slope corrections are valid only near the fit, and their noise would end a flat ridge of the loss too early.
  correction_remove_slopes(objective, fit);
  objective_score(objective, &profile.fit);
  if (!parallel_map((ParallelOptions){.workers = objective->workers, .unit = "interval ends"}, 2 * fit->count,
                    find_far_end, &profile, ends, sizeof *ends, error))
    return false;
  for (int u = 0; u < fit->count; u++) intervals[u] = (Interval){ends[2 * u], ends[2 * u + 1]};
  return true;
}
