#include "compiler/import/assignment.h"

#include "compiler/import/affine.h"
#include "scenario/c_names.h"

#include <float.h>
#include <inttypes.h>
#include <string.h>

typedef struct {
  const Reader *reader;
  ScopStatement *statement;
  Guard guard; // of the node in hand
} Writer;

static bool write_value(const Writer *writer, const json_t *node, GError **error);

static bool is_array_type(const char *type) {
  return strchr(type, '[') != NULL && strcspn(type, "*") > strcspn(type, "[");
}

// `rows` has the array itself, and then the array with one subscript more each time.
static bool describe_array(const Reader *reader, const json_t *const *rows, ScopArray *array, GError **error) {
  const json_t *element = rows[array->dimensions];
  if (array->type == 0)
    return reader_refuse(reader, element, error,
                         "this part of %s has the type `%s`, and an element must be a plain number", array->name,
                         syntax_type(element));
  array->element = reader_type_bytes(reader, array->type);
  array->has_length = is_array_type(syntax_type(rows[0])) && strchr(syntax_type(rows[0]), '[')[1] != ']';
  for (int d = !array->has_length; d < array->dimensions; d++) {
    if (!is_array_type(syntax_type(rows[d])))
      return reader_refuse(reader, element, error, "%s is an array of pointers, so its rows can lie anywhere",
                           array->name);
    if (!affine_read_size(reader, rows[d], &array->shape[d], error)) return false;
  }
  return true;
}

static bool find_array(const Reader *reader, const json_t *const *rows, int dimensions, int *number, GError **error) {
  GArray *arrays = reader->scop->arrays;
  const json_t *declaration = g_hash_table_lookup(reader->declarations, syntax_variable(rows[0]));
  if (declaration == NULL)
    return reader_refuse(reader, rows[0], error, "a subscript must follow the name of an array or a pointer");
  ScopArray array = {.id = syntax_text(declaration, "id"),
                     .name = syntax_text(declaration, "name"),
                     .type = syntax_arithmetic_type(rows[dimensions]),
                     .dimensions = dimensions};
  for (*number = 0; *number < (int)arrays->len; ++*number)
    if (strcmp(scop_array(reader->scop, *number)->id, array.id) == 0 &&
        scop_array(reader->scop, *number)->dimensions == dimensions)
      return true;
  if (syntax_begin(declaration) > reader->unit->begin)
    return reader_refuse(reader, rows[0], error, "%s is declared in the region; declare it before", array.name);
  if (!reader_note_variable(reader, rows[0], declaration, error) || !describe_array(reader, rows, &array, error))
    return false;
  g_array_append_val(arrays, array);
  return true;
}

static bool read_access(const Reader *reader, const json_t *node, ScopAccess *access, GError **error) {
  const json_t *rows[MAX_DIMENSIONS + 1] = {0};
  int first = MAX_DIMENSIONS;
  for (rows[first] = node; first > 0 && syntax_is(rows[first], "ArraySubscriptExpr"); first--)
    rows[first - 1] = syntax_strip(syntax_child(rows[first], 0));
  if (syntax_is(rows[first], "ArraySubscriptExpr"))
    return reader_refuse(reader, node, error, "an array has at most %d dimensions", MAX_DIMENSIONS);
  if (!find_array(reader, rows + first, MAX_DIMENSIONS - first, &access->array, error)) return false;
  g_autofree char *what = g_strconcat("the subscript of ", scop_array(reader->scop, access->array)->name, NULL);
  for (int d = 0; first + d < MAX_DIMENSIONS; d++)
    if (!affine_read(reader, syntax_child(rows[first + d + 1], 1), what, &access->index[d], error)) return false;
  return true;
}

static bool write_element(const Writer *writer, const json_t *node, GError **error) {
  ScopStatement *statement = writer->statement;
  ScopAccess access = {.is_read = true, .guard = writer->guard};
  if (!read_access(writer->reader, node, &access, error)) return false;
  const ScopArray *array = scop_array(writer->reader->scop, access.array);
  g_string_append(statement->text, array->name);
  for (int d = 0; d < array->dimensions; d++) g_string_append_printf(statement->text, "[%c]", MARK_SUBSCRIPT);
  g_array_append_vals(statement->linears, access.index, (guint)array->dimensions);
  g_array_append_val(statement->accesses, access);
  return true;
}

// A counter keeps its type, whatever type the emitted loops count in.
static bool write_variable(const Writer *writer, const json_t *node, GError **error) {
  const Reader *reader = writer->reader;
  ScopStatement *statement = writer->statement;
  const char *id = syntax_variable(node);
  const int64_t *enumerator = g_hash_table_lookup(reader->enumerators, id);
  const ScopLoop *loop = reader_find_loop(reader, id);
  if (enumerator != NULL && (*enumerator > INT32_MAX || *enumerator <= INT32_MIN)) {
    g_string_append_printf(statement->text, "((%s)%" PRId64 ")", C_TYPES[syntax_arithmetic_type(node)], *enumerator);
  } else if (enumerator != NULL) {
    g_string_append_printf(statement->text, *enumerator < 0 ? "(%" PRId64 ")" : "%" PRId64, *enumerator);
  } else if (loop != NULL) {
    g_string_append_printf(statement->text, "(%s)%c", C_TYPES[loop->type], MARK_VALUE);
    g_array_append_val(statement->linears, loop->counter);
  } else {
    const int scalar = reader_add_scalar(reader, node, g_hash_table_lookup(reader->declarations, id), error);
    if (scalar < 0) return false;
    statement->scalars |= 1U << scalar;
    g_string_append(statement->text, reader->scop->scalars[scalar].name);
  }
  return true;
}

// Clang gives a fraction with all its digits. This finds the fewest that give the same value. The caller frees it.
static char *shortened(const char *value, const char *type) {
  for (int digits = 1; digits < DBL_DECIMAL_DIG && strcmp(type, "long double") != 0; digits++) {
    char text[G_ASCII_DTOSTR_BUF_SIZE], format[8];
    g_snprintf(format, sizeof format, "%%.%dg", digits);
    const double exact = g_ascii_strtod(value, NULL),
                 rounded = g_ascii_strtod(g_ascii_formatd(text, sizeof text, format, exact), NULL);
    if ((strcmp(type, "float") == 0 ? (float)rounded == (float)exact : rounded == exact) &&
        strlen(text) < strlen(value))
      return g_strdup(text);
  }
  return g_strdup(value);
}

static bool write_literal(const Writer *writer, const json_t *node, GError **error) {
  GString *text = writer->statement->text;
  const char *type = syntax_type(node), *value = syntax_text(node, "value");
  if (syntax_is(node, "CharacterLiteral")) {
    g_string_append_printf(text, "(%" PRId32 ")", (int32_t)json_integer_value(json_object_get(node, "value")));
    return true;
  }
  if (!g_ascii_isdigit(*value) || syntax_arithmetic_type(node) == 0)
    return reader_refuse(writer->reader, node, error, "this is no finite number of a plain type");
  const bool is_integer = syntax_is(node, "IntegerLiteral");
  g_autofree char *digits = is_integer ? g_strdup(value) : shortened(value, type);
  g_string_append_printf(text, "%s%s%s%s", digits, is_integer || strpbrk(digits, ".Ee") != NULL ? "" : ".0",
                         strstr(type, "unsigned") != NULL ? "U" : "",
                         strstr(type, "long long") != NULL ? "LL"
                         : strstr(type, "long") != NULL    ? "L"
                         : strcmp(type, "float") == 0      ? "f"
                                                           : "");
  return true;
}

static bool write_call(const Writer *writer, const json_t *node, GError **error) {
  const json_t *callee = json_object_get(syntax_strip(syntax_child(node, 0)), "referencedDecl");
  const char *name = syntax_text(callee, "name");
  g_autofree char *declaration = c_function_declaration(name);
  if (declaration == NULL || !syntax_is(callee, "FunctionDecl") || g_hash_table_contains(writer->reader->defined, name))
    return reader_refuse(writer->reader, node, error,
                         "the call of %s is not one of the C library's pure maths functions",
                         *name != '\0' ? name : "a pointer");
  g_string_append_printf(writer->statement->text, "%s(", name);
  for (int c = 1; c < syntax_children(node); c++) {
    g_string_append(writer->statement->text, c > 1 ? ", " : "");
    if (!write_value(writer, syntax_child(node, c), error)) return false;
  }
  g_string_append_c(writer->statement->text, ')');
  writer->statement->operations++;
  return true;
}

static Guard guard_of(const char *condition) {
  return strchr(condition, MARK_SUBSCRIPT) != NULL && strchr(condition, MARK_VALUE) == NULL ? GUARD_DATA : GUARD_OTHER;
}

static bool write_operation(const Writer *writer, const json_t *node, GError **error) {
  const char *sign = syntax_text(node, "opcode");
  const int operands = syntax_children(node);
  GString *text = writer->statement->text;
  if (syntax_is(node, "CompoundAssignOperator") ||
      g_strv_contains((const char *const[]){"=", ",", "++", "--", NULL}, sign))
    return reader_refuse(writer->reader, node, error,
                         "`%s` stands inside an expression; give each assignment a statement of its own", sign);
  if (operands == 1 && (strlen(sign) > 1 || strchr("+-!~", *sign) == NULL))
    return reader_refuse(writer->reader, node, error,
                         "`%s` is not supported here; write an array's element with subscripts", sign);
  const bool branches = operands == 3 || strcmp(sign, "&&") == 0 || strcmp(sign, "||") == 0;
  writer->statement->operations++;
  if (operands == 1)
    g_string_append_printf(text, "%s%s", strchr("+-!~", text->str[text->len - 1]) != NULL ? " " : "", sign);
  Writer inner = *writer;
  for (int c = 0; c < operands; c++) {
    const size_t start = text->len;
    if (c > 0) g_string_append_printf(text, " %s ", operands == 2 ? sign : c == 1 ? "?" : ":");
    if (!write_value(&inner, syntax_child(node, c), error)) return false;
    if (branches && c == 0) inner.guard = MAX(inner.guard, guard_of(text->str + start));
  }
  return true;
}

static bool write_value(const Writer *writer, const json_t *node, GError **error) {
  const char *kind = syntax_text(node, "kind");
  GString *text = writer->statement->text;
  if (syntax_is(node, "ImplicitCastExpr") || syntax_is(node, "ConstantExpr"))
    return write_value(writer, syntax_child(node, 0), error);
  if (syntax_is(node, "ArraySubscriptExpr")) return write_element(writer, node, error);
  if (syntax_is(node, "DeclRefExpr")) return write_variable(writer, node, error);
  if (syntax_is(node, "CallExpr")) return write_call(writer, node, error);
  if (g_strv_contains((const char *const[]){"IntegerLiteral", "FloatingLiteral", "CharacterLiteral", NULL}, kind))
    return write_literal(writer, node, error);
  if (g_strv_contains((const char *const[]){"UnaryOperator", "BinaryOperator", "CompoundAssignOperator",
                                            "ConditionalOperator", NULL},
                      kind))
    return write_operation(writer, node, error);
  const bool is_cast = syntax_is(node, "CStyleCastExpr") && syntax_arithmetic_type(node) > 0;
  if (!is_cast && !syntax_is(node, "ParenExpr"))
    return reader_refuse(writer->reader, node, error,
                         "%s is not supported; a value is made of numbers, scalars and elements of arrays",
                         syntax_is(node, "MemberExpr") ? "a member of a structure" : "this expression");
  if (is_cast) g_string_append_printf(text, "(%s)", C_TYPES[syntax_arithmetic_type(node)]);
  g_string_append(text, is_cast ? "" : "(");
  const bool written = write_value(writer, syntax_child(node, 0), error);
  g_string_append(text, is_cast ? "" : ")");
  return written;
}

// Whether the value is the target plus or minus a term. Such a sum may be added up in any order.
static bool adds_to_target(const Reader *reader, const ScopAccess *target, const json_t *value) {
  const json_t *left = syntax_strip(syntax_child(value, 0));
  ScopAccess first = {0};
  return syntax_is(value, "BinaryOperator") && (syntax_is_operator(value, "+") || syntax_is_operator(value, "-")) &&
         syntax_is(left, "ArraySubscriptExpr") && read_access(reader, left, &first, NULL) &&
         first.array == target->array && memcmp(first.index, target->index, sizeof first.index) == 0;
}

// A get fetches an element whatever the condition says, so the element must exist. An unconditional use of that
// subscript shows so: in the same array, or in any array if the condition looks only at the arrays' data.
static bool check_conditions(const Reader *reader, const json_t *node, const ScopStatement *statement, GError **error) {
  for (guint a = 0; a < statement->accesses->len; a++) {
    const ScopAccess *access = scop_access(statement, a);
    bool exists = scop_array(reader->scop, access->array)->has_length;
    for (guint other = 0; other < statement->accesses->len; other++)
      exists |= scop_access(statement, other)->guard == GUARD_NONE &&
                (access->guard == GUARD_DATA || scop_access(statement, other)->array == access->array) &&
                memcmp(scop_access(statement, other)->index, access->index, sizeof(Linear)) == 0;
    if (!exists)
      return reader_refuse(reader, node, error,
                           "%s is read only under a condition, which may be what keeps the subscript inside the array",
                           scop_array(reader->scop, access->array)->name);
  }
  return true;
}

static bool check_target(const Reader *reader, const json_t *target, GError **error) {
  if (syntax_is(target, "DeclRefExpr"))
    return reader_refuse(
        reader, target, error,
        "the scalar %s is written, and scalars may only be read; keep the value in an element of an array",
        syntax_text(json_object_get(target, "referencedDecl"), "name"));
  if (!syntax_is(target, "ArraySubscriptExpr"))
    return reader_refuse(reader, target, error,
                         "only an element of an array, written with subscripts, can be assigned to");
  return reader->scop->statement_count < MOST_STATEMENTS ||
         reader_refuse(reader, target, error, "the region has more than %d statements", MOST_STATEMENTS);
}

// Continues the target of `T += value` as `T = T + (value)`.
static bool write_ordered_sum(const Writer *writer, const json_t *node, GError **error) {
  ScopStatement *statement = writer->statement;
  g_array_index(statement->accesses, ScopAccess, 0).is_read = false;
  statement->operations = 1;
  g_string_append(statement->text, " = ");
  if (!write_element(writer, syntax_strip(syntax_child(node, 0)), error)) return false;
  g_string_append_printf(statement->text, " %c (", *syntax_text(node, "opcode"));
  if (!write_value(writer, syntax_child(node, 1), error)) return false;
  g_string_append_c(statement->text, ')');
  return check_conditions(writer->reader, node, statement, error);
}

bool assignment_read(const Reader *reader, const json_t *node, GError **error) {
  const json_t *target = syntax_strip(syntax_child(node, 0)), *value = syntax_child(node, 1);
  if (!check_target(reader, target, error)) return false;
  ScopStatement *statement = &reader->scop->statements[reader->scop->statement_count++];
  *statement = (ScopStatement){.line = translation_unit_line(reader->unit, syntax_begin(node)),
                               .depth = reader->depth,
                               .accesses = g_array_new(FALSE, FALSE, sizeof(ScopAccess)),
                               .text = g_string_new(NULL),
                               .linears = g_array_new(FALSE, FALSE, sizeof(Linear))};
  memcpy(statement->loops, reader->loops, sizeof reader->loops);
  const Writer writer = {reader, statement, GUARD_NONE};
  if (!write_element(&writer, target, error)) return false;
  const char *sign = syntax_text(node, "opcode");
  // A sum that is cut to an integer at every step depends on its order, and only `+=` and `-=` may be reordered.
  const bool truncates = value != NULL && c_type_is_integer(syntax_arithmetic_type(target)) &&
                         !c_type_is_integer(syntax_arithmetic_type(syntax_strip(value)));
  if (truncates && (*sign == '+' || *sign == '-')) return write_ordered_sum(&writer, node, error);
  if (value == NULL) {
    sign = *sign == '+' ? "+=" : "-=";
  } else if (!truncates && strcmp(sign, "=") == 0 &&
             adds_to_target(reader, scop_access(statement, 0), syntax_strip(value))) {
    sign = syntax_is_operator(syntax_strip(value), "+") ? "+=" : "-=";
    value = syntax_child(syntax_strip(value), 1);
  }
  ScopAccess *written = &g_array_index(statement->accesses, ScopAccess, 0);
  written->is_read = strcmp(sign, "=") != 0;
  statement->operations = written->is_read;
  g_string_append_printf(statement->text, " %s %s", sign, value == NULL ? "1" : "");
  return value == NULL || (write_value(&writer, value, error) && check_conditions(reader, node, statement, error));
}
