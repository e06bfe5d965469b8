#include "scenario/nest.h"

#include "settings/spelling.h"

#include <string.h>

G_STATIC_ASSERT((int)MAX_LOOPS <= (int)MAX_VARIABLES);

static bool look_up(void *context, const char *name, Term *term, GError **error) {
  const Nest *nest = context;
  const int loop = kernel_find_loop(nest->kernel, name);
  if (loop >= 0) {
    term->constant.above = nest->origins[loop];
    term->slope[loop] = 1;
    return true;
  }
  if (params_has(nest->params, name)) return params_lookup(nest->params, name, term, error);
  Nearest nearest = {.word = name};
  for (int l = 0; l < nest->kernel->loop_count; l++) nearest_offer(&nearest, nest->kernel->loops[l].name);
  for (int p = 0; p < nest->params->count; p++) nearest_offer(&nearest, nest->params->params[p].setting->name);
  error_format(error, ERROR_INPUT, "'%s' is neither %s loop nor a param", name,
               nest->kernel->array_count ? "a" : "an outer");
  nearest_suggest(&nearest, error);
  return false;
}

static Affine affine_of(const Term *term) {
  Affine affine = {.constant = (int64_t)term->constant.above};
  memcpy(affine.per_loop, term->slope, sizeof affine.per_loop);
  return affine;
}

bool nest_evaluate(Nest *nest, const char *text, Index *index, GError **error) {
  Term low, high;
  if (!expression_evaluate_range(text, look_up, nest, &low, &high, error)) return false;
  if (low.constant.below != 1 || high.constant.below != 1)
    return error_set(error, ERROR_INPUT, "'%.80s' is not a whole number", text);
  *index = (Index){affine_of(&low), affine_of(&high)};
  return true;
}
