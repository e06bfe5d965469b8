#include "compiler/emit/stage.h"

#include "scenario/kernel.h"

#include <inttypes.h>
#include <string.h>

const char *stage_loop(const EmittedStage *stage, int loop) {
  return identifier_for(stage->identifiers, "loop", stage->kernel->loops[loop].name, "");
}

const char *stage_argument(const EmittedStage *stage, const char *name) {
  return identifier_for(stage->identifiers, g_hash_table_contains(stage->arrays, name) ? "array" : "scalar", name, "");
}

const char *stage_box(const EmittedStage *stage, int a, const char *role, const char *suffix) {
  const Array *arrays = stage->kernel->arrays;
  int earlier = 0;
  for (int other = 0; other < a; other++)
    earlier += strcmp(arrays[other].name, arrays[a].name) == 0 && arrays[other].direction == arrays[a].direction;
  g_autofree char *numbered = earlier > 0 ? g_strdup_printf("%s_%d", suffix, earlier + 1) : g_strdup(suffix);
  return identifier_for(stage->identifiers, role, arrays[a].name, numbered);
}

const char *stage_stream(const EmittedStage *stage, int a) {
  return stage_box(stage, a, "stream", stage->kernel->arrays[a].direction == DIRECTION_GET ? "_in" : "_out");
}

void stage_append_affine(GString *code, const Affine *affine, int loops, const char *const *values,
                         const char *const *negative) {
  const size_t start = code->len;
  for (int loop = 0; loop <= loops; loop++) {
    const int64_t factor = loop < loops ? affine->per_loop[loop] : affine->constant;
    const bool is_first = code->len == start;
    if (factor == 0 && (loop < loops || !is_first)) continue;
    g_string_append(code, factor < 0 ? (is_first ? "-" : " - ") : is_first ? "" : " + ");
    if (loop == loops || ABS(factor) != 1)
      g_string_append_printf(code, "%" PRId64 "%s", ABS(factor), loop < loops ? " * " : "");
    if (loop < loops) g_string_append(code, (factor < 0 ? negative : values)[loop]);
  }
}

// One end of the loop in the tile. The caller frees it.
static char *end_of(const EmittedStage *stage, int loop, bool is_last) {
  const Loop *own = &stage->kernel->loops[loop];
  const Affine *bound = is_last ? &own->bounds.high : &own->bounds.low;
  const char *names[MAX_LOOPS];
  bool binds = false;
  for (int outer = 0; outer < loop; outer++) {
    names[outer] = stage_loop(stage, outer);
    binds |= own->bounded && bound->per_loop[outer] != 0;
  }
  GString *code = g_string_new(!binds ? "" : is_last ? "dmatile_min(" : "dmatile_max(");
  g_string_append_printf(code, "tile->%s[%d]%s", is_last ? "high" : "low", loop, binds ? ", " : "");
  if (binds) stage_append_affine(code, bound, loop, names, names);
  return g_string_free(g_string_append(code, binds ? ")" : ""), FALSE);
}

void stage_append_loops(GString *code, const EmittedStage *stage, bool only_ends) {
  for (int loop = 0; loop < stage->kernel->loop_count; loop++) {
    const char *name = stage_loop(stage, loop);
    g_autofree char *first = end_of(stage, loop, false), *last = end_of(stage, loop, true);
    g_string_append_printf(code, "%s%*sfor (long %s = %s; %s <= %s; %s", loop > 0 ? "\n" : "", 2 * loop + 2, "", name,
                           first, name, last, name);
    if (only_ends && !kernel_bounds_others(stage->kernel, loop))
      g_string_append_printf(code, " = dmatile_next_end(%s, %s))", name, last);
    else
      g_string_append(code, "++)");
  }
}

Box stage_memory(const EmittedStage *stage, const Array *array) {
  const ProgramArray *known = g_hash_table_lookup(stage->arrays, array->name);
  const Direction one = known->last_reader != NO_STAGE ? DIRECTION_GET : DIRECTION_PUT,
                  other = known->last_writer != NO_STAGE ? DIRECTION_PUT : DIRECTION_GET;
  Box box = {0};
  for (int d = 0; d < array->dimensions; d++) {
    box.low[d] = array_has_shape(array) ? 0 : MIN(known->low[one][d], known->low[other][d]);
    box.extent[d] =
        array_has_shape(array) ? array->shape[d] : MAX(known->high[one][d], known->high[other][d]) - box.low[d] + 1;
  }
  return box;
}

int64_t stage_shift(const EmittedStage *stage, const Array *array, int d) {
  for (guint t = 0; stage->tokens != NULL && t < stage->tokens->len && stage->kernel->loop_count < MAX_LOOPS; t++) {
    const Token *token = &g_array_index(stage->tokens, Token, t);
    if (token->kind == TOKEN_ELEMENT && strcmp(token->text, array->name) == 0)
      return token->index[d].low.per_loop[stage->kernel->loop_count];
  }
  return 0;
}
