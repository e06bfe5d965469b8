#include "scenario/copy.h"

#include <glib.h>
#include <stddef.h>
#include <string.h>

Scenario *scenario_copy(const Scenario *scenario) {
  Scenario *copy = g_new(Scenario, 1);
  const Kernel *from = &scenario->kernel;
  Kernel *to = &copy->kernel;
  copy->platform = scenario->platform;
  copy->schedule = scenario->schedule;
  memcpy(to, from, offsetof(Kernel, dependences));
  memcpy(to->dependences, from->dependences, (size_t)from->dependence_count * sizeof(Dependence));
  memcpy(to->arrays, from->arrays, (size_t)from->array_count * sizeof(Array));
  memcpy(to->scratch, from->scratch, (size_t)from->scratch_count * sizeof(Array));
  memcpy(to->references, from->references, (size_t)from->reference_indices * sizeof(Index));
  return copy;
}
