#include "search/tune_report.h"

#include "base/number.h"
#include "output/report.h"
#include "output/result_json.h"
#include "output/schedule_text.h"
#include "output/terminal.h"
#include "result/budgeted_evaluation.h"
#include "result/columns.h"
#include "result/energy.h"
#include "scenario/copy.h"
#include "scenario/write.h"

#include <inttypes.h>
#include <string.h>

enum { LABEL_WIDTH = 17 };

typedef struct {
  FILE *stream;
  const TuneSummary *summary;
  Scenario *scenario; // with the schedule of the candidate in hand
  GStrv keys, chosen; // all of the schedule's choices, and the free ones
} Printer;

static const Candidate *take_candidate(const Printer *printer, guint index) {
  const Candidate *candidate = tune_summary_candidate(printer->summary, index);
  if (candidate->why_absent == NULL) printer->scenario->schedule = candidate->schedule;
  return candidate;
}

// "KEY=VALUE" for the winner's keys that were chosen, or for those that were held. Mechanisms that it does not use
// are left out.
static GStrv list_settings(const Printer *printer, bool chosen) {
  take_candidate(printer, 0);
  Choices unused = choices_unused(printer->scenario);
  unused.sharing = chosen && printer->scenario->schedule.sharing == SHARING_REPLICATE;
  unused.fetch = chosen && printer->scenario->schedule.fetch == FETCH_LIBERAL;
  g_auto(GStrv) left_out = scenario_choice_keys(printer->scenario, &unused);
  GPtrArray *settings = g_ptr_array_new();
  for (char **key = printer->keys; *key != NULL; key++) {
    if (g_strv_contains((const char *const *)printer->chosen, *key) != chosen ||
        g_strv_contains((const char *const *)left_out, *key))
      continue;
    g_autofree char *value = scenario_value_text(printer->scenario, *key);
    g_ptr_array_add(settings, g_strdup_printf("%s = %s", *key, value));
  }
  g_ptr_array_add(settings, NULL);
  return (GStrv)g_ptr_array_free(settings, FALSE);
}

static json_t *json_details(const Printer *printer, const Candidate *candidate) {
  json_t *details = result_json_details(printer->scenario, &candidate->result);
  if (candidate->role != ROLE_WINNER) return details;
  g_auto(GStrv) held = list_settings(printer, false);
  const GPtrArray *skipped = printer->summary->skipped;
  json_object_set_new(details, "held", table_json_texts((const char *const *)held, g_strv_length(held)));
  json_object_set_new(details, "skipped", table_json_texts((const char *const *)skipped->pdata, skipped->len));
  return details;
}

static double objective_figure(const Printer *printer, double cycles, double dynamic_joules) {
  return tune_objective_figure(printer->summary->objective, &printer->scenario->platform, cycles, dynamic_joules);
}

static double figure_of(const Printer *printer, const Candidate *candidate) {
  return objective_figure(printer, result_makespan(&candidate->result), candidate->result.dynamic_joules);
}

// Adding 0 turns a negative zero into a plain one.
static double percent_above(double value, double base) {
  return base > 0 ? round(1e4 * (value / base - 1)) / 100 + 0.0 : 0;
}

// The most that any other schedule could save, in percent of the candidate's objective.
static double gap_percent(const Printer *printer, const Candidate *candidate) {
  const ScheduleBound *bound = &printer->summary->bound;
  const double figure = figure_of(printer, candidate);
  return figure > 0 ? fmax(0, 100 * (1 - objective_figure(printer, bound->cycles, bound->dynamic_joules) / figure)) : 0;
}

static Table *start_table(const Printer *printer, Format format) {
  g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
  g_ptr_array_add(names, g_strdup("candidate"));
  for (char **key = printer->keys; *key != NULL; key++) g_ptr_array_add(names, g_strdup(*key));
  const char *result_names[MAX_RESULT_COLUMNS];
  for (int c = 0, count = columns_names(result_names); c < count; c++)
    g_ptr_array_add(names, g_strdup(result_names[c]));
  for (int loop = 0; loop < printer->scenario->kernel.loop_count; loop++) {
    g_ptr_array_add(names, g_strconcat("least_within_1_percent.", printer->scenario->kernel.loops[loop].name, NULL));
    g_ptr_array_add(names, g_strconcat("most_within_1_percent.", printer->scenario->kernel.loops[loop].name, NULL));
  }
  g_ptr_array_add(names, g_strdup("any_schedule_bound_cycles"));
  g_ptr_array_add(names, g_strdup("gap_percent"));
  return table_new(printer->stream, format, (const char *const *)names->pdata, (int)names->len);
}

static void add_row(const Printer *printer, Table *table, const Candidate *candidate, const json_t *details) {
  g_autoptr(GPtrArray) values = g_ptr_array_new_with_free_func(g_free);
  g_autofree Cell *cells = g_new0(Cell, 1 + g_strv_length(printer->keys) + MAX_RESULT_COLUMNS + 2 * MAX_LOOPS + 2);
  Cell *cell = cells;
  *cell++ = cell_text(candidate->name);
  for (char **key = printer->keys; *key != NULL; key++) {
    g_ptr_array_add(values, scenario_value_text(printer->scenario, *key));
    *cell++ = cell_verbatim(values->pdata[values->len - 1]);
  }
  cell += columns_cells(&(Outcome){&candidate->result, candidate->error}, cell);
  for (int loop = 0; loop < printer->scenario->kernel.loop_count; loop++, cell += 2) {
    const TileRange *close = &printer->summary->close[loop];
    if (candidate->role != ROLE_WINNER || close->most == 0) continue;
    cell[0] = cell_count(close->least);
    cell[1] = cell_count(close->most);
  }
  cell[0] = cell_number(printer->summary->bound.cycles);
  if (candidate->error == NULL) cell[1] = cell_number(gap_percent(printer, candidate));
  table_add(table, cells, details);
}

static void print_table(const Printer *printer, Format format) {
  g_autoptr(Table) table = start_table(printer, format);
  for (guint c = 0; c < printer->summary->candidates->len; c++) {
    const Candidate *candidate = take_candidate(printer, c);
    if (candidate->why_absent != NULL) continue;
    json_t *details = format == FORMAT_JSON ? json_details(printer, candidate) : NULL;
    add_row(printer, table, candidate, details);
    json_decref(details);
  }
  table_end(table);
  if (format == FORMAT_JSON) return;
  g_auto(GStrv) held = list_settings(printer, false);
  for (char **setting = held; *setting != NULL; setting++) terminal_note("held fixed: %s", *setting);
  for (guint s = 0; s < printer->summary->skipped->len; s++)
    terminal_note("skipped %s", (const char *)printer->summary->skipped->pdata[s]);
}

static void print_list(FILE *stream, const char *label, char *const *lines, guint count) {
  for (guint line = 0; line < MAX(count, 1); line++)
    terminal_print(stream, STYLE_PLAIN, "%-*s%s\n", LABEL_WIDTH, line == 0 ? label : "",
                   count > 0 ? lines[line] : "nothing");
}

static NumberText cycles_text(double cycles) { return number_brief(cycles >= 1000 ? round(cycles) : cycles); }

// Beside simulations, a figure that is not one is marked. The caller frees it.
static char *marked_cycles(const Printer *printer, double cycles, bool exact) {
  if (isnan(cycles)) return NULL;
  return g_strconcat(exact || printer->summary->analytic ? "" : "~", cycles_text(cycles).text, NULL);
}

static bool spread_matters(const Result *result) {
  const double makespan = result_makespan(result);
  return fabs(result->spread_makespan_cycles - makespan) > TUNE_CLOSE * makespan;
}

static void print_bound(const Printer *printer, const Candidate *winner) {
  const TuneSummary *summary = printer->summary;
  const ScheduleBound *bound = &summary->bound;
  FILE *stream = printer->stream;
  const double joules =
      tune_objective_figure(OBJECTIVE_ENERGY, &printer->scenario->platform, bound->cycles, bound->dynamic_joules);
  fprintf(stream, "%-*s", LABEL_WIDTH, "Lower bound");
  if (summary->objective != OBJECTIVE_ENERGY) fprintf(stream, "%s cycles  ", cycles_text(bound->cycles).text);
  if (summary->objective != OBJECTIVE_MAKESPAN) terminal_print(stream, STYLE_PLAIN, "%s  ", number_joules(joules).text);
  fprintf(stream, "(no schedule can save more than %.1f%%)\n",
          ceil(10 * gap_percent(printer, winner) - 1e-6) / 10 + 0.0);
}

static void print_winner(const Printer *printer) {
  FILE *stream = printer->stream;
  const Candidate *winner = tune_summary_candidate(printer->summary, 0);
  const Result *result = &winner->result;
  const double makespan = result_makespan(result);
  fprintf(stream, "%-*s", LABEL_WIDTH, printer->summary->interrupted ? "Best so far" : "Best");
  terminal_print(stream, STYLE_BOLD, "%s cycles", cycles_text(makespan).text);
  if (result->clock > 0) fprintf(stream, "  %s", number_seconds(makespan / result->clock).text);
  fprintf(stream, "  (%s)\n",
          !result->simulated                ? "predicted"
          : result->simulation.extrapolated ? "extrapolated"
                                            : "simulated");
  if (!isnan(result_energy(result)))
    terminal_print(stream, STYLE_PLAIN, "%-*s%s%s\n", LABEL_WIDTH, "Energy", number_joules(result_energy(result)).text,
                   printer->summary->objective == OBJECTIVE_ENERGY ? "  (minimised)"
                   : printer->summary->objective == OBJECTIVE_EDP  ? "  (its product with the makespan is minimised)"
                                                                   : "");
  print_bound(printer, winner);
  g_autofree char *spread = marked_cycles(printer, result->spread_makespan_cycles, !result->spread_estimated);
  if (spread_matters(result))
    fprintf(stream, "%-*s%s cycles  %+.2f%%  (once cores drift out of lockstep)\n", LABEL_WIDTH, "Spread starts",
            spread, percent_above(result->spread_makespan_cycles, makespan));
  report_print_outside_fit(stream, printer->scenario, result);
  g_auto(GStrv) chosen = list_settings(printer, true), held = list_settings(printer, false);
  print_list(stream, "Chosen", chosen, g_strv_length(chosen));
  print_list(stream, "Held fixed", held, g_strv_length(held));
  const GPtrArray *skipped = printer->summary->skipped;
  if (skipped->len > 0) print_list(stream, "Skipped", (char **)skipped->pdata, skipped->len);
}

static void print_close_tiles(const Printer *printer) {
  const Kernel *kernel = &printer->scenario->kernel;
  g_autoptr(GPtrArray) lines = g_ptr_array_new_with_free_func(g_free);
  for (int loop = 0; loop < kernel->loop_count; loop++) {
    const TileRange *close = &printer->summary->close[loop];
    if (close->most > 0)
      g_ptr_array_add(lines, g_strdup_printf("schedule.tile.%s = %" PRId64 "..%" PRId64, kernel->loops[loop].name,
                                             close->least, close->most));
  }
  if (lines->len == 0) return;
  g_ptr_array_add(
      lines,
      g_strdup(
          "(changing one key; a size in between can be slower if its tiles do not divide evenly among the cores)"));
  print_list(printer->stream, "Within 1%", (char **)lines->pdata, lines->len);
}

enum { COMPARED = 9 };

// Drops the columns that are not shown, and returns how many are left.
static int keep_shown(const bool shown[COMPARED], void *columns, size_t size) {
  int count = 0;
  for (int column = 0; column < COMPARED; column++)
    if (shown[column]) memmove((char *)columns + size * count++, (char *)columns + size * column, size);
  return count;
}

static void add_comparison(const Printer *printer, Table *table, const bool shown[COMPARED],
                           const Candidate *candidate) {
  const Result *result = &candidate->result;
  const double best = figure_of(printer, tune_summary_candidate(printer->summary, 0));
  const bool ran = candidate->error == NULL;
  g_autofree char *tile = schedule_text(printer->scenario);
  g_autofree char *cycles = marked_cycles(printer, result_makespan(result), result_is_exact(result));
  g_autofree char *spread = marked_cycles(printer, result->spread_makespan_cycles, !result->spread_estimated);
  g_autofree char *lag = ran ? g_strdup_printf("%+.2f%%", percent_above(figure_of(printer, candidate), best)) : NULL;
  const NumberText bytes = number_bytes((double)result->scratchpad_bytes);
  const NumberText joules = number_joules(ran && !isnan(result_energy(result)) ? result_energy(result) : 0);
  Cell cells[COMPARED] = {cell_text(candidate->title),
                          cell_text(tile),
                          cell_count(candidate->schedule.cores),
                          cell_count(candidate->schedule.buffers),
                          cell_text(result->tiles > 0 ? bytes.text : NULL),
                          cell_text(ran ? cycles : "-"),
                          cell_text(ran ? joules.text : NULL),
                          cell_text(lag),
                          cell_text(spread)};
  keep_shown(shown, cells, sizeof *cells);
  table_add(table, cells, NULL);
}

static void print_comparison(const Printer *printer) {
  const char *names[COMPARED] = {"",       "tile",   "cores",   "buffers",      "scratchpad",
                                 "cycles", "energy", "vs best", "spread starts"};
  const GArray *candidates = printer->summary->candidates;
  bool shows_spread = false;
  for (guint c = 0; c < candidates->len; c++) {
    const Candidate *candidate = tune_summary_candidate(printer->summary, c);
    shows_spread |= candidate->role == ROLE_SPREAD_WINNER || spread_matters(&candidate->result);
  }
  const bool shown[COMPARED] = {
      true, true, true, true, true, true, energy_is_given(&printer->scenario->platform), true, shows_spread};
  g_autoptr(Table) table = table_new(printer->stream, FORMAT_TEXT, names, keep_shown(shown, names, sizeof *names));
  for (guint c = 0; c < candidates->len; c++)
    if (tune_summary_candidate(printer->summary, c)->why_absent == NULL)
      add_comparison(printer, table, shown, take_candidate(printer, c));
  table_end(table);
  for (guint c = 0; c < candidates->len; c++) {
    const Candidate *candidate = tune_summary_candidate(printer->summary, c);
    if (candidate->why_absent != NULL || candidate->error != NULL)
      terminal_print(printer->stream, STYLE_DIM, "%s: %s\n", candidate->title,
                     candidate->why_absent != NULL ? candidate->why_absent : candidate->error->message);
  }
}

void tune_report_print(FILE *stream, Format format, const Scenario *scenario, const TuneSummary *summary) {
  // An optional mechanism has its columns if the search may choose it, or if the scenario uses it.
  const Choices unused = choices_unused(scenario);
  const Choices all = choices_either(choices_without(choices_all(&scenario->kernel), &unused), &summary->free);
  g_autofree Scenario *copy = scenario_copy(scenario);
  g_auto(GStrv) keys = scenario_choice_keys(scenario, &all), chosen = scenario_choice_keys(scenario, &summary->free);
  const Printer printer = {.stream = stream, .summary = summary, .scenario = copy, .keys = keys, .chosen = chosen};
  if (format != FORMAT_TEXT) {
    print_table(&printer, format);
    return;
  }
  print_winner(&printer);
  print_close_tiles(&printer);
  fputc('\n', stream);
  print_comparison(&printer);
  terminal_print(stream, STYLE_DIM,
                 "\nSchedules predicted: %s; simulated: %s. Ties within 0.3%% go to the simpler schedule.\n",
                 number_brief((double)summary->predictions).text, number_brief((double)summary->simulations).text);
}
