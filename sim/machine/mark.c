#include "machine/mark.h"

#include "machine/staging.h"
#include "schedule/repetition.h"

#include <string.h>

void mark_set(Mark *mark, Machine *machine) {
  if (mark->cores == NULL) mark->cores = machine_allocate(machine, (size_t)machine->core_count * sizeof(CoreMark));
  mark->time = machine_now(machine);
  for (int direction = 0; direction < DIRECTIONS; direction++)
    mark->busy[direction] = bus_busy(&machine->bus, direction);
  for (int64_t c = 0; c < machine->core_count; c++) {
    mark->cores[c].index = machine->cores[c].index;
    mark->cores[c].step_began = machine->cores[c].step_began;
    memcpy(mark->cores[c].spent, machine->cores[c].spent, sizeof mark->cores[c].spent);
  }
}

// An exchanging core also looks at the tile after its previous one.
static int looks_back(const Core *core) {
  return core->machine->plan->scenario->schedule.sharing == SHARING_EXCHANGE ? 2 : 0;
}

int64_t mark_lead(const Core *core) {
  return MAX(core->machine->plan->depth, staging_lead(core) + 1) + looks_back(core);
}

int64_t mark_room(const Mark *mark, const Core *core, int64_t period) {
  const int64_t from = mark->cores[core - core->machine->cores].index - looks_back(core);
  const int64_t room = repetition_end(core->machine->plan, &core->share, from, period) - mark_lead(core) - core->index;
  return MAX(room, 0);
}

static LongTicks scale(LongTicks ticks, int64_t times, int64_t parts) {
  return ticks / parts * times + ticks % parts * times / parts;
}

// Scaling a window that is not a true period leaves the core's books a little off; its largest entry takes that up.
static void repeat_core(const CoreMark *mark, Core *core, int64_t times, int64_t parts, LongTicks skipped) {
  LongTicks *largest = core->spent, unbooked = skipped;
  for (int activity = 0; activity < ACTIVITIES; activity++) {
    const LongTicks more = scale(core->spent[activity] - mark->spent[activity], times, parts);
    core->spent[activity] += more;
    unbooked -= more;
    if (core->spent[activity] > *largest) largest = &core->spent[activity];
  }
  if (core->machine->extrapolated) *largest += unbooked;
  core->step_began += skipped;
}

void mark_repeat(const Mark *mark, Machine *machine, int64_t times, int64_t parts, const int64_t *steps) {
  const LongTicks skipped = scale(machine_now(machine) - mark->time, times, parts);
  machine->skipped += skipped;
  for (int direction = 0; direction < DIRECTIONS; direction++)
    machine->bus.busy[direction] += scale(bus_busy(&machine->bus, direction) - mark->busy[direction], times, parts);
  for (int64_t c = 0; c < machine->core_count; c++) {
    if (!core_is_running(&machine->cores[c])) continue;
    repeat_core(&mark->cores[c], &machine->cores[c], times, parts, skipped);
    machine->cores[c].index += steps[c];
    machine->cores[c].skipped_steps += steps[c];
    staging_skip(&machine->cores[c], steps[c]);
  }
}
