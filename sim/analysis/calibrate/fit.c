#include "analysis/calibrate/fit.h"

#include "base/number.h"

#include <math.h>
#include <string.h>

// A cost below this fraction of its scale is treated as 0.
static const double NEGLIGIBLE = 1e-6;

int fit_find(const Fit *fit, const char *name) {
  for (int u = 0; u < fit->count; u++)
    if (strcmp(fit->unknowns[u].name, name) == 0) return u;
  return -1;
}

int fit_entries(const Fit *fit, int first) {
  int end = first;
  while (end < fit->count && fit->unknowns[end].name == fit->unknowns[first].name) end++;
  return end - first;
}

void fit_insert(Fit *fit, int position, Unknown unknown) {
  g_assert(fit->count < MAX_UNKNOWNS);
  Unknown *place = &fit->unknowns[position];
  memmove(place + 1, place, (size_t)(fit->count++ - position) * sizeof *place);
  *place = unknown;
}

void fit_remove(Fit *fit, int position, int count) {
  Unknown *place = &fit->unknowns[position];
  fit->count -= count;
  memmove(place, place + count, (size_t)(fit->count - position) * sizeof *place);
}

Curve fit_curve(const Fit *fit, int first) {
  const Unknown *entries = &fit->unknowns[first];
  Curve curve = {.count = entries->at > 1,
                 .points = {{1, unknown_is_alpha(entries) ? entries->value / (double)entries->at : 0}}};
  for (int e = 0; e < fit_entries(fit, first); e++) {
    curve.points[curve.count].at = entries[e].at;
    curve.points[curve.count++].value = entries[e].value;
  }
  return curve;
}

char *fit_value_text(const Fit *fit, int first) {
  if (isnan(fit->unknowns[first].value)) return NULL;
  const Curve curve = fit_curve(fit, first);
  char number[NUMBER_TEXT_SIZE];
  GString *text = g_string_new(NULL);
  for (int p = 0; p < curve.count; p++) {
    if (curve.count > 1) g_string_append_printf(text, "%s%" G_GINT64_FORMAT ": ", p ? ", " : "{", curve.points[p].at);
    number_format(curve.points[p].value, number);
    g_string_append(text, number);
  }
  return g_string_free(g_string_append(text, curve.count > 1 ? "}" : ""), FALSE);
}

char *fit_label(const Fit *fit, int position) {
  const Unknown *unknown = &fit->unknowns[position];
  if (unknown->at == 1 && fit_entries(fit, position) == 1) return g_strdup(unknown->name);
  return g_strdup_printf("%s[%" G_GINT64_FORMAT "]", unknown->name, unknown->at);
}

int fit_free_count(const Fit *fit) {
  int count = 0;
  for (int u = 0; u < fit->count; u++) count += !fit->unknowns[u].held;
  return count;
}

bool fit_has_free_integer(const Fit *fit) {
  for (int u = 0; u < fit->count; u++)
    if (unknown_is_free_integer(&fit->unknowns[u])) return true;
  return false;
}

bool unknown_is_smooth(const Unknown *unknown) { return !unknown->held && !unknown->whole; }

bool unknown_is_free_integer(const Unknown *unknown) { return !unknown->held && unknown->whole; }

bool unknown_is_param(const Unknown *unknown) { return g_str_has_prefix(unknown->name, "kernel.params."); }

bool unknown_is_cost(const Unknown *unknown) {
  return unknown_is_smooth(unknown) &&
         (unknown_is_param(unknown) ? unknown->proportional : unknown->key->unit != UNIT_HERTZ);
}

bool unknown_needs_scan(const Unknown *unknown) {
  return !unknown->held && (unknown->whole || (unknown_is_param(unknown) && !unknown->proportional));
}

bool unknown_is_alpha(const Unknown *unknown) {
  return unknown->key->type == KEY_TABLE && g_str_has_suffix(unknown->name, ".per_byte");
}

double unknown_size(const Unknown *unknown) { return fmax(fabs(unknown->value), unknown->scale); }

double unknown_allowed(const Unknown *unknown, double value) {
  const Key *key = unknown->key;
  const double least = NEGLIGIBLE * unknown->scale;
  if (unknown->whole) return CLAMP(round(value), key->least, key->most) + 0.0; // never -0
  if ((unknown_is_param(unknown) ? fabs(value) : value) < least) value = unknown_is_alpha(unknown) ? least : 0;
  return CLAMP(value, key->least, key->most);
}

void fit_free_all(Fit *fit) {
  for (Unknown *unknown = fit->unknowns; unknown < fit->unknowns + fit->count; unknown++) {
    unknown->held = false;
    if (isnan(unknown->value)) unknown->value = 0;
  }
}
