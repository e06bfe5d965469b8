#include "result/ignored_keys.h"

#include "base/mix.h"
#include "scenario/keys.h"
#include "scenario/special_keys.h"
#include "settings/config_written.h"
#include "settings/layer.h"

#include <string.h>

typedef struct {
  char *key, *located; // the second has the file and line in front
  char *verdict;       // follows the key
} Ignored;

struct IgnoredKeys {
  GArray *keys;           // of Ignored; NULL until the first scenario
  bool depends_on_config; // the reason for some key is not in the scenario
  GHashTable *signatures; // of the scenarios so far
};

IgnoredKeys *ignored_keys_new(void) {
  IgnoredKeys *ignored = g_new0(IgnoredKeys, 1);
  ignored->signatures = g_hash_table_new(NULL, NULL);
  return ignored;
}

void ignored_keys_free(IgnoredKeys *ignored) {
  if (ignored->keys != NULL) g_array_unref(ignored->keys);
  g_hash_table_unref(ignored->signatures);
  g_free(ignored);
}

static void clear_ignored(void *element) {
  Ignored *ignored = element;
  g_free(ignored->located);
  g_free(ignored->key);
  g_free(ignored->verdict);
}

// A preset describes all that a machine has, of which most runs use only a part. But whoever gives it a middle memory
// expects that to be used. A value that restates the default asks for nothing.
static bool asks_for_something(const WrittenSetting *written) {
  const Setting *setting = written->setting;
  if (written->where == WRITTEN_IN_PRESET && strcmp(setting->key->name, "platform.middle.size") != 0) return false;
  return written->where == WRITTEN_FOR_POINT || (setting->kind != VALUE_DEFAULT && setting->kind != VALUE_NONE &&
                                                 g_strcmp0(setting->text->str, setting->key->fallback) != 0);
}

typedef struct {
  const Program *program;
  const Choices *open; // or NULL
} Subject;

static const Choices *open_in(const Subject *subject, int stage) {
  return subject->open != NULL ? &subject->open[stage] : &subject->program->stages[stage].scenario->schedule.automatic;
}

// A platform's key must have no effect on any stage. What arrays and halos need depends on how the stages are combined.
static const char *why_ignored_by_all(const Subject *subject, const char *key) {
  const Program *program = subject->program;
  const char *reason = NULL;
  if (program->stage_count > 1 && (key_is_within(key, "platform.network") || key_is_within(key, "platform.middle") ||
                                   key_is_within(key, "platform.core") || key_is_within(key, "platform.host")))
    return NULL;
  for (int stage = program->stage_count - 1; stage >= 0; stage--)
    if ((reason = relevance_why_ignored(program->stages[stage].scenario, open_in(subject, stage), key)) == NULL) break;
  return reason;
}

static const char *why_ignored(const Subject *subject, int stage, const char *key) {
  const Program *program = subject->program;
  if (stage < 0 || key_is_within(key, "platform")) return why_ignored_by_all(subject, key);
  if (!program->mode_is_automatic && program_fuses(program, stage) && key_is_within(key, "schedule") &&
      strcmp(key, "schedule.fuse") != 0)
    return "the stage is fused, and runs in the tiles of a later one";
  if (stage > 0 && (program->mode_is_automatic || program_fuses(program, stage - 1))) return NULL;
  return relevance_why_ignored(program->stages[stage].scenario, open_in(subject, stage), key);
}

// NULL if the setting may have its effect. The caller frees it.
static char *judge(const WrittenSetting *written, const Subject *subject) {
  g_autofree char *key = key_spell(written->setting->key, written->setting->name);
  const int stage = program_find_stage(subject->program, written->scope);
  const Scenario *scenario = subject->program->stages[MAX(stage, 0)].scenario;
  const char *reason = written->is_unused_param ? "no expression uses that name"
                       : written->is_replaced   ? "gets and puts both have keys of their own"
                                                : why_ignored(subject, stage, key);
  const int misplaced = written->setting->key == special_keys()->order ? relevance_misplaced_loop(scenario) : -1;
  if (misplaced >= 0)
    return g_strdup_printf("the place of %s has no effect, since reduction loops run innermost, in the nest's order, "
                           "unless schedule.partial_sums is spill",
                           scenario->kernel.loops[misplaced].name);
  return reason != NULL ? g_strconcat("no effect, since ", reason, NULL) : NULL;
}

static char *key_of(const WrittenSetting *written) {
  g_autofree char *key = key_spell(written->setting->key, written->setting->name);
  return key_in_scope(&SCENARIO_KEYS, written->scope, key);
}

static char *locate(const Config *config, const char *key) {
  g_autoptr(GError) located = g_error_new(DMATILE_ERROR, ERROR_INPUT, "%s: ", key);
  config_locate_error(config, &located);
  return g_strndup(located->message, strlen(located->message) - strlen(": "));
}

static void list_ignored(IgnoredKeys *ignored, const Config *config, const Subject *subject) {
  ignored->keys = g_array_new(FALSE, FALSE, sizeof(Ignored));
  g_array_set_clear_func(ignored->keys, clear_ignored);
  g_autoptr(GArray) all = config_written(config);
  for (guint w = 0; w < all->len; w++) {
    const WrittenSetting *written = &g_array_index(all, WrittenSetting, w);
    g_autofree char *key = key_of(written);
    char *verdict = asks_for_something(written) ? judge(written, subject) : NULL;
    if (verdict == NULL) continue;
    g_array_append_vals(ignored->keys, &(Ignored){g_strdup(key), locate(config, key), verdict}, 1);
    ignored->depends_on_config |= written->is_unused_param || written->is_replaced;
  }
}

static void drop_effective(GArray *keys, const Config *config, const Subject *subject) {
  g_autoptr(GArray) all = config_written(config);
  for (guint w = 0; w < all->len; w++) {
    const WrittenSetting *written = &g_array_index(all, WrittenSetting, w);
    g_autofree char *key = key_of(written);
    for (guint k = keys->len; k-- > 0;) {
      if (strcmp(g_array_index(keys, Ignored, k).key, key) != 0) continue;
      g_autofree char *verdict = judge(written, subject);
      if (verdict == NULL) g_array_remove_index(keys, k);
    }
  }
}

void ignored_keys_add(IgnoredKeys *ignored, const Config *config, const Program *program, const Choices *open) {
  if (ignored->keys != NULL && ignored->keys->len == 0) return;
  const Subject subject = {program, open};
  uint64_t signature = program->mode_is_automatic ? MODE_PIPELINED + 1 : program->mode;
  for (int stage = 0; stage < program->stage_count; stage++)
    signature = mix(signature + 2 * relevance_signature(program->stages[stage].scenario, open_in(&subject, stage))) +
                program_fuses(program, stage);
  const bool is_new = g_hash_table_add(ignored->signatures, GSIZE_TO_POINTER(signature));
  if (ignored->keys == NULL)
    list_ignored(ignored, config, &subject);
  else if (is_new || ignored->depends_on_config)
    drop_effective(ignored->keys, config, &subject);
}

bool ignored_keys_has(const IgnoredKeys *ignored, const char *key) {
  for (guint k = 0; ignored->keys != NULL && k < ignored->keys->len; k++)
    if (strcmp(g_array_index(ignored->keys, Ignored, k).key, key) == 0) return true;
  return false;
}

void ignored_keys_note(const IgnoredKeys *ignored, void (*note)(const char *format, ...)) {
  g_autoptr(GHashTable) said = g_hash_table_new(g_str_hash, g_str_equal);
  for (guint k = 0; ignored->keys != NULL && k < ignored->keys->len; k++) {
    const Ignored *first = &g_array_index(ignored->keys, Ignored, k), *end = first + ignored->keys->len - k;
    if (!g_hash_table_add(said, first->verdict)) continue;
    g_autoptr(GString) keys = g_string_new(first->located);
    for (const Ignored *other = first + 1; other < end; other++)
      if (strcmp(other->verdict, first->verdict) == 0) g_string_append_printf(keys, ", %s", other->key);
    note("%s: %s", keys->str, first->verdict);
  }
}
