#include "compiler/emit/arguments.h"

#include <string.h>

// Returns false if an earlier one has its name and is another thing.
static bool add(GArray *arguments, Argument argument) {
  for (Argument *known = (Argument *)arguments->data; known < (Argument *)arguments->data + arguments->len; known++) {
    if (strcmp(known->name, argument.name) != 0) continue;
    known->is_written |= argument.is_written;
    if (argument.array != NULL) return argument.array->type == known->array->type;
    return known->scalar != NULL && known->scalar->type == argument.scalar->type &&
           known->scalar->size == argument.scalar->size;
  }
  g_array_append_val(arguments, argument);
  return true;
}

GArray *arguments_list(const Program *program, GError **error) {
  g_autoptr(GArray) arguments = g_array_sized_new(FALSE, FALSE, sizeof(Argument), MAX_ARRAYS);
  for (int turn = 0; turn < 2 * program->stage_count; turn++) {
    const Kernel *kernel = &program->stages[turn % program->stage_count].scenario->kernel;
    const bool of_arrays = turn < program->stage_count;
    for (int number = 0; number < (of_arrays ? kernel->array_count : kernel->scalar_count); number++) {
      const Array *array = &kernel->arrays[number];
      const Scalar *scalar = &kernel->scalars[number];
      const Argument argument = of_arrays ? (Argument){array->name, array, NULL, array->direction == DIRECTION_PUT}
                                          : (Argument){scalar->name, NULL, scalar, false};
      if (add(arguments, argument)) continue;
      error_format(error, ERROR_INPUT, "kernel.%s.%s: elsewhere this name has another type or value",
                   of_arrays ? "arrays" : "scalars", argument.name);
      program_name_stage(program, turn % program->stage_count, error);
      return NULL;
    }
  }
  return g_steal_pointer(&arguments);
}
