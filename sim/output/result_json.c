#include "output/result_json.h"

#include "scenario/program_write.h"
#include "scenario/write.h"

static json_t *array_json(const Array *array, const ArrayPlan *plan) {
  const bool read = plan->direction == DIRECTION_GET;
  json_t *object = json_pack("{s:s, s:s}", "name", array->name, "access", read ? "read" : "write");
  json_object_set_new(object, "array_bytes", json_integer(plan->bytes));
  json_object_set_new(object, "read_bytes", json_integer(read ? plan->moved_bytes : 0));
  json_object_set_new(object, "written_bytes", json_integer(read ? 0 : plan->moved_bytes));
  json_object_set_new(object, "refetched_bytes",
                      plan->refetched_bytes == NOT_COUNTED ? json_null() : json_integer(plan->refetched_bytes));
  json_object_set_new(object, "commands", json_integer(plan->commands));
  json_object_set_new(object, "lines", json_integer(plan->lines));
  json_object_set_new(object, "buffers", json_integer(plan->buffers));
  json_object_set_new(object, "buffer_bytes", json_integer(plan->buffer_bytes));
  return object;
}

static json_t *arrays_json(const Scenario *scenario, const Result *result) {
  json_t *arrays = json_array();
  for (int a = 0; result->tiles > 0 && a < result->array_count; a++)
    json_array_append_new(arrays, array_json(&scenario->kernel.arrays[result->arrays[a].source], &result->arrays[a]));
  return arrays;
}

json_t *result_json_details(const Scenario *scenario, const Result *result) {
  return json_pack("{s:o, s:o}", "arrays", arrays_json(scenario, result), "resolved", scenario_to_json(scenario));
}

json_t *result_json_of_program(const ProgramResult *whole, const Result *result, int stage) {
  const Groups *groups = &whole->groups;
  json_t *arrays =
      result->tiles > 0 ? arrays_json(groups->at[groups_find(groups, stage)].scenario, result) : json_array();
  return json_pack("{s:o, s:o*}", "arrays", arrays, "resolved",
                   stage == NO_STAGE ? program_to_json(groups->program) : NULL);
}
