#include "machine/launch.h"

#include "machine/assemble.h"
#include "machine/core.h"
#include "machine/dma.h"
#include "machine/recorder.h"
#include "machine/scratchpad.h"
#include "schedule/precedence.h"

// When actors run ahead, SimGrid's clock sets no limit. This leaves room for any single step.
#define LAST_TICK (INT64_C(1) << 61)

static void close_actors(Launch *launch) {
  bus_close(&launch->bus);
  inbox_close(&launch->dma_inbox);
  for (int actor = 0; actor < MAX_CLUSTER_ACTORS; actor++) inbox_close(&launch->cluster_actors[actor].inbox);
}

// The host may free the launch as soon as it is woken, so this is an actor's last use of it.
static void end_actor(Launch *launch) {
  Machine *machine = launch->machine;
  if (--launch->living_actors == 0) inbox_post(&machine->inbox, &launch->ended, 0);
  group_flush(&machine->to_wake);
}

static void run_bus(void *data) {
  Launch *launch = data;
  bus_run(&launch->bus);
  end_actor(launch);
}

static void run_scratchpad(void *data) {
  Cluster *cluster = data;
  scratchpad_run(cluster);
  end_actor(cluster->launch);
}

static void run_dma(void *launch) {
  dma_run(launch);
  end_actor(launch);
}

// A cluster's actor runs the programs of its cores, each as far as it can go.
static void run_cluster(void *data) {
  ClusterActor *actor = data;
  Launch *launch = actor->launch;
  for (Message *message; (message = inbox_take(&actor->inbox)) != NULL;) {
    core_resume(message->subject, message->time);
    if (launch->ended_cores == launch->core_count) close_actors(launch);
  }
  end_actor(launch);
}

static void tell_observer(void *data) {
  const Launch *launch = data;
  launch->machine->observer->paused(launch->observed);
}

static void stop_after_window(void *data) {
  Launch *launch = data;
  if (!recorder_finish(launch)) return;
  launch->cut_short = true;
  if (launch->controller != NULL) {
    close_actors(launch);
    return;
  }
  launch->machine->completed = true;
  runtime_stop();
}

// With `every_event`, the launch's `time` is the next tick on SimGrid's clock.
static void set_clock(Launch *launch, Ticks time) {
  launch->last_tick = LAST_TICK;
  if (!launch->group.every_event) return;
  runtime_start_clock();
  launch->group.origin = runtime_now() - time;
  launch->last_tick = launch->machine->last_tick - launch->group.origin;
}

void launch_resume(Launch *launch, Ticks time) {
  Group *group = &launch->group;
  set_clock(launch, time);
  group->held = false;
  group_wake(group, &launch->bus.waiter);
  group_wake(group, &launch->dma_inbox.waiter);
}

static void choose_workers(Launch *launch) {
  const Observer *observer = launch_is_plain(launch) ? launch->machine->observer : NULL;
  const int64_t workers = launch->plan->workers;
  int64_t *stand_ins = observer != NULL && is_recorded(launch) ? arena_new(&launch->arena, int64_t, workers) : NULL;
  for (int s = 0; s < launch->stage->launched_together; s++)
    launch->stages[s] =
        (struct LaunchedStage){.classes = observer != NULL ? observer->classify(launch->stage, stand_ins)
                                                           : classes_of_single_workers(launch->stage[s].plan),
                               .costed_steps = g_hash_table_new(NULL, NULL)};
  if (is_recorded(launch)) recorder_start(launch, stand_ins);
}

static void spawn_actors(Launch *launch) {
  const int64_t cluster_actors = MIN(launch->cluster_count, MAX_CLUSTER_ACTORS);
  launch->dma_inbox.group = &launch->group;
  for (int actor = 0; actor < MAX_CLUSTER_ACTORS; actor++)
    launch->cluster_actors[actor] = (ClusterActor){launch, {.group = &launch->group}};
  // Each scratchpad has work from the start, so the bus waits until all have let their cores start.
  launch->group.busy = launch->cluster_count;
  launch->living_actors = launch->cluster_count + cluster_actors + 2;
  for (int64_t c = 0; c < launch->cluster_count; c++) runtime_spawn("scratchpad", run_scratchpad, &launch->clusters[c]);
  // SimGrid runs actors in this order. Messages go round in it too, and so each is taken in the pass that posts it.
  runtime_spawn("dma", run_dma, launch);
  for (int actor = 0; actor < cluster_actors; actor++)
    runtime_spawn("cluster", run_cluster, &launch->cluster_actors[actor]);
  runtime_spawn("bus", run_bus, launch);
}

void launch_start(Machine *machine, const Stage *stage, const Timebase *timebase, Core *controller) {
  Launch *launch = g_new(Launch, 1);
  *launch = (Launch){.machine = machine,
                     .stage = stage,
                     .plan = stage->plan,
                     .controller = controller,
                     .timebase = *timebase,
                     .stages = g_new0(struct LaunchedStage, stage->launched_together),
                     .prerequisites = stage->precedence != NULL ? g_array_new(FALSE, FALSE, sizeof(TransferId)) : NULL,
                     .ended = {.kind = MESSAGE_ENDED, .subject = launch}};
  g_ptr_array_add(machine->launches, launch);
  launch->group = (Group){.every_event = machine->options->every_event,
                          .bus = &launch->bus.waiter,
                          .to_wake = &machine->to_wake,
                          .arena = &launch->arena};
  if (controller != NULL)
    launch->epoch = timebase_cycles(&controller->launch->timebase, controller->launch->skipped + controller->time);
  set_clock(launch, 0);
  choose_workers(launch);
  assemble(launch);
  launch->bus.on_end = dma_free_channel;
  launch->bus.on_pause = tell_observer;
  launch->bus.context = launch;
  launch->bus.on_round = is_recorded(launch) ? stop_after_window : NULL;
  launch->leader = launch->cores;
  if (machine->observer != NULL && launch_is_plain(launch)) launch->observed = machine->observer->launched(launch);
  spawn_actors(launch);
}

LaunchResult launch_result(const Launch *launch, int stage) {
  const Core *const first = launch->stages[stage].cores, *last = first;
  for (const Core *core = first; core < first + launch->stages[stage].classes->len; core++)
    if (core->ended > last->ended) last = core;
  const Timebase *timebase = &launch->timebase;
  const LongTicks duration = launch->cut_short ? launch->skipped + launch->bus.now : last->ended;
  LaunchResult result = {.duration = timebase_cycles(timebase, duration),
                         .margin = launch->inner_margin + launch->margin_ticks / (double)MAX(duration, 1),
                         .extrapolated = launch->extrapolated};
  for (int activity = 0; activity < ACTIVITIES; activity++)
    result.spent[activity] = timebase_cycles(timebase, last->spent[activity]);
  for (int direction = 0; direction < DIRECTIONS; direction++)
    result.bus_busy[direction] = timebase_cycles(timebase, launch->reported_link->busy[direction]);
  return result;
}

void launch_free(void *data) {
  Launch *launch = data;
  for (int s = 0; s < launch->stage->launched_together; s++) {
    g_clear_pointer(&launch->stages[s].classes, g_array_unref);
    g_clear_pointer(&launch->stages[s].costed_steps, g_hash_table_unref);
  }
  g_free(launch->stages);
  g_clear_pointer(&launch->prerequisites, g_array_unref);
  arena_clear(&launch->arena);
  g_free(launch);
}
