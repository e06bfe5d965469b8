#include "scenario/resolve_schedule.h"

#include "base/count.h"
#include "base/number.h"
#include "scenario/nest.h"
#include "scenario/special_keys.h"

#include <inttypes.h>
#include <string.h>

static void set_defaults(Scenario *scenario) {
  Schedule *schedule = &scenario->schedule;
  memset(schedule, 0, sizeof *schedule);
  schedule->cores = scenario->platform.clusters * scenario->platform.cores;
  schedule->buffers = 2;
  schedule->omitted = (Choices){.cores = true, .buffers = true, .order = true, .sharing = true, .fetch = true};
  for (int l = 0; l < scenario->kernel.loop_count; l++) {
    schedule->tile[l] = schedule->middle_tile[l] = scenario->kernel.loops[l].trips;
    schedule->order[l] = l;
    schedule->omitted.tile[l] = true;
  }
}

static void note_choice(Schedule *schedule, const Setting *setting, int loop) {
  if (setting->origin.file == NULL || !(setting->key->flags & KEY_AUTO)) return;
  *choices_flag(&schedule->omitted, setting->key, loop) = false;
  *choices_flag(&schedule->automatic, setting->key, loop) = setting->kind == VALUE_AUTO;
}

static bool apply_tile(Scenario *scenario, const Setting *setting, int64_t *tiles, Params *params, GError **error) {
  Kernel *kernel = &scenario->kernel;
  if (setting->kind == VALUE_AUTO && strcmp(setting->name, EVERY_NAME) == 0) {
    for (int l = 0; l < kernel->loop_count; l++) note_choice(&scenario->schedule, setting, l);
    return true;
  }
  int loop;
  int64_t tile;
  if (!nest_find_loop(kernel, setting, setting->name, &loop, error) || !setting_integer(setting, params, &tile, error))
    return false;
  if (tile > 0) tiles[loop] = MIN(tile, kernel->loops[loop].trips);
  note_choice(&scenario->schedule, setting, loop);
  return true;
}

static bool apply_cores(Scenario *scenario, const Setting *setting, GError **error) {
  int64_t cores;
  if (!setting_integer(setting, NULL, &cores, error)) return false;
  const int64_t all = scenario->schedule.cores;
  if (cores > all)
    return error_set(error, ERROR_INFEASIBLE,
                     "schedule.cores: %" PRId64 " cores are asked for, and the platform has %" PRId64, cores, all);
  if (cores > 0) scenario->schedule.cores = cores;
  return true;
}

static bool apply_grid(Scenario *scenario, const Setting *setting, Params *params, GError **error) {
  int loop;
  int64_t cores, *grid = scenario->schedule.grid;
  if (!nest_find_loop(&scenario->kernel, setting, setting->name, &loop, error) ||
      !setting_integer(setting, params, &cores, error))
    return false;
  if (cores == 0) return true;
  for (int l = 0; l < scenario->kernel.loop_count; l++) grid[l] = MAX(grid[l], 1);
  grid[loop] = cores;
  return true;
}

// A grid says how many cores are in use, and so leaves no choice of them.
static bool count_grid(Scenario *scenario, const Setting *given_cores, GError **error) {
  Schedule *schedule = &scenario->schedule;
  const int64_t all = scenario->platform.clusters * scenario->platform.cores;
  int64_t cores = 1;
  for (int l = 0; l < scenario->kernel.loop_count; l++) cores = count_multiply(cores, schedule->grid[l]);
  if (cores > all)
    return error_set(error, ERROR_INFEASIBLE, "schedule.grid: it has %s cores, and the platform has %" PRId64,
                     number_brief((double)cores).text, all);
  if (given_cores != NULL && given_cores->kind == VALUE_PLAIN && schedule->cores != cores)
    return setting_refuse(given_cores, error, "%" PRId64 " cores are asked for, but schedule.grid has %" PRId64,
                          schedule->cores, cores);
  schedule->cores = cores;
  schedule->automatic.cores = false;
  return true;
}

static bool apply_array_buffers(Scenario *scenario, const Setting *setting, GError **error) {
  Kernel *kernel = &scenario->kernel;
  bool found = false;
  for (int a = 0; a < kernel->array_count; a++) {
    if (strcmp(kernel->arrays[a].name, setting->name) != 0) continue;
    if (!setting_integer(setting, NULL, &scenario->schedule.array_buffers[a], error)) return false;
    found = true;
  }
  if (found) return true;
  g_autoptr(GPtrArray) names = g_ptr_array_new();
  for (int a = 0; a < kernel->array_count; a++)
    if (a == 0 || strcmp(kernel->arrays[a].name, kernel->arrays[a - 1].name) != 0)
      g_ptr_array_add(names, kernel->arrays[a].name);
  return nest_refuse_name(setting, setting->name, "array", names, error);
}

static bool apply_order(Scenario *scenario, const Setting *setting, GError **error) {
  if (setting->kind != VALUE_PLAIN) return true;
  bool is_placed[MAX_LOOPS] = {false};
  int *next = scenario->schedule.order;
  for (guint i = 0; i < setting->items->len; i++) {
    const char *name = setting->items->pdata[i];
    int loop;
    if (!nest_find_loop(&scenario->kernel, setting, name, &loop, error)) return false;
    if (is_placed[loop]) return setting_refuse(setting, error, "the loop '%s' is named twice", name);
    is_placed[loop] = true;
    *next++ = loop;
  }
  scenario->schedule.ordered_loops = (int)setting->items->len;
  for (int l = 0; l < scenario->kernel.loop_count; l++)
    if (!is_placed[l]) *next++ = l;
  return true;
}

static bool apply(Scenario *scenario, const Setting *setting, Params *params, GError **error) {
  const SpecialKeys *keys = special_keys();
  Schedule *schedule = &scenario->schedule;
  if (setting->key == keys->tile) return apply_tile(scenario, setting, schedule->tile, params, error);
  if (setting->key == keys->middle_tile) {
    schedule->uses_middle = true;
    return apply_tile(scenario, setting, schedule->middle_tile, params, error);
  }
  if (setting->key == keys->grid) return apply_grid(scenario, setting, params, error);
  note_choice(schedule, setting, 0);
  if (setting->key == keys->cores) return apply_cores(scenario, setting, error);
  if (setting->key == keys->array_buffers) return apply_array_buffers(scenario, setting, error);
  if (setting->key == keys->order) return apply_order(scenario, setting, error);
  return setting->kind == VALUE_AUTO || setting_store(setting, params, scenario->platform.clock, scenario, error);
}

bool resolve_schedule(Scenario *scenario, const Section *section, Params *params, GError **error) {
  set_defaults(scenario);
  // `cores` is applied last. Too many cores are only infeasible, and must not hide a malformed key.
  const Setting *cores = NULL;
  for (guint s = 0; s < section->settings->len; s++) {
    const Setting *setting = section_at(section, s);
    if (setting->key == special_keys()->cores)
      cores = setting;
    else if (!apply(scenario, setting, params, error))
      return false;
  }
  if (cores != NULL && !apply(scenario, cores, params, error)) return false;
  return !schedule_has_grid(&scenario->schedule) || count_grid(scenario, cores, error);
}
