#include "machine/host.h"

#include "machine/core.h"
#include "machine/launch.h"

static void report(const Launch *launch, const LaunchResult *result, Simulation *simulation) {
  const Timebase *timebase = &launch->timebase;
  simulation->makespan_cycles = timebase_cycles(timebase, result->duration);
  simulation->margin_cycles = result->margin * simulation->makespan_cycles;
  simulation->extrapolated = result->extrapolated;
  for (int activity = 0; activity < ACTIVITIES; activity++)
    simulation->activity_cycles[activity] = timebase_cycles(timebase, result->spent[activity]);
  for (int direction = 0; direction < DIRECTIONS; direction++)
    simulation->bus_busy_cycles[direction] = timebase_cycles(timebase, result->bus_busy[direction]);
}

// Returns whether that was a stage of the sequence.
static bool collect(Machine *machine, Launch *launch) {
  const LaunchResult result = launch_result(launch);
  Core *controller = launch->controller;
  if (machine->observer != NULL) machine->observer->ended(machine->observer->context, launch, &result);
  if (controller == NULL) report(launch, &result, &machine->results[launch->stage - machine->topology->stages]);
  // The list may still hold actors of this launch.
  group_flush(&machine->to_wake);
  const Stage *stage = launch->stage;
  g_ptr_array_remove_fast(machine->launches, launch);
  if (controller == NULL) return true;
  core_collect(controller, &result);
  core_notify(controller, stage, controller->time);
  group_release(&controller->launch->group);
  return false;
}

static void run_stage(Machine *machine, const Stage *stage) {
  const Timebase timebase = timebase_choose(machine->topology, stage);
  if (timebase.timeless) return;
  launch_start(machine, stage, &timebase, NULL);
  for (;;) {
    const Message *message = inbox_take(&machine->inbox);
    if (message->kind == MESSAGE_LAUNCH) {
      Core *controller = message->subject;
      launch_start(machine, controller->awaited, &timebase, controller);
    } else if (collect(machine, message->subject)) {
      return;
    }
  }
}

void host_run(void *data) {
  Machine *machine = data;
  for (int s = 0; s < machine->topology->sequence_length; s++) {
    const int64_t earlier_steps = machine->simulated_steps;
    machine->results[s] = (Simulation){0};
    run_stage(machine, &machine->topology->stages[s]);
    machine->results[s].simulated_steps = machine->simulated_steps - earlier_steps;
  }
  machine->completed = true;
}
