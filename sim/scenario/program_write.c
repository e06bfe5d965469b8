#include "scenario/program_write.h"

#include "scenario/choices.h"
#include "scenario/keys.h"
#include "scenario/program_arrays.h"
#include "scenario/special_keys.h"
#include "scenario/write.h"
#include "settings/yaml_write.h"

#include <inttypes.h>
#include <string.h>

static json_t *source_json(const Program *program) {
  g_auto(GStrv) names = g_strsplit(program->source_variables != NULL ? program->source_variables : "", " ", -1);
  json_t *list = *names != NULL ? json_array() : NULL;
  for (char **name = names; *name != NULL; name++) json_array_append_new(list, json_string(*name));
  return json_pack("{ss* so*}", "digest", program->source_digest, "variables", list);
}

// A file of one kernel that runs once needs no section `program`.
static json_t *build(const Program *program, json_t *(*of_scenario)(const Scenario *), bool as_written) {
  json_t *root = of_scenario(program->stages->scenario);
  json_auto_t *section = json_object();
  if (program_has_stages(program)) {
    json_t *stages = json_object();
    for (const ProgramStage *stage = program->stages; stage < program->stages + program->stage_count; stage++) {
      json_t *own = of_scenario(stage->scenario);
      json_object_del(own, "platform");
      json_object_set_new(stages, stage->name, own);
    }
    json_object_del(root, "kernel");
    json_object_del(root, "schedule");
    json_object_set_new(root, "stages", stages);
    if (!as_written || !program->mode_is_omitted)
      json_object_set_new(section, "mode",
                          json_string(as_written && program->mode_is_automatic ? "auto" : MODE_NAMES[program->mode]));
  }
  if (program->repeat > 1) json_object_set_new(section, "repeat", json_integer(program->repeat));
  if (program->source_digest != NULL || program->source_variables != NULL)
    json_object_set_new(section, "source", source_json(program));
  if (json_object_size(section) > 0) json_object_set(root, "program", section);
  return root;
}

json_t *program_to_json(const Program *program) { return build(program, scenario_to_json, false); }

char *program_to_yaml(const Program *program) {
  json_auto_t *root = build(program, scenario_to_written_json, true);
  return yaml_block_text(root);
}

char *program_value_text(const Program *program, const char *dotted) {
  KeyMatch match;
  if (!key_lookup(&SCENARIO_KEYS, dotted, &match)) return NULL;
  if (match.key == special_keys()->mode) return g_strdup(MODE_NAMES[program->mode]);
  if (match.key == special_keys()->repeat) return g_strdup_printf("%" PRId64, program->repeat);
  const int stage = g_str_has_prefix(dotted, "platform.") ? 0 : program_find_stage(program, match.scope);
  if (stage < 0) return NULL;
  char *text = scenario_value_text(program->stages[stage].scenario, key_split_scope(&SCENARIO_KEYS, dotted, NULL));
  return text == NULL && match.key == special_keys()->home ? g_strdup(match.key->choices[HOME_MEMORY]) : text;
}

// A mode that is neither of the plain ones needs these to be run again.
static void add_keys_of_mode(const Program *program, GPtrArray *keys) {
  g_autoptr(GHashTable) arrays = program_arrays_find(program, NULL);
  g_ptr_array_add(keys, g_strdup(special_keys()->mode->name));
  for (int s = 0; s < program->stage_count - 1; s++) {
    const ProgramStage *stage = &program->stages[s];
    const Kernel *kernel = &stage->scenario->kernel;
    g_ptr_array_add(keys, key_in_scope(&SCENARIO_KEYS, stage->name, "schedule.fuse"));
    for (const Array *array = kernel->arrays; array < kernel->arrays + kernel->array_count; array++) {
      const ProgramArray *known = g_hash_table_lookup(arrays, array->name);
      g_autofree char *key = key_spell(special_keys()->home, array->name);
      if (known->first_use == array && program_array_can_move(known))
        g_ptr_array_add(keys, key_in_scope(&SCENARIO_KEYS, stage->name, key));
    }
  }
}

GStrv program_automatic_keys(const Program *program) {
  GPtrArray *keys = g_ptr_array_new();
  if (program->mode_is_automatic) add_keys_of_mode(program, keys);
  for (const ProgramStage *stage = program->stages; stage < program->stages + program->stage_count; stage++) {
    g_auto(GStrv) own = scenario_choice_keys(stage->scenario, &stage->scenario->schedule.automatic);
    for (char **key = own; *key != NULL; key++) g_ptr_array_add(keys, key_in_scope(&SCENARIO_KEYS, stage->name, *key));
  }
  g_ptr_array_add(keys, NULL);
  return (GStrv)g_ptr_array_free(keys, FALSE);
}

GStrv program_decided_keys(const Program *program) {
  GPtrArray *keys = g_ptr_array_new();
  g_ptr_array_add(keys, g_strdup(special_keys()->mode->name));
  for (int s = 0; s < program->stage_count; s++) {
    const ProgramStage *stage = &program->stages[s];
    const Kernel *kernel = &stage->scenario->kernel;
    if (stage->scenario->schedule.fuse == FUSE_INTO_NEXT)
      g_ptr_array_add(keys, key_in_scope(&SCENARIO_KEYS, stage->name, "schedule.fuse"));
    for (const Array *array = kernel->arrays; array < kernel->arrays + kernel->array_count; array++) {
      g_autofree char *key = key_spell(special_keys()->home, array->name);
      if (array->home != HOME_MEMORY && array->direction == DIRECTION_PUT)
        g_ptr_array_add(keys, key_in_scope(&SCENARIO_KEYS, stage->name, key));
    }
    const Choices unused = choices_unused(stage->scenario), used = choices_without(choices_all(kernel), &unused);
    g_auto(GStrv) own = scenario_choice_keys(stage->scenario, &used);
    for (char **key = own; *key != NULL && !program_fuses(program, s); key++)
      g_ptr_array_add(keys, key_in_scope(&SCENARIO_KEYS, stage->name, *key));
  }
  g_ptr_array_add(keys, NULL);
  return (GStrv)g_ptr_array_free(keys, FALSE);
}
