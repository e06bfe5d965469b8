#include "shortcuts/simulate.h"

#include "machine/machine.h"
#include "machine/recorder.h"
#include "shortcuts/steady_state.h"
#include "shortcuts/symmetry.h"

// An inner stage starts afresh each time, on links of its own, so all its launches come to the same result.
typedef struct {
  bool known;
  LaunchResult result;
} Memo;

static Memo *memo_of(void *memos, const Launch *launch, const Stage *stage) {
  return (Memo *)memos + (stage - launch->machine->topology->stages);
}

static const LaunchResult *recall(void *memos, const Core *controller, const Stage *inner) {
  const Launch *launch = controller->launch;
  const Memo *memo = memo_of(memos, launch, inner);
  if (!memo->known) return NULL;
  return !is_recorded(launch) || recorder_misses(launch, controller->time, memo->result.duration) ? &memo->result
                                                                                                  : NULL;
}

static void remember(void *memos, const Launch *launch, const LaunchResult *result) {
  if (!launch->cut_short) *memo_of(memos, launch, launch->stage) = (Memo){true, *result};
}

bool simulate_topology(const Topology *topology, const MachineOptions *options, Simulation *results, GError **error) {
  if (options->every_event) return machine_run(topology, options, NULL, results, error);
  g_autofree Memo *memos = g_new0(Memo, topology->stage_count);
  const Observer observer = {.context = memos,
                             .classify = symmetry_classes,
                             .recall = recall,
                             .launched = steady_state_start,
                             .step_begun = steady_state_wants_look,
                             .paused = steady_state_look,
                             .ended = remember};
  return machine_run(topology, options, &observer, results, error);
}
