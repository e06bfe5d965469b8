// Helpers for text that comes from users.
#pragma once

#include <glib.h>
#include <stdbool.h>

// Appends the text as valid UTF-8 without terminal escapes: line breaks and tabs become spaces, and other control
// characters are dropped.
void text_append_printable(GString *buffer, const char *text);

// The same, as a new string.
char *text_printable(const char *text);

// Whether the text is a decimal number and nothing else, such as `-1.5e3`.
bool text_is_number(const char *text);

// Whether a spreadsheet would run the text, or would once its leading apostrophes were gone. CSV output puts one more
// apostrophe in front of such text, and the reader takes it off.
bool text_is_formula(const char *text);

// What follows the last dot in the name of a path's file, or "".
const char *text_extension(const char *path);

// Whether the text is how a spreadsheet names a row of totals, such as `Total` or `Sum:`.
bool text_labels_total(const char *text);
