// The bus against SimGrid's own model of a link, on random flows.
#include "machine/bus.h"

#include "base/process.h"
#include "support/scratch.h"

#include <check.h>
#include <math.h>
#include <simgrid/actor.h>
#include <simgrid/engine.h>
#include <simgrid/host.h>
#include <simgrid/mailbox.h>
#include <xbt/config.h>

enum { FLOWS = 200, BYTES_PER_CYCLE = 4 };
static const double TICKS_PER_CYCLE = 1e7;

typedef struct {
  char name[16];
  Direction direction;
  double start, end;
  int64_t bytes;
} RandomFlow;

typedef struct {
  Duplex duplex;
  bool every_event;
  RandomFlow flows[FLOWS];
} Experiment;

static void run_sender(int argc, char **argv) {
  (void)argc, (void)argv;
  RandomFlow *flow = sg_actor_self_get_data();
  sg_actor_sleep_for(flow->start);
  sg_mailbox_put(sg_mailbox_by_name(flow->name), flow, flow->bytes);
}

static void run_receiver(int argc, char **argv) {
  (void)argc, (void)argv;
  RandomFlow *flow = sg_actor_self_get_data();
  sg_mailbox_get(sg_mailbox_by_name(flow->name));
  flow->end = simgrid_get_clock();
}

static void start_on(const char *host, void (*body)(int, char **), RandomFlow *flow) {
  sg_actor_t actor = sg_actor_init(flow->name, sg_host_by_name(host));
  sg_actor_set_data(actor, flow);
  sg_actor_start(actor, body, 0, NULL);
}

// A cycle is one of SimGrid's seconds. This needs a process of its own, since SimGrid loads one platform.
static bool run_on_simgrid_link(void *data, GByteArray *reply, GError **error) {
  (void)error;
  Experiment *experiment = data;
  const bool full = experiment->duplex == DUPLEX_FULL;
  g_autofree char *platform = g_strdup_printf(
      "<?xml version='1.0'?><!DOCTYPE platform SYSTEM 'https://simgrid.org/simgrid.dtd'><platform version='4.1'>"
      "<zone id='z' routing='Full'><host id='memory' speed='1f'/><host id='chip' speed='1f'/>"
      "<link id='bus' bandwidth='%dBps' latency='0s' sharing_policy='%s'/>"
      "<route src='memory' dst='chip'><link_ctn id='bus' direction='%s'/></route></zone></platform>",
      BYTES_PER_CYCLE, full ? "SPLITDUPLEX" : "SHARED", full ? "UP" : "NONE");
  g_autoptr(Scratch) folder = scratch_new();
  scratch_write(folder, "platform.xml", platform);
  char *arguments[] = {"test", "--log=root.thresh:critical", NULL};
  int count = 2;
  simgrid_init(&count, arguments);
  sg_cfg_set_string("network/model", "CM02");
  sg_cfg_set_boolean("network/crosstraffic", "no");
  sg_cfg_set_int("contexts/stack-size", 128);
  g_autofree char *path = scratch_path(folder, "platform.xml");
  simgrid_load_platform(path);
  for (RandomFlow *flow = experiment->flows; flow < experiment->flows + FLOWS; flow++) {
    start_on(flow->direction == DIRECTION_GET ? "memory" : "chip", run_sender, flow);
    start_on(flow->direction == DIRECTION_GET ? "chip" : "memory", run_receiver, flow);
  }
  simgrid_run();
  g_byte_array_append(reply, (const guint8 *)experiment->flows, sizeof experiment->flows);
  return true;
}

static Ticks causes_nothing(Flow *flow, Ticks now) {
  (void)flow, (void)now;
  return TICKS_NEVER;
}

static Arena arena;
static Waiter *to_wake;
static Group group;
static BusActor bus;
static Inbox inbox;

static void run_bus(void *data) { bus_run(data); }

static void run_on_our_bus(void *data) {
  Experiment *experiment = data;
  static Link link;
  static LinkState state;
  static Path paths[DIRECTIONS];
  static Flow flows[FLOWS];
  const bool half = experiment->duplex == DUPLEX_HALF;
  link.rates.duplex = experiment->duplex;
  state = (LinkState){.link = &link, .work_per_byte = TICKS_PER_CYCLE * FLOWS, .coupled = half};
  for (int d = 0; d < DIRECTIONS; d++) {
    link.rates.costs[d].per_byte = (Curve){1, {{1, 1.0 / BYTES_PER_CYCLE}}};
    paths[d] = (Path){d, 1, {&state}, {1}, 1U << d, half ? 3U : 1U << d};
  }
  if (experiment->every_event) runtime_start_clock();
  group = (Group){experiment->every_event, runtime_now(), .bus = &bus.waiter, .to_wake = &to_wake, .arena = &arena};
  bus = (BusActor){.group = &group,
                   .ticks_per_cycle = TICKS_PER_CYCLE,
                   .on_end = causes_nothing,
                   .pause = TICKS_NEVER,
                   .due = TICKS_NEVER};
  inbox.group = &group;
  for (int f = 0; f < FLOWS; f++) {
    RandomFlow *flow = &experiment->flows[f];
    flows[f] = (Flow){.done.subject = flow,
                      .inbox = &inbox,
                      .work = flow->bytes * (int64_t)state.work_per_byte,
                      .path = &paths[flow->direction],
                      .demand.bytes = {1}};
    bus_carry(&bus, &flows[f], llround(flow->start * TICKS_PER_CYCLE));
  }
  runtime_spawn("bus", run_bus, &bus);
  for (int f = 0; f < FLOWS; f++) {
    const Message *message = inbox_take(&inbox);
    ((RandomFlow *)message->subject)->end = (double)message->time / TICKS_PER_CYCLE;
  }
  bus_close(&bus);
  group_flush(&to_wake);
}

START_TEST(flows_end_when_they_do_on_a_simgrid_link) {
  g_autoptr(GRand) random = g_rand_new_with_seed(_i);
  static Experiment experiment;
  experiment = (Experiment){.duplex = _i % 2 == 0 ? DUPLEX_FULL : DUPLEX_HALF, .every_event = _i / 2 % 2 == 1};
  // From a link that is mostly idle to one that all flows share.
  const int last_start = 400000 >> _i / 4 * 2;
  for (int f = 0; f < FLOWS; f++) {
    RandomFlow *flow = &experiment.flows[f];
    g_snprintf(flow->name, sizeof flow->name, "%d", f);
    flow->direction = g_rand_boolean(random) ? DIRECTION_GET : DIRECTION_PUT;
    flow->start = g_rand_int_range(random, 0, last_start);
    flow->bytes = g_rand_int_range(random, 16, 4096);
  }
  g_autoptr(GByteArray) reply = g_byte_array_new();
  ck_assert(process_call(run_on_simgrid_link, &experiment, reply, NULL));
  ck_assert(runtime_run(run_on_our_bus, &experiment));
  arena_clear(&arena);
  const RandomFlow *expected = (const RandomFlow *)reply->data;
  int slowed = 0;
  for (int f = 0; f < FLOWS; f++) {
    ck_assert_double_eq_tol(experiment.flows[f].end, expected[f].end, 1e-3);
    slowed += expected[f].end - expected[f].start > (double)expected[f].bytes / BYTES_PER_CYCLE + 1;
  }
  ck_assert_int_gt(slowed, FLOWS / 10);
}
END_TEST

Suite *bus_suite(void) {
  Suite *suite = suite_create("bus");
  TCase *tests = tcase_create("bus");
  tcase_add_loop_test(tests, flows_end_when_they_do_on_a_simgrid_link, 0, 16);
  suite_add_tcase(suite, tests);
  return suite;
}
