#include "support/step_interference.h"

#include "support/nest_execution.h"

// Who has touched an element.
typedef struct {
  int64_t step, tile; // counted from 1; 0 for nobody
  bool several_steps, several_tiles, written;
} Users;

static void note_step(const Plan *plan, int64_t position, int64_t tile_number, Users *users) {
  const Kernel *kernel = &plan->given->kernel;
  Tile tile;
  plan_tile(plan, position, &tile);
  g_autoptr(GArray) iterations = list_iterations(kernel, &tile);
  for (guint i = 0; i < iterations->len; i++)
    for (const Array *array = kernel->arrays; array < kernel->arrays + kernel->array_count; array++) {
      const bool is_sum = accumulates(kernel, array->name) && find_written(kernel, array->name)->reference_count == 0;
      g_autoptr(GArray) elements = list_touched(kernel, array, &g_array_index(iterations, Iteration, i));
      for (guint e = 0; e < elements->len; e++) {
        Users *of = &users[g_array_index(elements, int, e)];
        of->several_steps |= of->step != 0 && of->step != position + 1 && !is_sum;
        of->several_tiles |= of->tile != 0 && of->tile != tile_number;
        of->written |= array->direction == DIRECTION_PUT;
        of->step = position + 1;
        of->tile = tile_number;
      }
    }
}

static bool puts_only_its_own(const Plan *plan, int a, int64_t first, int64_t last, int64_t tile, const Users *users) {
  const Array *array = &plan->scenario->kernel.arrays[a];
  Box box, other;
  plan_box(plan, last, a, &box);
  for (int64_t position = first; position < last; position++) {
    plan_box(plan, position, a, &other);
    box_join(array, &box, &other);
  }
  g_autoptr(GArray) elements = g_array_new(FALSE, FALSE, sizeof(int));
  list_box(array, &box, elements);
  for (const int *element = (int *)elements->data; element < (int *)elements->data + elements->len; element++)
    if (!users[*element].written || users[*element].tile != tile) return false;
  return true;
}

bool execution_steps_interfere(const Plan *plan) {
  g_autofree Users *users = g_new0(Users, ELEMENTS);
  bool interfere = false;
  for (int64_t position = 0, tile = 1, first = 0; position < plan->steps; position++) {
    Step step;
    plan_step_at(plan, position, 1, &step);
    note_step(plan, position, tile, users);
    if (!step.ends_tile) continue;
    for (int a = 0; a < plan->scenario->kernel.array_count; a++)
      interfere |= plan->scenario->kernel.arrays[a].direction == DIRECTION_PUT &&
                   !puts_only_its_own(plan, a, first, position, tile, users);
    first = position + 1;
    tile++;
  }
  for (const Users *of = users; of < users + ELEMENTS; of++)
    interfere |= of->written && (of->several_steps || of->several_tiles);
  return interfere;
}
