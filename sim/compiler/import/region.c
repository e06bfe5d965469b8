#include "compiler/import/region.h"

#include "compiler/import/assignment.h"
#include "compiler/import/loop_header.h"
#include "scenario/statement.h"

#include <string.h>

static bool read_statement(Reader *reader, const json_t *node, GError **error);

static bool is_empty(const ScopLoop *loop) {
  Linear length = loop->high;
  return linear_add(&length, &loop->low, -1) && linear_is_constant(&length) && length.constant < 0;
}

static bool read_loop(Reader *reader, const json_t *node, GError **error) {
  if (reader->depth == MOST_DEPTH)
    return reader_refuse(reader, node, error, "loops are nested more than %d deep", MOST_DEPTH);
  ScopLoop *loop = g_new0(ScopLoop, 1);
  g_ptr_array_add(reader->scop->loops, loop);
  if (!loop_header_read(reader, node, loop, error)) return false;
  reader->loops[reader->depth++] = loop;
  const bool read = read_statement(reader, syntax_child(node, syntax_children(node) - 1), error);
  reader->depth--;
  return read && (!is_empty(loop) || reader_refuse(reader, node, error, "the loop has no iteration"));
}

// A variable that is declared within a loop, and not set there, can only serve as a counter.
static bool check_declarations(const Reader *reader, const json_t *node, GError **error) {
  for (int c = 0; c < syntax_children(node); c++) {
    const json_t *declaration = syntax_child(node, c);
    if (*syntax_text(declaration, "init") != '\0')
      return reader_refuse(
          reader, node, error,
          "the scalar %s is written, and scalars may only be read; keep the value in an element of an array",
          syntax_text(declaration, "name"));
    if (reader->depth == 0)
      return reader_refuse(reader, node, error, "%s is declared in the region; declare it before",
                           syntax_text(declaration, "name"));
  }
  return true;
}

static bool read_statement(Reader *reader, const json_t *node, GError **error) {
  static const char *const NAMES[][2] = {{"IfStmt", "an `if`; a condition can stand in an expression, as c ? a : b"},
                                         {"WhileStmt", "a `while` loop"},
                                         {"DoStmt", "a `do` loop"},
                                         {"SwitchStmt", "a `switch`"},
                                         {"BreakStmt", "a `break`"},
                                         {"ContinueStmt", "a `continue`"},
                                         {"ReturnStmt", "a `return`"},
                                         {"GotoStmt", "a `goto`"},
                                         {"CallExpr", "a call"}};
  node = syntax_strip(node);
  if (syntax_is(node, "AttributedStmt"))
    return read_statement(reader, syntax_child(node, syntax_children(node) - 1), error);
  if (syntax_is(node, "ForStmt")) return read_loop(reader, node, error);
  if (syntax_is(node, "DeclStmt")) return check_declarations(reader, node, error);
  if (syntax_is(node, "CompoundAssignOperator") || syntax_is_operator(node, "=") || syntax_is_operator(node, "++") ||
      syntax_is_operator(node, "--"))
    return assignment_read(reader, node, error);
  for (int c = 0; c < syntax_children(node) && syntax_is(node, "CompoundStmt"); c++)
    if (!read_statement(reader, syntax_child(node, c), error)) return false;
  if (syntax_is(node, "CompoundStmt") || syntax_is(node, "NullStmt")) return true;
  const char *name = "neither";
  for (size_t n = 0; n < G_N_ELEMENTS(NAMES); n++)
    if (syntax_is(node, NAMES[n][0])) name = NAMES[n][1];
  return reader_refuse(reader, node, error, "a region holds only `for` loops and assignments, and this is %s", name);
}

// Where the region lies.
typedef struct {
  const json_t *function, *block;
  bool is_repeated; // a loop lies around it
} Place;

static void find_place(const TranslationUnit *unit, const json_t *node, Place *place) {
  for (int c = 0; c < syntax_children(node); c++) {
    const json_t *child = syntax_child(node, c);
    if (syntax_begin(child) >= unit->begin || syntax_end(child) < unit->end) continue;
    if (syntax_is(child, "FunctionDecl")) place->function = child;
    place->block = syntax_is(child, "CompoundStmt") ? child : NULL;
    place->is_repeated |= syntax_is(child, "ForStmt") || syntax_is(child, "WhileStmt") || syntax_is(child, "DoStmt");
    find_place(unit, child, place);
  }
}

static bool read_block(Reader *reader, const json_t *block, GError **error) {
  const TranslationUnit *unit = reader->unit;
  for (int c = 0; c < syntax_children(block); c++) {
    const json_t *child = syntax_child(block, c);
    if (syntax_end(child) < unit->begin || syntax_begin(child) >= unit->end) continue;
    if (syntax_begin(child) < unit->begin || syntax_end(child) >= unit->end)
      return reader_refuse(reader, child, error,
                           "a pragma lies inside this statement, and the region must hold whole statements");
    if (!read_statement(reader, child, error)) return false;
  }
  return reader->scop->statement_count > 0 ||
         error_set(error, ERROR_INPUT,
                   "%s:%d: the region holds no assignment, or is not among the statements of a block", unit->path,
                   translation_unit_line(unit, unit->begin));
}

// The first place outside the region that may read the value which the region leaves in the counter, or NULL.
static const json_t *find_later_use(const TranslationUnit *unit, const Place *place, const json_t *node,
                                    const char *id) {
  const bool is_inside = syntax_begin(node) >= unit->begin && syntax_end(node) < unit->end;
  const bool is_around = syntax_begin(node) < unit->begin && syntax_end(node) >= unit->end;
  if (is_inside) return NULL;
  if (syntax_is(node, "ForStmt") && !is_around && strcmp(loop_header_counter(node), id) == 0)
    return find_later_use(unit, place, syntax_child(node, 0), id);
  if (syntax_is_operator(node, "&") && syntax_children(node) == 1 &&
      strcmp(syntax_variable(syntax_child(node, 0)), id) == 0)
    return node;
  if (syntax_is(node, "DeclRefExpr"))
    return strcmp(syntax_variable(node), id) == 0 && (place->is_repeated || syntax_begin(node) >= unit->end) ? node
                                                                                                             : NULL;
  const json_t *use = NULL;
  const bool sets_it = syntax_is_operator(node, "=") && strcmp(syntax_variable(syntax_child(node, 0)), id) == 0;
  for (int c = sets_it; c < syntax_children(node) && use == NULL; c++)
    use = find_later_use(unit, place, syntax_child(node, c), id);
  return use;
}

// The emitted code has counters of its own, so nothing else may depend on the region's.
static bool check_counter(const Reader *reader, const Place *place, const ScopLoop *loop, GError **error) {
  const Scop *scop = reader->scop;
  const json_t *declaration = g_hash_table_lookup(reader->declarations, loop->id),
               *use = find_later_use(reader->unit, place, place->function, loop->id);
  if (use != NULL)
    return reader_refuse(reader, use, error,
                         "the counter %s is used here, so it would have to keep the value that the region leaves in it",
                         loop->name);
  bool is_shared = syntax_begin(declaration) < syntax_begin(place->function) ||
                   *syntax_text(declaration, "storageClass") == 's' || *syntax_text(declaration, "storageClass") == 'e';
  for (int s = 0; s < scop->scalar_count; s++) is_shared |= strcmp(scop->scalars[s].id, loop->id) == 0;
  return !is_shared || error_set(error, ERROR_INPUT,
                                 "%s:%d: the counter %s must be a local variable that only this loop's body reads",
                                 scop->path, loop->line, loop->name);
}

// An inner block may hide a name, which a scenario cannot.
static void name_loops(const Scop *scop, const ScopStatement *statement) {
  for (int depth = 0; depth < statement->depth; depth++) {
    ScopLoop *loop = (ScopLoop *)statement->loops[depth];
    bool taken = scop_has_name(scop, loop->name) || strcmp(loop->name, REPEAT_COUNTER) == 0;
    for (int outer = 0; outer < depth; outer++) taken |= strcmp(statement->loops[outer]->name, loop->name) == 0;
    if (taken) g_snprintf(loop->name + strlen(loop->name), sizeof loop->name - strlen(loop->name), "_%d", depth + 1);
  }
}

Scop *region_read(const TranslationUnit *unit, GError **error) {
  g_autoptr(Scop) scop = scop_new(unit->path);
  g_auto(Reader) reader;
  reader_init(&reader, unit, scop);
  Place place = {0};
  find_place(unit, unit->root, &place);
  if (!read_block(&reader, place.block, error)) return NULL;
  for (guint l = 0; l < scop->loops->len; l++)
    if (!check_counter(&reader, &place, scop->loops->pdata[l], error)) return NULL;
  for (int s = 0; s < scop->statement_count; s++) name_loops(scop, &scop->statements[s]);
  return g_steal_pointer(&scop);
}
