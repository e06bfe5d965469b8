// Running, predicting and tuning.
#include "library/fixture.h"
#include "support/program.h"

#include <time.h>

START_TEST(columns_are_read_by_name) {
  g_autoptr(dmatile_scenario) scenario = load_small(NULL);
  g_autoptr(dmatile_result) result = dmatile_run(scenario, NULL);
  dmatile_error *error = NULL;
  assert_cycles(dmatile_result_number(result, "makespan_cycles", &error), SMALL_TWO_BUFFERS);
  ck_assert_double_eq(dmatile_result_number(result, "read_bytes", &error), 32);
  ck_assert_str_eq(dmatile_result_text(result, "tiles", &error), "4");
  ck_assert_str_eq(dmatile_result_text(result, "regime", &error), "compute");
  ck_assert_double_nan(dmatile_result_number(result, "makespan_seconds", &error)); // there is no clock
  ck_assert_str_eq(dmatile_result_text(result, "makespan_seconds", &error), "");
  ck_assert_ptr_null(dmatile_result_chosen_keys(result)[0]);
  ck_assert_ptr_null(error);
  assert_error(isnan(dmatile_result_number(result, "regime", &error)), error, DMATILE_ERROR_INPUT, "not a number");
  assert_error(!dmatile_result_text(result, "read_byte", &error), error, DMATILE_ERROR_INPUT, "read_bytes");
}
END_TEST

START_TEST(columns_are_listed_with_their_units) {
  size_t column = 0;
  while (strcmp(dmatile_column_name(column), "read_bytes") != 0) column++;
  ck_assert_str_eq(dmatile_column_unit(column), "bytes");
  ck_assert(strstr(dmatile_column_help(column), "off-chip") != NULL);
  ck_assert(!dmatile_column_name(SIZE_MAX) && !dmatile_column_unit(SIZE_MAX) && !dmatile_column_help(SIZE_MAX));
}
END_TEST

START_TEST(a_prediction_has_no_simulated_columns) {
  g_autoptr(dmatile_scenario) scenario = load_small(NULL);
  g_autoptr(dmatile_result) result = dmatile_predict(scenario, NULL);
  assert_cycles(dmatile_result_number(result, "predicted_cycles", NULL), SMALL_TWO_BUFFERS);
  ck_assert_str_eq(dmatile_result_text(result, "makespan_cycles", NULL), "");
}
END_TEST

static dmatile_result *(*const EVALUATIONS[])(const dmatile_scenario *, dmatile_error **) = {
    dmatile_run, dmatile_predict, dmatile_tune, dmatile_tune_analytic};

START_TEST(a_schedule_that_does_not_fit_is_infeasible) {
  g_autoptr(dmatile_scenario) scenario = load_small(LIST("platform.scratchpad.size=15")); // 2 buffers of 8 bytes
  dmatile_error *error = NULL;
  assert_error(!EVALUATIONS[_i](scenario, &error), error, DMATILE_ERROR_INFEASIBLE, "16");
}
END_TEST

// With one buffer the fewest steps win, and a scratchpad of 16 bytes holds 4 elements. Two steps need a tile of 4.
START_TEST(auto_is_chosen_and_reported) {
  g_autoptr(dmatile_scenario) scenario =
      load_small(LIST("schedule.tile.i=auto", "schedule.buffers=1", "platform.scratchpad.size=16"));
  g_autoptr(dmatile_result) result = EVALUATIONS[_i](scenario, NULL);
  assert_cycles(dmatile_result_number(result, "predicted_cycles", NULL), 2 * 10 + 32 + 160);
  const char *const *chosen = dmatile_result_chosen_keys(result);
  ck_assert(g_strv_contains(chosen, "schedule.tile.i") && !g_strv_contains(chosen, "schedule.buffers"));
  const bool tunes_omitted_keys = _i >= 2;
  ck_assert_int_eq(g_strv_contains(chosen, "schedule.cores"), tunes_omitted_keys);
  assert_text(dmatile_result_get(result, "schedule.tile.i", NULL), "4");
  assert_text(dmatile_scenario_get(scenario, "schedule.tile.i", NULL), "auto");

  char *yaml = dmatile_result_to_yaml(result, NULL);
  g_autoptr(dmatile_context) context = dmatile_context_new();
  g_autoptr(dmatile_scenario) tuned = dmatile_scenario_load_text(context, yaml, NULL, NULL);
  dmatile_text_free(yaml);
  assert_text(dmatile_scenario_get(tuned, "schedule.tile.i", NULL), "4");
  assert_cycles(makespan_of(tuned), 2 * 10 + 32 + 160);
}
END_TEST

START_TEST(a_result_outlives_its_scenario_and_context) {
  dmatile_context *context = dmatile_context_new();
  dmatile_scenario *scenario = dmatile_scenario_load_file(context, "scenarios/relations/red-black.yaml", NULL, NULL);
  g_autoptr(dmatile_result) result = dmatile_run(scenario, NULL);
  dmatile_context_free(context);
  ck_assert(dmatile_scenario_set(scenario, "kernel.arrays.X.gather", "none", NULL));
  dmatile_scenario_free(scenario);
  char *gather = dmatile_result_get(result, "kernel.arrays.X.gather", NULL);
  ck_assert(strstr(gather, "/red-black.csv") != NULL);
  dmatile_text_free(gather);
}
END_TEST

#define MEAN_FILTER "scenarios/examples/mean-filter.yaml"

static const struct {
  const char *command, *path, *assignment;
  dmatile_result *(*evaluate)(const dmatile_scenario *, dmatile_error **);
  bool spread_starts;
  double tolerance;
  const char *column, *shows; // a cell that only the option explains
} COMMANDS[] = {
    {"run", MEAN_FILTER, "schedule.buffers=3", dmatile_run},
    {"run", MEAN_FILTER, "schedule.tile=auto", dmatile_run},
    {"run --analytic", MEAN_FILTER, "schedule.tile=auto", dmatile_predict},
    {"run --spread-starts", "scenarios/examples/vector-add.yaml", "platform.host.launch=0", dmatile_run,
     .spread_starts = true, .column = "spread_accuracy", .shows = "exact"},
    {"run --tolerance 1%", "scenarios/examples/vector-add.yaml", "platform.variation={compute: 20%, repetitions: 1}",
     dmatile_run, .tolerance = 0.01, .column = "accuracy", .shows = "extrapolated"},
    {"tune", MEAN_FILTER, "schedule.tile=auto", dmatile_tune},
    {"tune --analytic", MEAN_FILTER, "schedule.tile=auto", dmatile_tune_analytic},
};

START_TEST(every_column_is_as_the_program_gives_it) {
  g_autoptr(dmatile_context) context = dmatile_context_new();
  ck_assert(dmatile_context_set_spread_starts(context, COMMANDS[_i].spread_starts, NULL));
  ck_assert(dmatile_context_set_tolerance(context, COMMANDS[_i].tolerance, NULL));
  const char *const longer = COMMANDS[_i].tolerance > 0 ? "kernel.loops.i=1e9" : "platform.dma.latency=1";
  g_autoptr(dmatile_scenario) scenario =
      dmatile_scenario_load_file(context, COMMANDS[_i].path, LIST(COMMANDS[_i].assignment, longer), NULL);
  g_autoptr(dmatile_result) result = COMMANDS[_i].evaluate(scenario, NULL);
  ck_assert(result != NULL);
  g_autofree char *command = g_strdup_printf("dmatile %s %s --set '%s' --set %s", COMMANDS[_i].command,
                                             COMMANDS[_i].path, COMMANDS[_i].assignment, longer);
  g_autofree char *csv = program_output(NULL, "%s --format csv", command);
  for (size_t c = 0; dmatile_column_name(c) != NULL; c++)
    assert_csv_cell(csv, 0, dmatile_column_name(c), dmatile_result_text(result, dmatile_column_name(c), NULL));
  if (COMMANDS[_i].column != NULL)
    ck_assert_str_eq(dmatile_result_text(result, COMMANDS[_i].column, NULL), COMMANDS[_i].shows);
  if (!g_str_has_prefix(COMMANDS[_i].command, "tune")) return;
  g_autofree char *yaml = program_output(NULL, "%s -o -", command);
  assert_text(dmatile_result_to_yaml(result, NULL), yaml);
}
END_TEST

static clock_t time_of_long_run(const dmatile_scenario *scenario) {
  const clock_t start = clock();
  assert_cycles(makespan_of(scenario), 10 + 8 + 20 * 400000);
  return clock() - start;
}

// The option changes no result, so it shows only in the work: 200,000 steps in place of a few.
START_TEST(every_event_turns_the_shortcuts_off) {
  g_autoptr(dmatile_context) context = dmatile_context_new();
  g_autoptr(dmatile_scenario) scenario =
      dmatile_scenario_load_text(context, SMALL, LIST("kernel.loops.i=400000"), NULL);
  time_of_long_run(scenario); // starts SimGrid
  const clock_t with_shortcuts = time_of_long_run(scenario);
  ck_assert(dmatile_context_set_every_event(context, true, NULL));
  ck_assert_int_gt(time_of_long_run(scenario), 10 * with_shortcuts);
}
END_TEST

START_TEST(a_tolerance_is_a_fraction) {
  g_autoptr(dmatile_context) context = dmatile_context_new();
  dmatile_error *error = NULL;
  const double refused[] = {-0.01, 1, NAN};
  assert_error(!dmatile_context_set_tolerance(context, refused[_i], &error), error, DMATILE_ERROR_INPUT, "tolerance");
}
END_TEST

Suite *library_result_suite(void) {
  Suite *suite = suite_create("library_result");
  TCase *tests = tcase_create("library_result");
  tcase_add_test(tests, columns_are_read_by_name);
  tcase_add_test(tests, columns_are_listed_with_their_units);
  tcase_add_test(tests, a_prediction_has_no_simulated_columns);
  tcase_add_loop_test(tests, a_schedule_that_does_not_fit_is_infeasible, 0, G_N_ELEMENTS(EVALUATIONS));
  tcase_add_loop_test(tests, auto_is_chosen_and_reported, 0, G_N_ELEMENTS(EVALUATIONS));
  tcase_add_test(tests, a_result_outlives_its_scenario_and_context);
  tcase_add_loop_test(tests, every_column_is_as_the_program_gives_it, 0, G_N_ELEMENTS(COMMANDS));
  tcase_add_test(tests, every_event_turns_the_shortcuts_off);
  tcase_add_loop_test(tests, a_tolerance_is_a_fraction, 0, 3);
  suite_add_tcase(suite, tests);
  return suite;
}
