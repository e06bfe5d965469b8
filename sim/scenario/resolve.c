// From merged settings to a validated Scenario, one section at a time. Messages start with a key.
#include "scenario/c_names.h"
#include "scenario/choices.h"
#include "scenario/program_arrays.h"
#include "scenario/resolve_compute.h"
#include "scenario/resolve_nest.h"
#include "scenario/resolve_schedule.h"
#include "scenario/special_keys.h"
#include "settings/spelling.h"

#include <inttypes.h>
#include <string.h>

enum { PLATFORM, KERNEL, SCHEDULE, PROGRAM, SECTIONS };

static bool store_all(Scenario *scenario, const Section *section, GError **error) {
  for (guint s = 0; s < section->settings->len; s++)
    if (!setting_store(section_at(section, s), NULL, scenario->platform.clock, scenario, error)) return false;
  return true;
}

static bool check_fitted(const char *name, int64_t least, int64_t most, GError **error) {
  return most == 0 || least <= most ||
         error_set(error, ERROR_INPUT, "platform.fitted.%s.least: it is above platform.fitted.%s.most", name, name);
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
  if (!check_fitted("cores", platform->fitted.cores.least, platform->fitted.cores.most, error) ||
      !check_fitted("command", platform->fitted.command.least, platform->fitted.command.most, error))
    return false;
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

// `own` are the stage's sections.
static bool resolve_stage(Scenario *scenario, const Section *own, const Section *shared, unsigned changed,
                          GError **error) {
  Params params;
  params_init(&params, &own[KERNEL], special_keys()->params);
  params.shared = shared;
  params.shared_key = special_keys()->program_params;
  const bool has_new_nest = (changed & (1U << KERNEL | 1U << PROGRAM)) != 0;
  if (has_new_nest && !resolve_nest(&scenario->kernel, &own[KERNEL], &params, error)) return false;
  const bool stores_costs = has_new_nest || ((changed & 1U << PLATFORM) && needs_clock(&own[KERNEL]));
  if (stores_costs && !resolve_compute(scenario, &own[KERNEL], &params, error)) return false;
  return resolve_schedule(scenario, &own[SCHEDULE], &params, error);
}

// The first setting that is not a default, or NULL.
static const Setting *first_written(const Section *section) {
  for (guint s = 0; s < section->settings->len; s++)
    if (section_at(section, s)->origin.file != NULL) return section_at(section, s);
  return NULL;
}

static bool name_stages(Program *program, const Section *sections, int scopes, GError **error) {
  if (scopes > MAX_STAGES) return error_set(error, ERROR_INPUT, "stages: there are more than %d", MAX_STAGES);
  program_resize(program, MAX(scopes, 1));
  program->stages->name[0] = '\0';
  for (int section = KERNEL; section <= SCHEDULE && scopes > 0; section++)
    if (first_written(&sections[section]) != NULL)
      return setting_refuse(first_written(&sections[section]), error,
                            "`stages` take the place of `kernel` and `schedule`, so write this under stages.NAME");
  for (int s = 0; s < scopes; s++) {
    const Section *own = sections + (ptrdiff_t)(s + 1) * SECTIONS;
    memcpy(program->stages[s].name, own->scope, MAX_NAME);
    if (strcmp(own->scope, "total") == 0)
      return error_set(error, ERROR_INPUT, "stages.total: results have a row of that name, so choose another");
    if (own[KERNEL].preset != NULL || first_written(&own[KERNEL]) != NULL) continue;
    Nearest nearest = {.word = own->scope};
    for (int other = 0; other < s; other++) nearest_offer(&nearest, program->stages[other].name);
    error_format(error, ERROR_INPUT, "stages.%s: needs its kernel", own->scope);
    nearest_suggest(&nearest, error);
    return false;
  }
  return true;
}

static bool join_variables(const Setting *setting, Program *program, GError **error) {
  g_autoptr(GString) names = g_string_new(NULL);
  for (guint n = 0; n < setting->items->len; n++) {
    const char *name = setting->items->pdata[n];
    if (!c_is_identifier(name)) return setting_refuse(setting, error, "'%.60s' is no name in C", name);
    g_string_append(g_string_append(names, n > 0 ? " " : ""), name);
  }
  program->source_variables = g_intern_string(names->str);
  return true;
}

// The repeats may be an expression of the params that the stages share, or of a lone kernel's.
static bool resolve_program(Program *program, const Section *sections, GError **error) {
  const SpecialKeys *keys = special_keys();
  Params params;
  params_init(&params, &sections[KERNEL], keys->params);
  params.shared = &sections[PROGRAM];
  params.shared_key = keys->program_params;
  program->mode = MODE_SEQUENCE;
  program->mode_is_omitted = true;
  program->mode_is_automatic = false;
  program->repeat = 1;
  program->source_digest = program->source_variables = NULL;
  for (guint s = 0; s < sections[PROGRAM].settings->len; s++) {
    const Setting *setting = section_at(&sections[PROGRAM], s);
    if (setting->key == keys->repeat && !setting_integer(setting, &params, &program->repeat, error)) return false;
    if (setting->key == keys->source_digest && setting->kind == VALUE_PLAIN)
      program->source_digest = g_intern_string(setting->text->str);
    if (setting->key == keys->source_variables && setting->kind == VALUE_PLAIN &&
        !join_variables(setting, program, error))
      return false;
    if (setting->key != keys->mode) continue;
    program->mode_is_omitted = false;
    program->mode_is_automatic = setting->kind == VALUE_AUTO;
    if (setting->kind == VALUE_PLAIN) program->mode = (Mode)setting->choice;
  }
  return true;
}

static bool check_stages(const Program *program, GError **error) {
  const int last = program->stage_count - 1;
  if (program->stages[last].scenario->schedule.fuse == FUSE_INTO_NEXT)
    return error_set(error, ERROR_INPUT, "schedule.fuse: there is no next stage to fuse this one into") ||
           program_name_stage(program, last, error);
  if (!program_has_stages(program)) return true;
  g_autoptr(GHashTable) arrays = program_arrays_find(program, error);
  return arrays != NULL;
}

// No mode can be chosen without the stages' cores, or without any schedule for a stage that has none.
static void open_choices(Scenario *scenario, const Section *section) {
  Schedule *schedule = &scenario->schedule;
  Choices open = first_written(section) == NULL ? schedule->omitted : (Choices){.cores = schedule->omitted.cores};
  open.access = open.allocation = false;
  schedule->automatic = choices_either(schedule->automatic, &open);
  schedule->omitted = choices_without(schedule->omitted, &open);
}

static bool resolve(void *document, const Section *sections, int scopes, unsigned changed, GError **error) {
  Program *program = document;
  if ((changed & (1U << KERNEL | 1U << SCHEDULE)) && !name_stages(program, sections, scopes, error)) return false;
  if ((changed & 1U << PLATFORM) && !resolve_platform(program->stages->scenario, &sections[PLATFORM], error))
    return false;
  for (int s = 0; s < program->stage_count; s++) {
    Scenario *scenario = program->stages[s].scenario;
    if (s > 0) scenario->platform = *program_platform(program);
    if (!resolve_stage(scenario, sections + (ptrdiff_t)MIN(s + 1, scopes) * SECTIONS, &sections[PROGRAM], changed,
                       error))
      return program_name_stage(program, s, error);
  }
  if (!resolve_program(program, sections, error)) return false;
  for (int s = 0; s < scopes && program->mode_is_automatic; s++)
    open_choices(program->stages[s].scenario, &sections[(s + 1) * SECTIONS + SCHEDULE]);
  return check_stages(program, error);
}

static void clear(void *document) { program_clear(document); }

const DocumentKind SCENARIO_KIND = {
    .name = "scenario", .keys = &SCENARIO_KEYS, .size = sizeof(Program), .resolve = resolve, .clear = clear};

static bool finish(Config *config, const char *const *assignments, Scenario *scenario, GError **error) {
  for (; assignments != NULL && *assignments != NULL; assignments++)
    if (!config_assign(config, *assignments, error)) return false;
  const Scenario *resolved = program_only_kernel(config_resolve(config, error), error);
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
