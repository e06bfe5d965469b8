// How actors meet. Each has an inbox of messages that carry their own times.
//
// By default actors *run ahead*: each takes its messages at once, and SimGrid's clock never moves. That is exact,
// because only the bus and the arbiters depend on the order of events, and they wait until every inbox is empty.
// With `every_event`, an actor takes a message only when SimGrid's clock has reached its time.
#pragma once

#include "machine/heap.h"
#include "machine/runtime.h"

typedef enum {
  MESSAGE_RESUME,    // to a cluster: one of its cores can go on
  MESSAGE_MOVED,     // to the DMA actor: a command has moved its last byte
  MESSAGE_ARBITRATE, // to the DMA actor: every request up to this time is in
  MESSAGE_LAUNCH,    // to the host: a controller calls for an inner stage
  MESSAGE_ENDED,     // to the host: every actor of a launch has ended
} MessageKind;

typedef struct Message {
  struct Message *next;
  MessageKind kind;
  void *subject;
  Ticks time;
} Message;

// An actor that may have to wait. Zeroed, it is ready for use.
typedef struct Waiter {
  Actor *asleep;
  struct Waiter *next_to_wake;
  bool to_wake;
  int yields; // since it last had work
} Waiter;

// The actors that share one origin of time.
typedef struct {
  bool every_event;
  Ticks origin;     // on SimGrid's clock
  bool held;        // its time stands still while an inner stage runs, whose ticks are of another length
  int64_t busy;     // actors that have work
  Waiter *bus;      // which is woken when there are none
  Waiter **to_wake; // a list that all groups share
  Arena *arena;
} Group;

typedef struct {
  Group *group;
  Waiter waiter;
  Message *first, *last; // when running ahead
  Heap timed;            // otherwise
  bool busy, closed;
} Inbox;

// Waking an actor lets others run, so it is put off until the caller waits.
static inline void group_wake(Group *group, Waiter *waiter) {
  if (waiter->asleep == NULL || waiter->to_wake) return;
  waiter->to_wake = true;
  waiter->next_to_wake = *group->to_wake;
  *group->to_wake = waiter;
}

// Wakes the actors on the list. An actor calls this before it ends.
void group_flush(Waiter **to_wake);

// Lets other actors run. With `every_event`, it returns at the instant or when woken. The caller tests its condition
// again in any case.
void group_wait(Group *group, Waiter *waiter, Ticks time, Instant instant);

// Ends some work that was counted in `busy`.
static inline void group_release(Group *group) {
  if (--group->busy == 0 && group->bus != NULL && !group->every_event) group_wake(group, group->bus);
}

// The present on SimGrid's clock. Actors that run ahead are not bound by it.
static inline Ticks group_clock(const Group *group) {
  if (group->held) return -1;
  return group->every_event ? runtime_now() - group->origin : TICKS_NEVER - 1;
}

// The message must not be in an inbox already.
static inline void inbox_post(Inbox *inbox, Message *message, Ticks time) {
  Group *group = inbox->group;
  message->time = time;
  if (group->every_event) {
    heap_push(&inbox->timed, group->arena, time, message);
  } else {
    message->next = NULL;
    *(inbox->first == NULL ? &inbox->first : &inbox->last->next) = message;
    inbox->last = message;
  }
  if (inbox->busy) return;
  inbox->busy = true;
  group->busy++;
  group_wake(group, &inbox->waiter);
}

Message *inbox_await(Inbox *inbox);

// Blocks until there is a message. Returns NULL once the inbox is closed.
static inline Message *inbox_take(Inbox *inbox) {
  Message *message = inbox->first;
  if (message == NULL) return inbox_await(inbox);
  inbox->first = message->next;
  return message;
}

void inbox_close(Inbox *inbox);
