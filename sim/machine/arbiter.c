#include "machine/arbiter.h"

#include "machine/queue.h"

// When the oldest request can be admitted, as far as is known.
static Ticks next_admission(const EngineState *engine) {
  if (engine->requesters.length == 0) return TICKS_NEVER;
  const Ticks time = MAX(heap_least(&engine->requesters), engine->earliest);
  if (!engine->limited) return time;
  return tokens_any(&engine->room) ? tokens_free_at(&engine->room, time) : TICKS_NEVER;
}

// A queue without a limit needs no decision while admitted commands wait in it, since further ones could not start.
Ticks arbiter_set_alarm(EngineState *engine, Ticks not_before) {
  if (!engine->limited && engine->queues->waiting != NULL) return TICKS_NEVER;
  BusActor *bus = &engine->launch->bus;
  if (bus->alarms_in_turn) engine->earliest = MAX(engine->earliest, bus->alarmed + 1);
  const Ticks time = next_admission(engine);
  bus_set_alarm(bus, &engine->alarm, MAX(time, not_before));
  return engine->alarm.time;
}

// Returns whether that resumes the core.
static bool admit_oldest(EngineState *engine, Ticks time) {
  Core *core = heap_pop(&engine->requesters);
  Command *command = core->first_request;
  core->first_request = command->next;
  core->admitted = time;
  if (engine->limited) tokens_take(&engine->room, time);
  queue_append(command, time);
  if (core->first_request != NULL) {
    heap_push(&engine->requesters, &core->launch->arena, core->first_request->issued, core);
    return false;
  }
  const bool waits = core->awaited == &core->first_request;
  core_notify(core, &core->first_request, time);
  return waits;
}

// A core that is resumed may make more requests, so later ones are left for the next alarm.
void arbiter_decide(EngineState *engine) {
  if (!engine->alarm.went_off) return;
  engine->alarm.went_off = false;
  Ticks known = engine->alarm.message.time, decided = -1;
  for (Ticks time = next_admission(engine); time <= known; time = next_admission(engine)) {
    if (admit_oldest(engine, time)) known = time;
    decided = time;
  }
  engine->earliest = MAX(engine->earliest, decided + 1);
  arbiter_set_alarm(engine, 0);
}

void arbiter_request(EngineState *engine, Command *command) {
  // A decision that is due comes before whatever other decisions of its tick have caused.
  arbiter_decide(engine);
  Core *core = command->port->core;
  command->next = NULL;
  if (core->first_request != NULL) {
    core->last_request = core->last_request->next = command;
    return;
  }
  core->first_request = core->last_request = command;
  heap_push(&engine->requesters, &core->launch->arena, command->issued, core);
  arbiter_set_alarm(engine, 0);
}
