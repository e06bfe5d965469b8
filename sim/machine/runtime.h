// SimGrid, as the actors use it. No other file includes SimGrid.
#pragma once

#include "machine/ticks.h"

#include <stdbool.h>
#include <stddef.h>

typedef void ActorBody(void *data);

// Runs `body` as the first actor, until all actors have ended or none can go on. Returns false if the run was stopped
// for lack of memory.
bool runtime_run(ActorBody *body, void *data);

void runtime_spawn(const char *role, ActorBody *body, void *data);

// Ends every actor, the caller too.
_Noreturn void runtime_stop(void);

// SimGrid aborts when an allocation fails, so memory is asked for beforehand. Stops the run unless the caller can take
// this many bytes and leave SimGrid enough.
void runtime_require_room(size_t bytes);

// SimGrid's clock cannot be reset. It has room for this many ticks in the life of a process.
#define RUNTIME_TICKS (INT64_C(7) << 58)

// A tick has two instants. An actor that waits for the late one sees all that happened at the early one.
typedef enum { INSTANT_EARLY, INSTANT_LATE } Instant;

// Moves SimGrid's clock to the start of a tick that nothing has used. Call it before using the clock.
void runtime_start_clock(void);

Ticks runtime_now(void);
bool runtime_has_reached(Ticks time, Instant instant);

// Lets every other actor that is ready run once.
void runtime_yield(void);

typedef struct Actor Actor;

// Blocks the calling actor until it is woken, or until the instant unless `time` is TICKS_NEVER. While it is blocked,
// `*sleeper` is the actor. The wait may end early, so the caller tests its condition again.
void runtime_sleep(Actor **sleeper, Ticks time, Instant instant);

// Other actors run before this returns, but no time passes.
void runtime_wake(Actor *actor);
