#include "compiler/import/scop.h"

#include "scenario/kernel.h"

#include <inttypes.h>
#include <string.h>

static bool add_term(int64_t *sum, int64_t value, int64_t times) {
  const __int128 result = *sum + (__int128)value * times;
  *sum = (int64_t)result;
  return result > -MOST_INDEX && result < MOST_INDEX;
}

bool linear_add(Linear *sum, const Linear *other, int64_t times) {
  bool fits = add_term(&sum->constant, other->constant, times);
  for (int term = 0; term < TERMS; term++) fits &= add_term(&sum->factors[term], other->factors[term], times);
  return fits;
}

Linear linear_extreme(Linear linear, const ScopLoop *const *loops, int depth, bool greatest) {
  while (depth-- > 0) {
    const int64_t factor = linear.factors[depth];
    linear.factors[depth] = 0;
    linear_add(&linear, (factor > 0) == greatest ? &loops[depth]->high : &loops[depth]->low, factor);
  }
  return linear;
}

bool linear_is_constant(const Linear *linear) {
  for (int term = 0; term < TERMS; term++)
    if (linear->factors[term] != 0) return false;
  return true;
}

GString *linear_append(GString *text, const Linear *linear, const char *const *names) {
  const size_t start = text->len;
  for (int term = 0; term < TERMS; term++) {
    const int64_t factor = linear->factors[term];
    if (factor == 0 || names[term] == NULL) continue;
    g_string_append(text, factor < 0 ? "-" : text->len > start ? "+" : "");
    if (ABS(factor) != 1) g_string_append_printf(text, "%" PRId64 "*", ABS(factor));
    g_string_append(text, names[term]);
  }
  if (text->len == start || linear->constant != 0)
    g_string_append_printf(text, text->len == start ? "%" PRId64 : "%+" PRId64, linear->constant);
  return text;
}

Scop *scop_new(const char *path) {
  Scop *scop = g_new0(Scop, 1);
  scop->path = path;
  scop->loops = g_ptr_array_new_with_free_func(g_free);
  scop->arrays = g_array_new(FALSE, FALSE, sizeof(ScopArray));
  scop->variables = g_ptr_array_new();
  return scop;
}

void scop_free(Scop *scop) {
  for (ScopStatement *statement = scop->statements; statement < scop->statements + scop->statement_count; statement++) {
    g_array_unref(statement->accesses);
    g_array_unref(statement->linears);
    g_string_free(statement->text, TRUE);
  }
  g_ptr_array_unref(scop->loops);
  g_array_unref(scop->arrays);
  g_ptr_array_unref(scop->variables);
  g_free(scop);
}

bool scop_has_name(const Scop *scop, const char *name) {
  bool has = false;
  for (int s = 0; s < scop->scalar_count; s++) has |= strcmp(scop->scalars[s].name, name) == 0;
  for (int a = 0; a < (int)scop->arrays->len; a++) has |= strcmp(scop_array(scop, a)->name, name) == 0;
  return has;
}
