#include "compiler/import/affine.h"

#include "scenario/c_names.h"
#include "scenario/kernel.h"
#include "settings/expression.h"

#include <string.h>

typedef struct {
  const Reader *reader;
  const char *what;
  bool needs_constant; // so it adds no size
} Reading;

static bool read_node(const Reading *reading, const json_t *node, Linear *linear, GError **error);

static bool refuse(const Reading *reading, const json_t *node, const char *cause, GError **error) {
  return reader_refuse(reading->reader, node, error, "%s is not affine: %s", reading->what, cause);
}

static bool read_variable(const Reading *reading, const json_t *node, const json_t *declaration, Linear *linear,
                          GError **error) {
  const Reader *reader = reading->reader;
  const ScopLoop *loop = reader_find_loop(reader, syntax_text(declaration, "id"));
  const json_t *value = *syntax_text(declaration, "init") != '\0' ? syntax_child(declaration, 0) : NULL;
  // A constant that is declared after its use could be its own value.
  const bool is_constant =
      g_str_has_prefix(syntax_type(declaration), "const ") && value != NULL && syntax_end(value) < syntax_begin(node);
  if (is_constant && read_node(&(Reading){reader, "", true}, value, linear, NULL))
    return reader_note_variable(reader, node, declaration, error);
  if (reading->needs_constant) return false;
  *linear = loop != NULL ? loop->counter : (Linear){0};
  if (loop != NULL) return true;
  const int scalar = reader_add_scalar(reader, node, declaration, error);
  if (scalar < 0) return false;
  reader->scop->scalars[scalar].is_size = true;
  linear->factors[MOST_DEPTH + scalar] = 1;
  return true;
}

// Of a number, or of an array of numbers with constant sizes. It is 0 for any other type.
static int64_t bytes_of(const Reader *reader, const char *type, int typedefs) {
  enum { MOST_TYPEDEFS = 16 };
  if (g_str_has_prefix(type, "const ")) type += strlen("const ");
  g_autofree char *element = g_strstrip(g_strndup(type, strcspn(type, "[")));
  const json_t *named = g_hash_table_lookup(reader->by_name, element);
  int64_t bytes = c_type_find(element) > 0 ? reader_type_bytes(reader, c_type_find(element))
                  : syntax_is(named, "TypedefDecl") && typedefs < MOST_TYPEDEFS
                      ? bytes_of(reader, syntax_type(named), typedefs + 1)
                      : 0;
  char *at = (char *)type + strcspn(type, "[");
  while (*at == '[' && g_ascii_isdigit(at[1])) {
    bytes *= g_ascii_strtoll(at + 1, &at, 10);
    at += *at == ']';
  }
  return *at == '\0' ? bytes : 0;
}

static bool read_sizeof(const Reading *reading, const json_t *node, Linear *linear, GError **error) {
  const char *type = syntax_children(node) > 0 ? syntax_type(syntax_child(node, 0))
                                               : syntax_text(json_object_get(node, "argType"), "qualType");
  *linear =
      (Linear){.constant = strcmp(syntax_text(node, "name"), "sizeof") == 0 ? bytes_of(reading->reader, type, 0) : 0};
  return linear->constant > 0 || refuse(reading, node, "the size of this type is not known", error);
}

static bool fold(const char *sign, int64_t left, int64_t right, int64_t *value) {
  if (strchr("/%", *sign) != NULL && right != 0)
    *value = *sign == '/' ? left / right : left % right;
  else if (strcmp(sign, ">>") == 0 && right >= 0 && right < 63)
    *value = left >> right;
  else if (strcmp(sign, "<<") == 0 && right >= 0 && right < 31 && left >= 0 && left <= INT32_MAX)
    *value = left << right;
  else
    return false;
  return true;
}

static bool read_binary(const Reading *reading, const json_t *node, Linear *linear, GError **error) {
  const char *sign = syntax_text(node, "opcode");
  Linear left, right;
  if (!read_node(reading, syntax_child(node, 0), &left, error) ||
      !read_node(reading, syntax_child(node, 1), &right, error))
    return false;
  const bool left_is_constant = linear_is_constant(&left), right_is_constant = linear_is_constant(&right);
  *linear = (Linear){0};
  if (strcmp(sign, "+") == 0 || strcmp(sign, "-") == 0)
    return (linear_add(linear, &left, 1) && linear_add(linear, &right, *sign == '+' ? 1 : -1)) ||
           refuse(reading, node, "it overflows", error);
  if (strcmp(sign, "*") == 0 && !left_is_constant && !right_is_constant)
    return refuse(reading, node,
                  "it multiplies two variables; an array can be declared with its dimensions, as A[n][m]", error);
  if (strcmp(sign, "*") == 0)
    return linear_add(linear, left_is_constant ? &right : &left, left_is_constant ? left.constant : right.constant) ||
           refuse(reading, node, "it overflows", error);
  if (strstr(syntax_type(node), "unsigned") != NULL && left_is_constant && right_is_constant &&
      MIN(left.constant, right.constant) < 0)
    return refuse(reading, node, "it takes a negative number as unsigned", error);
  g_autofree char *cause = g_strdup_printf("it has the operator `%s`", sign);
  return (left_is_constant && right_is_constant && fold(sign, left.constant, right.constant, &linear->constant)) ||
         refuse(reading, node, cause, error);
}

static bool read_literal(const Reading *reading, const json_t *node, Linear *linear, GError **error) {
  const int64_t *enumerator = g_hash_table_lookup(reading->reader->enumerators, syntax_variable(node));
  *linear = (Linear){.constant = enumerator != NULL ? *enumerator
                                 : syntax_is(node, "CharacterLiteral")
                                     ? (int32_t)json_integer_value(json_object_get(node, "value"))
                                     : g_ascii_strtoll(syntax_text(node, "value"), NULL, 10)};
  return (linear->constant > -MOST_INDEX && linear->constant < MOST_INDEX) ||
         refuse(reading, node, "it overflows", error);
}

static bool read_node(const Reading *reading, const json_t *node, Linear *linear, GError **error) {
  const Reader *reader = reading->reader;
  const json_t *first = syntax_child(node, 0);
  const int type = syntax_arithmetic_type(node);
  if (syntax_is(node, "ArraySubscriptExpr")) return refuse(reading, node, "it depends on the data in an array", error);
  if (!c_type_is_integer(type)) return refuse(reading, node, "it has a part that is no plain integer", error);
  const bool converts = syntax_is(node, "ImplicitCastExpr") || syntax_is(node, "CStyleCastExpr");
  if (converts && reader_type_bytes(reader, type) <
                      MIN(reader_type_bytes(reader, syntax_arithmetic_type(first)), reader->unit->int_bytes))
    return refuse(reading, node, "it is cut down to a narrower type", error);
  if (converts || syntax_is(node, "ParenExpr") || syntax_is(node, "ConstantExpr"))
    return read_node(reading, first, linear, error);
  if (syntax_is(node, "IntegerLiteral") || syntax_is(node, "CharacterLiteral") ||
      g_hash_table_contains(reader->enumerators, syntax_variable(node)))
    return read_literal(reading, node, linear, error);
  if (syntax_is(node, "DeclRefExpr"))
    return read_variable(reading, node, g_hash_table_lookup(reader->declarations, syntax_variable(node)), linear,
                         error);
  if (syntax_is(node, "UnaryExprOrTypeTraitExpr")) return read_sizeof(reading, node, linear, error);
  if (syntax_is(node, "BinaryOperator")) return read_binary(reading, node, linear, error);
  if (!syntax_is(node, "UnaryOperator") || !(syntax_is_operator(node, "-") || syntax_is_operator(node, "+")))
    return refuse(reading, node, "it is more than a sum of multiples of counters and sizes", error);
  Linear operand;
  *linear = (Linear){0};
  return read_node(reading, first, &operand, error) &&
         linear_add(linear, &operand, syntax_is_operator(node, "-") ? -1 : 1);
}

bool affine_read(const Reader *reader, const json_t *node, const char *what, Linear *linear, GError **error) {
  return read_node(&(Reading){reader, what, false}, node, linear, error);
}

// The tree has the size of a variable-length array only as text. Each name in it is a variable of the expression.
typedef struct {
  const Reader *reader;
  const json_t *node;
  int count;
  Linear values[MAX_VARIABLES];
} SizeNames;

static bool look_up(void *context, const char *name, Term *term, GError **error) {
  SizeNames *names = context;
  if (names->count == MAX_VARIABLES) return error_set(error, ERROR_INPUT, "it is too long");
  term->slope[names->count] = 1;
  Linear *value = &names->values[names->count++];
  const json_t *declaration = g_hash_table_lookup(names->reader->by_name, name);
  const int64_t *enumerator = g_hash_table_lookup(names->reader->enumerators, syntax_text(declaration, "id"));
  if (enumerator != NULL) *value = (Linear){.constant = *enumerator};
  return enumerator != NULL ||
         read_variable(&(Reading){names->reader, "", false}, names->node, declaration, value, error);
}

bool affine_read_size(const Reader *reader, const json_t *node, Linear *linear, GError **error) {
  const char *start = strchr(syntax_type(node), '[') + 1;
  g_autofree char *text = g_strndup(start, strcspn(start, "]"));
  g_autofree SizeNames *names = g_new0(SizeNames, 1);
  names->reader = reader;
  names->node = node;
  Term size, same;
  bool is_affine = strpbrk(text, "/^.") == NULL && expression_evaluate_range(text, look_up, names, &size, &same, NULL);
  *linear = (Linear){.constant = is_affine ? (int64_t)size.constant.above : 0};
  for (int name = 0; name < names->count && is_affine; name++)
    is_affine = linear_add(linear, &names->values[name], size.slope[name]);
  return is_affine || reader_refuse(reader, node, error, "the array's size `%.60s` is not affine", text);
}
