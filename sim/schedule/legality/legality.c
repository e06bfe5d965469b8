#include "schedule/legality/legality.h"

#include "scenario/kernel.h"
#include "schedule/legality/alternative.h"

#include <string.h>

Hazard legality_suspect(const Plan *plan) {
  const Hazard of_dependence = hazard_suspect_dependence(plan);
  return of_dependence.kind != HAZARD_NONE ? of_dependence : hazard_suspect_put(plan);
}

static const char *describe_dependence(const Dependence *dependence) {
  static const char *const KINDS[] = {[DEPENDENCE_FLOW] = "an iteration reads what an earlier one wrote",
                                      [DEPENDENCE_ANTI] = "an iteration overwrites what an earlier one read",
                                      [DEPENDENCE_OUTPUT] = "an iteration overwrites what an earlier one wrote"};
  return dependence->unanalysed ? "the indices of its reads do not tell which writes they meet, so any iteration may "
                                  "need an earlier one"
                                : KINDS[dependence->kind];
}

static char *describe(const Kernel *kernel, const Hazard *hazard) {
  static const char *const BREAKS[] = {
      [HAZARD_ORDER] = "each of their tiles would need the other's results, or a core would run the later one first",
      [HAZARD_CORES] = "their tiles would run at the same time",
      [HAZARD_PREFETCH] = "its tile would have its data before the earlier one's put has completed",
      [HAZARD_TEAM] = "`fetch: collaborative` would run them on different cores at once",
      [HAZARD_LANES] = "the lanes would run them at once"};
  const char *array = kernel->arrays[hazard->array].name;
  g_autofree char *along =
      hazard->loop >= 0 ? g_strconcat(" along the loop ", kernel->loops[hazard->loop].name, NULL) : g_strdup("");
  switch (hazard->kind) {
  case HAZARD_SHARED_ELEMENT:
    return g_strdup_printf("kernel.arrays.%s.write: output tiles overlap%s, so that two of them would write one "
                           "element of %s, which breaks a dependence",
                           array, along, array);
  case HAZARD_SHARED_BOX:
    return g_strdup_printf("kernel.arrays.%s.write: the boxes of output tiles overlap%s, so that a put would overwrite "
                           "elements of %s that its tile did not compute",
                           array, along, array);
  case HAZARD_GAP:
    return g_strdup_printf("kernel.arrays.%s.write: the indices leave gaps in a tile's box, and its put would "
                           "overwrite them",
                           array);
  default:
    return g_strdup_printf("kernel.arrays.%s: the schedule breaks a dependence of %s%s: %s, but %s", array, array,
                           along, describe_dependence(hazard->dependence), BREAKS[hazard->kind]);
  }
}

static bool refuse(const Scenario *scenario, const Plan *plan, const Hazard *hazard, GError **error) {
  if (error == NULL) return false;
  g_autofree char *cause = describe(&plan->scenario->kernel, hazard);
  g_autofree char *alternative = alternative_describe(scenario, hazard->loop);
  return error_set(error, ERROR_INFEASIBLE, "%s; %s", cause, alternative);
}

bool legality_check(const Scenario *scenario, const Plan *plan, GError **error) {
  Hazard hazard = hazard_find_dependence(plan);
  if (hazard.kind == HAZARD_NONE) hazard = hazard_find_put(plan);
  return hazard.kind == HAZARD_NONE || refuse(scenario, plan, &hazard, error);
}

// Whether all references to the array move together, so that tiles wait alike wherever they lie in the nest.
static bool moves_as_one(const Kernel *kernel, const Array *written) {
  for (const Array *array = kernel->arrays; array < kernel->arrays + kernel->array_count; array++)
    for (int d = 0; d < array->dimensions && strcmp(array->name, written->name) == 0; d++)
      if (array->mixed || !index_keeps_length(&array->index[d]) ||
          memcmp(array->index[d].low.per_loop, written->index[d].low.per_loop, sizeof array->index->low.per_loop) != 0)
        return false;
  return true;
}

bool legality_check_inner(const Scenario *scenario, const Plan *plan, GError **error) {
  Hazard hazard = legality_suspect(plan);
  const Kernel *kernel = &plan->scenario->kernel;
  for (const Dependence *each = kernel->dependences; each < kernel->dependences + kernel->dependence_count; each++)
    if (hazard.kind == HAZARD_NONE && plan->arrays[each->array].waits &&
        !moves_as_one(kernel, &kernel->arrays[each->array]))
      hazard = (Hazard){HAZARD_CORES, each->array, each->carrier, each, each->carrier};
  return hazard.kind == HAZARD_NONE || refuse(scenario, plan, &hazard, error);
}
