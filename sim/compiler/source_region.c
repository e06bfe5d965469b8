#include "compiler/source_region.h"

#include "base/file_use.h"

#include <string.h>

enum { DIGEST_DIGITS = 12 };

// Returns how many lines hold the pragma, and sets the bounds of the last.
static int find_pragma(const char *text, const char *name, SourceRegion *line) {
  g_autofree char *pattern =
      g_strdup_printf("(?<![^\\r\\n])[ \\t]*#[ \\t]*pragma[ \\t]+%s\\b[^\\r\\n]*(\\r\\n?|\\n)?", name);
  g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_RAW, 0, NULL);
  g_autoptr(GMatchInfo) match = NULL;
  int count = 0, begin, end;
  for (g_regex_match(regex, text, 0, &match); g_match_info_matches(match); g_match_info_next(match, NULL), count++)
    if (g_match_info_fetch_pos(match, 0, &begin, &end)) *line = (SourceRegion){(size_t)begin, (size_t)end};
  return count;
}

bool source_region_find(const char *path, const char *text, SourceRegion *region, GError **error) {
  SourceRegion first = {0}, last = {0};
  const int begins = find_pragma(text, "scop", &first), ends = find_pragma(text, "endscop", &last);
  *region = (SourceRegion){first.begin, last.end};
  if (begins > 1 || ends > 1)
    return error_set(error, ERROR_INPUT, "%s: there are several regions after `#pragma scop`; mark one at a time",
                     path);
  return (begins == 1 && ends == 1 && first.begin < last.begin) ||
         error_set(error, ERROR_INPUT,
                   "%s: no region is marked; put `#pragma scop` before the loops, and `#pragma endscop` after them",
                   path);
}

static void add_to_digest(GChecksum *checksum, const char *at, const char *end) {
  for (; at < end; at++)
    if (!g_ascii_isspace(*at)) g_checksum_update(checksum, (const guchar *)at, 1);
}

// The lines with `#define` or `#undef` between these offsets, each with those that continue it.
static GMatchInfo *find_macros(const char *text, size_t begin, size_t end) {
  g_autoptr(GRegex) regex = g_regex_new(
      "(^(\\xef\\xbb\\xbf)?|(?<=[\\r\\n]))[ \\t]*#[ \\t]*(define|undef)\\b([^\\\\\\r\\n]++|\\\\(\\r\\n|[\\s\\S]))*+",
      G_REGEX_RAW, 0, NULL);
  GMatchInfo *match = NULL;
  g_regex_match_full(regex, text, (gssize)end, (int)begin, 0, &match, NULL);
  return match;
}

char *source_region_digest(const char *text, SourceRegion region) {
  g_autoptr(GChecksum) checksum = g_checksum_new(G_CHECKSUM_SHA256);
  g_autoptr(GMatchInfo) macros = find_macros(text, 0, region.begin);
  for (int begin, end; g_match_info_matches(macros); g_match_info_next(macros, NULL))
    if (g_match_info_fetch_pos(macros, 0, &begin, &end)) add_to_digest(checksum, text + begin, text + end);
  add_to_digest(checksum, text + region.begin, text + region.end);
  return g_strdup_printf("sha256-%.*s", DIGEST_DIGITS, g_checksum_get_string(checksum));
}

bool source_region_check_macros(const char *path, const char *text, SourceRegion region, GError **error) {
  g_autoptr(GMatchInfo) macros = find_macros(text, region.begin, region.end);
  int begin, line = 1;
  if (!g_match_info_matches(macros) || !g_match_info_fetch_pos(macros, 0, &begin, NULL)) return true;
  for (const char *at = text; at < text + begin; at++) line += *at == '\n';
  return error_set(error, ERROR_INPUT, "%s:%d: `emit` replaces the whole region, so define this macro outside it", path,
                   line);
}

char *source_read(const char *path, GError **error) {
  g_autofree char *text = NULL;
  gsize length;
  g_autoptr(GError) fault = NULL;
  if (!file_use_input(path, "the C source", error)) return NULL;
  if (!g_file_get_contents(path, &text, &length, &fault))
    error_format(error, ERROR_INPUT, "%s", fault->message);
  else if (strlen(text) < length)
    error_format(error, ERROR_INPUT, "%s: this is no C source, or it is in UTF-16, which compilers do not read", path);
  else
    return g_steal_pointer(&text);
  return NULL;
}
