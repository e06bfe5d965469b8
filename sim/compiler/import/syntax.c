#include "compiler/import/syntax.h"

#include "scenario/c_names.h"

#include <glib.h>
#include <string.h>

const char *syntax_text(const json_t *node, const char *field) {
  const char *text = json_string_value(json_object_get(node, field));
  return text != NULL ? text : "";
}

bool syntax_is(const json_t *node, const char *kind) { return strcmp(syntax_text(node, "kind"), kind) == 0; }

bool syntax_is_operator(const json_t *node, const char *sign) { return strcmp(syntax_text(node, "opcode"), sign) == 0; }

int syntax_children(const json_t *node) { return (int)json_array_size(json_object_get(node, "inner")); }

const json_t *syntax_child(const json_t *node, int number) {
  return json_array_get(json_object_get(node, "inner"), (size_t)number);
}

const char *syntax_type(const json_t *node) {
  const json_t *type = json_object_get(node, "type");
  return syntax_text(type, json_object_get(type, "desugaredQualType") != NULL ? "desugaredQualType" : "qualType");
}

int syntax_arithmetic_type(const json_t *node) {
  const char *type = syntax_type(node);
  if (g_str_has_prefix(type, "const ")) type += strlen("const ");
  return c_type_find(strcmp(type, "bool") == 0 ? "_Bool" : type);
}

const json_t *syntax_strip(const json_t *node) {
  while (syntax_is(node, "ParenExpr") || syntax_is(node, "ImplicitCastExpr") || syntax_is(node, "ConstantExpr"))
    node = syntax_child(node, 0);
  return node;
}

const char *syntax_variable(const json_t *node) {
  return syntax_text(json_object_get(syntax_strip(node), "referencedDecl"), "id");
}

static int64_t offset_of(const json_t *node, const char *end) {
  return json_integer_value(json_object_get(json_object_get(json_object_get(node, "range"), end), "offset"));
}

int64_t syntax_begin(const json_t *node) { return offset_of(node, "begin"); }

int64_t syntax_end(const json_t *node) { return offset_of(node, "end"); }
