// Makes the row of one point: its own cells, the keys that were chosen for it, and its result.
#pragma once

#include "sweep/evaluator.h"
#include "sweep/points.h"
#include "sweep/row_writer.h"

typedef struct RowMaker RowMaker;

// Borrows all. The record names the columns, and `table` formats rows as `format`.
RowMaker *row_maker_new(Points *points, const Evaluator *evaluator, const Record *record, const Table *table,
                        Format format);
void row_maker_free(RowMaker *maker);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(RowMaker, row_maker_free)

// Each appends a packed row. The second evaluates nothing, and gives an `error` row.
void row_maker_evaluate(RowMaker *maker, int64_t point, GString *packed);
void row_maker_fail(RowMaker *maker, int64_t point, const char *cause, GString *packed);

// Points into the packed bytes.
typedef struct {
  RowSummary summary;
  const char *cause; // of an `error` row
  const char *bytes;
  size_t length;
} PackedRow;

PackedRow row_unpack(const char *packed, size_t length);
