#include "cli/measured_files.h"

#include "analysis/validate/validation_tables.h"
#include "cli/scenario_files.h"
#include "result/columns.h"
#include "scenario/keys.h"

Measurements *invocation_measurements(const Invocation *invocation, const char *scenario_path, PointsRequest request,
                                      GError **error) {
  // The output of `sweep` or `validate` is accepted as input, with measurements added.
  const char *results[MAX_RESULT_COLUMNS] = {0};
  g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
  for (int c = columns_names(results) - 1; c >= 0; c--) g_strv_builder_add(builder, results[c]);
  g_strv_builder_addv(builder, (const char **)VALIDATION_COLUMNS);
  g_auto(GStrv) names = g_strv_builder_end(builder);
  request.result_names = (const char *const *)names;
  Config *config = invocation_load(invocation, &SCENARIO_KIND, scenario_path, error);
  return config != NULL ? measurements_open(config, &request, error) : NULL;
}

GStrv option_items(char **texts) {
  g_autofree char *joined = texts != NULL ? g_strjoinv(",", texts) : g_strdup("");
  GStrv items = g_strsplit(joined, ",", -1);
  for (char **item = items; *item != NULL; item++) g_strstrip(*item);
  return items;
}
