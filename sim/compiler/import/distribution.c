#include "compiler/import/distribution.h"

#include "scenario/integer_sets.h"

#include <isl/space.h>
#include <string.h>

// Bit t of an entry s speaks of the statements s and t.
typedef struct {
  uint64_t precedes[MOST_STATEMENTS]; // some instance of s must run before one of t
  uint64_t carried[MOST_STATEMENTS];  // and in an earlier iteration of a loop around both
} Dependences;

static bool has(uint64_t set, int member) { return (set >> member & 1U) != 0; }

static uint64_t only(int member) { return UINT64_C(1) << member; }

// From the statement's iterations to the element, for any values of the sizes.
static isl_map *map_of(isl_ctx *context, const Scop *scop, const ScopStatement *statement, const ScopAccess *access) {
  g_auto(GStrv) owned = g_new0(char *, TERMS + 1);
  for (int term = 0; term < TERMS; term++) owned[term] = g_strdup_printf("x%d", term);
  const char *const *names = (const char *const *)owned;
  g_autoptr(GString) text = g_string_new("[");
  for (int s = 0; s < scop->scalar_count; s++)
    g_string_append_printf(text, "%s%s", s > 0 ? "," : "", names[MOST_DEPTH + s]);
  g_string_append(text, "] -> { [");
  for (int depth = 0; depth < statement->depth; depth++)
    g_string_append_printf(text, "%s%s", depth > 0 ? "," : "", names[depth]);
  for (int d = 0; d < scop_array(scop, access->array)->dimensions; d++)
    linear_append(g_string_append(text, d > 0 ? "," : "] -> ["), &access->index[d], names);
  g_string_append(text, "] : 0 = 0");
  for (int depth = 0; depth < statement->depth; depth++) {
    g_string_append_printf(linear_append(g_string_append(text, " and "), &statement->loops[depth]->low, names),
                           " <= %s <= ", names[depth]);
    linear_append(text, &statement->loops[depth]->high, names);
  }
  return isl_map_read_from_str(context, g_string_append(text, " }")->str);
}

static int common_depth(const ScopStatement *one, const ScopStatement *other) {
  int depth = 0;
  while (depth < MIN(one->depth, other->depth) && one->loops[depth] == other->loops[depth]) depth++;
  return depth;
}

// Takes ownership of the pairs of iterations, of statements s and t, that touch one element.
static void add_pairs(const Scop *scop, int s, int t, isl_map *pairs, Dependences *within_repeat, Dependences *all) {
  const int common = common_depth(&scop->statements[s], &scop->statements[t]);
  for (int depth = 0; depth <= common; depth++) {
    const bool is_carried = depth < common;
    if (is_carried
            ? !integer_sets_is_empty(isl_map_order_lt(isl_map_copy(pairs), isl_dim_in, depth, isl_dim_out, depth))
            : s < t && !integer_sets_is_empty(isl_map_copy(pairs)))
      for (Dependences *found = all; found != NULL;
           found = found == all && (depth > 0 || !is_carried) ? within_repeat : NULL) {
        found->precedes[s] |= only(t);
        found->carried[s] |= is_carried ? only(t) : 0;
      }
    if (is_carried) pairs = isl_map_equate(pairs, isl_dim_in, depth, isl_dim_out, depth);
  }
  isl_map_free(pairs);
}

static void find_dependences(const Scop *scop, Dependences *within_repeat, Dependences *all) {
  g_autoptr(isl_ctx) context = integer_sets_context();
  for (int s = 0; s < scop->statement_count; s++) {
    const ScopStatement *writer = &scop->statements[s];
    g_autoptr(isl_map) written = map_of(context, scop, writer, scop_access(writer, 0));
    for (int t = 0; t < scop->statement_count; t++)
      for (guint a = 0; t != s && a < scop->statements[t].accesses->len; a++) {
        const ScopAccess *access = scop_access(&scop->statements[t], a);
        if (access->array != scop_access(writer, 0)->array) continue;
        isl_map *pairs = isl_map_apply_range(isl_map_copy(written),
                                             isl_map_reverse(map_of(context, scop, &scop->statements[t], access)));
        add_pairs(scop, t, s, isl_map_reverse(isl_map_copy(pairs)), within_repeat, all);
        add_pairs(scop, s, t, pairs, within_repeat, all);
      }
  }
}

bool distribution_is_bounded(const ScopStatement *statement) {
  for (int depth = 0; depth < statement->depth; depth++)
    for (int outer = 0; outer < depth; outer++)
      if (statement->loops[depth]->low.factors[outer] != 0 || statement->loops[depth]->high.factors[outer] != 0)
        return true;
  return false;
}

static bool have_same_loops(const ScopStatement *one, const ScopStatement *other) {
  return one->depth == other->depth && common_depth(one, other) == one->depth;
}

static bool reads(const Scop *scop, uint64_t statements, int array) {
  for (int s = 0; s < scop->statement_count; s++)
    for (guint a = 0; has(statements, s) && a < scop->statements[s].accesses->len; a++)
      if (scop_access(&scop->statements[s], a)->is_read && scop_access(&scop->statements[s], a)->array == array)
        return true;
  return false;
}

// Two statements share their tiles well if they write at the same subscripts, or fill one array together.
static bool write_alike(const Scop *scop, int s, int t, uint64_t stage) {
  const ScopAccess *one = scop_access(&scop->statements[s], 0), *other = scop_access(&scop->statements[t], 0);
  bool alike =
      one->array == other->array && !reads(scop, stage, one->array) && !distribution_is_bounded(&scop->statements[s]);
  for (int d = 0; d < MAX_DIMENSIONS; d++)
    alike &= memcmp(one->index[d].factors, other->index[d].factors, sizeof one->index->factors) == 0;
  return alike || memcmp(one->index, other->index, sizeof one->index) == 0;
}

// Statements of one loop stay together unless that ties their iterations to each other, so that they share their gets.
static bool may_join(const Scop *scop, const Dependences *dependences, uint64_t earlier, uint64_t later) {
  for (int s = 0; s < scop->statement_count; s++)
    for (int t = 0; has(earlier, s) && t < scop->statement_count; t++)
      if (has(later, t) &&
          (s > t || has(dependences->carried[s], t) || !have_same_loops(&scop->statements[s], &scop->statements[t]) ||
           !write_alike(scop, s, t, earlier | later)))
        return false;
  return true;
}

static bool check_cycle(const Scop *scop, uint64_t cycle, GError **error) {
  const ScopStatement *first = distribution_first(scop, cycle);
  for (int s = 0; s < scop->statement_count; s++)
    if (has(cycle, s) && !have_same_loops(first, &scop->statements[s]))
      return error_set(error, ERROR_INPUT,
                       "%s:%d: this statement and the one in line %d depend on each other in both directions, so their "
                       "loops cannot become separate stages",
                       scop->path, first->line, scop->statements[s].line);
  return true;
}

// Each stage is a cycle of statements, or one by itself. The first in the file that needs no later stage comes next.
static bool order_stages(const Scop *scop, const Dependences *dependences, Distribution *distribution, GError **error) {
  const int count = scop->statement_count;
  uint64_t reaches[MOST_STATEMENTS], placed = 0;
  memcpy(reaches, dependences->precedes, sizeof reaches);
  for (int through = 0; through < count; through++)
    for (int s = 0; s < count; s++) reaches[s] |= has(reaches[s], through) ? reaches[through] : 0;
  distribution->count = 0;
  for (int s = 0; s < count; s++) {
    uint64_t before = 0;
    for (int t = 0; t < count; t++) before |= has(reaches[t], s) ? only(t) : 0;
    const uint64_t cycle = only(s) | (before & reaches[s]);
    if (has(placed, s) || (before & ~(placed | cycle)) != 0) continue;
    if (!check_cycle(scop, cycle, error)) return false;
    if (distribution->count == 0 || !may_join(scop, dependences, distribution->stages[distribution->count - 1], cycle))
      distribution->stages[distribution->count++] = 0;
    distribution->stages[distribution->count - 1] |= cycle;
    placed |= cycle;
    s = -1;
  }
  return true;
}

// Sets whether some subscript has the loop.
static bool may_repeat(const Scop *scop, bool *is_subscript) {
  for (const ScopStatement *statement = scop->statements; statement < scop->statements + scop->statement_count;
       statement++) {
    if (common_depth(statement, scop->statements) == 0) return false;
    for (int depth = 1; depth < statement->depth; depth++)
      if (statement->loops[depth]->low.factors[0] != 0 || statement->loops[depth]->high.factors[0] != 0) return false;
    for (guint a = 0; a < statement->accesses->len; a++)
      for (int d = 0; d < MAX_DIMENSIONS; d++) *is_subscript |= scop_access(statement, a)->index[d].factors[0] != 0;
  }
  return true;
}

bool distribution_find(const Scop *scop, Distribution *distribution, GError **error) {
  Dependences within_repeat = {0}, all = {0};
  find_dependences(scop, &within_repeat, &all);
  bool is_subscript = false;
  distribution->repeats =
      may_repeat(scop, &is_subscript) && !(is_subscript && order_stages(scop, &all, distribution, NULL));
  return order_stages(scop, distribution->repeats ? &within_repeat : &all, distribution, error);
}
