#include "compiler/emit/core_code.h"

#include "base/count.h"
#include "compiler/emit/nest_code.h"
#include "scenario/c_names.h"
#include "scenario/kernel.h"

#include <inttypes.h>
#include <string.h>

// Bit a: box a moves in that direction, at that depth unless it is 0.
static uint32_t boxes_of(const Plan *plan, Direction direction, int64_t depth) {
  uint32_t boxes = 0;
  for (int a = 0; a < plan->scenario->kernel.array_count; a++)
    boxes |= (uint32_t)(plan->arrays[a].direction == direction && (depth == 0 || plan->arrays[a].depth == depth)) << a;
  return boxes;
}

// A line for each box, which calls the function with its stream and, unless `step` is NULL, its box in that step.
static void append_calls(GString *code, const EmittedStage *stage, uint32_t boxes, int indent, const char *function,
                         const char *step) {
  for (int a = 0; a < stage->kernel->array_count; a++) {
    if ((boxes >> a & 1U) == 0) continue;
    g_string_append_printf(code, "%*sdmatile_%s(&%s", indent, "", function, stage_stream(stage, a));
    if (step != NULL) g_string_append_printf(code, ", &%s.boxes[%d]", step, a);
    g_string_append(code, ");\n");
  }
}

static void append_streams(GString *code, const EmittedStage *stage) {
  int64_t tag = 0;
  for (int a = 0; a < stage->kernel->array_count; tag += stage->plan->arrays[a++].buffers) {
    const Array *array = &stage->kernel->arrays[a];
    const Box memory = stage_memory(stage, array);
    const char *stream = stage_stream(stage, a);
    int64_t shift = 0;
    for (int d = 0; d < array->dimensions; d++)
      shift = shift * memory.extent[d] + stage_shift(stage, array, d) * array->element;
    g_string_append_printf(code, "  dmatile_stream %s = {\n      .memory = {(char *)arguments->%s", stream,
                           stage_argument(stage, array->name));
    if (shift != 0 && stage->repeats > 1)
      g_string_append_printf(code, " + arguments->" REPEAT_COUNTER " * %" PRId64, shift);
    nest_code_append_box(g_string_append(code, ", "), memory.low, memory.extent, array->dimensions);
    g_string_append_printf(
        code,
        ", %d, %" PRId64 "}, .count = %" PRId64 ", .first_tag = %" PRId64
        ",\n      .buffers = dmatile_scratchpad.%s.%s, .buffer_bytes = sizeof dmatile_scratchpad.%s.%s[0]};\n",
        array->dimensions, array->element, stage->plan->arrays[a].buffers, tag, stage->name, stream, stage->name,
        stream);
  }
}

// The gets of one depth follow a step of their own, which runs so far ahead.
static void append_gets(GString *prologue, GString *loop, const EmittedStage *stage, int64_t depth) {
  const uint32_t boxes = boxes_of(stage->plan, DIRECTION_GET, depth);
  if (depth == 1) {
    append_calls(loop, stage, boxes, 4, "fetch", "step");
    return;
  }
  g_autofree char *suffix = g_strdup_printf("_%" PRId64, depth - 1);
  const char *ahead = identifier_for(stage->identifiers, "step", "ahead", suffix);
  g_string_append_printf(prologue,
                         "\n  /* The prologue gets what the first steps need. */\n  dmatile_step %s = step;\n"
                         "  for (; %s.number < dmatile_min(%" PRId64
                         ", share->steps); dmatile_advance(nest, share, &%s)) {\n",
                         ahead, ahead, depth - 1, ahead);
  append_calls(prologue, stage, boxes, 4, "fetch", ahead);
  g_string_append(prologue, "  }\n");
  g_string_append_printf(loop, "    if (%s.number < share->steps) {\n", ahead);
  append_calls(loop, stage, boxes, 6, "fetch", ahead);
  g_string_append_printf(loop, "      dmatile_advance(nest, share, &%s);\n    }\n", ahead);
}

// In a rectangle, an output tile's first step computes all of its box. Under affine bounds, later steps may add to it.
static void append_old_values(GString *code, const EmittedStage *stage, int put) {
  const Kernel *kernel = stage->kernel;
  const bool may_grow = kernel_is_bounded(kernel) && stage->plan->level_count > stage->plan->output_levels;
  for (int a = 0; a < kernel->array_count; a++)
    if (kernel->arrays[a].direction == DIRECTION_GET && strcmp(kernel->arrays[a].name, kernel->arrays[put].name) == 0)
      g_string_append_printf(code, "    %sdmatile_copy_old(&%s, &%s, %s);\n",
                             may_grow ? "" : "if (step.begins_output) ", stage_stream(stage, put),
                             stage_stream(stage, a), may_grow ? "step.begins_output" : "1");
  if (may_grow && kernel_find_read(kernel, kernel->arrays[put].name) != NULL)
    g_string_append_printf(code, "    dmatile_join(&%s.last, step.begins_output, step.boxes[%d]);\n",
                           stage_stream(stage, put), put);
}

static void append_outputs(GString *code, const EmittedStage *stage, uint32_t puts) {
  int reductions = 0;
  for (int loop = 0; loop < stage->kernel->loop_count; loop++) reductions += stage->plan->reduces[loop];
  g_string_append(code, "    if (step.begins_output) {\n");
  const bool has_own_box = kernel_is_bounded(stage->kernel) && reductions > 0;
  if (has_own_box)
    g_string_append_printf(code, "      const dmatile_step output = dmatile_whole_output(nest, share, step, %d);\n",
                           reductions);
  append_calls(code, stage, puts, 6, "take", has_own_box ? "output" : "step");
  g_string_append(code, "    }\n");
  for (int a = 0; a < stage->kernel->array_count; a++)
    if ((puts >> a & 1U) != 0) append_old_values(code, stage, a);
}

void core_code_append(GString *code, const EmittedStage *stage, const char *call) {
  const Plan *plan = stage->plan;
  const uint32_t puts = boxes_of(plan, DIRECTION_PUT, 0);
  g_string_append_printf(
      code,
      "static void dmatile_%s_core(int core, const void *given) {\n  const dmatile_arguments *arguments = given;\n"
      "  const dmatile_nest *nest = &dmatile_%s_nest;\n  const dmatile_share *share = &dmatile_%s_shares[core];\n",
      stage->name, stage->name, stage->name);
  append_streams(code, stage);
  g_string_append(code, "  dmatile_step step = dmatile_first_step(nest, share);\n");
  g_autoptr(GString) loop = g_string_new("\n  while (step.number < share->steps) {\n");
  for (int a = 0; a < stage->kernel->array_count; a++)
    if (g_bit_nth_lsf(boxes_of(plan, DIRECTION_GET, plan->arrays[a].depth), -1) == a)
      append_gets(code, loop, stage, plan->arrays[a].depth);
  append_calls(g_string_append(code, loop->str), stage, boxes_of(plan, DIRECTION_GET, 0), 4, "await", "step");
  if (puts != 0) append_outputs(code, stage, puts);
  g_string_append_printf(code, "    %s\n    dmatile_advance(nest, share, &step);\n", call);
  if (puts != 0) {
    append_calls(g_string_append(code, "    if (step.begins_output) { /* so the one before is complete */\n"), stage,
                 puts, 6, "store", NULL);
    append_calls(code, stage, boxes_of(plan, DIRECTION_PUT, 1), 6, "drain", NULL);
    g_string_append(code, "    }\n");
  }
  g_string_append(code, puts != 0 ? "  }\n\n  /* The epilogue waits for the last puts. */\n" : "  }\n");
  append_calls(code, stage, puts, 2, "drain", NULL);
  g_string_append(code, "}\n\n");
}

// Without a type, the widest one that divides the element gives the buffer its alignment.
static int64_t unit_of(const Array *array) {
  return array->type > 0 ? array->element : count_common_divisor(array->element, 8);
}

int64_t core_code_append_buffers(GString *code, const EmittedStage *stage) {
  static const char *const UNITS[] = {
      [1] = "unsigned char", [2] = "unsigned short", [4] = "unsigned int", [8] = "unsigned long long"};
  const Kernel *kernel = stage->kernel;
  int64_t buffers = 0;
  g_string_append(code, "  struct {\n");
  // The widest come first, so that no padding lies between them.
  for (uint32_t written = 0, turn = 0; (int)turn < kernel->array_count; turn++) {
    int a = -1;
    for (int other = 0; other < kernel->array_count; other++)
      if ((written >> other & 1U) == 0 && (a < 0 || unit_of(&kernel->arrays[other]) > unit_of(&kernel->arrays[a])))
        a = other;
    written |= 1U << MAX(a, 0);
    const Array *array = &kernel->arrays[a];
    const ArrayPlan *planned = &stage->plan->arrays[a];
    g_string_append_printf(code, "    %s %s[%" PRId64 "][%" PRId64 "];\n",
                           array->type > 0 ? C_TYPES[array->type] : UNITS[unit_of(array)], stage_stream(stage, a),
                           planned->buffers, count_divide_up(planned->buffer_bytes, unit_of(array)));
    buffers += planned->buffers;
  }
  g_string_append_printf(code, "  } %s;\n", stage->name);
  return buffers;
}
