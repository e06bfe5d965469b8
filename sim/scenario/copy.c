#include "scenario/copy.h"

#include <glib.h>
#include <stddef.h>
#include <string.h>

void kernel_copy(const Kernel *from, Kernel *to) {
  memcpy(to, from, offsetof(Kernel, dependences));
  memcpy(to->dependences, from->dependences, (size_t)from->dependence_count * sizeof(Dependence));
  memcpy(to->arrays, from->arrays, (size_t)from->array_count * sizeof(Array));
  memcpy(to->scratch, from->scratch, (size_t)from->scratch_count * sizeof(Array));
  memcpy(to->scalars, from->scalars, (size_t)from->scalar_count * sizeof(Scalar));
  memcpy(to->references, from->references, (size_t)from->reference_indices * sizeof(Index));
}

Scenario *scenario_copy(const Scenario *scenario) {
  Scenario *copy = g_new(Scenario, 1);
  copy->platform = scenario->platform;
  copy->schedule = scenario->schedule;
  kernel_copy(&scenario->kernel, &copy->kernel);
  return copy;
}
