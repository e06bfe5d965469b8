#include "sweep/canonical_cell.h"

#include "base/number.h"
#include "base/text.h"

#include <math.h>

enum { EXACT_DIGITS = 12 };

// Recognises most canonical numbers, such as `256` and `0.25`, without the cost of parsing them. Bare digits count
// whatever their length, since they may be a count that is too long for a double.
static bool is_plain_number(const char *cell) {
  const char *end = cell;
  while (g_ascii_isdigit(*end)) end++;
  if (*end == '\0') return true;
  if (*end != '.' || end == cell || (*cell == '0' && (end > cell + 1 || strncmp(end, ".00000", 6) == 0))) return false;
  do end++;
  while (g_ascii_isdigit(*end));
  return *end == '\0' && end[-1] > '0' && end - cell <= EXACT_DIGITS + 1;
}

const char *canonical_cell(const char *cell, GString *buffer) {
  if (is_plain_number(cell)) return cell;
  if (strcmp(cell, "NA") == 0) return "";
  if (g_ascii_strcasecmp(cell, "true") == 0) return "true";
  if (g_ascii_strcasecmp(cell, "false") == 0) return "false";
  if (strpbrk(cell, ",.eE\r") == NULL) return cell;
  g_string_assign(buffer, cell);
  if (g_string_replace(buffer, "\r\n", "\n", 0) > 0) return buffer->str;
  if (!text_is_number(g_strdelimit(buffer->str, ",", '.'))) return cell;
  const double number = g_ascii_strtod(buffer->str, NULL);
  if (!isfinite(number)) return cell;
  number_format(number, g_string_set_size(buffer, NUMBER_TEXT_SIZE)->str);
  return buffer->str;
}
