#include "search/skipped_options.h"

#include <math.h>

static void skip(GPtrArray *skipped, const char *option, const char *cost) {
  if (cost != NULL) g_ptr_array_add(skipped, g_strdup_printf("%s, since %s is unknown", option, cost));
}

bool space_skips_lines(const Space *space) {
  const Kernel *kernel = &space->nest.kernel;
  for (const Array *array = kernel->arrays; array < kernel->arrays + kernel->array_count; array++)
    if (array->dimensions > 1 && isnan(space->nest.platform.dma.costs[array->direction].per_line))
      return space->loop_count > 0 && space->nest.schedule.access == ACCESS_DMA;
  return false;
}

static GPtrArray *list_skipped_strategies(const Space *space) {
  GPtrArray *skipped = g_ptr_array_new_with_free_func(g_free);
  const Platform *platform = &space->nest.platform;
  if (space->free.sharing && kernel_has_halo(&space->nest.kernel)) {
    skip(skipped, "sharing: exchange", sharing_unknown_cost(platform, SHARING_EXCHANGE));
    skip(skipped, "sharing: buffer", sharing_unknown_cost(platform, SHARING_BUFFER));
  }
  if (space->free.fetch && platform->scratchpad.scope == SCOPE_CLUSTER)
    skip(skipped, "fetch: collaborative", fetch_unknown_cost(platform, FETCH_COLLABORATIVE));
  return skipped;
}

bool space_skips_strategies(const Space *space) {
  g_autoptr(GPtrArray) skipped = list_skipped_strategies(space);
  return skipped->len > 0;
}

GPtrArray *space_list_skipped(const Space *space) {
  GPtrArray *skipped = g_ptr_array_new_with_free_func(g_free);
  if (space_skips_lines(space)) skip(skipped, "tiles with commands of several lines", "platform.dma.per_line");
  g_ptr_array_extend_and_steal(skipped, list_skipped_strategies(space));
  return skipped;
}
