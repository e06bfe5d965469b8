#include "output/schedule_text.h"

#include "scenario/write.h"

#include <inttypes.h>
#include <string.h>

char *schedule_tile_text(const Kernel *kernel, const int64_t *tile) {
  GString *text = g_string_new(NULL);
  for (int loop = 0; loop < kernel->loop_count; loop++)
    g_string_append_printf(text, "%s%s=%" PRId64, loop > 0 ? " " : "", kernel->loops[loop].name, tile[loop]);
  return g_string_free(text, FALSE);
}

char *schedule_array_buffers_text(const Scenario *scenario) {
  GString *text = g_string_new(NULL);
  const Array *arrays = scenario->kernel.arrays;
  for (int a = 0; a < scenario->kernel.array_count; a++)
    if (scenario->schedule.array_buffers[a] > 0 && (a == 0 || strcmp(arrays[a - 1].name, arrays[a].name) != 0))
      g_string_append_printf(text, "%s%s=%" PRId64, text->len > 0 ? " " : "", arrays[a].name,
                             scenario->schedule.array_buffers[a]);
  return g_string_free(text, FALSE);
}

// Frees `value`.
static void append_if(GString *text, bool shown, const char *label, char *value) {
  if (shown) g_string_append_printf(text, "; %s%s", label, value != NULL ? value : "");
  g_free(value);
}

char *schedule_text(const Scenario *scenario) {
  const Schedule *schedule = &scenario->schedule;
  g_autofree char *tile = schedule_tile_text(&scenario->kernel, schedule->tile);
  GString *text = g_string_new(tile);
  bool reordered = false;
  for (int place = 0; place < scenario->kernel.loop_count; place++) reordered |= schedule->order[place] != place;
  char *buffers = schedule_array_buffers_text(scenario);
  append_if(text, reordered, "order ", scenario_value_text(scenario, "schedule.order"));
  append_if(text, schedule_has_grid(schedule), "grid ", schedule_grid_text(scenario));
  append_if(text, schedule->multicast == MULTICAST_ON, "multicast", NULL);
  append_if(text, schedule->partial_sums == PARTIAL_SUMS_SPILL, "spill", NULL);
  append_if(text, *buffers != '\0', "buffers ", buffers);
  append_if(text, schedule->uses_middle, "middle ", schedule_tile_text(&scenario->kernel, schedule->middle_tile));
  append_if(text, schedule->sharing != SHARING_REPLICATE, "", scenario_value_text(scenario, "schedule.sharing"));
  append_if(text, schedule->fetch != FETCH_LIBERAL, "", scenario_value_text(scenario, "schedule.fetch"));
  append_if(text, schedule->access != ACCESS_DMA, "", scenario_value_text(scenario, "schedule.access"));
  append_if(text, schedule->allocation == ALLOCATION_MIN, "min allocation", NULL);
  return g_string_free(text, FALSE);
}
