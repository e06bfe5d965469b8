// What made a sweep's CSV file. It lies beside that file as FILE.json, and is what --resume and merge go by.
#pragma once

#include "base/error.h"

#include <jansson.h>
#include <stdint.h>

enum { MAX_SHARDS = 100000 };

// Share `number`, counted from 1, of `count`. It takes every count-th point, so that all shares are about as costly.
typedef struct {
  int64_t number, count;
} Shard;

static const Shard SHARD_WHOLE = {1, 1};

static inline int64_t shard_rows(Shard shard, int64_t points) {
  return (points - shard.number + shard.count) / shard.count;
}
static inline int64_t shard_point(Shard shard, int64_t row) { return row * shard.count + shard.number - 1; }

typedef struct {
  json_t *command, *scenario; // for people
  json_t *inputs;             // the real paths of the files that the sweep read
  json_t *axes;               // objects with a `key`, its `values` and their `count`
  GStrv columns;              // those before `status` tell the point, and the rest its result
  GStrv text_columns;         // the points' own columns in which some cell is not in canonical form (canonical_cell.h)
  int64_t points;             // of the whole sweep
  char *fingerprint;          // of all that decides the bytes of the whole sweep
  Shard shard;
  bool finished;
  int64_t errors;    // rows, once finished
  uint64_t checksum; // of the rows, once finished
} Record;

void record_clear(Record *record);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Record, record_clear)

void record_set_command(Record *record, const char *const *words);

// Lists the files that this command has read so far (base/file_use.h).
void record_set_inputs(Record *record);

// Makes the record's inputs this command's too, so that a merge does not overwrite what its sweep read.
bool record_declare_inputs(const Record *record, GError **error);

// The command as one line. The caller frees it.
char *record_command_line(const Record *record);

int record_status_column(const Record *record);

void record_add_axis(Record *record, const char *key, const char *values, int64_t count);
int record_axis_count(const Record *record);
const char *record_axis_key(const Record *record, int axis);
int64_t record_axis_size(const Record *record, int axis);

// Where the record of a CSV file lies. The caller frees it.
char *record_path(const char *csv_path);

// Each takes the path of the CSV file. Reading fails with ERROR_INPUT.
bool record_write(const Record *record, const char *csv_path, GError **error);
bool record_read(Record *record, const char *csv_path, GError **error);
