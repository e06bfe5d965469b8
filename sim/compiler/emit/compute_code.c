#include "compiler/emit/compute_code.h"

#include "scenario/c_names.h"
#include "scenario/kernel.h"

#include <string.h>

typedef struct {
  const EmittedStage *stage;
  const char *loops[MAX_LOOPS];
  uint32_t boxes, scalars; // those that the body uses
  bool uses_repeat;
  GString *body;
} Writer;

// The box that holds the element, or -1. Without `exactly`, any box of its array in that direction.
static int find_box(const Kernel *kernel, const Token *element, Direction direction, bool exactly) {
  for (int a = 0; a < kernel->array_count; a++)
    if (kernel->arrays[a].direction == direction && (exactly ? statement_refers_to(kernel, &kernel->arrays[a], element)
                                                             : strcmp(kernel->arrays[a].name, element->text) == 0))
      return a;
  return -1;
}

static const char *pointer_to(const EmittedStage *stage, int a) {
  const Array *array = &stage->kernel->arrays[a];
  return stage_box(stage, a, "array",
                   array->direction == DIRECTION_GET && kernel_writes(stage->kernel, array->name) ? "_old" : "");
}

static void append_subscript(Writer *writer, const Token *element, int d) {
  stage_append_affine(writer->body, &element->index[d].low, writer->stage->kernel->loop_count, writer->loops,
                      writer->loops);
}

static void append_in_box(Writer *writer, const Token *element, int a) {
  g_assert(a >= 0); // the statement was checked against the arrays
  writer->boxes |= 1U << a;
  g_string_append(writer->body, pointer_to(writer->stage, a));
  for (int d = 0; d < element->dimensions; d++) {
    g_string_append_c(writer->body, '[');
    append_subscript(writer, element, d);
    g_string_append_printf(writer->body, " - %s.box.low[%d]]", stage_stream(writer->stage, a), d);
  }
}

// The put's buffer has the current value of all that it holds, and the get's has the rest.
static void append_element(Writer *writer, const Token *element) {
  const Kernel *kernel = writer->stage->kernel;
  const int own = find_box(kernel, element, DIRECTION_PUT, true), put = find_box(kernel, element, DIRECTION_PUT, false);
  if (own >= 0 || put < 0) {
    append_in_box(writer, element, own >= 0 ? own : find_box(kernel, element, DIRECTION_GET, true));
    return;
  }
  const int indent = 2 * kernel->loop_count + 6;
  g_string_append_printf(g_string_set_size(writer->body, strlen(g_strchomp(writer->body->str))),
                         "\n%*s(dmatile_holds(&%s.box, %d, (long[DMATILE_RANK]){", indent, "",
                         stage_stream(writer->stage, put), element->dimensions);
  for (int d = 0; d < element->dimensions; d++) {
    append_subscript(writer, element, d);
    g_string_append(writer->body, d + 1 < element->dimensions ? ", " : "}) ? ");
  }
  append_in_box(writer, element, put);
  g_string_append_printf(writer->body, "\n%*s : ", indent, "");
  append_in_box(writer, element, find_box(kernel, element, DIRECTION_GET, true));
  g_string_append_c(writer->body, ')');
}

static void append_token(Writer *writer, const Token *token) {
  enum { LONG_LINE = 80 };
  const Kernel *kernel = writer->stage->kernel;
  const int indent = 2 * kernel->loop_count + 2;
  const size_t column = strlen(strrchr(writer->body->str, '\n'));
  if (token->is_written || (token->kind == TOKEN_ELEMENT && token->follows_space && column > LONG_LINE))
    g_string_append_printf(writer->body, "\n%*s", indent + (token->is_written ? 0 : 4), "");
  else if (token->follows_space)
    g_string_append_c(writer->body, ' ');
  if (token->kind == TOKEN_ELEMENT) {
    append_element(writer, token);
    return;
  }
  const int loop = token->kind == TOKEN_LOOP ? kernel_find_loop(kernel, token->text) : 0;
  writer->uses_repeat |= loop < 0;
  for (int s = 0; s < kernel->scalar_count && token->kind == TOKEN_SCALAR; s++)
    writer->scalars |= (uint32_t)(kernel->scalars[s].name == token->text) << s;
  g_string_append(writer->body, token->kind == TOKEN_SCALAR              ? stage_argument(writer->stage, token->text)
                                : token->kind == TOKEN_LOOP && loop >= 0 ? writer->loops[loop]
                                                                         : token->text);
}

static void append_pointer(GString *code, const EmittedStage *stage, int a) {
  const Array *array = &stage->kernel->arrays[a];
  const char *stream = stage_stream(stage, a);
  g_string_append_printf(code, array->dimensions > 1 ? "  %s%s (*%s)" : "  %s%s *%s",
                         array->direction == DIRECTION_GET ? "const " : "", C_TYPES[array->type], pointer_to(stage, a));
  for (int d = 1; d < array->dimensions; d++) g_string_append_printf(code, "[dmatile_extent(&%s.box, %d)]", stream, d);
  g_string_append_printf(code, " = %s.data;\n", stream);
}

static void append_definition(GString *code, GString *call, const EmittedStage *stage) {
  const Kernel *kernel = stage->kernel;
  g_autoptr(GString) body = g_string_new("\n");
  Writer writer = {.stage = stage, .body = body};
  for (int loop = 0; loop < kernel->loop_count; loop++) writer.loops[loop] = stage_loop(stage, loop);
  stage_append_loops(body, stage, false);
  g_string_append(body, " {");
  for (guint t = 0; t < stage->tokens->len; t++) append_token(&writer, &g_array_index(stage->tokens, Token, t));
  g_string_append_printf(code, "/* %s */\nstatic void dmatile_%s_compute(\n    const dmatile_box *tile",
                         kernel->statement, stage->name);
  g_string_printf(call, "dmatile_%s_compute(&step.tile", stage->name);
  for (int a = 0; a < kernel->array_count; a++) {
    if ((writer.boxes >> a & 1U) == 0) continue;
    g_string_append_printf(code, ", dmatile_buffer %s", stage_stream(stage, a));
    g_string_append_printf(call, ", %s.held", stage_stream(stage, a));
  }
  for (int s = 0; s < kernel->scalar_count; s++) {
    if ((writer.scalars >> s & 1U) == 0) continue;
    g_string_append_printf(code, ", %s %s", C_TYPES[kernel->scalars[s].type],
                           stage_argument(stage, kernel->scalars[s].name));
    g_string_append_printf(call, ", arguments->%s", stage_argument(stage, kernel->scalars[s].name));
  }
  g_string_append(code, writer.uses_repeat ? ", long " REPEAT_COUNTER ") {\n" : ") {\n");
  g_string_append(call, writer.uses_repeat ? ", arguments->" REPEAT_COUNTER : "");
  for (int a = 0; a < kernel->array_count; a++)
    if ((writer.boxes >> a & 1U) != 0) append_pointer(code, stage, a);
  g_string_append_printf(code, "%s\n%*s}\n}\n\n", body->str + 1, 2 * kernel->loop_count, "");
}

static void append_declaration(GString *code, GString *call, const EmittedStage *stage) {
  g_string_printf(call, "dmatile_compute%s%s(", stage->is_alone ? "" : "_", stage->is_alone ? "" : stage->name);
  g_string_append(
      code, "/* Write this function. It computes the iterations in step->tile, whose loops count from 0 and are:");
  for (int loop = 0; loop < stage->kernel->loop_count; loop++)
    g_string_append_printf(code, " %s", stage_loop(stage, loop));
  g_string_append_printf(code,
                         ".\n * An output that is read too holds its old values. Any other is undefined when "
                         "step->begins_output. */\nvoid %sconst dmatile_step *step",
                         call->str);
  g_string_append(call, "&step");
  for (int a = 0; a < stage->kernel->array_count; a++) {
    g_string_append_printf(code, ", dmatile_buffer %s", stage_stream(stage, a));
    g_string_append_printf(call, ", %s.held", stage_stream(stage, a));
  }
  g_string_append(code, ");\n\n");
}

char *compute_code_append(GString *code, const EmittedStage *stage) {
  GString *call = g_string_new(NULL);
  (stage->tokens != NULL ? append_definition : append_declaration)(code, call, stage);
  return g_string_free(g_string_append(call, ");"), FALSE);
}
