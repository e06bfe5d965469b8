#include "machine/host.h"

#include "machine/core.h"
#include "machine/launch.h"

static void report(LaunchResult result, Simulation *simulation) {
  simulation->makespan_cycles = (double)result.duration;
  simulation->margin_cycles = result.margin * simulation->makespan_cycles;
  simulation->extrapolated = result.extrapolated;
  for (int activity = 0; activity < ACTIVITIES; activity++)
    simulation->activity_cycles[activity] = (double)result.spent[activity];
  for (int direction = 0; direction < DIRECTIONS; direction++)
    simulation->bus_busy_cycles[direction] = (double)result.bus_busy[direction];
}

static void resume(Core *controller, const LaunchResult *inner) {
  launch_resume(controller->launch, controller->time);
  core_collect(controller, inner);
  core_notify(controller, controller->awaited, controller->time);
}

// Returns whether that was a stage of the sequence.
static bool collect(Machine *machine, Launch *launch) {
  const LaunchResult result = launch_result(launch, 0);
  Core *controller = launch->controller;
  if (machine->observer != NULL) machine->observer->ended(machine->observer->context, launch, &result);
  for (int s = 0; controller == NULL && s < launch->stage->launched_together; s++)
    report(launch_result(launch, s), &machine->results[launch->stage + s - machine->topology->stages]);
  // The list may still hold actors of this launch.
  group_flush(&machine->to_wake);
  g_ptr_array_remove_fast(machine->launches, launch);
  if (controller != NULL) resume(controller, &result);
  return controller == NULL;
}

static void launch_inner(Machine *machine, Core *controller) {
  const Timebase timebase = timebase_choose(machine->topology, controller->awaited, controller->plan->steps);
  if (timebase.timeless)
    resume(controller, &(LaunchResult){0});
  else
    launch_start(machine, controller->awaited, &timebase, controller);
}

static void run_stage(Machine *machine, const Stage *stage) {
  const Timebase timebase = timebase_choose(machine->topology, stage, 1);
  if (timebase.timeless) return;
  launch_start(machine, stage, &timebase, NULL);
  for (;;) {
    const Message *message = inbox_take(&machine->inbox);
    if (message->kind == MESSAGE_LAUNCH)
      launch_inner(machine, message->subject);
    else if (collect(machine, message->subject))
      return;
  }
}

void host_run(void *data) {
  Machine *machine = data;
  for (int s = 0; s < machine->topology->sequence_length; s++) machine->results[s] = (Simulation){0};
  for (int s = 0; s < machine->topology->sequence_length; s += machine->topology->stages[s].launched_together) {
    const int64_t earlier_steps = machine->simulated_steps;
    run_stage(machine, &machine->topology->stages[s]);
    machine->results[s].simulated_steps = machine->simulated_steps - earlier_steps;
  }
  machine->completed = true;
}
