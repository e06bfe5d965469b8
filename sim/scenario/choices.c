#include "scenario/choices.h"

#include "scenario/special_keys.h"

#include <string.h>

// A set is nothing but flags, so the operations on sets treat it as an array of them.
G_STATIC_ASSERT(G_ALIGNOF(Choices) == sizeof(bool));
enum { FLAGS = sizeof(Choices) / sizeof(bool) };

Choices choices_all(const Kernel *kernel) {
  Choices all;
  memset(&all, true, sizeof all);
  for (int loop = kernel->loop_count; loop < MAX_LOOPS; loop++)
    all.tile[loop] = all.grid[loop] = all.middle_tile[loop] = false;
  for (int a = kernel->array_count; a < MAX_ARRAYS; a++) all.array_buffers[a] = false;
  return all;
}

bool choices_any(const Choices *choices) { return memchr(choices, true, sizeof *choices) != NULL; }

Choices choices_either(Choices a, const Choices *b) {
  for (int flag = 0; flag < FLAGS; flag++) ((bool *)&a)[flag] |= ((const bool *)b)[flag];
  return a;
}

Choices choices_without(Choices a, const Choices *b) {
  for (int flag = 0; flag < FLAGS; flag++) ((bool *)&a)[flag] &= !((const bool *)b)[flag];
  return a;
}

bool *choices_flag(Choices *choices, const Key *key, int number) {
  const SpecialKeys *keys = special_keys();
  if (key == keys->tile) return &choices->tile[number];
  if (key == keys->grid) return &choices->grid[number];
  if (key == keys->middle_tile) return &choices->middle_tile[number];
  if (key == keys->array_buffers) return &choices->array_buffers[number];
  if (key == keys->cores) return &choices->cores;
  if (key == keys->buffers) return &choices->buffers;
  if (key == keys->middle_buffers) return &choices->middle_buffers;
  if (key == keys->order) return &choices->order;
  if (key == keys->multicast) return &choices->multicast;
  if (key == keys->partial_sums) return &choices->partial_sums;
  if (key == keys->access) return &choices->access;
  if (key == keys->allocation) return &choices->allocation;
  if (key == keys->sharing) return &choices->sharing;
  return key == keys->fetch ? &choices->fetch : NULL;
}

Choices choices_open(const Scenario *scenario) {
  const Schedule *schedule = &scenario->schedule;
  const Choices *automatic = &schedule->automatic;
  Choices open = choices_either(schedule->omitted, automatic);
  // Whoever gives the buffers means those of all arrays, and whoever gives the order means it as it runs by default.
  if (!open.buffers) memcpy(open.array_buffers, automatic->array_buffers, sizeof open.array_buffers);
  if (!open.order) open.partial_sums = automatic->partial_sums;
  if (scenario->kernel.statement == NULL) return open;
  // A kernel from C is tuned for `emit`, so what that cannot write is tried only on request.
  Choices unwritten = {.sharing = true,
                       .fetch = true,
                       .multicast = true,
                       .partial_sums = true,
                       .access = true,
                       .allocation = true,
                       .middle_buffers = true};
  memset(unwritten.middle_tile, true, sizeof unwritten.middle_tile);
  unwritten = choices_without(unwritten, automatic);
  return choices_without(open, &unwritten);
}

Choices choices_unused(const Scenario *scenario) {
  const Schedule *schedule = &scenario->schedule;
  Choices unused = {.multicast = schedule->multicast == MULTICAST_OFF,
                    .partial_sums = schedule->partial_sums == PARTIAL_SUMS_KEEP,
                    .access = schedule->access == ACCESS_DMA,
                    .allocation = schedule->allocation == ALLOCATION_MAX,
                    .middle_buffers = !schedule->uses_middle};
  for (int loop = 0; loop < scenario->kernel.loop_count; loop++) {
    unused.grid[loop] = !schedule_has_grid(schedule);
    unused.middle_tile[loop] = !schedule->uses_middle;
  }
  for (int a = 0; a < scenario->kernel.array_count; a++) unused.array_buffers[a] = schedule->array_buffers[a] == 0;
  return unused;
}

void choices_fix(Scenario *scenario) {
  Schedule *schedule = &scenario->schedule;
  const Choices used = choices_without(choices_all(&scenario->kernel), (const Choices[]){choices_unused(scenario)});
  schedule->omitted = choices_without(choices_either(schedule->omitted, &schedule->automatic), &used);
  schedule->automatic = (Choices){0};
}

bool program_is_automatic(const Program *program) {
  for (int s = 0; s < program->stage_count; s++)
    if (choices_any(&program->stages[s].scenario->schedule.automatic)) return true;
  return program->mode_is_automatic;
}

bool choices_avoid_coupling(const Scenario *scenario) {
  const Choices *omitted = &scenario->schedule.omitted;
  return scenario->kernel.statement != NULL && omitted->cores && omitted->grid[0] && omitted->buffers;
}
