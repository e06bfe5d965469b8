#include "shortcuts/simulate.h"

#include "machine/machine.h"
#include "machine/recorder.h"
#include "shortcuts/steady_state.h"
#include "shortcuts/symmetry.h"

// An inner stage starts afresh each time, on links of its own, so all its launches come to the same result.
typedef struct {
  bool known;
  LaunchResult result;
} Replay;

static Replay *replay_of(void *replays, const Launch *launch, const Stage *stage) {
  return (Replay *)replays + (stage - launch->machine->topology->stages);
}

static const LaunchResult *recall(void *replays, const Core *controller, const Stage *inner) {
  const Launch *launch = controller->launch;
  const Replay *replay = replay_of(replays, launch, inner);
  if (!replay->known) return NULL;
  return !is_recorded(launch) || recorder_misses(launch, controller->time, replay->result.duration) ? &replay->result
                                                                                                    : NULL;
}

static void remember(void *replays, const Launch *launch, const LaunchResult *result) {
  if (!launch->cut_short) *replay_of(replays, launch, launch->stage) = (Replay){true, *result};
}

bool simulate_topology(const Topology *topology, const MachineOptions *options, Simulation *results, GError **error) {
  if (options->every_event) return machine_run(topology, options, NULL, results, error);
  g_autofree Replay *replays = g_new0(Replay, topology->stage_count);
  const Observer observer = {.context = replays,
                             .classify = symmetry_classes,
                             .recall = recall,
                             .launched = steady_state_start,
                             .step_begun = steady_state_wants_look,
                             .paused = steady_state_look,
                             .ended = remember};
  return machine_run(topology, options, &observer, results, error);
}
