// Simulates a scenario with one, two and three buffers, and then lets the tuner choose its tile.
// Build, as C or as C++: cc library-example.c $(pkg-config --cflags --libs dmatile)
#include <dmatile.h>
#include <stdio.h>

static bool run_with(dmatile_scenario *scenario, const char *buffers, dmatile_error **error) {
  if (!dmatile_scenario_set(scenario, "schedule.buffers", buffers, error)) return false;
  dmatile_result *result = dmatile_run(scenario, error);
  if (result == NULL) return false;
  printf("%s buffers: %.0f cycles, %.0f predicted\n", buffers, dmatile_result_number(result, "makespan_cycles", error),
         dmatile_result_number(result, "predicted_cycles", error));
  dmatile_result_free(result);
  return true;
}

static bool tune(dmatile_scenario *scenario, dmatile_error **error) {
  if (!dmatile_scenario_set(scenario, "schedule.tile", "auto", error)) return false;
  dmatile_result *result = dmatile_tune(scenario, error);
  if (result == NULL) return false;
  printf("tuned: %.0f cycles\n", dmatile_result_number(result, "makespan_cycles", error));
  for (const char *const *key = dmatile_result_chosen_keys(result); *key != NULL; key++) {
    char *value = dmatile_result_get(result, *key, error);
    if (value != NULL) printf("  %s=%s\n", *key, value);
    dmatile_text_free(value);
  }
  dmatile_result_free(result);
  return true;
}

int main(int argc, char **argv) {
  if (argc != 2) {
    fprintf(stderr, "usage: %s SCENARIO\n", argv[0]);
    return 2;
  }
  dmatile_error *error = NULL;
  dmatile_context *context = dmatile_context_new();
  dmatile_scenario *scenario = dmatile_scenario_load_file(context, argv[1], NULL, &error);
  const bool succeeded = scenario != NULL && run_with(scenario, "1", &error) && run_with(scenario, "2", &error) &&
                         run_with(scenario, "3", &error) && tune(scenario, &error) && error == NULL;
  if (!succeeded) fprintf(stderr, "%s\n", dmatile_error_get_message(error));
  dmatile_error_free(error);
  dmatile_scenario_free(scenario);
  dmatile_context_free(context);
  return succeeded ? 0 : 1;
}
