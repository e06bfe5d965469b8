// Gives back the rows that a sweep wrote, from a file that another program has since saved in its own way.
//
// Every cell outside the record's `text_columns` is put in canonical form, and the rows must then have the record's
// checksum.
#pragma once

#include "base/cell.h"
#include "sweep/record.h"

typedef struct Resaved Resaved;

// Fails with ERROR_INPUT unless the file's values have the record's checksum.
Resaved *resaved_open(const char *path, const Record *record, GError **error);
void resaved_free(Resaved *file);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Resaved, resaved_free)

// Puts the next row's original bytes in `row`, and gives its cells until the next call. Returns NULL at the end too,
// where it leaves `error` unset.
const Cell *resaved_next(Resaved *file, GString *row, GError **error);
