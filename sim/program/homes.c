#include "program/homes.h"

#include "base/count.h"
#include "scenario/kernel.h"
#include "schedule/cost.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

int64_t homes_share_of(const Platform *platform, int64_t bytes) {
  return count_divide_up(bytes, platform->clusters * (platform->scratchpad.scope == SCOPE_CORE ? platform->cores : 1));
}

Home homes_find(const Groups *groups, const ProgramArray *array) {
  const bool passes = array->first_writer != NO_STAGE &&
                      groups_find(groups, array->first_stage) < groups_find(groups, array->last_stage);
  return array->home == HOME_SCRATCHPAD && groups_are_pipelined(groups) && passes ? HOME_DISTRIBUTED : array->home;
}

static bool use_network(Platform *platform, GError **error) {
  const char *const purpose = "a distributed array moves over the network";
  const double per_byte = platform->network.per_byte;
  // Each core has a link of its own, so a transfer's rate does not depend on the others.
  // Only the lower bound reads this setup. A command pays that of its own direction.
  platform->middle =
      (Middle){.size = COUNT_OVERFLOW - 1,
               .per_byte = {2, {{1, per_byte}, {INT32_MAX, per_byte}}},
               .setup = fmin(platform->dma.costs[DIRECTION_GET].setup, platform->dma.costs[DIRECTION_PUT].setup),
               .latency = platform->network.synchronisation,
               .is_network = true};
  return cost_need(per_byte, "platform.network.per_byte", purpose, error) &&
         cost_need(platform->network.synchronisation, "platform.network.synchronisation", purpose, error);
}

static bool lower_homes(const Groups *groups, Scenario *scenario, GError **error) {
  Kernel *kernel = &scenario->kernel;
  const Array *distributed = NULL, *in_middle = NULL;
  for (Array *array = kernel->arrays; array < kernel->arrays + kernel->array_count; array++) {
    if (array->route != NULL) continue;
    const ProgramArray *known = groups_array(groups, array->name);
    const Home home = homes_find(groups, known);
    if (home == HOME_DISTRIBUTED) distributed = array;
    if (home == HOME_MIDDLE) in_middle = array;
    array->home = home == HOME_DISTRIBUTED ? HOME_MIDDLE : home;
    array->room_is_reserved = home == HOME_SCRATCHPAD && known->first_stage < known->last_stage &&
                              homes_share_scratchpad(&scenario->platform) && !groups_are_pipelined(groups);
  }
  if (distributed != NULL && in_middle != NULL)
    return error_set(
        error, ERROR_INFEASIBLE,
        "kernel.arrays.%s.home: one stage cannot use both distributed arrays and the middle memory, where %s lies",
        distributed->name, in_middle->name);
  return distributed == NULL || use_network(&scenario->platform, error);
}

// An intermediate takes room from its first stage to its last, and any other array throughout. A plan counts the
// arrays that it uses in the middle memory and in its cores' own scratchpads.
static void hold_room(Groups *groups, const ProgramArray *array) {
  const Platform *platform = program_platform(groups->program);
  const bool passes = program_array_is_intermediate(array);
  const int first = passes ? groups_find(groups, array->first_stage) : 0,
            last = passes ? groups_find(groups, array->last_stage) : groups->count - 1;
  const int64_t element =
      array->home == HOME_SCRATCHPAD ? array_local_element(array->first_use) : array->first_use->element;
  const int64_t bytes = count_multiply(program_array_elements(array), element);
  for (StageGroup *group = groups->at + first; group <= groups->at + last; group++) {
    const Array *use = kernel_find_array(&group->own->kernel, array->first_use->name);
    if (use == NULL ? passes && first == last : array->home != HOME_DISTRIBUTED && !use->room_is_reserved) continue;
    if (array->home == HOME_MIDDLE)
      group->held_middle = count_add(group->held_middle, bytes);
    else
      group->held_scratchpad = count_add(group->held_scratchpad, homes_share_of(platform, bytes));
  }
}

static bool leave_room(StageGroup *group, GError **error) {
  Platform *platform = &group->own->platform;
  const char *key = group->held_scratchpad >= platform->scratchpad.size                          ? "scratchpad"
                    : platform->middle.is_network || group->held_middle <= platform->middle.size ? NULL
                                                                                                 : "middle";
  if (key != NULL)
    return error_set(error, ERROR_INFEASIBLE,
                     "platform.%s.size: the arrays that lie there take %" PRId64 " bytes, and leave no room", key,
                     *key == 's' ? group->held_scratchpad : group->held_middle);
  platform->scratchpad.size -= group->held_scratchpad;
  if (!platform->middle.is_network) platform->middle.size -= group->held_middle;
  return true;
}

bool homes_apply(Groups *groups, GError **error) {
  for (StageGroup *group = groups->at; group < groups->at + groups->count; group++) {
    if (!lower_homes(groups, group->own, error)) return program_name_stage(groups->program, group->last, error);
    if (groups_are_pipelined(groups) && group->own->platform.middle.size > 0)
      group->own->platform.middle.size = COUNT_OVERFLOW - 1;
  }
  if (groups_are_pipelined(groups)) return true;
  GHashTableIter each;
  void *array;
  g_hash_table_iter_init(&each, groups->arrays);
  while (g_hash_table_iter_next(&each, NULL, &array))
    if (((const ProgramArray *)array)->home != HOME_MEMORY) hold_room(groups, array);
  for (StageGroup *group = groups->at; group < groups->at + groups->count; group++)
    if (!leave_room(group, error)) return program_name_stage(groups->program, group->last, error);
  return true;
}
