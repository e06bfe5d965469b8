#include "compiler/import/reader.h"

#include "scenario/c_names.h"
#include "scenario/statement.h"

#include <string.h>

static void note_enumerators(Reader *reader, const json_t *enumeration) {
  int64_t value = 0;
  for (int c = 0; c < syntax_children(enumeration); c++) {
    const json_t *enumerator = syntax_child(enumeration, c), *given = syntax_child(enumerator, 0);
    if (!syntax_is(enumerator, "EnumConstantDecl")) continue;
    while (given != NULL && !syntax_is(given, "ConstantExpr")) given = syntax_child(given, 0);
    if (given != NULL) value = g_ascii_strtoll(syntax_text(given, "value"), NULL, 10);
    g_hash_table_insert(reader->enumerators, (char *)syntax_text(enumerator, "id"), g_memdup2(&value, sizeof value));
    if (syntax_begin(enumerator) < reader->unit->begin)
      g_hash_table_insert(reader->by_name, (char *)syntax_text(enumerator, "name"), (json_t *)enumerator);
    value += value < INT64_MAX;
  }
}

// A function, block or loop that ends before the region, or begins after it, declares nothing that the region can see.
static void note_declarations(Reader *reader, const json_t *node) {
  if (syntax_is(node, "EnumDecl")) note_enumerators(reader, node);
  if (syntax_is(node, "VarDecl") || syntax_is(node, "ParmVarDecl") || syntax_is(node, "TypedefDecl")) {
    g_hash_table_insert(reader->declarations, (char *)syntax_text(node, "id"), (json_t *)node);
    if (syntax_begin(node) < reader->unit->begin)
      g_hash_table_insert(reader->by_name, (char *)syntax_text(node, "name"), (json_t *)node);
  }
  for (int c = 0; c < syntax_children(node) && syntax_is(node, "FunctionDecl"); c++)
    if (syntax_is(syntax_child(node, c), "CompoundStmt") && strcmp(syntax_text(node, "storageClass"), "extern") != 0)
      g_hash_table_add(reader->defined, (char *)syntax_text(node, "name"));
  if ((syntax_is(node, "FunctionDecl") || syntax_is(node, "CompoundStmt") || syntax_is(node, "ForStmt")) &&
      (syntax_end(node) < reader->unit->begin || syntax_begin(node) > reader->unit->end))
    return;
  for (int c = 0; c < syntax_children(node); c++) note_declarations(reader, syntax_child(node, c));
}

void reader_init(Reader *reader, const TranslationUnit *unit, Scop *scop) {
  *reader = (Reader){.unit = unit,
                     .scop = scop,
                     .declarations = g_hash_table_new(g_str_hash, g_str_equal),
                     .by_name = g_hash_table_new(g_str_hash, g_str_equal),
                     .enumerators = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, g_free),
                     .defined = g_hash_table_new(g_str_hash, g_str_equal)};
  note_declarations(reader, unit->root);
}

void reader_clear(Reader *reader) {
  GHashTable *const tables[] = {reader->declarations, reader->by_name, reader->enumerators, reader->defined};
  for (size_t t = 0; t < G_N_ELEMENTS(tables); t++) g_hash_table_unref(tables[t]);
}

void reader_locate(const Reader *reader, const json_t *node, GError **error) {
  g_prefix_error(error, "%s:%d: ", reader->unit->path, translation_unit_line(reader->unit, syntax_begin(node)));
}

const ScopLoop *reader_find_loop(const Reader *reader, const char *id) {
  for (int depth = 0; depth < reader->depth; depth++)
    if (strcmp(reader->loops[depth]->id, id) == 0) return reader->loops[depth];
  return NULL;
}

bool reader_note_variable(const Reader *reader, const json_t *node, const json_t *declaration, GError **error) {
  enum { ROOM_FOR_A_NUMBER = 8 };
  const char *name = syntax_text(declaration, "name");
  if (!c_is_identifier(name) || strlen(name) >= MAX_NAME - ROOM_FOR_A_NUMBER)
    return reader_refuse(reader, node, error,
                         "the name '%.80s' must have fewer than %d letters, digits and '_', all in ASCII", name,
                         MAX_NAME - ROOM_FOR_A_NUMBER);
  if (syntax_begin(declaration) < reader->unit->begin &&
      !g_ptr_array_find_with_equal_func(reader->scop->variables, name, g_str_equal, NULL))
    g_ptr_array_add(reader->scop->variables, (char *)name);
  return true;
}

static bool check_scalar(const Reader *reader, const json_t *node, const json_t *declaration, GError **error) {
  const char *name = syntax_text(declaration, "name");
  if (declaration == NULL) return reader_refuse(reader, node, error, "this names neither a variable nor a constant");
  if (strcmp(name, REPEAT_COUNTER) == 0)
    return reader_refuse(reader, node, error,
                         "a scenario keeps the name %s for its count of repeats; rename this variable", name);
  if (syntax_arithmetic_type(declaration) == 0)
    return reader_refuse(reader, node, error, "%s has the type `%s`, and a scalar must be a plain number", name,
                         syntax_type(declaration));
  if (syntax_begin(declaration) > reader->unit->begin)
    return reader_refuse(reader, node, error, "%s is declared in the region, and is no counter of a loop around this",
                         name);
  return (reader->scop->scalar_count < MAX_SCALARS ||
          reader_refuse(reader, node, error, "the region has more than %d scalars", MAX_SCALARS)) &&
         reader_note_variable(reader, node, declaration, error);
}

int reader_add_scalar(const Reader *reader, const json_t *node, const json_t *declaration, GError **error) {
  Scop *scop = reader->scop;
  const char *id = syntax_text(declaration, "id");
  for (int number = 0; number < scop->scalar_count; number++)
    if (strcmp(scop->scalars[number].id, id) == 0) return number;
  if (!check_scalar(reader, node, declaration, error)) return -1;
  scop->scalars[scop->scalar_count] =
      (ScopScalar){id, syntax_text(declaration, "name"), syntax_arithmetic_type(declaration), false};
  return scop->scalar_count++;
}

int reader_type_bytes(const Reader *reader, int type) {
  const char *name = C_TYPES[type];
  if (strcmp(name, "long double") == 0) return reader->unit->long_double_bytes;
  if (strstr(name, "long long") != NULL || strcmp(name, "double") == 0) return 8;
  if (strstr(name, "long") != NULL) return reader->unit->long_bytes;
  if (strstr(name, "int") != NULL) return reader->unit->int_bytes;
  return strcmp(name, "float") == 0 ? 4 : strstr(name, "short") != NULL ? 2 : 1;
}
