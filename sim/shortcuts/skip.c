#include "shortcuts/skip.h"

#include "schedule/repetition.h"

#include <string.h>

void checkpoint_set(Checkpoint *checkpoint, Launch *launch) {
  if (checkpoint->cores == NULL) checkpoint->cores = arena_new(&launch->arena, CoreCheckpoint, launch->core_count);
  checkpoint->time = launch_now(launch);
  for (int direction = 0; direction < DIRECTIONS; direction++)
    checkpoint->busy[direction] = bus_busy(&launch->bus, launch->reported_link, direction);
  for (int64_t c = 0; c < launch->core_count; c++) {
    checkpoint->cores[c].index = launch->cores[c].index;
    memcpy(checkpoint->cores[c].spent, launch->cores[c].spent, sizeof checkpoint->cores[c].spent);
  }
}

// A core that exchanges halos also looks at its neighbour's steps, which lie within so many of its own.
static int neighbour_reach(const Core *core) { return core->lender != NULL ? 2 : 0; }

int64_t skip_lead(const Core *core) {
  int64_t lead = core->plan->depth;
  for (const CoreStream *stream = core->streams; stream < core->streams + core->stage->stream_count; stream++)
    for (const Port *port = stream->ports; port < stream->ports + stream->hop_count; port++)
      if (port_looks_ahead(port)) lead = MAX(lead, port->next_step - core->index);
  return lead + neighbour_reach(core);
}

int64_t skip_room(const Checkpoint *since, const Core *core, int64_t period) {
  const int64_t from = since->cores[core - core->launch->cores].index - neighbour_reach(core);
  const int64_t room = repetition_end(core->plan, &core->share, from, period) - skip_lead(core) - core->index;
  return MAX(room, 0);
}

static LongTicks scale(LongTicks ticks, int64_t times, int64_t parts) {
  return ticks / parts * times + ticks % parts * times / parts;
}

// A stretch that is not a true period leaves the core's books a little off, and its largest entry takes that up.
static void book_again(const CoreCheckpoint *since, Core *core, int64_t times, int64_t parts, LongTicks skipped) {
  LongTicks *largest = core->spent, unbooked = skipped;
  for (int activity = 0; activity < ACTIVITIES; activity++) {
    const LongTicks more = scale(core->spent[activity] - since->spent[activity], times, parts);
    core->spent[activity] += more;
    unbooked -= more;
    if (core->spent[activity] > *largest) largest = &core->spent[activity];
  }
  *largest += unbooked;
  core->step_began += skipped;
}

static void move_on(Core *core, int64_t steps) {
  core->index += steps;
  core->quiet = 0; // the step that it lands on may be shorter
  core->skipped_steps += steps;
  for (CoreStream *stream = core->streams; stream < core->streams + core->stage->stream_count; stream++)
    for (Port *port = stream->ports; port < stream->ports + stream->hop_count; port++)
      if (port_looks_ahead(port)) port->next_step += steps;
}

void skip_ahead(const Checkpoint *since, Launch *launch, int64_t times, int64_t parts, const int64_t *steps) {
  const LongTicks skipped = scale(launch_now(launch) - since->time, times, parts);
  launch->skipped += skipped;
  LinkState *link = launch->reported_link;
  for (int direction = 0; direction < DIRECTIONS; direction++)
    link->busy[direction] += scale(bus_busy(&launch->bus, link, direction) - since->busy[direction], times, parts);
  for (int64_t c = 0; c < launch->core_count; c++) {
    Core *core = &launch->cores[c];
    // The clock does not move, so a start that is still to come must be brought forward.
    if (core->place == PLACE_UNSTARTED) core->reminder.done.time -= (Ticks)skipped;
    if (!core_is_running(core)) continue;
    book_again(&since->cores[c], core, times, parts, skipped);
    move_on(core, steps[c]);
  }
  if (launch->started_cores < launch->core_count) bus_reorder(&launch->bus);
}
