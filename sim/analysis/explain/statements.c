#include "analysis/explain/statements.h"

static void clear_statement(void *element) {
  Statement *statement = element;
  g_free(statement->name);
  g_free(statement->text);
}

GArray *statements_new(void) {
  GArray *statements = g_array_new(FALSE, FALSE, sizeof(Statement));
  g_array_set_clear_func(statements, clear_statement);
  return statements;
}

void explanation_say(Explanation *explanation, const char *name, double value, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  const Statement statement = {explanation->section, explanation->stage, g_strdup(name),
                               g_strdup_vprintf(format, arguments), value};
  va_end(arguments);
  g_array_append_val(explanation->statements, statement);
}
