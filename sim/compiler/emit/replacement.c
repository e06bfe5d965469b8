#include "compiler/emit/replacement.h"

#include "compiler/emit/emit.h"
#include "compiler/source_region.h"

#include <string.h>

static bool check_unchanged(const Program *program, const char *path, const char *source, SourceRegion region,
                            GError **error) {
  g_autofree char *digest = source_region_digest(source, region);
  return program->source_digest == NULL || strcmp(digest, program->source_digest) == 0 ||
         error_set(error, ERROR_INPUT,
                   "%s: its region is not the one that the scenario was imported from, or a macro has changed; import "
                   "it again",
                   path);
}

// That of the region's first line of code. The caller frees it.
static char *indent_of(const char *region) {
  const char *line = strstr(region, "scop");
  line += strcspn(line, "\r\n");
  line += strspn(line, "\r\n");
  return g_strndup(line, strspn(line, " \t"));
}

// The emitted code's own names at file scope all have this prefix.
static bool check_names(const char *path, const char *source, const char *code, GError **error) {
  g_autoptr(GRegex) regex = g_regex_new("\\bdmatile_\\w+", G_REGEX_RAW, 0, NULL);
  g_autoptr(GMatchInfo) match = NULL;
  for (g_regex_match(regex, source, 0, &match); g_match_info_matches(match); g_match_info_next(match, NULL)) {
    g_autofree char *name = g_match_info_fetch(match, 0), *word = g_strconcat("\\b", name, "\\b", NULL);
    if (g_regex_match_simple(word, code, G_REGEX_RAW, 0))
      return error_set(error, ERROR_INPUT, "%s: the name %s is one of the emitted code's own; choose another", path,
                       name);
  }
  return true;
}

char *replacement_make(const Program *program, const char *path, GError **error) {
  g_autofree char *source = source_read(path, error);
  SourceRegion region;
  if (source == NULL || !source_region_find(path, source, &region, error) ||
      !check_unchanged(program, path, source, region, error))
    return NULL;
  g_autofree char *indent = indent_of(source + region.begin), *call = emit_call(program, indent, error);
  g_autofree char *code = call != NULL ? emit_program(program, true, error) : NULL;
  if (code == NULL || !check_names(path, source, code, error)) return NULL;
  const size_t mark = g_str_has_prefix(source, "\xef\xbb\xbf") ? 3 : 0;
  GString *text = g_string_new(code);
  g_string_append_printf(text, "\n%.*s%s%s%s", (int)(region.begin - mark), source + mark, indent, call,
                         source + region.end);
  return g_string_free(text, FALSE);
}
