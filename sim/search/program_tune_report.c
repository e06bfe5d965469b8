#include "search/program_tune_report.h"

#include "base/number.h"
#include "output/program_report.h"
#include "output/result_json.h"
#include "output/terminal.h"
#include "result/columns.h"

#include "scenario/program_write.h"
#include "search/program_search.h"

static const ProgramCandidate *candidate_at(const GArray *candidates, guint number) {
  return &g_array_index(candidates, ProgramCandidate, number);
}

// Clear the result, unless this returns the winner's.
static const ProgramResult *evaluate(const GArray *candidates, guint number, const ProgramResult *winner,
                                     ProgramResult *result) {
  const Program *program = candidate_at(candidates, number)->program;
  const ResultOptions options = {.analytic = !winner->total->simulated, .machine.step_limit = MOST_JUDGED_STEPS};
  if (number == 0) return winner;
  if (program == NULL) return NULL;
  if (program_evaluate(program, &options, result_estimate_spread, result, NULL)) return result;
  program_result_clear(result);
  program_evaluate(program, &(ResultOptions){.analytic = true}, NULL, result, NULL);
  return result;
}

static void add_keys(GPtrArray *keys, const Program *program) {
  g_auto(GStrv) own = program_decided_keys(program);
  for (char **key = own; *key != NULL; key++)
    if (!g_ptr_array_find_with_equal_func(keys, *key, g_str_equal, NULL)) g_ptr_array_add(keys, g_strdup(*key));
}

static void print_rows(FILE *stream, Format format, const GArray *candidates, const ProgramResult *winner) {
  g_autoptr(GPtrArray) keys = g_ptr_array_new_with_free_func(g_free);
  for (guint c = 0; c < candidates->len; c++)
    if (candidate_at(candidates, c)->program != NULL) add_keys(keys, candidate_at(candidates, c)->program);
  g_autofree const char **names = g_new(const char *, 1 + keys->len + MAX_RESULT_COLUMNS);
  g_autofree Cell *cells = g_new(Cell, 1 + keys->len + MAX_RESULT_COLUMNS);
  names[0] = "candidate";
  for (guint k = 0; k < keys->len; k++) names[1 + k] = keys->pdata[k];
  g_autoptr(Table) table = table_new(stream, format, names, 1 + (int)keys->len + columns_names(names + 1 + keys->len));
  for (guint c = 0; c < candidates->len; c++) {
    const ProgramCandidate *candidate = candidate_at(candidates, c);
    g_auto(ProgramResult) own = {0};
    const ProgramResult *result = evaluate(candidates, c, winner, &own);
    g_autoptr(GPtrArray) values = g_ptr_array_new_with_free_func(g_free);
    cells[0] = cell_text(c == 0 ? "best" : candidate->name);
    for (guint k = 0; k < keys->len; k++) {
      g_ptr_array_add(values, result != NULL ? program_value_text(candidate->program, keys->pdata[k]) : NULL);
      cells[1 + k] = cell_verbatim(values->pdata[k]);
    }
    columns_cells(&(Outcome){result != NULL ? result->total : NULL, candidate->error}, cells + 1 + keys->len);
    json_auto_t *details =
        format == FORMAT_JSON && result != NULL ? result_json_of_program(result, result->total, NO_STAGE) : NULL;
    table_add(table, cells, details);
  }
  table_end(table);
}

static double figure_of(TuneObjective objective, const ProgramResult *result) {
  return tune_objective_figure(objective, program_platform(result->groups.program), result_makespan(result->total),
                               result->total->dynamic_joules);
}

static void print_comparison(FILE *stream, TuneObjective objective, const GArray *candidates,
                             const ProgramResult *winner) {
  const char *const names[] = {"", "cycles", "vs best", "read", "written", "energy"};
  const bool has_energy = !isnan(result_energy(winner->total));
  g_autoptr(Table) table = table_new(stream, FORMAT_TEXT, names, (int)G_N_ELEMENTS(names) - !has_energy);
  for (guint c = 0; c < candidates->len; c++) {
    g_auto(ProgramResult) own = {0};
    const ProgramResult *evaluated = evaluate(candidates, c, winner, &own);
    if (evaluated == NULL) continue;
    const Result *result = evaluated->total;
    g_autofree char *cycles = g_strconcat(result->simulated == winner->total->simulated ? "" : "~",
                                          number_brief(round(result_makespan(result))).text, NULL);
    g_autofree char *lag = g_strdup_printf(
        "%+.2f%%", 100 * (figure_of(objective, evaluated) / fmax(figure_of(objective, winner), G_MINDOUBLE) - 1));
    const NumberText read = number_bytes((double)result->moved_bytes[DIRECTION_GET]),
                     written = number_bytes((double)result->moved_bytes[DIRECTION_PUT]);
    const NumberText joules = number_joules(has_energy ? result_energy(result) : 0);
    table_add(table,
              (Cell[]){cell_text(candidate_at(candidates, c)->name), cell_text(cycles), cell_text(lag),
                       cell_text(read.text), cell_text(written.text), cell_text(joules.text)},
              NULL);
  }
  table_end(table);
  for (guint c = 0; c < candidates->len; c++)
    if (candidate_at(candidates, c)->error != NULL)
      terminal_print(stream, STYLE_DIM, "%s: %s\n", candidate_at(candidates, c)->name,
                     candidate_at(candidates, c)->error->message);
}

void program_tune_report_print(FILE *stream, Format format, TuneObjective objective, const GArray *candidates,
                               const ProgramResult *winner) {
  if (format != FORMAT_TEXT) {
    print_rows(stream, format, candidates, winner);
    return;
  }
  program_report_print(stream, winner, NULL);
  if (candidates->len == 1) return;
  fputc('\n', stream);
  print_comparison(stream, objective, candidates, winner);
}
