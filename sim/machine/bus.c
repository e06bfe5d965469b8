#include "machine/bus.h"

#include "machine/timebase.h"
#include "schedule/rate.h"

static int64_t least_work_left(const FlowClass *flow_class) {
  return (int64_t)((uint64_t)flow_class->flows.entries[0].key - flow_class->served);
}

// Rounding never finishes a flow early: that is left to its due tick, so the order of events within a tick is harmless.
static void settle(FlowClass *flow_class, Ticks now) {
  if (now > flow_class->updated && flow_class->flows.length > 0) {
    const int64_t work = timebase_round((double)(now - flow_class->updated) / flow_class->ticks_per_work);
    flow_class->served += (uint64_t)MIN(work, least_work_left(flow_class) - 1);
  }
  flow_class->updated = now;
}

static double cycles_per_byte(const FlowClass *flow_class) {
  const Path *path = flow_class->path;
  LinkUse uses[MAX_PATH];
  for (int l = 0; l < path->length; l++) {
    const LinkState *link = path->links[l];
    uses[l] = (LinkUse){flow_class->demand.bytes[l], link->per_byte[path->direction], flow_class->demand.least[l],
                        link->sharing[path->direction]};
  }
  return transfer_data_cycles(flow_class->demand.channel, uses, path->length);
}

// `changed` has a bit for each direction of a link whose flows came or went.
static void update_rates(BusActor *bus, unsigned changed) {
  Ticks due = TICKS_NEVER;
  for (int c = 0; c < bus->class_count; c++) {
    FlowClass *flow_class = bus->classes[c];
    if ((flow_class->path->feels & changed) != 0) {
      settle(flow_class, bus->now);
      flow_class->ticks_per_work =
          cycles_per_byte(flow_class) * bus->ticks_per_cycle / flow_class->path->links[0]->work_per_byte;
      const Ticks wait = timebase_round((double)least_work_left(flow_class) * flow_class->ticks_per_work);
      flow_class->due = bus->now + MAX(wait, 1);
    }
    due = MIN(due, flow_class->due);
  }
  bus->due = due;
}

static void share_link(LinkState *link, Direction direction) {
  const Bus *rates = &link->link->rates;
  const int64_t same = link->flows[direction], other = link->flows[!direction];
  link->sharing[direction] = (double)(rates->duplex == DUPLEX_HALF ? same + other : same);
  link->per_byte[direction] = link_per_byte(&rates->costs[direction], link->sharing[direction], other > 0);
}

static void count_flow(const Path *path, int sign, Ticks now) {
  const Direction direction = path->direction;
  for (int l = 0; l < path->length; l++) {
    LinkState *link = path->links[l];
    if (link->flows[direction] == 0) link->busy_since[direction] = now;
    link->flows[direction] += sign * path->weights[l];
    if (link->flows[direction] == 0) link->busy[direction] += now - link->busy_since[direction];
    share_link(link, direction);
    if (link->coupled) share_link(link, !direction);
  }
}

// The first time at which a flow can start whose command is issued or admitted at `time`.
static Ticks horizon_after(const BusActor *bus, Ticks time) {
  return time == TICKS_NEVER ? time : time + MAX(bus->lookahead, 1);
}

static void deliver(BusActor *bus, Flow *flow, Ticks time) {
  const Ticks effect = flow->path != NULL ? bus->on_end(flow, time) : time;
  bus->horizon = MIN(bus->horizon, horizon_after(bus, effect));
  inbox_post(flow->inbox, &flow->done, time);
}

static void repeat(BusActor *bus, Flow *flow) {
  flow->done.time = MAX(bus->now, flow->repeats.issued) + flow->repeats.setup;
  flow->repeats.issued += flow->repeats.issue;
  flow->repeats.count--;
  heap_push(&bus->arrivals, bus->group->arena, flow->done.time, flow);
}

static void end_due_flows(BusActor *bus) {
  unsigned changed = 0;
  for (int c = bus->class_count - 1; c >= 0; c--) {
    FlowClass *flow_class = bus->classes[c];
    if (flow_class->due > bus->now) continue;
    flow_class->served = (uint64_t)flow_class->flows.entries[0].key;
    flow_class->updated = bus->now;
    changed |= flow_class->path->loads;
    do {
      Flow *flow = heap_pop(&flow_class->flows);
      flow->flow_class = NULL;
      count_flow(flow->path, -1, bus->now);
      if (flow->repeats.count > 0)
        repeat(bus, flow);
      else
        deliver(bus, flow, bus->now);
    } while (flow_class->flows.length > 0 && least_work_left(flow_class) == 0);
    if (flow_class->flows.length > 0) continue;
    bus->classes[c] = bus->classes[--bus->class_count];
    bus->classes[bus->class_count] = flow_class;
  }
  update_rates(bus, changed);
}

static bool belongs_to(const Flow *flow, const FlowClass *flow_class) {
  const Path *path = flow->path;
  if (path->loads != flow_class->path->loads || flow->demand.channel != flow_class->demand.channel) return false;
  for (int l = 0; l < path->length; l++)
    if (path->links[l] != flow_class->path->links[l] || flow->demand.bytes[l] != flow_class->demand.bytes[l] ||
        flow->demand.least[l] != flow_class->demand.least[l])
      return false;
  return true;
}

static void add_spare_classes(BusActor *bus) {
  Arena *arena = bus->group->arena;
  const int capacity = MAX(2, 2 * bus->class_capacity);
  bus->classes = arena_grow(arena, bus->classes, (size_t)bus->class_capacity * sizeof(FlowClass *),
                            (size_t)capacity * sizeof(FlowClass *));
  while (bus->class_capacity < capacity) bus->classes[bus->class_capacity++] = arena_new(arena, FlowClass, 1);
}

static FlowClass *class_for(BusActor *bus, const Flow *flow) {
  for (int c = 0; c < bus->class_count; c++)
    if (belongs_to(flow, bus->classes[c])) return bus->classes[c];
  if (bus->class_count == bus->class_capacity) add_spare_classes(bus);
  FlowClass *flow_class = bus->classes[bus->class_count++];
  flow_class->path = flow->path;
  flow_class->demand = flow->demand;
  return flow_class;
}

static void start_flow(BusActor *bus, Flow *flow) {
  FlowClass *flow_class = flow->flow_class = class_for(bus, flow);
  settle(flow_class, bus->now);
  flow->finish = flow_class->served + (uint64_t)flow->work;
  heap_push(&flow_class->flows, bus->group->arena, (int64_t)flow->finish, flow);
  count_flow(flow->path, 1, bus->now);
  update_rates(bus, flow->path->loads);
}

static Ticks next_event(const BusActor *bus) { return MIN(bus->due, heap_least(&bus->arrivals)); }

// Takes the events before the horizon, which each message brings nearer.
static void advance(BusActor *bus, Ticks horizon) {
  bus->horizon = horizon;
  for (Ticks time = next_event(bus); time < bus->horizon; time = next_event(bus)) {
    bus->now = MAX(bus->now, time);
    Flow *flow = time == bus->due ? NULL : heap_pop(&bus->arrivals);
    if (flow == NULL)
      end_due_flows(bus);
    else if (flow->work > 0)
      start_flow(bus, flow);
    else
      deliver(bus, flow, flow->done.time);
  }
}

// An alarm that was brought forward leaves its old entry in the heap.
static Ticks next_alarm(BusActor *bus) {
  while (bus->alarms.length > 0 && ((Alarm *)bus->alarms.entries[0].item)->time != bus->alarms.entries[0].key)
    heap_pop(&bus->alarms);
  return heap_least(&bus->alarms);
}

// `known` is the last tick whose events are all known.
static void set_off_alarms(BusActor *bus, Ticks known) {
  while (next_alarm(bus) <= known) {
    Alarm *alarm = heap_pop(&bus->alarms);
    alarm->time = TICKS_NEVER;
    alarm->went_off = true;
    inbox_post(alarm->inbox, &alarm->message, known);
  }
  bus->alarmed = known;
}

// Whether nothing can reach the bus any more before that instant.
static bool is_safe(const BusActor *bus, Ticks time, Instant instant) {
  const Group *group = bus->group;
  if (time == TICKS_NEVER || group->held) return false;
  return group->every_event ? runtime_has_reached(group->origin + time, instant) : group->busy == 0;
}

void bus_run(BusActor *bus) {
  Group *group = bus->group;
  while (!bus->closed) {
    const Ticks alarm = next_alarm(bus), event = next_event(bus), time = MIN(alarm, event);
    const Instant instant = alarm < event ? INSTANT_LATE : INSTANT_EARLY;
    if (!is_safe(bus, time, instant)) {
      bus->wakes = group->every_event ? time : -1;
      group_wait(group, &bus->waiter, time, instant);
      continue;
    }
    bus->waiter.yields = 0;
    if (time >= bus->pause) {
      bus->now = bus->pause;
      bus->pause = TICKS_NEVER;
      bus->on_pause(bus->context);
      continue;
    }
    if (bus->on_round != NULL) bus->on_round(bus->context);
    if (bus->closed) return;
    const Ticks limit = MIN(bus->pause, group_clock(group) + 1), horizon = MIN(horizon_after(bus, alarm), limit);
    if (alarm < event) set_off_alarms(bus, bus->alarms_in_turn ? alarm : MIN(event, horizon) - 1);
    advance(bus, horizon);
  }
}

void bus_close(BusActor *bus) {
  bus->closed = true;
  group_wake(bus->group, &bus->waiter);
}

void bus_set_alarm(BusActor *bus, Alarm *alarm, Ticks time) {
  if (time >= alarm->time) return;
  alarm->time = time;
  heap_push(&bus->alarms, bus->group->arena, time, alarm);
  bus_notice(bus, time);
}

void bus_pause_after(BusActor *bus, Ticks time) {
  if (bus->pause == TICKS_NEVER) bus->pause = MAX(horizon_after(bus, time), bus->now);
}

Ticks bus_settled(BusActor *bus) {
  const Ticks alarm = next_alarm(bus);
  return MIN(MIN(bus->now, alarm), next_event(bus));
}

void bus_reorder(BusActor *bus) {
  for (size_t place = 0; place < bus->arrivals.length; place++) {
    Flow *flow = bus->arrivals.entries[place].item;
    heap_sift_up(&bus->arrivals, place, (HeapEntry){flow->done.time, flow});
  }
}

LongTicks bus_busy(const BusActor *bus, const LinkState *link, Direction direction) {
  return link->busy[direction] + (link->flows[direction] > 0 ? bus->now - link->busy_since[direction] : 0);
}
