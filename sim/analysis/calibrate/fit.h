// The values that a calibration searches for. Plain data, copied by assignment.
#pragma once

#include "base/curve.h"
#include "settings/key.h"

enum { MAX_UNKNOWNS = 192 };

// A number to be found: a key's value, or one entry of its table. A table's entries stand together, in rising order.
typedef struct {
  const char *name; // the dotted key, interned
  const Key *key;
  int64_t at;        // the table's entry; 1 for a plain number
  double value;      // NaN leaves the key as the scenario has it
  double prior;      // what the scenario says, or NaN if it says nothing
  double scale;      // a value large enough to matter, which sizes the steps of a search
  bool held;         // the search leaves it alone
  bool whole;        // it takes no fractions
  bool proportional; // a param that acts as a cost does
} Unknown;

typedef struct {
  int count;
  Unknown unknowns[MAX_UNKNOWNS];
  double loss; // infinite if some row cannot run with these values
} Fit;

// The key's first entry, or -1.
int fit_find(const Fit *fit, const char *name);

// How many entries the key has, from its first.
int fit_entries(const Fit *fit, int first);

void fit_insert(Fit *fit, int position, Unknown unknown);
void fit_remove(Fit *fit, int position, int count);

// Below the first entry of α the total bandwidth stays that entry's, as it does past the last. Any other table that
// lacks an entry at 1 has 0 there.
Curve fit_curve(const Fit *fit, int first);

// The key's value as --set takes it, or NULL if it is left to the scenario. The caller frees it.
char *fit_value_text(const Fit *fit, int first);

// `platform.dma.setup`, or `platform.bus.per_byte[4]` for an entry of a table. The caller frees it.
char *fit_label(const Fit *fit, int position);

int fit_free_count(const Fit *fit);
bool fit_has_free_integer(const Fit *fit);

// Whether a search may move it by any small amount.
bool unknown_is_smooth(const Unknown *unknown);

// Whether a search may move it by whole steps.
bool unknown_is_free_integer(const Unknown *unknown);

bool unknown_is_param(const Unknown *unknown);

// Whether it is smooth, and the rows take longer in proportion to it.
bool unknown_is_cost(const Unknown *unknown);

// Whether its slopes may lead nowhere, so that values all over its range must be tried: a free integer, or a free param
// that is no cost.
bool unknown_needs_scan(const Unknown *unknown);

// Whether it is an α. That is never 0, since other costs of the bus are measured against it.
bool unknown_is_alpha(const Unknown *unknown);

// Its value without the sign, or its scale if that is larger.
double unknown_size(const Unknown *unknown);

// The nearest value that its key allows.
double unknown_allowed(const Unknown *unknown, double value);

// Lets every unknown vary, and starts those without a value at 0.
void fit_free_all(Fit *fit);
