#include "scenario/nest.h"

#include "settings/spelling.h"

#include <string.h>

G_STATIC_ASSERT((int)MAX_LOOPS <= (int)MAX_VARIABLES);

static bool look_up(const Nest *nest, NameLookup *of_params, const char *name, Term *term, GError **error) {
  const int loop = kernel_find_loop(nest->kernel, name);
  if (loop >= 0) {
    term->constant.above = nest->origins[loop];
    term->slope[loop] = 1;
    return true;
  }
  if (nest->params == NULL) return error_set(error, ERROR_INPUT, "'%s' is no loop", name);
  if (params_has(nest->params, name)) return of_params(nest->params, name, term, error);
  Nearest nearest = {.word = name};
  for (int l = 0; l < nest->kernel->loop_count; l++) nearest_offer(&nearest, nest->kernel->loops[l].name);
  for (int p = 0; p < nest->params->count; p++) nearest_offer(&nearest, nest->params->params[p].setting->name);
  error_format(error, ERROR_INPUT, "'%s' is neither %s loop nor a param", name,
               nest->kernel->array_count + nest->kernel->scratch_count > 0 ? "a" : "an outer");
  nearest_suggest(&nearest, error);
  return false;
}

static bool look_up_whole(void *nest, const char *name, Term *term, GError **error) {
  return look_up(nest, params_lookup_whole, name, term, error);
}

static bool look_up_real(void *nest, const char *name, Term *term, GError **error) {
  return look_up(nest, params_lookup, name, term, error);
}

static Affine affine_of(const Term *term) {
  Affine affine = {.constant = (int64_t)term->constant.above};
  memcpy(affine.per_loop, term->slope, sizeof affine.per_loop);
  return affine;
}

bool nest_evaluate(Nest *nest, const char *text, Index *index, GError **error) {
  Term low, high;
  if (!expression_evaluate_range(text, look_up_whole, nest, &low, &high, error)) return false;
  if (low.constant.below != 1 || high.constant.below != 1)
    return error_set(error, ERROR_INPUT, "'%.80s' is not a whole number", text);
  *index = (Index){affine_of(&low), affine_of(&high)};
  return true;
}

bool nest_compile(Nest *nest, const char *text, Formula *formula, GError **error) {
  return expression_compile(text, look_up_real, nest, formula, error);
}

bool nest_refuse_name(const Setting *setting, const char *name, const char *what, const GPtrArray *names,
                      GError **error) {
  Nearest nearest = {.word = name};
  g_autoptr(GString) listed = g_string_new(NULL);
  for (guint n = 0; n < names->len; n++) {
    nearest_offer(&nearest, names->pdata[n]);
    g_string_append_printf(listed, "%s%s", n ? ", " : "", (const char *)names->pdata[n]);
  }
  if (nearest.best[0] != '\0' && setting->name[0] != '\0') {
    g_autofree char *key = key_spell(setting->key, nearest.best);
    g_strlcpy(nearest.best, key, sizeof nearest.best);
  }
  error_format(error, ERROR_INPUT, "the kernel has no %s '%s', only %s", what, name, listed->str);
  nearest_suggest(&nearest, error);
  return setting_prefix_error(setting, error);
}

bool nest_find_loop(Kernel *kernel, const Setting *setting, const char *name, int *loop, GError **error) {
  *loop = kernel_find_loop(kernel, name);
  if (*loop >= 0) return true;
  g_autoptr(GPtrArray) names = g_ptr_array_new();
  for (int l = 0; l < kernel->loop_count; l++) g_ptr_array_add(names, kernel->loops[l].name);
  return nest_refuse_name(setting, name, "loop", names, error);
}
