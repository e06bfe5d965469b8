// Joins the shards of a sweep into the rows that the whole sweep would have written.
#pragma once

#include "sweep/row_writer.h"

// Takes the CSV files in any order, each with its record beside it. Gaps, repeats, strangers and changed values fail
// with ERROR_INPUT before anything is written. Like the whole sweep, it fails in the end if any row is an error.
bool merge_shards(const char *const *paths, const OutputRequest *output, const char *const *command, GError **error);
