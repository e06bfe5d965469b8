#include "analysis/validate/accuracy.h"

#include "base/statistics.h"

#include <glib.h>
#include <math.h>

double accuracy_error_percent(double modelled, double reference) {
  return modelled == reference ? 0 : 100 * (modelled - reference) / reference;
}

Accuracy accuracy_measure(const double *modelled, const double *reference, size_t rows) {
  g_autofree double *errors = g_new(double, rows);
  g_autofree double *sizes = g_new(double, rows);
  for (size_t row = 0; row < rows; row++) {
    errors[row] = accuracy_error_percent(modelled[row], reference[row]);
    sizes[row] = fabs(errors[row]);
  }
  return (Accuracy){.rows = rows,
                    .mean = statistics_mean(sizes, rows),
                    .median = statistics_percentile(sizes, rows, 50),
                    .p90 = statistics_percentile(sizes, rows, 90),
                    .worst = statistics_percentile(sizes, rows, 100),
                    .bias = statistics_mean(errors, rows),
                    .rank_correlation = statistics_rank_correlation(modelled, reference, rows)};
}
