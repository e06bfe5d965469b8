#include "scenario/resolve_schedule.h"

#include "base/count.h"
#include "base/number.h"
#include "scenario/choices.h"
#include "scenario/nest.h"
#include "scenario/special_keys.h"

#include <inttypes.h>
#include <string.h>

static void set_defaults(Scenario *scenario) {
  Schedule *schedule = &scenario->schedule;
  memset(schedule, 0, sizeof *schedule);
  schedule->cores = scenario->platform.clusters * scenario->platform.cores;
  schedule->buffers = schedule->middle_buffers = 2;
  schedule->omitted = choices_all(&scenario->kernel);
  for (int l = 0; l < scenario->kernel.loop_count; l++) {
    schedule->tile[l] = schedule->middle_tile[l] = scenario->kernel.loops[l].trips;
    schedule->order[l] = l;
  }
}

static void note_choice(Schedule *schedule, const Setting *setting, int number) {
  if (setting->origin.file == NULL || !(setting->key->flags & KEY_AUTO)) return;
  *choices_flag(&schedule->omitted, setting->key, number) = false;
  *choices_flag(&schedule->automatic, setting->key, number) = setting->kind == VALUE_AUTO;
}

static bool is_for_every_name(const Setting *setting) { return strcmp(setting->name, EVERY_NAME) == 0; }

// Reads a key of one loop, or a word for all of them. `value` is 0 for a word.
static bool read_for_loop(Scenario *scenario, const Setting *setting, Params *params, int *loop, int64_t *value,
                          GError **error) {
  Schedule *schedule = &scenario->schedule;
  *loop = -1;
  if ((!is_for_every_name(setting) && !nest_find_loop(&scenario->kernel, setting, setting->name, loop, error)) ||
      !setting_integer(setting, params, value, error))
    return false;
  if (*loop < 0 && *value != 0) return setting_refuse(setting, error, "a number needs a loop's name in place of `*`");
  for (int l = 0; l < scenario->kernel.loop_count; l++)
    if (*loop < 0 || l == *loop)
      note_choice(schedule, setting, l);
    else if (setting->key->flags & KEY_NONE) // a grid or a middle tile that names some loops is complete
      *choices_flag(&schedule->omitted, setting->key, l) = false;
  return true;
}

static bool apply_tile(Scenario *scenario, const Setting *setting, int64_t *tiles, Params *params, GError **error) {
  int loop;
  int64_t tile;
  if (!read_for_loop(scenario, setting, params, &loop, &tile, error)) return false;
  if (tile > 0) tiles[loop] = MIN(tile, scenario->kernel.loops[loop].trips);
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
  if (!read_for_loop(scenario, setting, params, &loop, &cores, error)) return false;
  if (cores == 0) return true;
  for (int l = 0; l < scenario->kernel.loop_count; l++) grid[l] = MAX(grid[l], 1);
  grid[loop] = cores;
  return true;
}

// A complete grid says how many cores are in use, and so leaves no choice of them.
static bool count_grid(Scenario *scenario, const Setting *given_cores, GError **error) {
  Schedule *schedule = &scenario->schedule;
  const int64_t all = scenario->platform.clusters * scenario->platform.cores;
  int64_t cores = 1;
  for (int l = 0; l < scenario->kernel.loop_count; l++) cores = count_multiply(cores, schedule->grid[l]);
  if (cores > all)
    return error_set(error, ERROR_INFEASIBLE, "schedule.grid: it has %s cores, and the platform has %" PRId64,
                     number_brief((double)cores).text, all);
  if (memchr(schedule->automatic.grid, true, sizeof schedule->automatic.grid) != NULL) return true;
  if (given_cores != NULL && given_cores->kind == VALUE_PLAIN && schedule->cores != cores)
    return setting_refuse(given_cores, error, "%" PRId64 " cores are asked for, but schedule.grid has %" PRId64,
                          schedule->cores, cores);
  schedule->cores = cores;
  schedule->automatic.cores = schedule->omitted.cores = false;
  return true;
}

static bool apply_array_buffers(Scenario *scenario, const Setting *setting, GError **error) {
  Kernel *kernel = &scenario->kernel;
  bool found = false;
  for (int a = 0; a < kernel->array_count; a++) {
    if (!is_for_every_name(setting) && strcmp(kernel->arrays[a].name, setting->name) != 0) continue;
    note_choice(&scenario->schedule, setting, a);
    if (!setting_integer(setting, NULL, &scenario->schedule.array_buffers[a], error)) return false;
    found = true;
  }
  if (found || is_for_every_name(setting)) return true;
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
    schedule->uses_middle |= setting->kind != VALUE_AUTO && setting->kind != VALUE_NONE;
    return apply_tile(scenario, setting, schedule->middle_tile, params, error);
  }
  if (setting->key == keys->grid) return apply_grid(scenario, setting, params, error);
  if (setting->key == keys->array_buffers) return apply_array_buffers(scenario, setting, error);
  note_choice(schedule, setting, 0);
  if (setting->key == keys->cores) return apply_cores(scenario, setting, error);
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
