#include "search/allowance.h"

#include <math.h>

// The most work shrinks in proportion below the first gap, and the least below the second.
static const double WIDE_GAP = 0.05, NARROW_GAP = 0.015;

Allowance allowance_at(Allowance allowance, const Trials *trials, double value) {
  const double gap = value / trials->least - 1;
  allowance.least *= fmin(1, gap / (trials_margin(trials, NARROW_GAP) - 1));
  allowance.most = fmax(allowance.least, allowance.most * fmin(1, gap / (trials_margin(trials, WIDE_GAP) - 1)));
  return allowance;
}
