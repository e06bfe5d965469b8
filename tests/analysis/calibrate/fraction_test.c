// Measurements come from the closed form of one core that fetches 8 tiles of t words. With a get of x = 400 + t and a
// computation of y, that takes 8 × (x + y) with one buffer, and x + y + 7 × max(x, y) with two.
#include "analysis/calibrate/calibration.h"
#include "analysis/calibrate/preset_text.h"
#include "scenario/keys.h"
#include "support/evaluate.h"
#include "support/program.h"
#include "support/scratch.h"

#define ABC "kernel.params.a,kernel.params.b,kernel.params.c"

static const char CHIP[] =
    "platform: {cores: 1, scratchpad: {size: 1MiB}, dma: {setup: 400}, bus: {per_byte: 0.25}}\n"
    "kernel: {preset: fetch, params: {t: 1, n: 1, a: 1, b: 1, c: 1}, loops: {i: 8*t}, compute_per_step: a*i}\n"
    "schedule: {tile: {i: t}}\n";

enum { ROWS = 24 };
typedef double Compute(const double *abc, double i, double n);

static double sum(const double *p, double i, double n) { return p[0] + p[1] * ceil(i / 8) * n + p[2] * i; }
static double factor(const double *p, double i, double n) { return p[0] + p[1] * i * (1 + p[2] * n); }
static double rate(const double *p, double i, double n) { return p[0] + i * n / p[1] + p[2] * i; }
static double slower(const double *p, double i, double n) { return p[0] + fmax(p[1] * i, p[2] * i * n); }
static double strips(const double *p, double i, double n) { return p[0] + p[1] * i * ceil(n / p[2]); }

static Scratch *folder;

static void set_up(void) {
  folder = scratch_new();
  scratch_write(folder, "chip.yaml", CHIP);
}

static void tear_down(void) { scratch_free(folder); }

static void measure(Compute *compute, const double *abc) {
  g_autoptr(GString) csv = g_string_new("kernel.params.t,kernel.params.n,schedule.buffers,measured_cycles\n");
  for (int row = 0; row < ROWS; row++) {
    const int n = (const int[]){5, 8, 13, 20, 33, 64}[row % 6], t = 20 << 2 * (row / 6);
    const int buffers = 1 + (row + row / 6) % 2;
    const double x = 400 + t, y = compute(abc, t, n);
    g_string_append_printf(csv, "%d,%d,%d,%.6f\n", t, n, buffers, x + y + 7 * (buffers == 1 ? x + y : fmax(x, y)));
  }
  scratch_write(folder, "m.csv", csv->str);
}

static char *calibrate(const char *compute, const char *keys, const char *options) {
  return program_output(folder,
                        "dmatile calibrate m.csv chip.yaml --format csv --set 'kernel.compute_per_step=%s' --fit %s %s",
                        compute, keys, options);
}

static const struct {
  const char *expression;
  Compute *compute;
  double abc[3];
} EXACT[] = {
    {"a + b*ceil(i/8)*n + c*i", sum, {230.5, 1.07, 0.0425}}, {"a + b*ceil(i/8)*n + c*i", sum, {230.5, 4.25, -0.75}},
    {"a + b*i*(1 + c*n)", factor, {75.5, 1.37, 0.011}},      {"a + i*n/b + c*i", rate, {120.25, 6.4, 0.3}},
    {"a + max(b*i, c*i*n)", slower, {50.5, 2.5, 0.125}},     {"a + b*i*ceil(n/c)", strips, {99.5, 0.9, 6}}};

static const char *const STARTS[] = {"{a: 1, b: 1, c: 1}", "{a: 0, b: 0.001, c: 1000}", "{a: 1e6, b: 1e6, c: 0.001}"};

START_TEST(it_recovers_fractions_from_poor_starts) {
  const int which = _i / (int)G_N_ELEMENTS(STARTS);
  measure(EXACT[which].compute, EXACT[which].abc);
  g_autofree char *options = g_strdup_printf("--set 'kernel.params=%s'", STARTS[_i % G_N_ELEMENTS(STARTS)]);
  g_autofree char *csv = calibrate(EXACT[which].expression, ABC, options);
  for (int row = 0; row < 3; row++) {
    const double truth = EXACT[which].abc[row];
    ck_assert_double_eq_tol(csv_text_number(csv, row, "value"), truth, 1e-3 * fabs(truth));
    assert_csv_cell(csv, row, "verdict", "fitted");
  }
}
END_TEST

START_TEST(a_param_that_a_size_uses_stays_whole) {
  measure(sum, (double[]){0, 0, 3.25});
  g_autofree char *fractional = calibrate("a*i", "kernel.params.a", "");
  assert_csv_cell(fractional, 0, "value", "3.25");
  g_autofree char *whole = calibrate("a*i", "kernel.params.a", "--set 'kernel.loops.i=8*t + 0*a'");
  assert_csv_cell(whole, 0, "value", "3");
}
END_TEST

// The rows have no computation and a setup of 400, so a setup of 450 calls for a negative cost.
START_TEST(a_param_stops_where_a_cost_would_be_negative) {
  measure(sum, (double[]){0, 0, 0});
  g_autofree char *csv = calibrate("a", "kernel.params.a", "--set platform.dma.setup=450");
  assert_csv_cell(csv, 0, "value", "0");
  assert_csv_cell(csv, 0, "verdict", "at bound");
  assert_csv_cell(csv, 0, "low", "0");
}
END_TEST

START_TEST(a_fraction_that_nothing_uses_keeps_its_value) {
  measure(sum, (double[]){0, 0, 3.25});
  g_autofree char *csv = calibrate("a*i", "kernel.params.a,kernel.params.b", "--set kernel.params.b=4.5");
  assert_csv_cell(csv, 1, "value", "4.5");
  assert_csv_cell(csv, 1, "verdict", "no effect");
}
END_TEST

// The objective of the rows in m.csv, whose truth is a = 3.25.
static Measurements *open_rows(Objective *objective) {
  measure(sum, (double[]){0, 0, 3.25});
  g_autofree char *path = scratch_path(folder, "m.csv");
  Config *config = config_new(&SCENARIO_KIND);
  ck_assert(config_load_text(config, "chip", CHIP, NULL));
  Measurements *measurements = measurements_open(config, &(PointsRequest){.path = path, .rows_only = true}, NULL);
  objective_init(objective, measurements, &(ResultOptions){0}, 1);
  return measurements;
}

static const char *const KEY_A[] = {"kernel.params.a", NULL};

// In loop 0 every descent ends on its limit.
START_TEST(a_search_that_reaches_its_limit_of_steps_says_so) {
  g_auto(Objective) objective;
  G_GNUC_UNUSED g_autoptr(Measurements) measurements = open_rows(&objective);
  const bool is_cut_short = _i == 0;
  if (is_cut_short) objective.descent_limit = 0;
  g_autoptr(Calibration) calibration = calibration_run(&objective, KEY_A, NULL);
  ck_assert_str_eq(fit_status_name(calibration->diagnostics[0].status), is_cut_short ? "unfinished" : "fitted");
  g_autofree char *preset = preset_text(&objective, calibration, "m.csv", NULL);
  ck_assert_int_eq(strstr(preset, "NOT DETERMINED") != NULL, is_cut_short);
  ck_assert_int_eq(strstr(preset, "The search stopped short") != NULL, is_cut_short);
}
END_TEST

// Offsets of 0.1 say that the analytic model is 1 - e^-0.1 = 9.5% too quick.
START_TEST(a_poor_guide_is_remarked_on) {
  g_auto(Objective) objective;
  G_GNUC_UNUSED g_autoptr(Measurements) measurements = open_rows(&objective);
  g_autoptr(Calibration) calibration = calibration_run(&objective, KEY_A, NULL);
  ck_assert_int_eq(calibration->remarks->len, 0);
  for (int row = 0; row < ROWS; row++) objective.offsets[row] = 0.1;
  diagnostics_remark_on_surrogate(&objective, calibration);
  ck_assert_int_eq(calibration->remarks->len, 1);
  assert_contains((const char *)calibration->remarks->pdata[0], "10% off the simulator");
}
END_TEST

Suite *fraction_suite(void) {
  TCase *tests = tcase_create("fraction");
  tcase_add_checked_fixture(tests, set_up, tear_down);
  tcase_add_loop_test(tests, it_recovers_fractions_from_poor_starts, 0, G_N_ELEMENTS(EXACT) * G_N_ELEMENTS(STARTS));
  tcase_add_test(tests, a_param_that_a_size_uses_stays_whole);
  tcase_add_test(tests, a_param_stops_where_a_cost_would_be_negative);
  tcase_add_test(tests, a_fraction_that_nothing_uses_keeps_its_value);
  tcase_add_loop_test(tests, a_search_that_reaches_its_limit_of_steps_says_so, 0, 2);
  tcase_add_test(tests, a_poor_guide_is_remarked_on);
  Suite *suite = suite_create("fraction");
  suite_add_tcase(suite, tests);
  return suite;
}
