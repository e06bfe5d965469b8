// Whether local memory pays, for each pattern of a database, and how far two databases agree on it.
#pragma once

#include "analysis/localmem/database.h"

typedef enum { TREND_ALWAYS_GAINS, TREND_ALWAYS_LOSES, TREND_VARIES } GainTrend;
enum { TRENDS = TREND_VARIES + 1 };

// "gains", "loses", or "even" for a ratio of exactly 1.
const char *gain_label(double gain);

const char *gain_trend_name(GainTrend trend);

// The numbers of the patterns that show this trend over their sizes, as int.
GArray *gain_patterns(const Database *database, GainTrend trend);

// Over the patterns that both databases hold at one size.
typedef struct {
  int64_t patterns;
  double rank_correlation;                // of the gains
  double gain_error, bandwidth_error;     // the median of |simulated / measured - 1|
  int64_t clear_verdicts, wrong_verdicts; // where the measured gain is beyond ±10%
} Agreement;

// Appends the numbers of the patterns with a wrong verdict to `wrong`.
Agreement gain_compare(const Database *simulated, const Database *measured, int64_t size, GString *wrong);
