// The bus: the actor that shares each link's bandwidth among the flows on it, and says when each has moved its last
// byte. It is told ahead of time when a flow will start, and takes the events in order of time.
//
// Since it alone sees that order, it also tells other actors when a time has been reached (`bus_remind`) and when all
// events up to a time are known (`bus_set_alarm`).
#pragma once

#include "machine/inbox.h"
#include "topology/topology.h"

// One copy of a link.
typedef struct {
  const Link *link;
  double work_per_byte; // the unit in which flows that start on this link are counted
  bool coupled;         // flows in one direction change the rates in the other
  int64_t flows[DIRECTIONS];
  double sharing[DIRECTIONS], per_byte[DIRECTIONS]; // q and α(q), as they are now
  LongTicks busy[DIRECTIONS];
  Ticks busy_since[DIRECTIONS];
} LinkState;

// A hop's path, as one worker takes it.
typedef struct {
  Direction direction;
  int length;
  LinkState *links[MAX_PATH];
  int64_t weights[MAX_PATH]; // the equal workers that this one stands for on each link
  unsigned loads, feels;     // a bit for each direction of each link: those it uses, and those that change its rate
} Path;

// What a flow asks of its channel and its links, for each byte on the first link.
typedef struct {
  double channel, bytes[MAX_PATH], least[MAX_PATH];
} FlowDemand;

typedef struct FlowClass FlowClass;

typedef struct {
  Message done; // posted to `inbox` with the time of the last byte
  Inbox *inbox;
  int64_t work;
  const Path *path; // NULL for a mere reminder
  FlowDemand demand;
  FlowClass *flow_class; // while it moves data
  // So many equal flows follow this one on its channel. Each starts `setup` after its command has been issued and the
  // flow before has ended. Only the last one's end is posted.
  struct {
    int64_t count;
    Ticks issued, issue, setup; // when the next command is issued, and how long after it each further one is
  } repeats;
  uint64_t finish; // the class's `served` at which it is done
} Flow;

// Flows that always move at one rate. The class counts the work that each has received, so a change of rate costs the
// same however many they are. `served` may wrap, since only differences are used.
struct FlowClass {
  const Path *path;
  FlowDemand demand;
  Heap flows; // by finish
  uint64_t served;
  double ticks_per_work;
  Ticks updated, due;
};

typedef struct {
  Message message; // posted to `inbox` with the time up to which all events are known
  Inbox *inbox;
  Ticks time; // TICKS_NEVER if it is not set
  bool went_off;
} Alarm;

typedef struct {
  Group *group;
  Waiter waiter;
  double ticks_per_cycle;
  Ticks lookahead; // no flow starts sooner than this after its command was issued or admitted
  // Called as a flow ends, so that the next on its channel is known in time. Returns the first time at which the
  // flow's message can cause a command to be issued or admitted, or TICKS_NEVER.
  Ticks (*on_end)(Flow *flow, Ticks now);
  bool alarms_in_turn;             // one alarm can cause another, so they must go off one tick at a time
  void (*on_round)(void *context); // if set, called before each round of events, when no other actor has work due
  void (*on_pause)(void *context); // see bus_pause_after
  void *context;

  Ticks now;     // of the last event
  Ticks horizon; // of the present round: the first time at which a flow may start that it does not know of
  Ticks pause;   // or TICKS_NEVER
  Ticks due;     // when the next flow ends
  Ticks alarmed; // when alarms last went off
  Ticks wakes;   // with `every_event`, when it will look again
  Heap arrivals, alarms;
  FlowClass **classes; // those with flows, and then spare ones
  int class_count, class_capacity;
  bool closed;
} BusActor;

// The actor's body, which returns once the bus is closed.
void bus_run(BusActor *bus);
void bus_close(BusActor *bus);

static inline void bus_notice(BusActor *bus, Ticks time) {
  if (time <= bus->wakes) group_wake(bus->group, &bus->waiter);
}

// The flow will start to move data at that time. One that crosses no link affects no other, and may be told late. It
// still comes before any later alarm, since a multicast resumes cores whose commands the arbiters must see first.
static inline void bus_carry(BusActor *bus, Flow *flow, Ticks time) {
  g_assert(time >= bus->now || flow->path->length == 0);
  flow->done.time = time;
  heap_push(&bus->arrivals, bus->group->arena, time, flow);
  bus_notice(bus, time);
}

// The flow, which has no path, is posted when the bus reaches that time.
static inline void bus_remind(BusActor *bus, Flow *reminder, Ticks time) { bus_carry(bus, reminder, time); }

// Sets the alarm, unless it is set for an earlier time.
void bus_set_alarm(BusActor *bus, Alarm *alarm, Ticks time);

// For an actor that runs ahead and has reached `time`. The bus stops at the first time that it cannot have passed yet,
// and calls `on_pause` once all before it has happened. So the state at a pause does not depend on the bus's rounds.
void bus_pause_after(BusActor *bus, Ticks time);

// No event is still to come before this time.
Ticks bus_settled(BusActor *bus);

// Puts the arrivals in order again, after the `done.time` of some has been changed.
void bus_reorder(BusActor *bus);

// Ticks so far with at least one flow on the link in that direction.
LongTicks bus_busy(const BusActor *bus, const LinkState *link, Direction direction);

static inline int64_t flow_work_left(const Flow *flow) { return (int64_t)(flow->finish - flow->flow_class->served); }
