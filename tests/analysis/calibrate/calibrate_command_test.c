// Measurements come from the closed form of blocking transfers in lockstep, so the true values are known:
//   tiles × (setup + latency + bytes × α(p) + compute × elements)
#include "support/evaluate.h"
#include "support/program.h"
#include "support/scratch.h"

static const char CHIP[] = "platform: {cores: 4, scratchpad: {size: 64KiB}, bus: {per_byte: 3}}\n"
                           "kernel: {preset: fetch}\n"
                           "schedule: {buffers: 1}\n";

typedef struct {
  double setup, alpha[3], compute; // α at 1, 2 and 4 cores
  double max_command;              // 0: none
  double noise;
  guint32 seed;
} Truth;

static const Truth PLAIN = {.setup = 400, .alpha = {0.25, 0.5, 1}};
enum { TILES_PER_CORE = 3 };

static Scratch *folder;

static void set_up(void) {
  folder = scratch_new();
  scratch_write(folder, "chip.yaml", CHIP);
}

static void tear_down(void) { scratch_free(folder); }

static double normal(GRand *random) {
  return sqrt(-2 * log(1 - g_rand_double(random))) * cos(2 * G_PI * g_rand_double(random));
}

static void measure(Truth truth) {
  g_autoptr(GRand) random = g_rand_new_with_seed(truth.seed);
  g_autoptr(GString) csv = g_string_new("kernel.loops.i,schedule.tile.i,schedule.cores,measured_cycles\n");
  for (int p = 0; p < 3; p++)
    for (int elements = 16; elements <= 8192; elements *= 2) {
      const double commands = truth.max_command > 0 ? ceil(4 * elements / truth.max_command) : 1;
      const double tile = commands * truth.setup + elements * (4 * truth.alpha[p] + truth.compute);
      g_string_append_printf(csv, "%d,%d,%d,%.4f\n", (TILES_PER_CORE * elements) << p, elements, 1 << p,
                             TILES_PER_CORE * tile * (1 + truth.noise * normal(random)));
    }
  scratch_write(folder, "m.csv", csv->str);
}

static char *calibrate(const char *options) {
  return program_output(folder, "dmatile calibrate m.csv chip.yaml --format csv %s", options);
}

static void assert_value(const char *csv, int row, const char *key, double value) {
  assert_csv_cell(csv, row, "key", key);
  assert_csv_cell(csv, row, "verdict", "fitted");
  ck_assert_double_eq_tol(csv_text_number(csv, row, "value"), value, 1e-3 * value);
}

START_TEST(it_recovers_a_table_and_the_kernel) {
  measure((Truth){.setup = 400, .alpha = {0.25, 0.5, 1}, .compute = 2});
  g_autofree char *csv = calibrate("--fit platform.dma.setup,platform.bus.per_byte --fit kernel.compute -o fit.yaml");
  assert_value(csv, 0, "platform.dma.setup", 400);
  assert_value(csv, 1, "platform.bus.per_byte", 0.25);
  assert_value(csv, 2, "kernel.compute", 2);
  g_free(program_output(folder, "dmatile validate m.csv --set platform.preset=fit.yaml --set kernel.preset=fit.yaml "
                                "--set schedule.buffers=1 --max-error 0.01%%"));
  measure((Truth){.setup = 240, .alpha = {0.25, 0.45, 0.65}});
  g_autofree char *table =
      calibrate("--set 'platform.bus.per_byte={1: 1, 2: 2, 4: 4}' --fit platform.bus.per_byte,platform.dma.setup");
  assert_value(table, 0, "platform.bus.per_byte[1]", 0.25);
  assert_value(table, 1, "platform.bus.per_byte[2]", 0.45);
  assert_value(table, 2, "platform.bus.per_byte[4]", 0.65);
}
END_TEST

START_TEST(it_recovers_an_integer) {
  measure((Truth){.setup = 400, .alpha = {0.25, 0.5, 1}, .max_command = 2048});
  g_autofree char *csv = calibrate("--fit platform.dma.setup,platform.bus.per_byte,platform.dma.max_command");
  assert_value(csv, 0, "platform.dma.setup", 400);
  assert_value(csv, 2, "platform.dma.max_command", 2048);
}
END_TEST

START_TEST(it_recovers_a_clock_and_needs_no_start) {
  measure(PLAIN);
  g_autofree char *csv = program_output(
      folder, "sed '1s/cycles/seconds/; 2,$s/$/e-9/' m.csv >s.csv; sed -i 's/bus: {per_byte: 3}/dma: {setup: 800}/' "
              "chip.yaml; dmatile calibrate s.csv chip.yaml --fit platform.clock,platform.bus.per_byte --format csv");
  assert_value(csv, 0, "platform.clock", 2e9); // 400 ns are 800 cycles
  assert_value(csv, 1, "platform.bus.per_byte", 0.5);
}
END_TEST

START_TEST(it_names_what_the_data_cannot_tell) {
  measure(PLAIN);
  g_autofree char *csv = calibrate("--set platform.dma.latency=150 -o fit.yaml --fit platform.dma.setup,"
                                   "platform.dma.latency,platform.bus.per_byte,platform.dma.put.per_line");
  g_autofree char *setup = csv_text_cell(csv, 0, "note");
  g_autofree char *latency = csv_text_cell(csv, 1, "note");
  g_autofree char *unused = csv_text_cell(csv, 3, "verdict");
  assert_contains(setup, "cannot tell it apart from platform.dma.latency");
  assert_contains(latency, "cannot tell it apart from platform.dma.setup");
  ck_assert_str_eq(unused, "no effect");
  // Only the sum of 400 is known. The latency stays, and either may be anything from 0 to the sum.
  ck_assert_double_eq_tol(csv_text_number(csv, 0, "value"), 250, 0.5);
  ck_assert_double_eq(csv_text_number(csv, 1, "value"), 150);
  ck_assert_double_eq(csv_text_number(csv, 0, "low"), 0);
  ck_assert_double_ge(csv_text_number(csv, 0, "high"), 400);
  g_autofree char *preset = scratch_read(folder, "fit.yaml");
  assert_contains(preset, "NOT DETERMINED");
}
END_TEST

START_TEST(it_chooses_the_costs_that_show) {
  measure((Truth){.setup = 240, .alpha = {0.25, 0.6, 0.8}, .noise = 0.005, .seed = 1});
  g_auto(Ran) ran = program_run(folder, "dmatile calibrate m.csv chip.yaml --format csv");
  assert_fails(ran, 0, "cannot tell platform.dma.latency apart from platform.dma.setup");
  assert_contains(ran.err, "No row writes");
  ck_assert_int_eq(csv_text_rows(ran.out), 4);
  const double truth[] = {0.25, 0.6, 0.8, 240};
  for (int row = 0; row < 4; row++)
    ck_assert_double_eq_tol(csv_text_number(ran.out, row, "value"), truth[row], 0.02 * truth[row]);
}
END_TEST

// Each core gets one tile, and the starts lie so far apart that the last core has the bus alone. A run of several
// tiles on one core shows the setup.
START_TEST(it_chooses_a_skew_by_the_cores_in_use) {
  static const double SKEW[] = {0, 20000, 30000};
  g_autoptr(GString) csv = g_string_new("kernel.loops.i,schedule.tile.i,schedule.cores,measured_cycles\n");
  for (int elements = 16; elements <= 2048; elements *= 2) {
    g_string_append_printf(csv, "%d,%d,1,%d\n", 5 * elements, elements, 5 * (400 + elements));
    for (int p = 0; p < 3; p++)
      g_string_append_printf(csv, "%d,%d,%d,%.0f\n", elements << p, elements, 1 << p, SKEW[p] + 400 + elements);
  }
  scratch_write(folder, "m.csv", csv->str);
  g_autofree char *given = calibrate("--set 'platform.host.skew={1: 0, 2: 9000, 4: 9000}' "
                                     "--fit platform.host.skew,platform.dma.setup,platform.bus.per_byte");
  assert_value(given, 0, "platform.host.skew[2]", 20000);
  assert_value(given, 1, "platform.host.skew[4]", 30000);
  assert_value(given, 2, "platform.dma.setup", 400);
  g_free(calibrate("-o fit.yaml"));
  g_free(program_output(folder, "dmatile validate m.csv --set platform.preset=fit.yaml --set kernel.preset=fetch "
                                "--set schedule.buffers=1 --max-error 0.1%%"));
}
END_TEST

// Three blocking tiles, each (bytes + 64) × (1 + 5% for each KiB) at a quarter of a cycle a byte.
START_TEST(it_recovers_costs_that_multiply_another) {
  g_autoptr(GString) csv = g_string_new("kernel.loops.i,schedule.tile.i,schedule.cores,measured_cycles\n");
  for (int bytes = 64; bytes <= 32768; bytes *= 2)
    g_string_append_printf(csv, "%d,%d,1,%.4f\n", 3 * bytes / 4, bytes / 4,
                           0.75 * (bytes + 64) * (1 + 0.05 * bytes / 1024));
  scratch_write(folder, "m.csv", csv->str);
  g_autofree char *values = calibrate("--fit platform.bus.per_byte,platform.bus.header,platform.bus.blocking");
  assert_value(values, 1, "platform.bus.header", 64);
  assert_value(values, 2, "platform.bus.blocking", 0.05);
}
END_TEST

START_TEST(the_preset_gives_the_reported_error_with_any_workers) {
  measure((Truth){.setup = 400, .alpha = {0.25, 0.5, 1}, .noise = 0.02, .seed = 2});
  g_autofree char *one = calibrate("--fit platform.dma.setup,platform.bus.per_byte -j 1 -o one.yaml");
  g_autofree char *three = calibrate("--fit platform.dma.setup,platform.bus.per_byte -j 3 -o three.yaml");
  ck_assert_str_eq(one, three);
  g_autofree char *preset = program_output(folder, "cmp one.yaml three.yaml && cat one.yaml");
  assert_contains(preset, "30 measurements of m.csv");
  assert_contains(preset, "schedule.tile.i: 16 to 8192");
  g_autofree char *summary = program_output(folder, "dmatile validate m.csv --set platform.preset=one.yaml --summary "
                                                    "--set kernel.preset=fetch --set schedule.buffers=1 --format csv");
  const double training = csv_text_number(one, 0, "training_error_percent");
  assert_close(csv_text_number(summary, 0, "mean_error_percent"), training);
  ck_assert_double_gt(csv_text_number(one, 0, "cross_validated_error_percent"), training);
}
END_TEST

START_TEST(a_wild_row_does_not_drag_the_fit) {
  measure(PLAIN);
  g_free(program_output(folder, "echo 48,16,1,12480 >>m.csv")); // ten times too slow
  g_autofree char *csv = calibrate("--fit platform.dma.setup,platform.bus.per_byte");
  ck_assert_double_eq_tol(csv_text_number(csv, 0, "value"), 400, 4);
}
END_TEST

START_TEST(intervals_hold_the_truth_and_are_tight) {
  enum { TRIALS = 30 };
  const double truth[] = {400, 0.25};
  int held = 0;
  for (guint32 seed = 0; seed < TRIALS; seed++) {
    measure((Truth){.setup = 400, .alpha = {0.25, 0.5, 1}, .noise = 0.02, .seed = seed});
    g_autofree char *csv = calibrate("--fit platform.dma.setup,platform.bus.per_byte -j 1");
    for (int row = 0; row < 2; row++) {
      const double low = csv_text_number(csv, row, "low"), high = csv_text_number(csv, row, "high");
      held += low <= truth[row] && truth[row] <= high;
      // About 15 rows bear on each value: 4 standard errors are 4 × 2% / √15, or 2%.
      ck_assert_double_lt(high - low, 0.05 * truth[row]);
    }
  }
  ck_assert_int_ge(held, 0.9 * 2 * TRIALS);
}
END_TEST

static const char *const REFUSALS[][2] = {
    {"m.csv chip.yaml --fit platform.dma.stup", "platform.dma.setup"},
    {"m.csv chip.yaml --fit platform.bus.duplex", "not a number"},
    {"m.csv chip.yaml --fit schedule.buffers", "known schedule"},
    {"m.csv chip.yaml --fit kernel.loops.i", "a column of the measurements sets it"},
    {"m.csv chip.yaml --fit kernel.compute,kernel.compute", "named twice"},
    {"m.csv chip.yaml --fit kernel.compute,", "empty"},
    {"m.csv chip.yaml --set schedule.buffers=auto", "auto"},
    {"m.csv chip.yaml --set platform.scratchpad.size=16KiB", "m.csv:11"},
    {"<(head -3 m.csv) chip.yaml --fit platform.dma.setup,kernel.compute", "2 measurements cannot determine 2"},
    {"<(cut -d, -f1-3 m.csv) chip.yaml", "no column measured_cycles"},
    {"<(sed '1s/$/,platform.preset/; 2s/$/,cell/; 3,$s/$/,p2012/' m.csv) chip.yaml", "one chip"},
};

START_TEST(bad_requests_leave_the_old_preset) {
  measure(PLAIN);
  scratch_write(folder, "fit.yaml", "old");
  g_auto(Ran) ran = program_run(folder, "dmatile calibrate %s -o fit.yaml", REFUSALS[_i][0]);
  assert_fails(ran, 2, REFUSALS[_i][1]);
  g_autofree char *kept = scratch_read(folder, "fit.yaml");
  ck_assert_str_eq(kept, "old");
}
END_TEST

START_TEST(the_probes_determine_a_chip) {
  static const char *const TRUE_COSTS[] = {"platform.dma.setup=120",    "platform.dma.latency=400",
                                           "platform.dma.issue=30",     "platform.dma.per_line=12",
                                           "platform.core.overhead=90", "platform.bus.per_byte=0.125"};
  g_autoptr(GString) sets = g_string_new(NULL);
  for (size_t c = 0; c < G_N_ELEMENTS(TRUE_COSTS); c++) g_string_append_printf(sets, " --set %s", TRUE_COSTS[c]);
  scratch_write(folder, "bare.yaml", "platform: {cores: 2, scratchpad: {size: 32KiB}}");
  g_autofree char *csv =
      program_output(folder,
                     "dmatile probes --cores 2 --scratchpad 32KiB | cut -d, -f1-8 >p.csv; "
                     "dmatile sweep bare.yaml --points p.csv %s | sed 1s/makespan_c/measured_c/ >m.csv; "
                     "dmatile calibrate m.csv bare.yaml --format csv",
                     sets->str);
  ck_assert_int_eq(csv_text_rows(csv), G_N_ELEMENTS(TRUE_COSTS));
  for (size_t c = 0; c < G_N_ELEMENTS(TRUE_COSTS); c++) {
    g_auto(GStrv) parts = g_strsplit(TRUE_COSTS[c], "=", 2);
    const char *row = strstr(csv, parts[0]);
    ck_assert_msg(row != NULL, "%s was not chosen", parts[0]);
    const double truth = g_ascii_strtod(parts[1], NULL);
    ck_assert_double_eq_tol(g_ascii_strtod(row + strlen(parts[0]) + 1, NULL), truth, 0.01 * truth);
  }
  g_auto(Ran) ran = program_run(folder, "dmatile probes --cores 2 --scratchpad 32KiB -o m.csv");
  assert_fails(ran, 2, "may hold measurements");
}
END_TEST

// The least launch parts the cores, so the value at which it first shows says nothing of its size.
START_TEST(a_launch_that_is_found_counts_as_fitted) {
  scratch_write(folder, "bare.yaml", "platform: {cores: 4, scratchpad: {size: 32KiB}}");
  assert_prints(
      folder,
      "dmatile probes --cores 4 --scratchpad 32KiB | cut -d, -f1-8 | dmatile sweep bare.yaml --points - "
      "--set 'platform={bus: {per_byte: 0.125}, dma: {setup: 120, latency: 400, per_line: 12}, "
      "host: {launch: 33}}' | sed 1s/makespan_c/measured_c/ >m.csv; "
      "dmatile calibrate m.csv bare.yaml --format csv | awk -F, '/host.launch,/ {printf \"%.0f %s\", $2, $6}'",
      "33 fitted");
}
END_TEST

Suite *calibrate_command_suite(void) {
  TCase *tests = tcase_create("calibrate_command");
  tcase_add_checked_fixture(tests, set_up, tear_down);
  tcase_add_test(tests, it_recovers_a_table_and_the_kernel);
  tcase_add_test(tests, it_recovers_an_integer);
  tcase_add_test(tests, it_recovers_a_clock_and_needs_no_start);
  tcase_add_test(tests, it_names_what_the_data_cannot_tell);
  tcase_add_test(tests, it_chooses_the_costs_that_show);
  tcase_add_test(tests, it_chooses_a_skew_by_the_cores_in_use);
  tcase_add_test(tests, it_recovers_costs_that_multiply_another);
  tcase_add_test(tests, the_preset_gives_the_reported_error_with_any_workers);
  tcase_add_test(tests, a_wild_row_does_not_drag_the_fit);
  tcase_add_test(tests, intervals_hold_the_truth_and_are_tight);
  tcase_add_loop_test(tests, bad_requests_leave_the_old_preset, 0, G_N_ELEMENTS(REFUSALS));
  tcase_add_test(tests, the_probes_determine_a_chip);
  tcase_add_test(tests, a_launch_that_is_found_counts_as_fitted);
  Suite *suite = suite_create("calibrate_command");
  suite_add_tcase(suite, tests);
  return suite;
}
