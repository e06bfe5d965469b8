// Copies a table of results, with the quantities in its keys' columns as plain numbers.
#pragma once

#include "base/csv_reader.h"
#include "output/table.h"

// Only a column whose cells all have one unit changes, since its numbers can then be compared.
bool plain_numbers_write(CsvReader *reader, FILE *stream, Format format, GError **error);
