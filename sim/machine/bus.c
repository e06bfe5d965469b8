#include "machine/bus.h"

// Flows that always move at one rate. The lane counts the work that each has received, so a change of rate costs the
// same however many they are. `served` may wrap: only differences are used.
struct Lane {
  Direction direction;
  Link *link;
  double channel_per_byte, link_bytes_per_byte, least_per_byte;
  Flow **heap; // by finish
  size_t length, capacity;
  uint64_t served;
  double ticks_per_work;
  Ticks updated, due;
};

static int64_t work_left(const Lane *lane, const Flow *flow) { return (int64_t)(flow->finish - lane->served); }

static void heap_push(Lane *lane, Flow *flow) {
  if (lane->length == lane->capacity) {
    lane->capacity = MAX(16, 2 * lane->capacity);
    lane->heap = g_renew(Flow *, lane->heap, lane->capacity);
  }
  size_t place = lane->length++;
  for (; place > 0 && work_left(lane, flow) < work_left(lane, lane->heap[(place - 1) / 2]); place = (place - 1) / 2)
    lane->heap[place] = lane->heap[(place - 1) / 2];
  lane->heap[place] = flow;
}

static Flow *heap_pop(Lane *lane) {
  Flow **heap = lane->heap, *first = heap[0], *moved = heap[--lane->length];
  size_t place = 0;
  for (size_t child = 1; child < lane->length; place = child, child = 2 * child + 1) {
    if (child + 1 < lane->length && work_left(lane, heap[child + 1]) < work_left(lane, heap[child])) child++;
    if (work_left(lane, moved) <= work_left(lane, heap[child])) break;
    heap[place] = heap[child];
  }
  heap[place] = moved;
  return first;
}

// Rounding never finishes a flow early: that is left to its due tick, so the order of events within a tick is harmless.
static void settle(Lane *lane, Ticks now) {
  if (lane->length > 0 && now > lane->updated) {
    const int64_t work = timebase_round((double)(now - lane->updated) / lane->ticks_per_work);
    lane->served += (uint64_t)MIN(work, work_left(lane, lane->heap[0]) - 1);
  }
  lane->updated = now;
}

static double cycles_per_byte(const BusActor *bus, const Lane *lane) {
  const int64_t same = bus->transfers[lane->direction], other = bus->transfers[!lane->direction];
  const int64_t sharing = bus->platform->bus.duplex == DUPLEX_HALF ? same + other : same;
  const double on_bus = cost_per_bus_byte(bus->platform, lane->direction, (double)sharing, other > 0);
  const double unlinked = MAX(MAX(on_bus, lane->least_per_byte * (double)sharing), lane->channel_per_byte);
  if (lane->link == NULL) return unlinked;
  return fmax(unlinked, bus->platform->cluster.link_per_byte * lane->link_bytes_per_byte *
                            (double)lane->link->transfers[lane->direction]);
}

// `changed` has a bit for each direction whose transfers came or went.
static void plan_ahead(BusActor *bus, unsigned changed, Ticks now) {
  bus->due = TICKS_NEVER;
  for (unsigned number = 0; number < bus->lanes->len; number++) {
    Lane *lane = bus->lanes->pdata[number];
    if (lane->length == 0) continue;
    if (bus->coupled || (changed >> lane->direction & 1U) != 0) {
      settle(lane, now);
      lane->ticks_per_work = cycles_per_byte(bus, lane) * bus->timebase->ticks_per_cycle / bus->timebase->work_per_byte;
      const Ticks wait = timebase_round((double)work_left(lane, lane->heap[0]) * lane->ticks_per_work);
      lane->due = now + MAX(wait, 1);
    }
    bus->due = MIN(bus->due, lane->due);
  }
}

static void count_flow(BusActor *bus, const Flow *flow, int sign, Ticks now) {
  const Direction direction = flow->direction;
  if (bus->transfers[direction] == 0) bus->busy_since[direction] = now;
  bus->transfers[direction] += sign * flow->weight;
  if (bus->transfers[direction] == 0) bus->busy[direction] += now - bus->busy_since[direction];
  if (flow->link != NULL) flow->link->transfers[direction] += sign * flow->link_weight;
}

static void retire_due_flows(BusActor *bus, Ticks now) {
  if (bus->due > now) return;
  unsigned changed = 0;
  for (unsigned number = 0; number < bus->lanes->len; number++) {
    Lane *lane = bus->lanes->pdata[number];
    if (lane->length == 0 || lane->due > now) continue;
    lane->served = lane->heap[0]->finish;
    lane->updated = now;
    changed |= 1U << lane->direction;
    while (lane->length > 0 && work_left(lane, lane->heap[0]) == 0) {
      Flow *flow = heap_pop(lane);
      count_flow(bus, flow, -1, now);
      flow->next_done = bus->done;
      bus->done = flow;
    }
  }
  plan_ahead(bus, changed, now);
}

static void run_bus(void *data) {
  BusActor *bus = data;
  while (!bus->closed) {
    retire_due_flows(bus, engine_now());
    Flow *flow = bus->done;
    if (flow != NULL) {
      bus->done = flow->next_done;
      flow->lane = NULL;
      signal_raise(flow->on_done);
    } else {
      bus->alarm = bus->due;
      signal_wait_until(&bus->signal, bus->alarm);
    }
  }
}

static Lane *lane_for(BusActor *bus, const Flow *flow) {
  Lane *empty = NULL;
  for (unsigned number = 0; number < bus->lanes->len; number++) {
    Lane *lane = bus->lanes->pdata[number];
    if (lane->length == 0)
      empty = lane;
    else if (lane->direction == flow->direction && lane->link == flow->link &&
             lane->channel_per_byte == flow->channel_per_byte &&
             lane->link_bytes_per_byte == flow->link_bytes_per_byte && lane->least_per_byte == flow->least_per_byte)
      return lane;
  }
  if (empty == NULL) g_ptr_array_add(bus->lanes, empty = g_new0(Lane, 1));
  empty->direction = flow->direction;
  empty->link = flow->link;
  empty->channel_per_byte = flow->channel_per_byte;
  empty->link_bytes_per_byte = flow->link_bytes_per_byte;
  empty->least_per_byte = flow->least_per_byte;
  return empty;
}

void bus_size_flow(const BusActor *bus, const Cost *cost, double stretch, Flow *flow) {
  flow->work = timebase_round(cost->bus_bytes * stretch * bus->timebase->work_per_byte);
  flow->least_per_byte = cost->bus_least / cost->bus_bytes;
  flow->channel_per_byte = cost->channel / cost->bus_bytes;
  flow->link_bytes_per_byte = flow->link == NULL ? 0 : cost->bytes / cost->bus_bytes;
}

void bus_carry(BusActor *bus, Flow *flow) {
  if (flow->work == 0) return;
  const Ticks now = engine_now();
  retire_due_flows(bus, now);
  Lane *lane = flow->lane = lane_for(bus, flow);
  settle(lane, now);
  flow->finish = lane->served + (uint64_t)flow->work;
  heap_push(lane, flow);
  count_flow(bus, flow, 1, now);
  plan_ahead(bus, 1U << flow->direction, now);
  // A newcomer mostly delays the next finish, and the bus finds that out when its alarm goes off.
  if (bus->due < bus->alarm) signal_raise(&bus->signal);
  while (flow->lane != NULL) signal_wait(flow->on_done);
}

static void free_lane(void *data) {
  g_free(((Lane *)data)->heap);
  g_free(data);
}

void bus_start(BusActor *bus, const Platform *platform, const Timebase *timebase) {
  *bus = (BusActor){.platform = platform,
                    .timebase = timebase,
                    .coupled = cost_couples_directions(platform),
                    .lanes = g_ptr_array_new_with_free_func(free_lane),
                    .due = TICKS_NEVER};
  engine_spawn("bus", run_bus, bus);
}

void bus_close(BusActor *bus) {
  bus->closed = true;
  signal_raise(&bus->signal);
}

void bus_clear(BusActor *bus) { g_clear_pointer(&bus->lanes, g_ptr_array_unref); }

LongTicks bus_busy(const BusActor *bus, Direction direction) {
  return bus->busy[direction] + (bus->transfers[direction] > 0 ? engine_now() - bus->busy_since[direction] : 0);
}

void bus_record_flow(const Flow *flow, State *state) {
  state_add(state, flow->lane == NULL ? -1 : work_left(flow->lane, flow));
  if (flow->lane != NULL) state_add(state, engine_now() - flow->lane->updated);
}
