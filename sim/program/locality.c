#include "program/locality.h"

#include "scenario/kernel.h"
#include "schedule/box.h"
#include "schedule/resident.h"
#include "schedule/union.h"

#include <inttypes.h>
#include <string.h>

// The boxes of the array that the workers of one scratchpad read or write, or those of all the other workers.
static void list_boxes(const Plan *plan, const char *name, bool only_written, int64_t scratchpad, bool of_others,
                       GArray *boxes) {
  const Kernel *kernel = &plan->scenario->kernel;
  for (int64_t worker = 0; worker < plan->workers; worker++) {
    const Share share = plan_share(plan, worker);
    if (((plan->scenario->platform.scratchpad.scope == SCOPE_CORE ? worker : share.cluster) == scratchpad) == of_others)
      continue;
    for (int a = 0; a < kernel->array_count; a++)
      if (strcmp(kernel->arrays[a].name, name) == 0 && (kernel->arrays[a].direction == DIRECTION_PUT || !only_written))
        resident_list_boxes(plan, a, &share, boxes);
  }
}

// Adds the other boxes to the first.
static bool meet(GArray *boxes, const GArray *others, int dimensions) {
  const int64_t apart = union_count(boxes, dimensions) + union_count(others, dimensions);
  return union_count(g_array_append_vals(boxes, others->data, others->len), dimensions) < apart;
}

// The first scratchpad whose cores touch something that the writer has left in another, or -1.
static int64_t find_stranger(const Plan *writer, const Plan *user, const Array *array) {
  g_autoptr(GArray) touched = g_array_new(FALSE, FALSE, sizeof(Box)),
                    elsewhere = g_array_new(FALSE, FALSE, sizeof(Box));
  for (int64_t scratchpad = 0; scratchpad < user->workers; scratchpad++) {
    list_boxes(user, array->name, false, scratchpad, false, g_array_set_size(touched, 0));
    if (touched->len == 0) continue;
    list_boxes(writer, array->name, true, scratchpad, true, g_array_set_size(elsewhere, 0));
    if (elsewhere->len > 0 && meet(touched, elsewhere, array->dimensions)) return scratchpad;
  }
  return -1;
}

static bool check_pair(const Groups *groups, const StageGroup *writer, const StageGroup *user, const Array *array,
                       GError **error) {
  g_auto(Plan) written = {0}, used = {0};
  // A plan that fails is reported when its own stage is evaluated.
  if (!plan_init(&written, writer->scenario, NULL) || !plan_init(&used, user->scenario, NULL)) return true;
  const bool has_middle_tiles = writer->scenario->schedule.uses_middle || user->scenario->schedule.uses_middle;
  if (!has_middle_tiles && written.workers == 1 && used.workers == 1) return true;
  if (has_middle_tiles || !groups_array(groups, array->name)->has_one_view)
    return error_set(error, ERROR_INFEASIBLE,
                     "kernel.arrays.%s: it cannot stay in the scratchpads across a change of shape, or with middle "
                     "tiles; fuse the stages, or set its home to `distributed`",
                     array->name) ||
           program_name_stage(groups->program, user->last, error);
  const int64_t stranger = find_stranger(&written, &used, array);
  if (stranger < 0) return true;
  error_format(error, ERROR_INFEASIBLE,
               "kernel.arrays.%s: %s %" PRId64
               " uses elements that stage %s leaves in another scratchpad; give both stages the same "
               "parts of the array, or fuse them, or set its home to `distributed`",
               array->name, user->scenario->platform.scratchpad.scope == SCOPE_CORE ? "core" : "cluster", stranger,
               groups->program->stages[writer->last].name);
  return program_name_stage(groups->program, user->last, error);
}

bool locality_check(const Groups *groups, GError **error) {
  for (const StageGroup *user = groups->at; user < groups->at + groups->count && groups->count > 1; user++) {
    const Kernel *kernel = &user->scenario->kernel;
    for (const Array *array = kernel->arrays; array < kernel->arrays + kernel->array_count; array++) {
      if (array->home != HOME_SCRATCHPAD || array->room_is_reserved) continue;
      // A later stage's writes reach the next repeat.
      const StageGroup *end = groups->program->repeat > 1 ? groups->at + groups->count : user;
      for (const StageGroup *writer = groups->at; writer < end; writer++)
        if (writer != user && kernel_writes(&writer->scenario->kernel, array->name) &&
            !check_pair(groups, writer, user, array, error))
          return false;
    }
  }
  return true;
}
