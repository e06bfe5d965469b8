// The analytic models' errors against the simulator, and the prediction's time, as a Markdown table.
//   model_error FIRST_SEED COUNT [FIRST_FAMILY]
#include "support/model_error.h"

#include "models/models.h"

#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum { TIMED_SCENARIOS = 100, CALLS = 200 };

static double microseconds_to_predict(const Family *family, uint32_t first_seed) {
  clock_t spent = 0;
  for (uint32_t seed = first_seed; seed < first_seed + TIMED_SCENARIOS; seed++) {
    static Scenario scenario;
    model_error_draw(family, seed, &scenario);
    g_auto(Plan) plan = {0};
    if (!plan_init(&plan, &scenario, NULL)) exit(1);
    const clock_t start = clock();
    for (int call = 0; call < CALLS; call++) model_predict(&plan);
    spent += clock() - start;
  }
  return 1e6 * (double)spent / CLOCKS_PER_SEC / (TIMED_SCENARIOS * CALLS);
}

typedef struct {
  uint32_t first;
  int count;
} Seeds;

// Fails if a bound is above its makespan.
static bool print_family(const Family *family, void *context) {
  const Seeds *seeds = context;
  const ModelErrors errors = model_error_measure(family, seeds->first, seeds->count);
  printf("| %s | %.0f | %.2f | %.1f | %.0f | %.0f | %.1f | %.0f | %.1f | %.1f |\n", family->name, errors.exact_percent,
         errors.predicted.median, errors.predicted.p90, errors.predicted.p99, errors.predicted.worst,
         errors.saidi.median, errors.saidi.p90, errors.bound.median, microseconds_to_predict(family, seeds->first));
  return errors.bounds_broken == 0;
}

int main(int argc, char **argv) {
  const int count = argc == 3 || argc == 4 ? (int)strtol(argv[2], NULL, 10) : 0;
  if (count < 1) {
    fputs("usage: model_error FIRST_SEED COUNT [FIRST_FAMILY]\n", stderr);
    return 2;
  }
  Seeds seeds = {(uint32_t)strtol(argv[1], NULL, 10), count};
  puts("| scenarios | exact | median | 90th | 99th | worst | Saïdi: median | 90th | bound: median | µs |");
  puts("|---|--:|--:|--:|--:|--:|--:|--:|--:|--:|");
  return model_error_each_family(argc == 4 ? (int)strtol(argv[3], NULL, 10) : 0, print_family, &seeds) ? 0 : 1;
}
