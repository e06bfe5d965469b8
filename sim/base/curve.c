#include "base/curve.h"

double curve_at(const Curve *curve, double at) {
  int above = 0;
  while (above < curve->count && (double)curve->points[above].at < at) above++;
  if (above == curve->count) return above == 0 ? 0 : curve->points[above - 1].value;
  const double to = (double)curve->points[above].at;
  if (above == 0 || to == at) return curve->points[above].value;
  const double from = (double)curve->points[above - 1].at, base = curve->points[above - 1].value;
  return base + (curve->points[above].value - base) * (at - from) / (to - from);
}

double curve_shared(const Curve *curve, double transfers) {
  if (curve->count == 0) return 0;
  const double last = (double)curve->points[curve->count - 1].at;
  return transfers > last ? curve->points[curve->count - 1].value * transfers / last : curve_at(curve, transfers);
}

double curve_sum(const Curve *curve) {
  double sum = 0;
  for (int point = 0; point < curve->count; point++) sum += curve->points[point].value;
  return sum;
}
