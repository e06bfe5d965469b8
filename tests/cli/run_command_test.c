#include "support/evaluate.h"
#include "support/program.h"
#include "support/scratch.h"

#include <jansson.h>

// Four tiles with T = 100 + 0.5 × 1024 = 612 and C = 4 × 256 = 1024. Double buffered: 2T + 4C = 5320 cycles, of which
// the core waits T for its first get and T for its last put. Blocking: 4 × (2T + C) = 8992.
#define SIMPLE                                                                                                         \
  "platform: {cores: 1, clock: 1GHz, scratchpad: {size: 8KiB}, dma: {setup: 100}, bus: {per_byte: 0.5}}\n"             \
  "kernel: {preset: vop, loops: {i: 1024}, compute: 4}\n"                                                              \
  "schedule: {tile: {i: 256}}\n"

static Scratch *folder;

static void set_up(void) {
  folder = scratch_new();
  scratch_write(folder, "simple.yaml", SIMPLE);
}

static void tear_down(void) { scratch_free(folder); }

START_TEST(csv_has_every_figure) {
  static const char *const CELLS[][2] = {
      {"scenario", "simple.yaml"},
      {"status", "ok"},
      {"message", ""},
      {"makespan_cycles", "5320"},
      {"predicted_cycles", "5320"},
      {"paper_cycles", "5320"},
      {"error_percent", "0"},
      {"makespan_seconds", "5.32e-06"},
      {"regime", "compute"},
      {"accuracy", "exact"},
      {"tiles", "4"},
      {"read_bytes", "4096"},
      {"written_bytes", "4096"},
      {"refetched_bytes", "0"},
      {"scratchpad_bytes", "4096"},
      {"step_transfer_cycles", "612"},
      {"step_compute_cycles", "1024"},
      {"startup_cycles", "0"},
      {"compute_cycles", "4096"},
      {"get_wait_cycles", "612"},
      {"put_wait_cycles", "612"},
  };
  g_autofree char *csv = program_output(folder, "dmatile run simple.yaml --format csv");
  for (size_t c = 0; c < G_N_ELEMENTS(CELLS); c++) assert_csv_cell(csv, 0, CELLS[c][0], CELLS[c][1]);
  assert_close(csv_text_number(csv, 0, "bus_read_utilisation_percent"), 100.0 * 2048 / 5320);
  assert_close(csv_text_number(csv, 0, "write_bytes_per_cycle"), 4096.0 / 5320);
  assert_prints(folder, "dmatile run simple.yaml --format=csv --every-event", csv);
}
END_TEST

// The locale is made here, since one that is not installed is ignored in silence. Its other parts draw warnings.
START_TEST(the_bytes_do_not_depend_on_the_locale) {
  scratch_write(folder, "source", "LC_NUMERIC\ndecimal_point \",\"\nthousands_sep \".\"\ngrouping 3\nEND LC_NUMERIC\n");
  scratch_write(folder, "charmap", "<code_set_name> ASCII\nCHARMAP\n<U0000>..<U007F> \\x00\nEND CHARMAP\n");
  assert_prints(
      folder,
      "localedef --quiet -c -i ./source -f ./charmap ./commas || true; unset LC_ALL LANG;"
      "all() { for f in text csv json; do dmatile run simple.yaml --set kernel.compute=4.5 --format $f; done; };"
      "all >plain; export LOCPATH=$PWD LC_NUMERIC=commas; env printf %.1f 1; all | cmp - plain",
      "1,0");
}
END_TEST

START_TEST(analytic_leaves_simulated_columns_empty) {
  g_autofree char *csv =
      program_output(folder, "dmatile run --analytic --set schedule.buffers=1 simple.yaml --format csv");
  assert_csv_cell(csv, 0, "schedule.buffers", "1");
  assert_csv_cell(csv, 0, "predicted_cycles", "8992");
  assert_csv_cell(csv, 0, "makespan_cycles", "");
  assert_csv_cell(csv, 0, "error_percent", "");
  assert_csv_cell(csv, 0, "compute_cycles", "");
}
END_TEST

START_TEST(json_adds_arrays_and_the_scenario) {
  g_autofree char *text = program_output(folder, "dmatile run simple.yaml --format json");
  json_t *json = json_loads(text, JSON_REJECT_DUPLICATES, NULL);
  double makespan;
  json_int_t read, commands, capacity;
  const char *name;
  ck_assert_int_eq(json_unpack(json, "[{s:F, s:[{s:s, s:I, s:I}], s:{s:{s:{s:I}}}}]", "makespan_cycles", &makespan,
                               "arrays", "name", &name, "read_bytes", &read, "commands", &commands, "resolved",
                               "platform", "scratchpad", "size", &capacity),
                   0);
  ck_assert(makespan == 5320 && strcmp(name, "X") == 0 && read == 4096 && commands == 4 && capacity == 8192);
  json_decref(json);
}
END_TEST

START_TEST(one_bad_file_does_not_cost_the_others) {
  scratch_write(folder, "many/c.yml", SIMPLE);
  scratch_write(folder, "many/b.yaml", "platform: {presett: cell}\n");
  scratch_write(folder, "many/a.yaml",
                "platform: {preset: cell}\nkernel: {preset: vop, loops: {i: 1e6}, compute: 1}\n");
  scratch_write(folder, "many/notes.txt", "");
  g_auto(Ran) ran =
      program_run(folder, "mkdir empty; dmatile run missing.yaml many empty <(cat simple.yaml) --format csv");
  assert_fails(ran, 2, "many/b.yaml:1: platform.presett");
  static const char *const STATUSES[] = {"error", "infeasible", "error", "ok", "error", "ok"};
  ck_assert_int_eq(csv_text_rows(ran.out), G_N_ELEMENTS(STATUSES));
  for (int r = 0; r < (int)G_N_ELEMENTS(STATUSES); r++) assert_csv_cell(ran.out, r, "status", STATUSES[r]);
  assert_csv_cell(ran.out, 1, "scratchpad_bytes", "8000000"); // one buffer of each array, since there is one step
  assert_csv_cell(ran.out, 1, "makespan_cycles", "");
  assert_csv_cell(ran.out, 3, "scenario", "many/c.yml");
  assert_csv_cell(ran.out, 5, "makespan_cycles", "5320");
}
END_TEST

START_TEST(says_that_it_ignores_a_sweep) {
  scratch_write(folder, "swept.yaml", SIMPLE "sweep: {schedule.buffers: [1, 2]}\n");
  g_auto(Ran) ran = program_run(folder, "dmatile run swept.yaml --format csv");
  assert_fails(ran, 0, "ignores the sweep section");
  ck_assert_int_eq(csv_text_rows(ran.out), 1);
}
END_TEST

START_TEST(shows_the_keys_chosen_for_auto) {
  g_autofree char *csv = program_output(folder, "sed 's/{i: 256}/&, buffers: auto/' simple.yaml >auto.yaml; "
                                                "dmatile run simple.yaml auto.yaml --format csv");
  assert_csv_cell(csv, 0, "schedule.buffers", "");
  assert_csv_cell(csv, 1, "schedule.buffers", "2"); // a third buffer gains nothing while T < C
  g_autofree char *text = program_output(folder, "dmatile run auto.yaml");
  assert_contains(text, "schedule.buffers = 2");
}
END_TEST

// Staggered cores keep the bus so busy that the least error of an estimate would put it below the floor.
START_TEST(an_extrapolated_run_is_not_below_the_bound) {
  g_autofree char *csv =
      program_output(folder, "echo '{platform: {preset: cell, host: {launch: 77}}, schedule: {tile: {i: 256}},"
                             " kernel: {preset: vop, loops: {i: 1e13}, compute: 2}}' >long.yaml; "
                             "dmatile run long.yaml --tolerance 0.1%% --format csv");
  assert_csv_cell(csv, 0, "accuracy", "extrapolated");
  ck_assert_double_ge(csv_text_number(csv, 0, "makespan_cycles"), 4e13 * 0.22 + 77 + 400); // the gets, after one setup
}
END_TEST

static const char *const LIMITS[][2] = {
    {"", "Limited by       computation\n"},
    {"--set platform.bus.per_byte=5", "the bus's bandwidth"},
    {"--set platform.bus.per_byte=5 --analytic", "the bus's bandwidth"},
    // A header of 10,000 bytes takes 5,000 cycles, and blocking turns 512 cycles into 5,632: both dwarf the setup.
    {"--set platform.dma.setup=1500 --set platform.bus.header=1e4", "by       the bus's bandwidth for gets\n"},
    {"--set platform.dma.setup=1500 --set platform.bus.blocking=10", "by       the bus's bandwidth for gets\n"},
    {"--set platform.dma.per_byte=5", "the DMA channels' bandwidth\n"},
    {"--set platform.dma.setup=5000", "DMA setup\n"},
    {"--set platform.dma.setup=600", "DMA setup and the bus's bandwidth for gets"},
    {"--set schedule.buffers=1", "transfers that one buffer cannot hide and computation"},
    {"--set platform.dma.latency=5000", "DMA latency"},
    {"--set platform.dma.issue=5000", "issuing DMA commands"},
    {"--set platform.host.launch=1e5", "launching the cores"},
};

START_TEST(the_report_says_what_limits_the_run) {
  g_autofree char *text = program_output(folder, "dmatile run simple.yaml %s", LIMITS[_i][0]);
  assert_contains(text, LIMITS[_i][1]);
  g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
  ck_assert_uint_le(g_strv_length(lines), 24);
  for (char **line = lines; *line != NULL; line++) ck_assert_uint_le(strlen(*line), 80);
}
END_TEST

// In lockstep, eight cores all pay their 400 cycles of setup at once and then share the bus for 8 × 0.22 × 512 = 901.
// Once they drift apart, the bus need never idle.
START_TEST(the_report_warns_of_lockstep) {
  scratch_write(folder, "lockstep.yaml",
                "platform: {preset: cell}\nkernel: {preset: vop, loops: {i: 131072}, compute: 1}\n"
                "schedule: {tile: {i: 128}}\n");
  g_autofree char *bound = program_output(folder, "dmatile run lockstep.yaml");
  assert_contains(bound, "Spread starts");
  g_autofree char *unbound = program_output(folder, "dmatile run lockstep.yaml --set kernel.compute=100");
  ck_assert_ptr_null(strstr(unbound, "Spread starts"));
  g_autofree char *csv = program_output(folder, "dmatile run lockstep.yaml --spread-starts --format csv");
  ck_assert(csv_text_number(csv, 0, "spread_makespan_cycles") < 0.9 * csv_text_number(csv, 0, "makespan_cycles"));
}
END_TEST

#define ENDLESS "dmatile run simple.yaml --every-event --set kernel.loops.i=1e14"

START_TEST(a_long_run_names_the_ways_out) {
  g_autofree char *note = program_output(folder, "coproc { exec " ENDLESS " 2>&1; }; "
                                                 "timeout 60 head -n 1 <&$COPROC; kill $COPROC_PID");
  ck_assert(g_str_has_prefix(note, "dmatile: ") && strchr(note, '\r') == NULL);
  assert_contains(note, "--tolerance");
  assert_contains(note, "--analytic");
}
END_TEST

// `script` lends the program a terminal.
START_TEST(only_a_terminal_gets_colour_and_progress) {
  g_autofree char *piped = program_output(folder, "cp simple.yaml $'\\e[2J.yaml'; dmatile run ?\\[2J.yaml");
  ck_assert_ptr_null(strchr(piped, '\033'));
  g_autofree char *plain =
      program_output(folder, "TERM=xterm NO_COLOR=1 script -qec 'dmatile run simple.yaml' /dev/null");
  ck_assert_ptr_null(strchr(plain, '\033'));
  g_autofree char *styled =
      program_output(folder, "TERM=xterm NO_COLOR= script -qec 'dmatile run simple.yaml' /dev/null");
  assert_contains(styled, "\033[1m");
  g_autofree char *bar = program_output(folder, "coproc { TERM=xterm exec script -qc '" ENDLESS "' /dev/null; }; "
                                                "timeout 60 head -c 40 <&$COPROC; kill $COPROC_PID");
  assert_contains(bar, "\r[....");
}
END_TEST

static const char *const FAILED_WRITES[] = {
    "dmatile run simple.yaml >/dev/full",
    "dmatile run simple.yaml --format csv >/dev/full",
    "dmatile run simple.yaml missing.yaml --format json >/dev/full",
    "dmatile run simple.yaml >&-",
    "set -o pipefail; dmatile run $(yes simple.yaml | head -200) --format json | true",
    "dmatile --help >/dev/full",
};

START_TEST(a_failed_write_exits_with_1) {
  g_auto(Ran) ran = program_run(folder, "%s", FAILED_WRITES[_i]);
  assert_fails(ran, 1, "cannot write standard output");
}
END_TEST

Suite *run_command_suite(void) {
  Suite *suite = suite_create("run_command");
  TCase *tests = tcase_create("run_command");
  tcase_add_checked_fixture(tests, set_up, tear_down);
  tcase_add_test(tests, csv_has_every_figure);
  tcase_add_test(tests, the_bytes_do_not_depend_on_the_locale);
  tcase_add_test(tests, analytic_leaves_simulated_columns_empty);
  tcase_add_test(tests, json_adds_arrays_and_the_scenario);
  tcase_add_test(tests, one_bad_file_does_not_cost_the_others);
  tcase_add_test(tests, says_that_it_ignores_a_sweep);
  tcase_add_test(tests, shows_the_keys_chosen_for_auto);
  tcase_add_test(tests, an_extrapolated_run_is_not_below_the_bound);
  tcase_add_loop_test(tests, the_report_says_what_limits_the_run, 0, G_N_ELEMENTS(LIMITS));
  tcase_add_test(tests, the_report_warns_of_lockstep);
  tcase_add_test(tests, a_long_run_names_the_ways_out);
  tcase_add_test(tests, only_a_terminal_gets_colour_and_progress);
  tcase_add_loop_test(tests, a_failed_write_exits_with_1, 0, G_N_ELEMENTS(FAILED_WRITES));
  suite_add_tcase(suite, tests);
  return suite;
}
