#include "machine/inbox.h"

// To sleep and be woken costs SimGrid as much as several yields, and changes the order in which actors run. So an actor
// yields for a while first.
enum { YIELDS_BEFORE_SLEEP = 32 };

void group_flush(Waiter **to_wake) {
  while (*to_wake != NULL) {
    Waiter *waiter = *to_wake;
    *to_wake = waiter->next_to_wake;
    waiter->to_wake = false;
    Actor *actor = g_steal_pointer(&waiter->asleep);
    if (actor != NULL) runtime_wake(actor);
  }
}

void group_wait(Group *group, Waiter *waiter, Ticks time, Instant instant) {
  if (*group->to_wake != NULL)
    group_flush(group->to_wake);
  else if (group->every_event)
    runtime_sleep(&waiter->asleep, time == TICKS_NEVER || group->held ? TICKS_NEVER : group->origin + time, instant);
  else if (waiter->yields++ < YIELDS_BEFORE_SLEEP)
    runtime_yield();
  else
    runtime_sleep(&waiter->asleep, TICKS_NEVER, instant);
}

static Message *take_if_due(Inbox *inbox) {
  if (inbox->group->every_event)
    return heap_least(&inbox->timed) <= group_clock(inbox->group) ? heap_pop(&inbox->timed) : NULL;
  Message *message = inbox->first;
  if (message != NULL) inbox->first = message->next;
  return message;
}

Message *inbox_await(Inbox *inbox) {
  inbox->waiter.yields = 0;
  while (!inbox->closed) {
    Message *message = take_if_due(inbox);
    if (message != NULL) return message;
    if (inbox->busy) group_release(inbox->group);
    inbox->busy = false;
    group_wait(inbox->group, &inbox->waiter, heap_least(&inbox->timed), INSTANT_EARLY);
  }
  return NULL;
}

void inbox_close(Inbox *inbox) {
  inbox->closed = true;
  inbox->first = NULL;
  group_wake(inbox->group, &inbox->waiter);
}
