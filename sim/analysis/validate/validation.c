#include "analysis/validate/validation.h"

#include "base/number.h"
#include "output/terminal.h"
#include "result/columns.h"
#include "result/ignored_keys.h"
#include "result/program_result.h"
#include "scenario/keys.h"
#include "scenario/program_write.h"
#include "search/program_search.h"
#include "sweep/parallel.h"

#include <math.h>
#include <string.h>

typedef struct {
  Validation *validation;
  const ResultOptions *options;
  const char *const *by;
} Job;

// A worker's reply for a point is this, and then each group's value with its NUL.
typedef struct {
  double cycles[MODELS], reference, clock;
  bool paper_applies;
} Times;

void validation_free(Validation *validation) {
  for (Comparison *row = validation->rows; row < validation->rows + validation->count; row++) {
    g_clear_error(&row->error);
    g_strfreev(row->groups);
  }
  g_free(validation->rows);
  g_free(validation);
}

static bool check_by(const Points *points, const char *name, GError **error) {
  KeyMatch match;
  if (points_find(points, name) >= 0 || columns_find(name) != NULL || key_find(&SCENARIO_KEYS, name, &match, NULL))
    return true;
  g_autofree char *names = g_strjoinv(", ", (char **)points_names(points));
  return error_set(error, ERROR_INPUT, "--by %s: it is no key, no result column, and none of the points' columns (%s)",
                   name, names);
}

static char *number_text(double number) {
  char text[NUMBER_TEXT_SIZE];
  number_format(number, text);
  return g_strdup(text);
}

// A key gives its resolved value, so that `4`, `4.0` and an empty cell that means 4 make one group.
static char *group_value(const Points *points, const char *name, const Program *program, const Result *result) {
  const int own = points_find(points, name);
  char *value = program_value_text(program, own >= 0 ? points_names(points)[own] : name);
  if (value != NULL) return value;
  if (own >= 0) return g_strdup(points_cells(points)[own]);
  const Cell cell = columns_find(name) != NULL ? columns_find(name)->get(&(Outcome){result, NULL}) : cell_empty();
  if (cell.kind == CELL_COUNT || cell.kind == CELL_NUMBER)
    return number_text(cell.kind == CELL_COUNT ? (double)cell.count : cell.number);
  return g_strdup(cell.kind == CELL_EMPTY ? "" : cell.text);
}

static bool compare(int row, GByteArray *reply, void *context, GError **error) {
  const Job *job = context;
  const Measurements *measurements = job->validation->measurements;
  const Program *written = points_resolve(measurements->points, row, error);
  if (written == NULL) return false;
  g_autoptr(Program) program = program_copy(written);
  g_auto(ProgramResult) evaluated = {0};
  Times times = {0};
  if ((measurements->measured &&
       !measurements_cycles(measurements, row, program->stages->scenario, &times.reference, error)) ||
      !program_tune_automatic(program, false, error) ||
      !program_evaluate(program, job->options, NULL, &evaluated, error))
    return false;
  const Result result = *evaluated.total;
  times.cycles[MODEL_SIMULATOR] = result.simulation.makespan_cycles;
  times.cycles[MODEL_ANALYTIC] = result.predicted_cycles;
  times.cycles[MODEL_PAPER] = result.paper_cycles;
  times.clock = result.clock;
  times.paper_applies = result.paper_applies;

  if (measurements->measured == NULL) times.reference = result.simulation.makespan_cycles;
  g_byte_array_append(reply, (const guint8 *)&times, sizeof times);
  for (const char *const *name = job->by; *name != NULL; name++) {
    g_autofree char *value = group_value(measurements->points, *name, program, &result);
    g_byte_array_append(reply, (const guint8 *)value, (guint)strlen(value) + 1);
  }
  return true;
}

static bool store_comparison(const ItemReply *reply, void *context, G_GNUC_UNUSED GError **error) {
  const Job *job = context;
  Comparison *row = &job->validation->rows[reply->item];
  if (reply->error != NULL) {
    *row = (Comparison){.cycles = {NAN, NAN, NAN}, .reference = NAN, .error = g_error_copy(reply->error)};
    job->validation->failures++;
    return true;
  }
  Times times;
  memcpy(&times, reply->bytes, sizeof times);
  memcpy(row->cycles, times.cycles, sizeof row->cycles);
  row->reference = times.reference;
  row->clock = times.clock;
  job->validation->paper_applies |= times.paper_applies;

  const char *text = reply->bytes + sizeof times;
  const guint groups = g_strv_length((char **)job->by);
  row->groups = groups > 0 ? g_new0(char *, groups + 1) : NULL;
  for (guint g = 0; g < groups; g++, text += strlen(text) + 1) row->groups[g] = g_strdup(text);
  return true;
}

typedef struct {
  const Config *config;
  IgnoredKeys *ignored;
} PointCheck;

static void find_ignored(const void *document, void *context) {
  const PointCheck *check = context;
  ignored_keys_add(check->ignored, check->config, document, NULL);
}

// A mistyped loop or array passes for a key, and would give one group without a name.
static void note_empty_groups(const Validation *validation, const char *const *by) {
  for (int g = 0; by[g] != NULL && validation->failures < validation->count; g++) {
    bool has_value = false;
    for (const Comparison *row = validation->rows; row < validation->rows + validation->count; row++)
      has_value |= row->groups != NULL && *row->groups[g] != '\0';
    if (!has_value) terminal_note("--by %s: no point has a value for it", by[g]);
  }
}

Validation *validation_run(Measurements *measurements, const ResultOptions *options, const char *const *by, int workers,
                           GError **error) {
  for (const char *const *name = by; *name != NULL; name++)
    if (!check_by(measurements->points, *name, error)) return NULL;
  g_autoptr(IgnoredKeys) ignored = ignored_keys_new();
  if (!points_check(measurements->points, find_ignored, &(PointCheck){measurements->config, ignored}, error))
    return NULL;
  ignored_keys_note(ignored, terminal_note);
  g_autoptr(Validation) validation = g_new(Validation, 1);
  *validation = (Validation){.measurements = measurements,
                             .first_model = measurements->measured != NULL ? MODEL_SIMULATOR : MODEL_ANALYTIC,
                             .count = measurements->count,
                             .rows = g_new0(Comparison, measurements->count)};
  const bool ran = parallel_run((ParallelOptions){.workers = workers, .unit = "points"}, measurements->count, compare,
                                store_comparison, &(Job){validation, options, by}, error);
  if (ran) note_empty_groups(validation, by);
  return ran ? g_steal_pointer(&validation) : NULL;
}

static void group_clear(void *group) { g_array_unref(((Group *)group)->rows); }

// Numbers come first. The sort is stable, so that words keep the order in which they appear.
static int compare_groups(const void *left, const void *right) {
  Quantity a, b;
  const double first = quantity_parse(((const Group *)left)->value, &a, NULL) ? a.real : INFINITY;
  const double second = quantity_parse(((const Group *)right)->value, &b, NULL) ? b.real : INFINITY;
  return (first > second) - (first < second);
}

GArray *validation_groups(const Validation *validation, int by) {
  GArray *groups = g_array_new(FALSE, FALSE, sizeof(Group));
  g_array_set_clear_func(groups, group_clear);
  g_autoptr(GHashTable) rows_by_value = g_hash_table_new(g_str_hash, g_str_equal);
  for (int row = 0; row < validation->count; row++) {
    if (validation->rows[row].error != NULL) continue;
    Group group = {.value = by < 0 ? "" : validation->rows[row].groups[by]};
    group.rows = g_hash_table_lookup(rows_by_value, group.value);
    if (group.rows == NULL) {
      group.rows = g_array_new(FALSE, FALSE, sizeof(int));
      g_hash_table_insert(rows_by_value, (void *)group.value, group.rows);
      g_array_append_val(groups, group);
    }
    g_array_append_val(group.rows, row);
  }
  g_array_sort(groups, compare_groups);
  return groups;
}

Accuracy validation_accuracy(const Validation *validation, const Group *group, Model model) {
  g_autofree double *modelled = g_new(double, group->rows->len);
  g_autofree double *reference = g_new(double, group->rows->len);
  for (guint r = 0; r < group->rows->len; r++) {
    const Comparison *row = &validation->rows[g_array_index(group->rows, int, r)];
    modelled[r] = row->cycles[model];
    reference[r] = row->reference;
  }
  return accuracy_measure(modelled, reference, group->rows->len);
}

static double error_size(const Validation *validation, const int *index) {
  const Comparison *row = &validation->rows[*index];
  return fabs(accuracy_error_percent(row->cycles[validation->first_model], row->reference));
}

static int compare_errors(const void *left, const void *right, void *validation) {
  const double a = error_size(validation, left), b = error_size(validation, right);
  return (a < b) - (a > b);
}

GArray *validation_worst_first(const Validation *validation) {
  GArray *rows = g_array_new(FALSE, FALSE, sizeof(int));
  for (int row = 0; row < validation->count; row++)
    if (validation->rows[row].error == NULL) g_array_append_val(rows, row);
  g_array_sort_with_data(rows, compare_errors, (void *)validation);
  return rows;
}
