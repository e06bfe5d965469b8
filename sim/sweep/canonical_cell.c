#include "sweep/canonical_cell.h"

#include "base/number.h"
#include "base/text.h"

#include <math.h>

const char *canonical_cell(const char *cell, GString *buffer) {
  if (strcmp(cell, "NA") == 0) return "";
  if (g_ascii_strcasecmp(cell, "true") == 0) return "true";
  if (g_ascii_strcasecmp(cell, "false") == 0) return "false";
  // Bare digits stay as they are, since they may be a count that is too long for a double.
  if (strpbrk(cell, ",.eE\r") == NULL) return cell;
  g_string_assign(buffer, cell);
  if (g_string_replace(buffer, "\r\n", "\n", 0) > 0) return buffer->str;
  if (!text_is_number(g_strdelimit(buffer->str, ",", '.'))) return cell;
  const double number = g_ascii_strtod(buffer->str, NULL);
  if (!isfinite(number)) return cell;
  number_format(number, g_string_set_size(buffer, NUMBER_TEXT_SIZE)->str);
  return buffer->str;
}
