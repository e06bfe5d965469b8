#include "compiler/emit/runtime.h"

#include <stdbool.h>
#include <string.h>

extern const char EMITTED_PIPELINE[];

// A paragraph holds one type or one function, and uses only those before it.
static bool is_needed(const char *paragraph, const GString *users) {
  const char *definition = strstr(paragraph, "static ");
  if (definition == NULL) return true;
  const char *end = strchr(definition, '('), *name = g_strrstr_len(definition, end - definition, "dmatile_");
  g_autofree char *call = g_strndup(name, (gsize)(end + 1 - name));
  return strstr(users->str, call) != NULL;
}

void runtime_append_pipeline(GString *text, const char *code) {
  g_auto(GStrv) paragraphs = g_strsplit(EMITTED_PIPELINE, "\n\n", -1);
  g_autoptr(GString) users = g_string_new(code);
  const gssize start = (gssize)text->len;
  for (guint p = g_strv_length(paragraphs); p-- > 0;) {
    if (!is_needed(paragraphs[p], users)) continue;
    g_string_append(users, paragraphs[p]);
    g_string_insert(text, start, "\n\n");
    g_string_insert(text, start, g_strchomp(paragraphs[p]));
  }
}
