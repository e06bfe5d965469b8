// A points file, read to its end: what its columns mean, and its rows.
#pragma once

#include "settings/config.h"
#include "sweep/row_store.h"

// A zeroed PointFile stands for no file.
typedef struct {
  char *path;
  GPtrArray *names; // of the columns that are kept
  GArray *slots;    // for each of them: its slot in the config, or -1 if it is not a key
  RowStore *rows;
  char *digest; // of all cells
} PointFile;

// `result_names` is as in PointsRequest. Fails if there is no row, or on a spreadsheet's row of totals. Clear the file
// either way.
bool point_file_read(PointFile *file, Config *config, const char *path, const char *const *result_names,
                     GError **error);
void point_file_clear(PointFile *file);
