// The one spelling of a CSV cell's value, whichever program saved it. Result cells are always written in this form.
#pragma once

#include <glib.h>

// A number, with a decimal point or comma, is spelled by number_format. `true` and `false` are in lower case, R's `NA`
// is empty, and a line ends with a line feed. Returns the cell itself, or text that lasts until `buffer` changes.
const char *canonical_cell(const char *cell, GString *buffer);
