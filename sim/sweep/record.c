#include "sweep/record.h"

#include "base/count.h"
#include "base/file_use.h"
#include "base/outfile.h"
#include "output/table.h"
#include "sweep/points.h"

#include <inttypes.h>

void record_clear(Record *record) {
  json_decref(record->command);
  json_decref(record->scenario);
  json_decref(record->inputs);
  json_decref(record->axes);
  g_strfreev(record->columns);
  g_strfreev(record->text_columns);
  g_free(record->fingerprint);
  *record = (Record){0};
}

static json_t *texts_to_json(const char *const *texts) {
  return table_json_texts(texts, g_strv_length((char **)texts));
}

static GStrv texts_from_json(const json_t *array) {
  GStrv texts = g_new0(char *, json_array_size(array) + 1);
  for (size_t t = 0; t < json_array_size(array); t++)
    texts[t] = g_strdup(json_string_value(json_array_get(array, t)) ?: "");
  return texts;
}

void record_set_command(Record *record, const char *const *words) {
  json_decref(record->command);
  record->command = texts_to_json(words);
}

void record_set_inputs(Record *record) {
  g_auto(GStrv) paths = file_use_inputs();
  json_decref(record->inputs);
  record->inputs = texts_to_json((const char *const *)paths);
}

bool record_declare_inputs(const Record *record, GError **error) {
  g_auto(GStrv) paths = texts_from_json(record->inputs);
  for (char **path = paths; *path; path++)
    if (!file_use_input(*path, "an input of the shards' sweep", error)) return false;
  return true;
}

char *record_command_line(const Record *record) {
  g_auto(GStrv) words = texts_from_json(record->command);
  return g_strjoinv(" ", words);
}

int record_status_column(const Record *record) {
  int column = 0;
  while (record->columns[column] && strcmp(record->columns[column], "status") != 0) column++;
  return column;
}

void record_add_axis(Record *record, const char *key, const char *values, int64_t count) {
  if (!record->axes) record->axes = json_array();
  json_array_append_new(record->axes, json_pack("{so so sI}", "key", table_json_text(key), "values",
                                                table_json_text(values), "count", (json_int_t)count));
}

int record_axis_count(const Record *record) { return (int)json_array_size(record->axes); }

const char *record_axis_key(const Record *record, int axis) {
  return json_string_value(json_object_get(json_array_get(record->axes, axis), "key"));
}

int64_t record_axis_size(const Record *record, int axis) {
  return json_integer_value(json_object_get(json_array_get(record->axes, axis), "count"));
}

char *record_path(const char *csv_path) { return g_strconcat(csv_path, ".json", NULL); }

bool record_write(const Record *record, const char *csv_path, GError **error) {
  g_autofree char *checksum = g_strdup_printf("%016" PRIx64, record->checksum), *path = record_path(csv_path);
  json_auto_t *json = json_pack(
      "{ss sO sO? sO? so so so sI s[II] ss sb sI ss}", "version", DMATILE_VERSION, "command", record->command, "inputs",
      record->inputs, "scenario", record->scenario, "axes", record->axes ? json_incref(record->axes) : json_array(),
      "columns", texts_to_json((const char *const *)record->columns), "text_columns",
      texts_to_json((const char *const *)record->text_columns), "points", (json_int_t)record->points, "shard",
      (json_int_t)record->shard.number, (json_int_t)record->shard.count, "fingerprint", record->fingerprint, "finished",
      record->finished, "errors", (json_int_t)record->errors, "checksum", checksum);
  g_autoptr(Outfile) file = outfile_open(path, error);
  if (!file) return false;
  json_dumpf(json, outfile_stream(file), JSON_INDENT(2) | JSON_REAL_PRECISION(15));
  fputc('\n', outfile_stream(file));
  return outfile_commit(file, error);
}

static bool is_consistent(const Record *record) {
  int64_t grid = 1;
  for (int a = 0; a < record_axis_count(record); a++) {
    if (!record_axis_key(record, a) || record_axis_size(record, a) < 1) return false;
    grid = count_multiply(grid, record_axis_size(record, a));
  }
  return record->columns[record_status_column(record)] && grid <= record->points && record->points <= MAX_POINTS &&
         record->shard.number >= 1 && record->shard.number <= record->shard.count && record->shard.count <= MAX_SHARDS;
}

static bool unpack(Record *record, json_t *json) {
  json_t *command, *scenario, *axes, *columns;
  json_int_t points, number, count, errors;
  const char *fingerprint, *checksum;
  int finished;
  if (json_unpack(json, "{so so so so sI s[II] ss sb sI ss}", "command", &command, "scenario", &scenario, "axes", &axes,
                  "columns", &columns, "points", &points, "shard", &number, &count, "fingerprint", &fingerprint,
                  "finished", &finished, "errors", &errors, "checksum", &checksum) != 0)
    return false;
  *record = (Record){.command = json_incref(command),
                     .scenario = json_incref(scenario),
                     .inputs = json_incref(json_object_get(json, "inputs")),
                     .axes = json_incref(axes),
                     .columns = texts_from_json(columns),
                     .text_columns = texts_from_json(json_object_get(json, "text_columns")),
                     .points = points,
                     .fingerprint = g_strdup(fingerprint),
                     .shard = {number, count},
                     .finished = finished,
                     .errors = errors,
                     .checksum = g_ascii_strtoull(checksum, NULL, 16)};
  return is_consistent(record);
}

bool record_read(Record *record, const char *csv_path, GError **error) {
  g_autofree char *path = record_path(csv_path);
  *record = (Record){0};
  if (!g_file_test(path, G_FILE_TEST_IS_REGULAR))
    return error_set(error, ERROR_INPUT,
                     "%s: nothing tells which sweep made it: `sweep -o` leaves a record, %s, that "
                     "must stay beside it",
                     csv_path, path);
  json_auto_t *json = json_load_file(path, 0, NULL);
  return unpack(record, json) || error_set(error, ERROR_INPUT, "%s: this is not the record of a sweep", path);
}
