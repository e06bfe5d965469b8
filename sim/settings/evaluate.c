// From settings to numbers and fields: the part of section.h that needs the params and the clock.
#include "settings/section.h"

#include "base/curve.h"
#include "base/number.h"
#include "settings/spelling.h"

#include <math.h>
#include <string.h>

enum { PARAMS_UNREAD = -1 };

void params_init(Params *params, const Section *section, const Key *key) {
  params->section = section;
  params->key = key;
  params->shared = NULL;
  params->count = PARAMS_UNREAD;
}

static int find_gathered(const Params *params, const char *name) {
  for (int p = 0; p < params->count; p++)
    if (strcmp(params->params[p].setting->name, name) == 0) return p;
  return -1;
}

// Returns the first param for which there is no room, or NULL.
static const Setting *gather_from(Params *params, const Section *section, const Key *key) {
  for (guint s = 0; section != NULL && s < section->settings->len; s++) {
    const Setting *setting = section_at(section, s);
    if (setting->key != key || setting->kind == VALUE_DEFAULT ||
        (section == params->shared && find_gathered(params, setting->name) >= 0))
      continue;
    if (params->count == MAX_PARAMS) return setting;
    params->params[params->count].setting = setting;
    params->params[params->count++].state = PARAM_WAITING;
  }
  return NULL;
}

static const Setting *gather(Params *params) {
  params->count = 0;
  const Setting *excess = gather_from(params, params->section, params->key);
  return excess != NULL || params->shared == NULL ? excess : gather_from(params, params->shared, params->shared_key);
}

static int find_param(Params *params, const char *name) {
  if (params->count == PARAMS_UNREAD) gather(params);
  return find_gathered(params, name);
}

bool params_has(Params *params, const char *name) { return find_param(params, name) >= 0; }

static bool has_number(const Setting *setting) {
  return setting->kind == VALUE_PLAIN || setting->kind == VALUE_EXPRESSION;
}

static bool evaluate(const Setting *setting, Params *params, Quantity *amount, GError **error);

static bool evaluate_param(Params *params, int index, GError **error) {
  const Setting *setting = params->params[index].setting;
  if (params->params[index].state == PARAM_KNOWN) return true;
  if (params->params[index].state == PARAM_EVALUATING)
    return error_set(error, ERROR_INPUT, "%s depends on itself", setting->name);
  params->params[index].state = PARAM_EVALUATING;
  Quantity *value = &params->params[index].value;
  *value = (Quantity){.is_whole = true};
  if (has_number(setting) && !evaluate(setting, params, value, error)) return false;
  params->params[index].state = PARAM_KNOWN;
  return true;
}

bool params_check(Params *params, GError **error) {
  static const char *const WORDS[] = {"auto", "unknown", "required", "all", "none", NULL};
  const Setting *excess = gather(params);
  if (excess != NULL) return setting_refuse(excess, error, "more than %d params", MAX_PARAMS);
  for (int p = 0; p < params->count; p++) {
    const Setting *setting = params->params[p].setting;
    if (!expression_is_name(setting->name))
      return setting_refuse(setting, error,
                            "a param's name is made of letters, digits and '_', and starts with no digit");
    if (g_strv_contains(WORDS, setting->name))
      return setting_refuse(setting, error, "'%s' is a reserved word", setting->name);
    if (!evaluate_param(params, p, error)) return false;
  }
  return true;
}

bool params_lookup(void *context, const char *name, Term *term, GError **error) {
  Params *params = context;
  const int index = find_param(params, name);
  if (index < 0) {
    Nearest nearest = {.word = name};
    for (int p = 0; p < params->count; p++) nearest_offer(&nearest, params->params[p].setting->name);
    error_format(error, ERROR_INPUT, "'%s' is neither a number nor a param", name);
    nearest_suggest(&nearest, error);
    return false;
  }
  if (!evaluate_param(params, index, error)) return false;
  const Quantity *value = &params->params[index].value;
  term->constant.above = value->whole;
  term->is_open = !value->is_whole;
  term->real = value->real;
  return true;
}

bool params_lookup_whole(void *context, const char *name, Term *term, GError **error) {
  if (!params_lookup(context, name, term, error)) return false;
  return !term->is_open ||
         error_set(error, ERROR_INPUT, "the param %s is %s, which is not a whole number; only a cost can use it", name,
                   number_brief(term->real).text);
}

bool params_evaluate_whole(Params *params, const char *text, int64_t *value, GError **error) {
  Term term;
  if (!expression_evaluate(text, params_lookup_whole, params, &term, error)) return false;
  *value = (int64_t)term.constant.above;
  return term.constant.below == 1 || error_set(error, ERROR_INPUT, "'%.80s' is not a whole number", text);
}

static bool evaluate_inexactly(const char *text, Params *params, Quantity *amount, GError **error) {
  Formula formula;
  if (!expression_compile(text, params_lookup, params, &formula, error)) return false;
  const double real = formula_evaluate(&formula, NULL);
  if (!(fabs(real) < 0x1p63)) return error_set(error, ERROR_INPUT, "'%.80s' divides by zero, or is too large", text);
  *amount = (Quantity){.real = real, .is_whole = real == rint(real), .whole = (int64_t)real};
  return true;
}

static bool evaluate(const Setting *setting, Params *params, Quantity *amount, GError **error) {
  *amount = setting->amount;
  if (setting->kind != VALUE_EXPRESSION) return true;
  const char *text = setting->text->str;
  Term term;
  if (!expression_evaluate(text, key_takes_only_integers(setting->key) ? params_lookup_whole : params_lookup, params,
                           &term, error))
    return setting_prefix_error(setting, error);
  if (term.is_open) return evaluate_inexactly(text, params, amount, error) || setting_prefix_error(setting, error);
  *amount = term_amount(&term);
  return true;
}

bool setting_integer(const Setting *setting, Params *params, int64_t *value, GError **error) {
  *value = 0;
  Quantity amount;
  return !has_number(setting) ||
         (evaluate(setting, params, &amount, error) && setting_to_integer(setting, amount, value, error));
}

bool setting_real(const Setting *setting, Params *params, double clock, double *value, GError **error) {
  *value = setting->kind == VALUE_UNKNOWN ? NAN : 0;
  Quantity amount;
  return !has_number(setting) ||
         (evaluate(setting, params, &amount, error) && setting_to_real(setting, amount, clock, value, error));
}

static bool store_curve(const Setting *setting, Params *params, double clock, Curve *curve, GError **error) {
  const int count = setting->entries ? (int)setting->entries->len : 1;
  if (curve->count > count) memset(curve->points + count, 0, (size_t)(curve->count - count) * sizeof *curve->points);
  curve->count = count;
  curve->points[0].at = 1;
  if (setting->entries == NULL) return setting_real(setting, params, clock, &curve->points[0].value, error);
  for (int e = 0; e < count; e++) {
    const TableEntry *entry = &g_array_index(setting->entries, TableEntry, e);
    curve->points[e].at = entry->at;
    if (!setting_to_real(setting, entry->amount, clock, &curve->points[e].value, error)) return false;
  }
  return true;
}

static bool store_field(const Setting *setting, Params *params, double clock, void *field, GError **error) {
  switch (setting->key->type) {
  case KEY_INTEGER:
    return setting_integer(setting, params, field, error);
  case KEY_REAL:
    return setting_real(setting, params, clock, field, error);
  case KEY_TABLE:
    return store_curve(setting, params, clock, field, error);
  case KEY_CHOICE:
    *(int *)field = setting->kind == VALUE_PLAIN ? setting->choice : 0;
    return true;
  default:
    return true;
  }
}

bool setting_store(const Setting *setting, Params *params, double clock, void *document, GError **error) {
  const Key *key = setting->key;
  if (key->flags & KEY_DERIVED) return true;
  return store_field(setting, params, clock, (char *)document + key->field, error) &&
         (key->second_field == 0 || store_field(setting, params, clock, (char *)document + key->second_field, error));
}
