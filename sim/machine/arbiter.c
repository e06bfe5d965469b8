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
// But one that waits for a buffer may start without any channel falling free, and then nothing would ask again.
Ticks arbiter_set_alarm(EngineState *engine, Ticks not_before) {
  const Command *waiting = engine->queues->waiting;
  if (!engine->limited && engine->one_queue && waiting != NULL && !waiting->opens) return TICKS_NEVER;
  BusActor *bus = &engine->launch->bus;
  if (bus->alarms_in_turn) engine->earliest = MAX(engine->earliest, bus->alarmed + 1);
  const Ticks time = next_admission(engine);
  bus_set_alarm(bus, &engine->alarm, MAX(time, not_before));
  return engine->alarm.time;
}

// Returns whether that resumes the core.
static bool admit_oldest(EngineState *engine, Ticks time) {
  Requester *requester = heap_pop(&engine->requesters);
  Command *command = requester->first;
  Core *core = command->port->core;
  requester->first = command->next;
  if (requester == core->requester) core->admitted = time;
  if (engine->limited) tokens_take(&engine->room, time);
  queue_append(command, time);
  if (requester->first != NULL) {
    heap_push(&engine->requesters, &core->launch->arena, requester->first->issued, requester);
    return false;
  }
  const bool waits = core->awaited == requester;
  core_notify(core, requester, time);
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

static void request(EngineState *engine, Command *command) {
  // A decision that is due comes before whatever other decisions of its tick have caused.
  arbiter_decide(engine);
  Requester *requester = command->port->requester;
  command->next = NULL;
  if (requester->first != NULL) {
    requester->last = requester->last->next = command;
    return;
  }
  requester->first = requester->last = command;
  heap_push(&engine->requesters, &engine->launch->arena, command->issued, requester);
  arbiter_set_alarm(engine, 0);
}

void arbiter_submit(Command *command) {
  EngineState *engine = command->port->queue->engine;
  if (engine->arbitrated)
    request(engine, command);
  else
    queue_append(command, command->issued);
}
