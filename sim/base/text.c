#include "base/text.h"

#include <string.h>

// Besides the control characters: those that reverse the direction of the text that follows, and two that XML forbids.
static bool is_unprintable(gunichar character) {
  return g_unichar_iscntrl(character) || (character >= 0x202A && character <= 0x202E) ||
         (character >= 0x2066 && character <= 0x2069) || character == 0xFFFE || character == 0xFFFF;
}

void text_append_printable(GString *buffer, const char *text) {
  g_autofree char *valid = g_utf8_make_valid(text, -1);
  for (const char *cursor = valid; *cursor != '\0'; cursor = g_utf8_next_char(cursor)) {
    const gunichar character = g_utf8_get_char(cursor);
    if (character == '\n' || character == '\t')
      g_string_append_c(buffer, ' ');
    else if (!is_unprintable(character))
      g_string_append_unichar(buffer, character);
  }
}

char *text_printable(const char *text) {
  GString *buffer = g_string_new(NULL);
  text_append_printable(buffer, text);
  return g_string_free(buffer, FALSE);
}

bool text_is_number(const char *text) {
  if (text[strspn(text, "0123456789+-.eE")] != '\0') return false;
  char *end;
  g_ascii_strtod(text, &end);
  return end != text && *end == '\0';
}

bool text_is_formula(const char *text) {
  const char *start = text + strspn(text, "' \t\r\n");
  return *start != '\0' && strchr("=+-@", *start) != NULL && !text_is_number(start);
}

const char *text_extension(const char *path) {
  const char *dot = strrchr(path, '.');
  return dot == NULL || strchr(dot, '/') != NULL ? "" : dot + 1;
}

bool text_labels_total(const char *text) {
  static const char LABEL[] = "^\\W*(sum|(grand |sub-?)?totals?)\\W*(\\(.*\\))?$";
  return (strcasestr(text, "total") != NULL || strcasestr(text, "sum") != NULL) &&
         g_regex_match_simple(LABEL, text, G_REGEX_CASELESS, 0);
}
