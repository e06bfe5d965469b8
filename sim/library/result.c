#include "library/result.h"

#include "base/number.h"
#include "library/scenario.h"
#include "result/columns.h"
#include "scenario/program_write.h"
#include "settings/spelling.h"

// A column's value in both forms.
typedef struct {
  double number;    // NaN for a word, and if it was not computed
  const char *text; // in the result's `texts`
} Value;

struct dmatile_result {
  dmatile_context *context;
  Program *program;
  GStrv chosen_keys;
  GStringChunk *texts;
  Value values[MAX_RESULT_COLUMNS];
};

static Value value_of(Cell cell, GStringChunk *texts) {
  char digits[NUMBER_TEXT_SIZE];
  switch (cell.kind) {
  case CELL_EMPTY:
    return (Value){NAN, ""};
  case CELL_COUNT:
    number_format_count(cell.count, digits);
    return (Value){(double)cell.count, g_string_chunk_insert(texts, digits)};
  case CELL_NUMBER:
    number_format(cell.number, digits);
    return (Value){cell.number, g_string_chunk_insert(texts, digits)};
  default:
    return (Value){NAN, g_string_chunk_insert(texts, cell.text)};
  }
}

dmatile_result *public_result_new(dmatile_context *context, const Program *program, GStrv chosen,
                                  const Result *evaluated) {
  dmatile_result *result = g_new(dmatile_result, 1);
  result->context = context_ref(context);
  result->program = program_copy(program);
  result->program->mode_is_automatic = false;
  for (int stage = 0; stage < program->stage_count; stage++)
    result->program->stages[stage].scenario->schedule.automatic = (Choices){0};
  result->chosen_keys = g_strdupv(chosen);
  result->texts = g_string_chunk_new(512);
  Cell cells[MAX_RESULT_COLUMNS];
  const int count = columns_cells(&(Outcome){.result = evaluated}, cells);
  for (int c = 0; c < count; c++) result->values[c] = value_of(cells[c], result->texts);
  return result;
}

void dmatile_result_free(dmatile_result *result) {
  if (result == NULL) return;
  program_free(result->program);
  g_strfreev(result->chosen_keys);
  g_string_chunk_free(result->texts);
  dmatile_context_free(result->context);
  g_free(result);
}

static const Column *column_at(size_t index) {
  int count;
  const Column *columns = columns_all(&count);
  return index < (size_t)count ? &columns[index] : NULL;
}

const char *dmatile_column_name(size_t index) { return column_at(index) != NULL ? column_at(index)->name : NULL; }

const char *dmatile_column_unit(size_t index) { return column_at(index) != NULL ? column_at(index)->unit : NULL; }

const char *dmatile_column_help(size_t index) { return column_at(index) != NULL ? column_at(index)->help : NULL; }

static const Column *find_column(const char *name, dmatile_error **error) {
  const Column *column = columns_find(name);
  if (column != NULL) return column;
  Nearest nearest = {.word = name};
  for (size_t c = 0; column_at(c) != NULL; c++) nearest_offer(&nearest, column_at(c)->name);
  GError *failure = g_error_new(DMATILE_ERROR, ERROR_INPUT, "%.200s: unknown column", name);
  nearest_suggest(&nearest, &failure);
  public_error_take(error, failure);
  return NULL;
}

double dmatile_result_number(const dmatile_result *result, const char *column, dmatile_error **error) {
  if (!require_argument(result, error) || !require_argument(column, error)) return NAN;
  const Column *found = find_column(column, error);
  if (found == NULL) return NAN;
  if (*found->unit == '\0') public_error_set(error, DMATILE_ERROR_INPUT, "%s: holds words, not a number", found->name);
  return result->values[found - column_at(0)].number;
}

const char *dmatile_result_text(const dmatile_result *result, const char *column, dmatile_error **error) {
  if (!require_argument(result, error) || !require_argument(column, error)) return NULL;
  const Column *found = find_column(column, error);
  return found != NULL ? result->values[found - column_at(0)].text : NULL;
}

const char *const *dmatile_result_chosen_keys(const dmatile_result *result) {
  return (const char *const *)result->chosen_keys;
}

char *dmatile_result_get(const dmatile_result *result, const char *key, dmatile_error **error) {
  if (!require_argument(result, error) || !require_argument(key, error)) return NULL;
  g_auto(Call) call = call_begin(result->context, error);
  return scenario_key_text(result->program, key, &call.failure);
}

char *dmatile_result_to_yaml(const dmatile_result *result, dmatile_error **error) {
  if (!require_argument(result, error)) return NULL;
  g_auto(Call) call G_GNUC_UNUSED = call_begin(result->context, error);
  return program_to_yaml(result->program);
}
