// Measurements come from the closed form of p cores in lockstep, which each fetch 8 tiles of t words and compute on
// them. With a get of x = 400 + 4 × 0.25 × p × t and a computation of y = t × compute, that takes 8 × (x + y) with one
// buffer, and x + y + 7 × max(x, y) with two.
#include "analysis/calibrate/diagnostics.h"
#include "analysis/calibrate/global_search.h"
#include "analysis/calibrate/surrogate_correction.h"
#include "scenario/keys.h"
#include "support/evaluate.h"
#include "support/program.h"
#include "support/scratch.h"

#define COSTS "platform.dma.setup,platform.bus.per_byte,"
#define AB "kernel.params.a,kernel.params.b"

// The loop's size names a and b, which keeps them whole.
static const char CHIP[] =
    "platform: {cores: 2, scratchpad: {size: 1MiB}, dma: {setup: 400}, bus: {per_byte: 0.25}}\n"
    "kernel: {preset: fetch, params: {t: 1, p: 1, n: 1, a: 1, b: 1}, loops: {i: 8*p*t + 0*a*b}, compute: a}\n"
    "schedule: {tile: {i: t}, buffers: 1}\n";

enum { ROWS = 24 };
typedef double Compute(double a, double b, double n);

static double thousandths(double a, double b, double n) { return a / 1000 + b / n; }
static double nearly_twins(double a, double b, double n) { return a * n / (n + 1) + b; }
static double product(double a, double b, double n) { return a * (n + b) / n; }
static double strips(double a, double b, double n) { return a * ceil(n / b) / n; }
static double twins(double a, double b, G_GNUC_UNUSED double n) { return (2 * a + 3 * b) / 10; }

static int row_n(int row) { return (const int[]){5, 8, 13, 20, 33, 64}[row % 6]; }
static int row_t(int row) { return 16 << 2 * (row / 6); }
static int row_p(int row) { return 1 + (row + row / 6) % 2; }

static double row_cycles(int row, Compute *compute, double a, double b, int buffers) {
  const double x = 400 + row_p(row) * row_t(row), y = row_t(row) * compute(a, b, row_n(row));
  return x + y + 7 * (buffers == 1 ? x + y : fmax(x, y));
}

static Scratch *folder;
static double measured[ROWS];

static void set_up(void) {
  folder = scratch_new();
  scratch_write(folder, "chip.yaml", CHIP);
}

static void tear_down(void) { scratch_free(folder); }

static void measure(Compute *compute, double a, double b, int buffers, double noise, guint32 seed) {
  g_autoptr(GRand) random = g_rand_new_with_seed(seed);
  g_autoptr(GString) csv =
      g_string_new("kernel.params.t,kernel.params.n,kernel.params.p,schedule.cores,measured_cycles\n");
  for (int row = 0; row < ROWS; row++) {
    measured[row] = row_cycles(row, compute, a, b, buffers) * (1 + noise * g_rand_double_range(random, -1, 1));
    g_string_append_printf(csv, "%d,%d,%d,%d,%.6f\n", row_t(row), row_n(row), row_p(row), row_p(row), measured[row]);
  }
  scratch_write(folder, "m.csv", csv->str);
}

static char *calibrate(const char *compute, const char *keys, const char *options) {
  return program_output(folder, "dmatile calibrate m.csv chip.yaml --format csv --set 'kernel.compute=%s' --fit %s %s",
                        compute, keys, options);
}

static const struct {
  const char *expression;
  Compute *compute;
  double a, b;
  int buffers;
} EXACT[] = {{"a/1000 + b/n", thousandths, 2375, 37, 1},
             {"a/1000 + b/n", thousandths, 2375, 37, 2},
             {"a/1000 + b/n", thousandths, 5500, -13, 1},
             {"a*n/(n+1) + b", nearly_twins, 7, 3, 1},
             {"a*(n+b)/n", product, 3, 17, 1},
             {"a*ceil(n/b)/n", strips, 31, 7, 1}};

START_TEST(it_recovers_params_beside_costs) {
  measure(EXACT[_i].compute, EXACT[_i].a, EXACT[_i].b, EXACT[_i].buffers, 0, 0);
  g_autofree char *options = g_strdup_printf(
      "--set schedule.buffers=%d --set 'platform={dma: {setup: 30}, bus: {per_byte: 2}}'", EXACT[_i].buffers);
  g_autofree char *csv = calibrate(EXACT[_i].expression, COSTS AB, options);
  ck_assert_double_eq_tol(csv_text_number(csv, 0, "value"), 400, 0.4);
  ck_assert_double_eq(csv_text_number(csv, 2, "value"), EXACT[_i].a);
  ck_assert_double_eq(csv_text_number(csv, 3, "value"), EXACT[_i].b);
  for (int row = 0; row < 4; row++) assert_csv_cell(csv, row, "verdict", "fitted");
}
END_TEST

// The pseudo-Huber loss that turns at 3%, but for a constant factor.
static double loss_of(Compute *compute, double a, double b) {
  double loss = 0;
  for (int row = 0; row < ROWS; row++)
    loss += hypot(0.03, log(row_cycles(row, compute, a, b, 1) / measured[row])) - 0.03;
  return loss;
}

START_TEST(with_noise_it_finds_what_a_brute_force_does) {
  measure(nearly_twins, 70, 30, 1, 0.03, (guint32)_i);
  double least = INFINITY;
  for (int a = 0; a <= 120; a++)
    for (int b = 0; b <= 120; b++) least = fmin(least, loss_of(nearly_twins, a, b));
  g_autofree char *csv = calibrate("a*n/(n+1) + b", AB, "");
  assert_close(loss_of(nearly_twins, csv_text_number(csv, 0, "value"), csv_text_number(csv, 1, "value")), least);
  // With the other held, either would be known to within 1 or 2.
  ck_assert_double_gt(csv_text_number(csv, 0, "high") - csv_text_number(csv, 0, "low"), 6);
}
END_TEST

START_TEST(params_that_trade_in_steps_are_inseparable) {
  measure(twins, 20, 10, 1, 0, 0);
  g_autofree char *csv = calibrate("(2*a+3*b)/10", AB, "--set kernel.params.b=16");
  assert_csv_cell(csv, 0, "verdict", "inseparable");
  assert_csv_cell(csv, 1, "verdict", "inseparable");
  ck_assert_double_eq(csv_text_number(csv, 0, "value"), 11); // b stays as the scenario has it
  ck_assert_double_eq(csv_text_number(csv, 1, "value"), 16);
}
END_TEST

START_TEST(a_param_that_nothing_uses_keeps_its_value) {
  measure(thousandths, 3000, 0, 1, 0, 0);
  g_autofree char *csv = calibrate("a", AB, "--set kernel.params.b=42");
  assert_csv_cell(csv, 0, "value", "3");
  assert_csv_cell(csv, 1, "value", "42");
  assert_csv_cell(csv, 1, "verdict", "no effect");
}
END_TEST

// The true computation is 3 cycles a word. Each case has its expression, key, options and status.
static const char *const BOUNDS[][4] = {{"3", "platform.core.overhead", "--set platform.dma.setup=450", "at bound"},
                                        {"3", "platform.core.overhead", "", "fitted"},
                                        {"1/a", "kernel.params.a", "", "at bound"},
                                        {"3/a", "kernel.params.a", "", "fitted"}};

START_TEST(a_value_that_its_range_stops_is_not_fitted) {
  measure(thousandths, 3000, 0, 1, 0, 0);
  g_autofree char *csv = calibrate(BOUNDS[_i][0], BOUNDS[_i][1], BOUNDS[_i][2]);
  assert_csv_cell(csv, 0, "verdict", BOUNDS[_i][3]);
}
END_TEST

// The search starts from 1, and the truth is 3. Loop 0 has no step_budget for the simulator.
START_TEST(a_search_that_runs_out_of_budget_says_so) {
  measure(thousandths, 3000, 0, 1, 0, 0);
  g_autofree char *path = scratch_path(folder, "m.csv");
  Config *config = config_new(&SCENARIO_KIND);
  ck_assert(config_load_text(config, "chip", CHIP, NULL));
  g_autoptr(Measurements) measurements =
      measurements_open(config, &(PointsRequest){.path = path, .rows_only = true}, NULL);
  g_auto(Objective) objective;
  objective_init(&objective, measurements, &(ResultOptions){0}, 1);
  const char *const keys[] = {"kernel.params.a", NULL};
  g_autofree Prior *prior = prior_read(&objective, keys, NULL);
  g_autofree Calibration *calibration = g_new0(Calibration, 1);
  g_autoptr(GPtrArray) remarks = calibration->remarks = g_ptr_array_new_with_free_func(g_free);
  prior_add_key(prior, &calibration->fit, keys[0]);
  ck_assert(correction_set(&objective, &calibration->fit, NULL));
  if (_i > 0) correction_renew_budget(&objective);
  ck_assert(search_finish(&objective, &calibration->fit, &calibration->finished, NULL));
  ck_assert(intervals_find(&objective, &calibration->fit, &calibration->diagnostics[0].interval, NULL));
  diagnostics_assign(&objective, calibration);
  g_free(calibration->diagnostics[0].note);
  ck_assert_double_eq(calibration->fit.unknowns[0].value, _i > 0 ? 3 : 1);
  ck_assert_str_eq(fit_status_name(calibration->diagnostics[0].status), _i > 0 ? "fitted" : "unfinished");
  ck_assert_int_eq(remarks->len, _i == 0);
}
END_TEST

Suite *integer_suite(void) {
  TCase *tests = tcase_create("integer");
  tcase_add_checked_fixture(tests, set_up, tear_down);
  tcase_add_loop_test(tests, it_recovers_params_beside_costs, 0, G_N_ELEMENTS(EXACT));
  tcase_add_loop_test(tests, with_noise_it_finds_what_a_brute_force_does, 0, 6);
  tcase_add_test(tests, params_that_trade_in_steps_are_inseparable);
  tcase_add_test(tests, a_param_that_nothing_uses_keeps_its_value);
  tcase_add_loop_test(tests, a_value_that_its_range_stops_is_not_fitted, 0, G_N_ELEMENTS(BOUNDS));
  tcase_add_loop_test(tests, a_search_that_runs_out_of_budget_says_so, 0, 2);
  Suite *suite = suite_create("integer");
  suite_add_tcase(suite, tests);
  return suite;
}
