#include "support/evaluate.h"
#include "support/program.h"
#include "support/scratch.h"

#include <jansson.h>

// Each core fetches one tile of 1,000 bytes: 100 cycles of setup, then p × 1,000 × 0.9 on the bus, or 100 + 900 p.
static const char CHIP[] = "platform: {cores: 4, scratchpad: {size: 4KiB}, dma: {setup: 100}, bus: {per_byte: 0.9}}\n"
                           "kernel: {preset: fetch, loops: {i: 250}}\n"
                           "schedule: {tile: {i: 250}, buffers: 1}\n"
                           "sweep: {platform.dma.setup: [100, 200]}\n";

// The simulator gives 1,000, 1,900, 3,700 and 1,000, so its errors are +25%, -5%, 0 and -50%.
static const char MEASURED[] = "kernel.loops.i,schedule.cores,board,measured_cycles\n"
                               "250,1,a,800\n500,2,a,2000\n1000,4,b,3700\n250,1.0,b,2000\n";

static Scratch *folder;

static void set_up(void) {
  folder = scratch_new();
  scratch_write(folder, "chip.yaml", CHIP);
  scratch_write(folder, "m.csv", MEASURED);
}

static void tear_down(void) { scratch_free(folder); }

START_TEST(the_summary_matches_a_hand_calculation) {
  g_autofree char *csv = program_output(folder, "dmatile validate m.csv chip.yaml --format csv --summary");
  ck_assert_int_eq(csv_text_rows(csv), 3);
  ck_assert_double_eq(csv_text_number(csv, 0, "rows"), 4); // not crossed with the scenario's sweep
  // Sizes 0, 5, 25, 50: the 90th percentile lies 0.7 of the way from 25 to 50.
  assert_close(csv_text_number(csv, 0, "mean_error_percent"), 20);
  assert_close(csv_text_number(csv, 0, "median_error_percent"), 15);
  assert_close(csv_text_number(csv, 0, "p90_error_percent"), 42.5);
  assert_close(csv_text_number(csv, 0, "worst_error_percent"), 50);
  assert_close(csv_text_number(csv, 0, "bias_percent"), -7.5);
  // Centred ranks -1, 0.5, 1.5, -1 against -1.5, 0, 1.5, 0: 3.75 / 4.5.
  assert_close(csv_text_number(csv, 0, "rank_correlation"), 3.75 / 4.5);
}
END_TEST

START_TEST(any_column_makes_groups) {
  g_autofree char *csv =
      program_output(folder, "dmatile validate m.csv chip.yaml --format csv --by board,schedule.cores");
  // Three models for each of two boards and three numbers of cores, since 1 and 1.0 are one.
  ck_assert_int_eq(csv_text_rows(csv), 15);
  assert_close(csv_text_number(csv, 0, "mean_error_percent"), 15);
  assert_close(csv_text_number(csv, 3, "mean_error_percent"), 25);
  assert_close(csv_text_number(csv, 6, "mean_error_percent"), 37.5);
  g_autofree char *by_result = program_output(folder, "dmatile validate m.csv chip.yaml --by regime");
  assert_contains(by_result, "transfer");
  g_auto(Ran) ran = program_run(folder, "dmatile validate m.csv chip.yaml --by bored");
  assert_fails(ran, 2, "board");
}
END_TEST

START_TEST(every_row_goes_to_a_file_that_reads_back) {
  g_autofree char *text = program_output(folder, "dmatile validate m.csv chip.yaml -o rows.csv --worst 1");
  assert_contains(text, "5   -50.00");
  g_autofree char *rows = scratch_read(folder, "rows.csv");
  ck_assert_int_eq(csv_text_rows(rows), 4);
  assert_close(csv_text_number(rows, 1, "makespan_cycles"), 1900);
  assert_close(csv_text_number(rows, 1, "simulator_error_percent"), -5);
  g_autofree char *again = program_output(folder, "dmatile validate rows.csv chip.yaml --format csv");
  ck_assert_str_eq(again, rows);
  g_auto(Ran) ran = program_run(folder, "dmatile validate m.csv chip.yaml -o ./m.csv");
  assert_fails(ran, 2, "overwrite the input");
}
END_TEST

START_TEST(json_holds_every_table) {
  g_autofree char *text = program_output(folder, "dmatile validate m.csv chip.yaml --format json --by board --worst 2");
  json_auto_t *report = json_loads(text, 0, NULL);
  ck_assert_int_eq(json_array_size(json_object_get(report, "summary")), 3);
  ck_assert_int_eq(json_array_size(json_object_get(report, "by")), 6);
  ck_assert_int_eq(json_array_size(json_object_get(report, "worst")), 2);
  ck_assert_int_eq(json_array_size(json_object_get(report, "rows")), 4);
}
END_TEST

START_TEST(the_gate_follows_the_mean_error) {
  g_free(program_output(folder, "dmatile validate m.csv chip.yaml --max-error 20%%"));
  g_auto(Ran) above = program_run(folder, "dmatile validate m.csv chip.yaml --max-error 19.9%%");
  assert_fails(above, 1, "mean error is 20%");
  g_auto(Ran) bare = program_run(folder, "dmatile validate m.csv chip.yaml --max-error 5");
  assert_fails(bare, 2, "5%");
  g_auto(Ran) unmeasured = program_run(folder, "cut -d, -f1-3 m.csv | dmatile validate - chip.yaml --max-error 5%%");
  assert_fails(unmeasured, 2, "no column measured_cycles");
}
END_TEST

START_TEST(seconds_need_a_clock) {
  scratch_write(folder, "s.csv", "schedule.cores,measured_seconds\n1,4e-7\n1,0.5us\n");
  g_autofree char *csv =
      program_output(folder, "dmatile validate s.csv chip.yaml --set platform.clock=2GHz --format csv");
  assert_close(csv_text_number(csv, 0, "simulator_error_percent"), 25); // 800 cycles
  assert_close(csv_text_number(csv, 1, "simulator_error_percent"), 0);
  g_auto(Ran) ran = program_run(folder, "dmatile validate s.csv chip.yaml");
  assert_fails(ran, 2, "platform.clock");
}
END_TEST

static const char *const BAD_MEASUREMENTS[] = {"", "0", "-3", "n/a", "nan", "inf", "4KiB"};

START_TEST(a_bad_measurement_names_its_row) {
  g_auto(Ran) ran =
      program_run(folder, "echo 250,1,c,%s >>m.csv; dmatile validate m.csv chip.yaml", BAD_MEASUREMENTS[_i]);
  assert_fails(ran, 2, "m.csv:6: measured_cycles");
}
END_TEST

START_TEST(no_row_is_dropped_in_silence) {
  scratch_write(folder, "big.csv", "kernel.loops.i,schedule.tile.i,measured_cycles\n250,250,1000\n4000,4000,9000\n");
  g_auto(Ran) ran = program_run(folder, "dmatile validate big.csv chip.yaml");
  assert_fails(ran, 2, "big.csv:3");
  assert_contains(ran.out, "1 more gave no result");
  g_auto(Ran) misnamed = program_run(folder, "sed s/_cycles/_cycle/ m.csv | dmatile validate - chip.yaml");
  assert_fails(misnamed, 2, "measured_cycles");
}
END_TEST

START_TEST(a_sweep_compares_the_models_with_the_simulator) {
  g_auto(Ran) ran = program_run(folder, "dmatile validate chip.yaml --set kernel.loops.i=2000 --set schedule.cores=1 "
                                        "--vary schedule.tile.i=250,2000 --format csv --summary");
  assert_fails(ran, 0, "2 of 4 points are infeasible");
  assert_csv_cell(ran.out, 0, "model", "analytic");
  ck_assert_double_eq(csv_text_number(ran.out, 0, "rows"), 2);
  ck_assert_double_lt(csv_text_number(ran.out, 0, "worst_error_percent"), 1e-4); // one blocking core has a closed form
}
END_TEST

Suite *validate_command_suite(void) {
  TCase *tests = tcase_create("validate_command");
  tcase_add_checked_fixture(tests, set_up, tear_down);
  tcase_add_test(tests, the_summary_matches_a_hand_calculation);
  tcase_add_test(tests, any_column_makes_groups);
  tcase_add_test(tests, every_row_goes_to_a_file_that_reads_back);
  tcase_add_test(tests, json_holds_every_table);
  tcase_add_test(tests, the_gate_follows_the_mean_error);
  tcase_add_test(tests, seconds_need_a_clock);
  tcase_add_loop_test(tests, a_bad_measurement_names_its_row, 0, G_N_ELEMENTS(BAD_MEASUREMENTS));
  tcase_add_test(tests, no_row_is_dropped_in_silence);
  tcase_add_test(tests, a_sweep_compares_the_models_with_the_simulator);
  Suite *suite = suite_create("validate_command");
  suite_add_tcase(suite, tests);
  return suite;
}
