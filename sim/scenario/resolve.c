#include "scenario/resolve.h"

#include "scenario/resolve_compute.h"

#include <inttypes.h>
#include <string.h>

enum { PLATFORM, KERNEL, SCHEDULE };

static bool store_all(Scenario *scenario, const Section *section, GError **error) {
  for (guint s = 0; s < section->settings->len; s++)
    if (!setting_store(section_at(section, s), NULL, scenario->platform.clock, scenario, error)) return false;
  return true;
}

static bool resolve_platform(Scenario *scenario, const Section *section, GError **error) {
  Platform *platform = &scenario->platform;
  memset(platform, 0, sizeof *platform);
  const Key *clock = special_keys()->clock;
  for (guint s = 0; s < section->settings->len; s++)
    if (section_at(section, s)->key == clock && !setting_store(section_at(section, s), NULL, 0, scenario, error))
      return false;
  if (!store_all(scenario, section, error)) return false;
  if (platform->clusters * platform->cores > MAX_CORES)
    return error_set(error, ERROR_INPUT,
                     "platform.clusters: %" PRId64 " clusters of %" PRId64 " cores are more than the limit of %d cores",
                     platform->clusters, platform->cores, MAX_CORES);
  const DmaCosts *costs = platform->dma.costs;
  const int64_t alignment = MAX(costs[DIRECTION_GET].alignment, costs[DIRECTION_PUT].alignment);
  if (platform->dma.max_command > 0 && platform->dma.max_command < alignment)
    return error_set(error, ERROR_INPUT,
                     "platform.dma.max_command: a command of %" PRId64 " bytes cannot hold the %" PRId64
                     " to which platform.dma.alignment pads a line",
                     platform->dma.max_command, alignment);
  if (platform->energy.static_watts > 0 && platform->clock == 0)
    return error_set(error, ERROR_INPUT,
                     "platform.energy.static: a power needs platform.clock, to turn the makespan into seconds");
  return true;
}

static bool needs_clock(const Section *section) {
  for (guint s = 0; s < section->settings->len; s++)
    if (amount_needs_clock(section_at(section, s)->amount)) return true;
  return false;
}

static bool resolve(void *document, const Section *sections, unsigned changed, GError **error) {
  Scenario *scenario = document;
  Params params;
  params_init(&params, &sections[KERNEL], special_keys()->params);
  if ((changed & 1U << PLATFORM) && !resolve_platform(scenario, &sections[PLATFORM], error)) return false;
  if ((changed & 1U << KERNEL) && !resolve_nest(&scenario->kernel, &sections[KERNEL], &params, error)) return false;
  const bool stores_costs = (changed & 1U << KERNEL) || ((changed & 1U << PLATFORM) && needs_clock(&sections[KERNEL]));
  if (stores_costs && !resolve_compute(scenario, &sections[KERNEL], &params, error)) return false;
  return resolve_schedule(scenario, &sections[SCHEDULE], &params, error);
}

const DocumentKind SCENARIO_KIND = {
    .name = "scenario", .keys = &SCENARIO_KEYS, .size = sizeof(Scenario), .resolve = resolve};

static bool finish(Config *config, const char *const *assignments, Scenario *scenario, GError **error) {
  for (; assignments != NULL && *assignments != NULL; assignments++)
    if (!config_assign(config, *assignments, error)) return false;
  const Scenario *resolved = config_resolve(config, error);
  if (resolved != NULL) *scenario = *resolved;
  return resolved != NULL;
}

bool scenario_load_file(Scenario *scenario, const char *path, const char *const *assignments, GError **error) {
  g_autoptr(Config) config = config_new(&SCENARIO_KIND);
  return config_load_file(config, path, error) && finish(config, assignments, scenario, error);
}

bool scenario_load_text(Scenario *scenario, const char *text, const char *const *assignments, GError **error) {
  g_autoptr(Config) config = config_new(&SCENARIO_KIND);
  return config_load_text(config, "text", text, error) && finish(config, assignments, scenario, error);
}
