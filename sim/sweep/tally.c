#include "sweep/tally.h"

#include "base/mix.h"

#include <errno.h>
#include <stdlib.h>

// Along an axis of n values, the first row of each line of the grid weighs 1 - n and the others 1, so that a line of
// equal results adds nothing to `sum`. Hashing each result with its line keeps two unequal lines from cancelling.
struct AxisEffect {
  int64_t size, span;
  uint64_t sum;
};

// These hashes guard against accidents, and GLib's would take longer than a point does.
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

RowSummary tally_summarise(const char *row, size_t length, int status_column) {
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

bool tally_read_row(FILE *stream, GString *row) {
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

void tally_init(Tally *tally, const Record *record) {
  *tally = (Tally){.record = record, .effects = g_new0(struct AxisEffect, record_axis_count(record) + 1)};
  int64_t span = 1;
  for (int a = record_axis_count(record) - 1; a >= 0; a--) {
    tally->effects[a] = (struct AxisEffect){.size = record_axis_size(record, a), .span = span};
    span *= record_axis_size(record, a);
  }
}

void tally_clear(Tally *tally) { g_clear_pointer(&tally->effects, g_free); }

void tally_add(Tally *tally, const RowSummary *summary) {
  const int64_t point = shard_point(tally->record->shard, tally->rows++);
  tally->ok += summary->status == POINT_OK;
  tally->errors += summary->status == POINT_ERROR;
  tally->checksum = mix(mix(tally->checksum ^ summary->point_hash) ^ summary->result_hash);
  for (struct AxisEffect *effect = tally->effects; effect->size > 0; effect++) {
    const int64_t index = point / effect->span % effect->size, line = point - index * effect->span;
    effect->sum += (uint64_t)(index == 0 ? 1 - effect->size : 1) * mix(summary->result_hash + mix(line));
  }
}

static int64_t rows_expected(const Tally *tally) { return shard_rows(tally->record->shard, tally->record->points); }

off_t tally_add_file(Tally *tally, FILE *stream, const GString *header) {
  const int status_column = record_status_column(tally->record);
  g_autoptr(GString) row = g_string_new(NULL);
  if (!tally_read_row(stream, row) || !g_string_equal(row, header)) return 0;
  off_t offset = (off_t)header->len;
  for (; tally->rows < rows_expected(tally) && tally_read_row(stream, row); offset += (off_t)row->len) {
    const RowSummary summary = tally_summarise(row->str, row->len, status_column);
    tally_add(tally, &summary);
  }
  return offset;
}

bool tally_axis_is_idle(const Tally *tally, int axis) {
  return tally->rows == tally->record->points && tally->effects[axis].size > 1 && tally->effects[axis].sum == 0;
}

bool tally_check_count(const Tally *tally, const char *path, GError **error) {
  return tally->rows == rows_expected(tally) ||
         error_set(error, ERROR_INPUT,
                   "%s: it has changed since it was written: it has %" G_GINT64_FORMAT
                   " whole rows, but its sweep wrote %" G_GINT64_FORMAT,
                   path, tally->rows, rows_expected(tally));
}

bool tally_verify_file(Tally *tally, const char *path, const Record *record, const GString *header, GError **error) {
  FILE *stream = fopen(path, "re");
  if (!stream) return error_set(error, ERROR_INPUT, "cannot read %s: %s", path, g_strerror(errno));
  const off_t offset = tally_add_file(tally, stream, header);
  const bool has_more = ftello(stream) != offset || fgetc(stream) != EOF;
  fclose(stream);
  if (offset > 0 && !tally_check_count(tally, path, error)) return false;
  if (offset == 0 || has_more || tally->checksum != record->checksum)
    return error_set(error, ERROR_INPUT, "%s: it has been changed since its sweep wrote it", path);
  return true;
}
