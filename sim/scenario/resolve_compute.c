#include "scenario/resolve_compute.h"

#include "scenario/special_keys.h"

static bool resolve_per_step(Scenario *scenario, const Setting *setting, Params *params, GError **error) {
  Formula *formula = &scenario->kernel.compute_per_step;
  if (setting->kind == VALUE_EXPRESSION)
    return nest_compile(&(Nest){.kernel = &scenario->kernel, .params = params}, setting->text->str, formula, error) ||
           setting_prefix_error(setting, error);
  formula->count = 1;
  formula->items[0] = (FormulaItem){.operation = FORMULA_NUMBER};
  return setting_real(setting, params, scenario->platform.clock, &formula->items[0].number, error);
}

static bool resolve_multiple(Kernel *kernel, const Setting *setting, Params *params, GError **error) {
  int loop;
  return nest_find_loop(kernel, setting, setting->name, &loop, error) &&
         setting_integer(setting, params, &kernel->loops[loop].multiple, error);
}

bool resolve_compute(Scenario *scenario, const Section *section, Params *params, GError **error) {
  const SpecialKeys *keys = special_keys();
  Kernel *kernel = &scenario->kernel;
  const Setting *per_iteration = NULL;
  kernel->compute = 0;
  kernel->compute_per_step = (Formula){0};
  for (guint s = 0; s < section->settings->len; s++) {
    const Setting *setting = section_at(section, s);
    if (setting->kind == VALUE_DEFAULT) continue;
    if (setting->key == keys->compute) per_iteration = setting;
    if (setting->key == keys->multiple && !resolve_multiple(kernel, setting, params, error)) return false;
    if (setting->key == keys->compute_per_step && !resolve_per_step(scenario, setting, params, error)) return false;
  }
  if (per_iteration != NULL) return setting_store(per_iteration, params, scenario->platform.clock, scenario, error);
  return kernel->compute_per_step.count > 0 || error_set(error, ERROR_INPUT, "kernel.compute: is required");
}
