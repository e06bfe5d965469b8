#include "search/placement.h"

#include "base/count.h"
#include "program/homes.h"
#include "schedule/middle.h"

#include <math.h>
#include <string.h>

Home placement_home(const Platform *platform, Mode mode) {
  if (middle_check_platform(platform, "", NULL)) return HOME_MIDDLE;
  if (homes_share_scratchpad(platform) && mode != MODE_PIPELINED) return HOME_SCRATCHPAD;
  return isnan(platform->network.per_byte) || isnan(platform->network.synchronisation) ? HOME_MEMORY : HOME_DISTRIBUTED;
}

static bool is_fused_away(const Program *program, const ProgramArray *array) {
  for (int stage = array->first_stage; stage < array->last_stage; stage++)
    if (!program_fuses(program, stage)) return false;
  return true;
}

// `held` has the bytes so far for each stage. Fused stages need their room at the same time.
static bool take_room(const Program *program, const ProgramArray *array, Home home, int64_t *held) {
  const Platform *platform = program_platform(program);
  const int64_t element = home == HOME_SCRATCHPAD ? MAX(array->first_use->element, array->first_use->local_element)
                                                  : array->first_use->element;
  const int64_t whole = count_multiply(program_array_elements(array), element);
  const int64_t bytes = home == HOME_MIDDLE ? whole : homes_share_of(platform, whole);
  const int64_t room = home == HOME_MIDDLE ? platform->middle.size : platform->scratchpad.size / 2;
  int first = array->first_stage, last = array->last_stage;
  while (first > 0 && program_fuses(program, first - 1)) first--;
  while (program_fuses(program, last)) last++;
  for (int stage = first; stage <= last; stage++)
    if (count_add(held[stage], bytes) > room) return false;
  for (int stage = first; stage <= last; stage++) held[stage] += bytes;
  return true;
}

int placement_fill(Program *program) {
  const Home home = placement_home(program_platform(program), program->mode);
  g_autoptr(GHashTable) arrays = program_arrays_find(program, NULL), moved = g_hash_table_new(g_str_hash, g_str_equal);
  g_autofree int64_t *held = g_new0(int64_t, program->stage_count);
  for (int stage = 0; stage < program->stage_count && home != HOME_MEMORY; stage++) {
    Kernel *kernel = &program->stages[stage].scenario->kernel;
    for (Array *array = kernel->arrays; array < kernel->arrays + kernel->array_count; array++) {
      const ProgramArray *known = g_hash_table_lookup(arrays, array->name);
      // A pipeline holds only the live tiles, whose room is known once it is planned.
      if (known->first_use == array && program_array_can_move(known) && !is_fused_away(program, known) &&
          (program->mode == MODE_PIPELINED || take_room(program, known, home, held)))
        g_hash_table_add(moved, array->name);
      if (!g_hash_table_contains(moved, array->name)) continue;
      array->home = home;
      array->home_is_given = true;
    }
  }
  return (int)g_hash_table_size(moved);
}
