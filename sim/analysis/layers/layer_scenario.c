#include "analysis/layers/layer_scenario.h"

#include "scenario/choices.h"

#include <string.h>

// The base's keys that name no loop and no array hold for every layer, and so does a `none` for all of those.
static void adopt_base(Scenario *scenario, const Scenario *base) {
  Schedule *schedule = &scenario->schedule;
  const Schedule *given = &base->schedule;
  scenario->platform = base->platform;
  schedule->cores = given->cores;
  schedule->buffers = given->buffers;
  schedule->middle_buffers = given->middle_buffers;
  schedule->sharing = given->sharing;
  schedule->fetch = given->fetch;
  schedule->multicast = given->multicast;
  schedule->partial_sums = given->partial_sums;
  Choices *open = &schedule->omitted;
  *open = choices_open(base);
  open->access = open->allocation = false;
  for (int loop = 1; loop < scenario->kernel.loop_count; loop++) {
    open->tile[loop] = true;
    open->grid[loop] = open->grid[0];
    open->middle_tile[loop] = open->middle_tile[0];
  }
  for (int a = 1; a < scenario->kernel.array_count; a++) open->array_buffers[a] = open->array_buffers[0];
}

bool layer_scenario(const char *kernel, const Scenario *base, Scenario *scenario, GError **error) {
  // Only the kernel is wanted from this text, but a scenario does not load without a platform.
  g_autofree char *yaml = g_strconcat("platform: {preset: cell}\n", kernel, NULL);
  g_autoptr(GError) fault = NULL;
  if (!scenario_load_text(scenario, yaml, NULL, &fault)) {
    // The message begins with a line of this text, which the user never sees.
    const char *cause = g_str_has_prefix(fault->message, "text:") ? strchr(fault->message, ' ') + 1 : fault->message;
    return error_set(error, (ErrorKind)fault->code, "its kernel is refused: %s", cause);
  }
  adopt_base(scenario, base);
  return true;
}
