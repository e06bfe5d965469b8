#include "result/launch_plans.h"

#include "base/count.h"
#include "program/homes.h"
#include "program/live_tiles.h"
#include "scenario/kernel.h"
#include "schedule/loaded_latency.h"
#include "shortcuts/simulate.h"
#include "topology/chip.h"

#include <inttypes.h>
#include <string.h>

static bool check_stage(const Scenario *scenario, const Scenario *first_on_chip, GError **error) {
  if (scenario->schedule.access != ACCESS_DMA)
    return error_set(error, ERROR_INFEASIBLE, "schedule.access: pipelined stages move their data by DMA");
  if (scenario->schedule.uses_middle)
    return error_set(error, ERROR_INFEASIBLE, "schedule.middle.tile: pipelined stages have no middle tiles");
  return first_on_chip == NULL || !kernel_has_home(&scenario->kernel, HOME_MIDDLE) ||
         scenario->platform.middle.is_network == first_on_chip->platform.middle.is_network ||
         error_set(error, ERROR_INFEASIBLE,
                   "kernel.arrays: a pipeline cannot use both distributed arrays and the middle memory");
}

// The stage and the box by which the intermediate is written, if each of its tiles is put just once.
static bool find_only_put(const LaunchPlans *plans, const Groups *groups, const ProgramArray *array, int *stage,
                          int *a) {
  if (!program_array_is_intermediate(array) || array->first_writer != array->last_writer) return false;
  const Plan *plan = &plans->at[ *stage = groups_find(groups, array->first_writer)].outer;
  int boxes = 0;
  for (int box = 0; box < plan->scenario->kernel.array_count; box++) {
    if (strcmp(plan->scenario->kernel.arrays[box].name, array->first_use->name) != 0) continue;
    *a = box;
    boxes++;
  }
  return boxes == 1 && !plan->spills;
}

static bool is_used(const LaunchPlans *plans, const char *name) {
  for (const Plans *each = plans->at; each < plans->at + plans->count; each++)
    if (kernel_writes(&each->scenario->kernel, name) || kernel_find_read(&each->scenario->kernel, name) != NULL)
      return true;
  return false;
}

// Adds the room of each array that lies in the middle memory, or is distributed.
static bool count_rooms(LaunchPlans *plans, const Groups *groups, int64_t rooms[HOME_DISTRIBUTED + 1], GError **error) {
  g_autoptr(StepRanks) ranks = NULL;
  GHashTableIter each;
  void *value;
  g_hash_table_iter_init(&each, groups->arrays);
  while (g_hash_table_iter_next(&each, NULL, &value)) {
    const ProgramArray *array = value;
    const Home home = homes_find(groups, array);
    if ((home != HOME_MIDDLE && home != HOME_DISTRIBUTED) || !is_used(plans, array->first_use->name)) continue;
    int64_t bytes = count_multiply(program_array_elements(array), array->first_use->element);
    int stage, a = 0;
    if (find_only_put(plans, groups, array, &stage, &a)) {
      if (ranks == NULL && (ranks = step_ranks_new(plans->precedence, error)) == NULL) return false;
      const int64_t live = live_tiles_assign(plans->precedence, ranks, stage, a);
      bytes = MIN(bytes, live);
    }
    rooms[home] = count_add(rooms[home], bytes);
  }
  return true;
}

// The buffers in the fullest scratchpad, which the cores of several stages may share.
static int64_t count_buffers(const LaunchPlans *plans) {
  int64_t most = 0, bytes = 0, cluster = 0;
  for (int stage = 0; stage < plans->count; stage++) {
    const Plan *plan = &plans->at[stage].outer;
    for (int64_t worker = 0; worker < plan->workers; worker++) {
      const int64_t own = precedence_share(plans->precedence, stage, worker)->cluster;
      bytes = count_add(own == cluster && plan->scenario->platform.scratchpad.scope == SCOPE_CLUSTER ? bytes : 0,
                        plan->worker_bytes);
      most = MAX(most, bytes);
      cluster = own;
    }
  }
  return most;
}

static bool check_capacity(LaunchPlans *plans, const Groups *groups, GError **error) {
  const Platform *platform = program_platform(groups->program);
  int64_t rooms[HOME_DISTRIBUTED + 1] = {0};
  if (!count_rooms(plans, groups, rooms, error)) return false;
  const int64_t buffers = count_buffers(plans), live = homes_share_of(platform, rooms[HOME_DISTRIBUTED]);
  plans->scratchpad_bytes = count_add(buffers, live);
  plans->middle_bytes = rooms[HOME_MIDDLE];
  if (plans->scratchpad_bytes > platform->scratchpad.size)
    return error_set(error, ERROR_INFEASIBLE,
                     "platform.scratchpad.size: the pipeline needs %" PRId64 " bytes for buffers and %" PRId64
                     " for distributed arrays, but the scratchpad has %" PRId64,
                     buffers, live, platform->scratchpad.size);
  return plans->middle_bytes <= platform->middle.size ||
         error_set(error, ERROR_INFEASIBLE,
                   "platform.middle.size: the pipeline's arrays there need %" PRId64 " bytes, but it has %" PRId64,
                   plans->middle_bytes, platform->middle.size);
}

bool launch_plans_init(LaunchPlans *plans, const Groups *groups, int first, GError **error) {
  const int count = groups_are_pipelined(groups) ? groups->count : 1;
  g_autofree Plan **outer = g_new(Plan *, count);
  const Scenario *on_chip = NULL;
  *plans = (LaunchPlans){.at = g_new(Plans, count)};
  for (const StageGroup *group = groups->at + first; plans->count < count; group++) {
    if (on_chip == NULL && kernel_has_home(&group->scenario->kernel, HOME_MIDDLE)) on_chip = group->scenario;
    outer[plans->count] = &plans->at[plans->count].outer;
    if ((count > 1 && !check_stage(group->scenario, on_chip, error)) ||
        !plans_init(&plans->at[plans->count++], group->scenario, error))
      return program_name_stage(groups->program, group->last, error);
  }
  if (count == 1) return true;
  loaded_latency_share(outer, count);
  plans->precedence = precedence_new((const Plan *const *)outer, count);
  return check_capacity(plans, groups, error);
}

void launch_plans_clear(LaunchPlans *plans) {
  g_clear_pointer(&plans->precedence, precedence_free);
  for (int stage = 0; stage < plans->count; stage++) plans_clear(&plans->at[stage]);
  g_free(plans->at);
}

Topology *launch_plans_topology(const LaunchPlans *plans) {
  return plans->precedence != NULL ? chip_topology_of_pipeline(plans->precedence) : plans_topology(plans->at);
}

bool launch_plans_simulate(LaunchPlans *plans, const MachineOptions *options, Simulation *simulations, GError **error) {
  g_autofree Topology *topology = plans->count > 1 ? launch_plans_topology(plans) : NULL;
  if (!(topology != NULL ? simulate_topology(topology, options, simulations, error)
                         : plans_simulate(plans->at, options, simulations, error)))
    return false;
  const Simulation *last = simulations;
  for (int stage = 1; stage < plans->count; stage++)
    if (simulations[stage].makespan_cycles >= last->makespan_cycles) last = &simulations[stage];
  simulations[plans->count] = *last;
  simulations[plans->count].simulated_steps = simulations->simulated_steps;
  return true;
}
