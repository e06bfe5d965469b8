// How far a set of modelled times is from a set of reference times.
#pragma once

#include <stddef.h>

// Errors are in percent of the reference. All but the bias are of their size, whatever the sign.
typedef struct {
  size_t rows;
  double mean, median, p90, worst;
  double bias; // the mean with signs: above 0, the model is too slow
  double rank_correlation;
} Accuracy;

double accuracy_error_percent(double modelled, double reference);

Accuracy accuracy_measure(const double *modelled, const double *reference, size_t rows);
