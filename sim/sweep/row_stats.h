// Statistics of the rows written so far, in constant memory: counts, a checksum, and which axes had an effect.
#pragma once

#include "sweep/record.h"

#include <stdio.h>

typedef struct {
  uint64_t point_hash, result_hash;
  enum { POINT_OK, POINT_INFEASIBLE, POINT_ERROR } status;
} RowSummary;

// Takes one row of our own CSV.
RowSummary row_stats_summarise(const char *row, size_t length, int status_column);

// Reads the bytes of one row of our own CSV, which may span lines. Returns false at the end, and for a torn row.
bool row_stats_read_row(FILE *stream, GString *row);

typedef struct {
  const Record *record; // borrowed
  int64_t rows, ok, errors;
  uint64_t checksum;
  struct AxisEffect *effects;
} RowStats;

void row_stats_init(RowStats *stats, const Record *record);
void row_stats_clear(RowStats *stats);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(RowStats, row_stats_clear)

// Adds the next row of the record's shard.
void row_stats_add(RowStats *stats, const RowSummary *summary);

// Adds the whole rows of a CSV file that starts with `header`, up to the shard's last. Returns the offset past them,
// or 0 if the header is not there.
off_t row_stats_add_file(RowStats *stats, FILE *stream, const GString *header);

// Whether all rows of the whole sweep have been added, and no result differs along this axis.
bool row_stats_axis_has_no_effect(const RowStats *stats, int axis);

// Fails with ERROR_INPUT unless as many rows have been added as the shard has.
bool row_stats_check_count(const RowStats *stats, const char *path, GError **error);

// Adds the rows of a finished file, and fails with ERROR_INPUT unless they are those that its record describes.
bool row_stats_verify_file(RowStats *stats, const char *path, const Record *record, const GString *header,
                           GError **error);
