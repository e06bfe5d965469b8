#include "scenario/resolve_nest.h"

#include "base/count.h"
#include "scenario/dependence.h"
#include "scenario/nest.h"
#include "scenario/resolve_arrays.h"
#include "scenario/resolve_relation.h"
#include "scenario/resolve_statement.h"
#include "scenario/resolve_storage.h"
#include "scenario/special_keys.h"

#include <string.h>

G_STATIC_ASSERT((int)MAX_NAME == (int)MAX_KEY_NAME);

static bool depends_on_loops(const Affine *affine) {
  for (int l = 0; l < MAX_LOOPS; l++)
    if (affine->per_loop[l] != 0) return true;
  return false;
}

// From a range, or from a trip count that may depend on outer loops.
static bool bound_loop(Nest *nest, const Setting *setting, Loop *loop, int64_t *origin, GError **error) {
  const char *text = setting->text->str;
  Index bounds;
  if (!nest_evaluate(nest, text, &bounds, error)) return setting_prefix_error(setting, error);
  if (setting->kind != VALUE_RANGE) {
    const Term count = {.constant = {bounds.high.constant, 1}};
    if (!depends_on_loops(&bounds.high)) return setting_to_integer(setting, term_amount(&count), &loop->trips, error);
    bounds.low = (Affine){0};
    bounds.high.constant = MAX(bounds.high.constant, -MOST_INDEX) - 1;
  }
  if (!kernel_span(nest->kernel, &bounds, origin, &loop->trips))
    return setting_refuse(setting, error, "'%.80s' overflows 64 bits", text);
  if (loop->trips < 1) return setting_refuse(setting, error, "'%.80s' leaves the loop without any iteration", text);
  bounds.low.constant -= *origin;
  bounds.high.constant -= *origin;
  loop->bounded = depends_on_loops(&bounds.low) || depends_on_loops(&bounds.high);
  if (loop->bounded) loop->bounds = bounds;
  return true;
}

static bool add_loop(Nest *nest, const Setting *setting, GError **error) {
  Kernel *kernel = nest->kernel;
  if (kernel->loop_count == MAX_LOOPS) return setting_refuse(setting, error, "more than %d loops", MAX_LOOPS);
  if (!expression_is_name(setting->name))
    return setting_refuse(setting, error, "a loop's name is made of letters, digits and '_', and starts with no digit");
  if (params_has(nest->params, setting->name))
    return setting_refuse(setting, error, "'%s' is also the name of a param", setting->name);
  Loop *loop = &kernel->loops[kernel->loop_count];
  memset(loop, 0, sizeof *loop);
  const bool has_trips = setting->kind == VALUE_PLAIN
                             ? setting_integer(setting, NULL, &loop->trips, error)
                             : bound_loop(nest, setting, loop, &nest->origins[kernel->loop_count], error);
  memcpy(loop->name, setting->name, sizeof loop->name);
  kernel->loop_count++;
  return has_trips;
}

static bool resolve_loops(Nest *nest, const Section *section, GError **error) {
  const Kernel *kernel = nest->kernel;
  const Key *loops = special_keys()->loops;
  int64_t iterations = 1;
  for (guint s = 0; s < section->settings->len; s++) {
    const Setting *setting = section_at(section, s);
    if (setting->key != loops) continue;
    if (!add_loop(nest, setting, error)) return false;
    iterations = count_multiply(iterations, kernel->loops[kernel->loop_count - 1].trips);
    if (iterations == COUNT_OVERFLOW) return setting_refuse(setting, error, "the nest's iterations overflow 64 bits");
  }
  return kernel->loop_count > 0 || error_set(error, ERROR_INPUT, "kernel.loops: is required, as in {i: 4096}");
}

// Clears only what is in use: the whole struct is large.
static void clear(Kernel *kernel) {
  for (Array *array = kernel->arrays; array < kernel->arrays + kernel->array_count; array++) {
    memset(array->index, 0, (size_t)array->dimensions * sizeof(Index));
    memset(array, 0, offsetof(Array, index));
  }
  memset(kernel->scratch, 0, (size_t)kernel->scratch_count * sizeof(Array));
  memset(kernel->loops, 0, (size_t)kernel->loop_count * sizeof(Loop));
  memset(kernel->references, 0, (size_t)kernel->reference_indices * sizeof(Index));
  memset(kernel->dependences, 0, (size_t)kernel->dependence_count * sizeof(Dependence));
  memset(kernel->scalars, 0, (size_t)kernel->scalar_count * sizeof(Scalar));
  kernel->statement = NULL;
  kernel->scratch_count = kernel->scalar_count = 0;
  kernel->loop_count = kernel->array_count = kernel->reference_indices = kernel->dependence_count = 0;
}

bool resolve_nest(Kernel *kernel, const Section *section, Params *params, GError **error) {
  clear(kernel);
  if (!section_check_case(section, special_keys()->params, error) ||
      !section_check_case(section, special_keys()->loops, error) || !params_check(params, error) ||
      !resolve_redistribution(kernel, section, error))
    return false;
  Nest nest = {.kernel = kernel, .params = params};
  if (kernel->redistribution == NULL &&
      (!resolve_loops(&nest, section, error) || !resolve_arrays(&nest, section, error) ||
       !resolve_routes(kernel, section, error) || !resolve_storage(&nest, section, error) ||
       !resolve_statement(&nest, section, error)))
    return false;
  dependence_analyse(kernel);
  return true;
}
