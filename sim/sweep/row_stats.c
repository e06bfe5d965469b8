#include "sweep/row_stats.h"

#include "base/mix.h"

#include <errno.h>
#include <stdlib.h>

// Along an axis of n values, the first row of each line of the grid weighs 1 - n and the others 1, so that a line of
// equal results adds nothing to `sum`. Hashing each result with its line keeps two unequal lines from cancelling.
struct AxisEffect {
  int64_t size, span;
  uint64_t sum;
};

// This hash only detects accidental changes. GLib's checksums would take longer than evaluating a point.
static uint64_t hash(const char *bytes, size_t length) {
  uint64_t state = length, word;
  for (; length >= sizeof word; bytes += sizeof word, length -= sizeof word) {
    memcpy(&word, bytes, sizeof word);
    state = (state ^ GUINT64_FROM_LE(word)) * MIX_STEP;
    state ^= state >> 29;
  }
  word = 0;
  memcpy(&word, bytes, length);
  return mix(state ^ GUINT64_FROM_LE(word));
}

RowSummary row_stats_summarise(const char *row, size_t length, int status_column) {
  size_t status = 0;
  bool quoted = false;
  for (int column = 0; column < status_column && status + 1 < length; status++) {
    quoted ^= row[status] == '"';
    column += row[status] == ',' && !quoted;
  }
  RowSummary summary = {hash(row, status), hash(row + status, length - status), POINT_ERROR};
  if (row[status] == 'o') summary.status = POINT_OK;
  if (row[status] == 'i') summary.status = POINT_INFEASIBLE;
  return summary;
}

bool row_stats_read_row(FILE *stream, GString *row) {
  char piece[BUFSIZ];
  bool quoted = false;
  g_string_truncate(row, 0);
  while (fgets(piece, sizeof piece, stream)) {
    const size_t length = strlen(piece);
    const bool ends_line = length > 0 && piece[length - 1] == '\n';
    if (!ends_line && length < sizeof piece - 1) return false; // the end of the file, or zeros that a power cut left
    for (const char *quote = piece; (quote = strchr(quote, '"')); quote++) quoted = !quoted;
    g_string_append_len(row, piece, (gssize)length);
    if (ends_line && !quoted) return true;
  }
  return false;
}

void row_stats_init(RowStats *stats, const Record *record) {
  *stats = (RowStats){.record = record, .effects = g_new0(struct AxisEffect, record_axis_count(record) + 1)};
  int64_t span = 1;
  for (int a = record_axis_count(record) - 1; a >= 0; a--) {
    stats->effects[a] = (struct AxisEffect){.size = record_axis_size(record, a), .span = span};
    span *= record_axis_size(record, a);
  }
}

void row_stats_clear(RowStats *stats) { g_clear_pointer(&stats->effects, g_free); }

void row_stats_add(RowStats *stats, const RowSummary *summary) {
  const int64_t point = shard_point(stats->record->shard, stats->rows++);
  stats->ok += summary->status == POINT_OK;
  stats->errors += summary->status == POINT_ERROR;
  stats->checksum = mix(mix(stats->checksum ^ summary->point_hash) ^ summary->result_hash);
  for (struct AxisEffect *effect = stats->effects; effect->size > 0; effect++) {
    const int64_t index = point / effect->span % effect->size, line = point - index * effect->span;
    effect->sum += (uint64_t)(index == 0 ? 1 - effect->size : 1) * mix(summary->result_hash + mix(line));
  }
}

static int64_t rows_expected(const RowStats *stats) { return shard_rows(stats->record->shard, stats->record->points); }

off_t row_stats_add_file(RowStats *stats, FILE *stream, const GString *header) {
  const int status_column = record_status_column(stats->record);
  g_autoptr(GString) row = g_string_new(NULL);
  if (!row_stats_read_row(stream, row) || !g_string_equal(row, header)) return 0;
  off_t offset = (off_t)header->len;
  for (; stats->rows < rows_expected(stats) && row_stats_read_row(stream, row); offset += (off_t)row->len) {
    const RowSummary summary = row_stats_summarise(row->str, row->len, status_column);
    row_stats_add(stats, &summary);
  }
  return offset;
}

bool row_stats_axis_has_no_effect(const RowStats *stats, int axis) {
  return stats->rows == stats->record->points && stats->effects[axis].size > 1 && stats->effects[axis].sum == 0;
}

bool row_stats_check_count(const RowStats *stats, const char *path, GError **error) {
  return stats->rows == rows_expected(stats) ||
         error_set(error, ERROR_INPUT,
                   "%s: it has changed since it was written: it has %" G_GINT64_FORMAT
                   " whole rows, but its sweep wrote %" G_GINT64_FORMAT,
                   path, stats->rows, rows_expected(stats));
}

bool row_stats_verify_file(RowStats *stats, const char *path, const Record *record, const GString *header,
                           GError **error) {
  FILE *stream = fopen(path, "re");
  if (!stream) return error_set(error, ERROR_INPUT, "cannot read %s: %s", path, g_strerror(errno));
  const off_t offset = row_stats_add_file(stats, stream, header);
  const bool has_more = ftello(stream) != offset || fgetc(stream) != EOF;
  fclose(stream);
  if (offset > 0 && !row_stats_check_count(stats, path, error)) return false;
  if (offset == 0 || has_more || stats->checksum != record->checksum)
    return error_set(error, ERROR_INPUT, "%s: it has been changed since its sweep wrote it", path);
  return true;
}
