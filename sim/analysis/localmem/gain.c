#include "analysis/localmem/gain.h"

#include "base/statistics.h"

#include <math.h>

static const double CLEAR_MARGIN = 0.1;

const char *gain_label(double gain) { return gain > 1 ? "gains" : gain < 1 ? "loses" : "even"; }

const char *gain_trend_name(GainTrend trend) {
  static const char *const NAMES[TRENDS] = {"always gains", "always loses", "varies"};
  return NAMES[trend];
}

GArray *gain_patterns(const Database *database, GainTrend trend) {
  GArray *numbers = g_array_new(FALSE, FALSE, sizeof(int));
  for (guint place = 0; place < database->len;) {
    const int number = database_entry(database, place)->pattern.number;
    bool always_gains = true, always_loses = true;
    for (; place < database->len && database_entry(database, place)->pattern.number == number; place++) {
      always_gains = always_gains && entry_gain(database_entry(database, place)) > 1;
      always_loses = always_loses && entry_gain(database_entry(database, place)) < 1;
    }
    if (trend == (always_gains ? TREND_ALWAYS_GAINS : always_loses ? TREND_ALWAYS_LOSES : TREND_VARIES))
      g_array_append_val(numbers, number);
  }
  return numbers;
}

static double relative_error(double simulated, double measured) { return fabs(simulated / measured - 1); }

Agreement gain_compare(const Database *simulated, const Database *measured, int64_t size, GString *wrong) {
  double our_gains[MAX_PATTERNS], their_gains[MAX_PATTERNS];
  double gain_errors[MAX_PATTERNS], bandwidth_errors[2 * MAX_PATTERNS];
  Agreement agreement = {0};
  size_t count = 0;
  for (Pattern pattern = {0}; pattern_next(&pattern);) {
    const Entry *ours = database_find(simulated, pattern.number, size);
    const Entry *theirs = database_find(measured, pattern.number, size);
    if (ours == NULL || theirs == NULL) continue;
    const double our_gain = entry_gain(ours), their_gain = entry_gain(theirs);
    our_gains[count] = our_gain;
    their_gains[count] = their_gain;
    gain_errors[count] = relative_error(our_gain, their_gain);
    bandwidth_errors[2 * count] = relative_error(ours->direct, theirs->direct);
    bandwidth_errors[2 * count + 1] = relative_error(ours->local, theirs->local);
    count++;
    if (fabs(their_gain - 1) <= CLEAR_MARGIN) continue;
    agreement.clear_verdicts++;
    if ((our_gain - 1) * (their_gain - 1) > 0) continue;
    agreement.wrong_verdicts++;
    g_string_append_printf(wrong, "%s%d", wrong->len > 0 ? " " : "", pattern.number);
  }
  agreement.patterns = (int64_t)count;
  agreement.rank_correlation = statistics_rank_correlation(our_gains, their_gains, count);
  agreement.gain_error = statistics_percentile(gain_errors, count, 50);
  agreement.bandwidth_error = statistics_percentile(bandwidth_errors, 2 * count, 50);
  return agreement;
}
