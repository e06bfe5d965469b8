#include "schedule/capacity.h"

#include "base/count.h"
#include "scenario/kernel.h"
#include "schedule/box.h"
#include "schedule/middle.h"

#include <inttypes.h>

int64_t capacity_needed(const Scenario *scenario) {
  g_auto(Plan) plan;
  plan_lay_out(&plan, scenario);
  const bool first_box_is_largest =
      plan.uniform && !kernel_is_routed(&scenario->kernel) && !kernel_is_bounded(&scenario->kernel);
  if (first_box_is_largest) return plan.scratchpad_bytes;
  plan_clear(&plan);
  return plan_init(&plan, scenario, NULL) ? plan.scratchpad_bytes : COUNT_OVERFLOW;
}

static bool fits(const Scenario *scenario) { return capacity_needed(scenario) <= scenario->platform.scratchpad.size; }

// The step by which a side may shrink: whole blocks, and none of a reduction under halo exchange.
static int64_t unit_of(const Scenario *scenario, int loop) {
  const int64_t side = scenario->schedule.tile[loop], unit = kernel_tile_unit(&scenario->kernel, loop);
  if (scenario->schedule.sharing == SHARING_EXCHANGE && kernel_reduces(&scenario->kernel, loop)) return side;
  return MIN(side, unit);
}

// Halves the longest side until the tile fits, then gives that side as much back as it can take.
static bool shrink_to_fit(Scenario *scenario) {
  int64_t *const tile = scenario->schedule.tile, *side = NULL, unit = 1, too_long = 0;
  while (!fits(scenario)) {
    side = NULL;
    for (int loop = 0; loop < scenario->kernel.loop_count; loop++)
      if (tile[loop] > unit_of(scenario, loop) && (side == NULL || tile[loop] > *side)) side = &tile[loop];
    if (side == NULL) return false;
    unit = unit_of(scenario, (int)(side - tile));
    too_long = count_divide_up(*side, unit);
    *side = too_long / 2 * unit;
  }
  while (side != NULL && *side / unit + 1 < too_long) {
    const int64_t fitting = *side / unit;
    *side += (too_long - fitting) / 2 * unit;
    if (fits(scenario)) continue;
    too_long = *side / unit;
    *side = fitting * unit;
  }
  return true;
}

static void append_bytes(GString *text, int64_t bytes) {
  if (bytes == COUNT_OVERFLOW)
    g_string_append(text, "over 2^63");
  else
    g_string_append_printf(text, "%" PRId64, bytes);
}

static void append_advice(GString *text, const Scenario *scenario) {
  Scenario smaller = *scenario;
  if (!shrink_to_fit(&smaller)) {
    g_string_append(text, "no tile fits, since the smallest needs ");
    append_bytes(text, capacity_needed(&smaller));
    g_string_append(text, " bytes");
    return;
  }
  tile_append_text(g_string_append(text, "the tile "), &smaller.kernel, smaller.schedule.tile);
  g_string_append(text, " would fit");
}

bool capacity_check_named(const Plan *plan, const char *key, const char *memory, GError **error) {
  const Scenario *scenario = plan->scenario;
  if (plan->scratchpad_bytes <= scenario->platform.scratchpad.size) return true;
  if (error == NULL) return false;
  g_autoptr(GString) text = g_string_new(NULL);
  append_bytes(text, plan->scratchpad_bytes);
  for (int a = 0; a < scenario->kernel.array_count; a++)
    g_string_append_printf(text, "%s%s: %" PRId64 " × %" PRId64, a == 0 ? " bytes (" : ", ",
                           scenario->kernel.arrays[a].name, plan->arrays[a].buffers, plan->arrays[a].buffer_bytes);
  for (int a = 0; a < scenario->kernel.scratch_count; a++)
    g_string_append_printf(text, ", %s: 1 × %" PRId64, scenario->kernel.scratch[a].name, plan->scratch_bytes[a]);
  if (plan->scratchpad_bytes > plan->worker_bytes)
    g_string_append_printf(text, ", for each of %" PRId64 " cores", MIN(plan->workers, plan->workers_per_cluster));
  g_string_append_printf(text, "), but the %s has %" PRId64 "; ", memory, scenario->platform.scratchpad.size);
  append_advice(text, plan->given);
  return error_set(error, ERROR_INFEASIBLE, "%s: the buffers need %s", key, text->str);
}

bool capacity_check(const Plan *plan, GError **error) {
  return capacity_check_named(plan, "schedule.tile", "scratchpad", error);
}

bool capacity_check_middle(const Plan *plan, GError **error) {
  const Scenario *scenario = plan->scenario;
  if (plan->middle_bytes == 0) return true;
  const Array *array = scenario->kernel.arrays;
  while (array->home != HOME_MIDDLE) array++;
  g_autofree char *key = g_strdup_printf("kernel.arrays.%s.home", array->name);
  if (!middle_check_platform(&scenario->platform, key, error)) return false;
  return plan->middle_bytes <= scenario->platform.middle.size ||
         error_set(error, ERROR_INFEASIBLE,
                   "%s: the arrays that lie in the middle memory need %" PRId64 " bytes, but it has %" PRId64, key,
                   plan->middle_bytes, scenario->platform.middle.size);
}
