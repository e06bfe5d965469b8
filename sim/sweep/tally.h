// What is kept of the rows that have gone by, in constant memory: counts, a checksum, and which axes had an effect.
#pragma once

#include "sweep/record.h"

#include <stdio.h>

typedef struct {
  uint64_t point_hash, result_hash;
  enum { POINT_OK, POINT_INFEASIBLE, POINT_ERROR } status;
} RowSummary;

// Takes one row of our own CSV.
RowSummary tally_summarise(const char *row, size_t length, int status_column);

// Reads the bytes of one row of our own CSV, which may span lines. Returns false at the end, and for a torn row.
bool tally_read_row(FILE *stream, GString *row);

typedef struct {
  const Record *record; // borrowed
  int64_t rows, ok, errors;
  uint64_t checksum;
  struct AxisEffect *effects;
} Tally;

void tally_init(Tally *tally, const Record *record);
void tally_clear(Tally *tally);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Tally, tally_clear)

// Adds the next row of the record's shard.
void tally_add(Tally *tally, const RowSummary *summary);

// Adds the whole rows of a CSV file that starts with `header`, up to the shard's last. Returns the offset past them,
// or 0 if the header is not there.
off_t tally_add_file(Tally *tally, FILE *stream, const GString *header);

// Whether all rows of the whole sweep have been added, and no result differs along this axis.
bool tally_axis_is_idle(const Tally *tally, int axis);

// Fails with ERROR_INPUT unless as many rows have been added as the shard has.
bool tally_check_count(const Tally *tally, const char *path, GError **error);

// Adds the rows of a finished file, and fails with ERROR_INPUT unless they are those that its record describes.
bool tally_verify_file(Tally *tally, const char *path, const Record *record, const GString *header, GError **error);
