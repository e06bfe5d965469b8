// Fits the prediction's constants to the simulator. scripts/fit-model runs both steps.
//   fit_model simulate > MAKESPANS   prints the makespan of each scenario
//   fit_model fit < MAKESPANS        prints the constants as the fields of a C initialiser
#include "support/model_error.h"

#include "models/predict.h"
#include "result/plans.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

// The tests use the seeds from 0, and docs/accuracy.md those from 80000.
enum { FIRST_SEED = 10000, SEEDS = 1000, SCENARIOS = FAMILIES * SEEDS };

// A constant is tried at 1 to CANDIDATES times its `step`.
enum { CANDIDATES = 10 };
typedef struct {
  const char *name;
  double *value;
  double step;
  bool of_groups; // it is fitted on the families with an accelerator's features, and otherwise on the rest
} Constant;

static FittedConstants trial;
static const Constant CONSTANTS[] = {
    {"near_shift", &trial.near_shift, 0.1},
    {"drift_steps", &trial.drift_steps, 1},
    {"channel_overlap", &trial.channel_overlap, 0.1},
    {"end_burst[DIRECTION_GET]", &trial.end_burst[DIRECTION_GET], 0.1},
    {"end_burst[DIRECTION_PUT]", &trial.end_burst[DIRECTION_PUT], 0.1},
    {"held_in_phase", &trial.held_in_phase, 0.1, true},
};
enum { CONSTANT_COUNT = G_N_ELEMENTS(CONSTANTS) };

static bool print_makespans(const Family *family, G_GNUC_UNUSED void *context) {
  for (uint32_t seed = FIRST_SEED; seed < FIRST_SEED + SEEDS; seed++)
    printf("%.17g\n", model_error_simulate(family, seed).simulation.makespan_cycles);
  return true;
}

static bool read_makespans(double *makespans) {
  char line[64];
  for (int n = 0; n < SCENARIOS; n++) {
    makespans[n] = fgets(line, sizeof line, stdin) != NULL ? g_ascii_strtod(line, NULL) : 0;
    if (!(makespans[n] > 0)) return false;
  }
  return getchar() == EOF;
}

static double predict_with_trial(const Plan *plan) { return model_predict_with(plan, &trial).cycles; }

// Gives the constant its candidate with the least mean absolute error, and returns whether that changed it.
static bool fit_constant(const Constant *constant, const double *makespans) {
  const double before = *constant->value;
  double percent[CANDIDATES] = {0};
  const int first = constant->of_groups ? CLASSIC_FAMILIES * SEEDS : 0;
  const int end = constant->of_groups ? SCENARIOS : CLASSIC_FAMILIES * SEEDS;
  for (int n = first; n < end; n++) {
    static Scenario scenario;
    const Family family = model_error_family(n / SEEDS);
    model_error_draw(&family, FIRST_SEED + n % SEEDS, &scenario);
    g_auto(Plans) plans;
    g_autoptr(GError) error = NULL;
    if (!plans_init(&plans, &scenario, &error)) g_error("%s: %s", family.name, error->message);
    for (int c = 0; c < CANDIDATES; c++) {
      *constant->value = (c + 1) * constant->step;
      percent[c] += 100 * fabs(plans_model(&plans, predict_with_trial) / makespans[n] - 1) / (end - first);
    }
  }
  int best = 0;
  for (int c = 1; c < CANDIDATES; c++)
    if (percent[c] < percent[best]) best = c;
  *constant->value = (best + 1) * constant->step;
  fprintf(stderr, "%s = %g: mean error %.4f%%\n", constant->name, *constant->value, percent[best]);
  return *constant->value != before;
}

// Coordinate descent from the middle of each range, until no constant moves.
static void fit(const double *makespans) {
  for (int c = 0; c < CONSTANT_COUNT; c++) *CONSTANTS[c].value = CANDIDATES / 2.0 * CONSTANTS[c].step;
  for (int c = 0, settled = 0; settled < CONSTANT_COUNT; c = (c + 1) % CONSTANT_COUNT)
    settled = fit_constant(&CONSTANTS[c], makespans) ? 1 : settled + 1;
}

int main(int argc, char **argv) {
  if (argc == 2 && strcmp(argv[1], "simulate") == 0) return model_error_each_family(0, print_makespans, NULL) ? 0 : 1;
  if (argc != 2 || strcmp(argv[1], "fit") != 0) {
    fputs("usage: fit_model simulate > MAKESPANS, and then fit_model fit < MAKESPANS\n", stderr);
    return 2;
  }
  static double makespans[SCENARIOS];
  if (!read_makespans(makespans)) {
    fprintf(stderr, "fit_model: the input must be the %d makespans that `fit_model simulate` prints\n", SCENARIOS);
    return 1;
  }
  fit(makespans);
  for (int c = 0; c < CONSTANT_COUNT; c++) printf("    .%s = %g,\n", CONSTANTS[c].name, *CONSTANTS[c].value);
  return 0;
}
