#include "compiler/emit/emit.h"

#include "compiler/emit/arguments.h"
#include "compiler/emit/compute_code.h"
#include "compiler/emit/core_code.h"
#include "compiler/emit/nest_code.h"
#include "compiler/emit/runtime.h"
#include "compiler/emit/support.h"
#include "program/groups.h"
#include "result/plans.h"
#include "scenario/c_names.h"
#include "scenario/kernel.h"

#include <inttypes.h>
#include <string.h>

// The parts of the file, which grow stage by stage.
typedef struct {
  GString *functions, *buffers, *stages, *launches;
  int rank, boxes;
  int64_t tags;
} Parts;

static void declare_functions(GString *code, const GArray *tokens) {
  for (guint t = 0; tokens != NULL && t < tokens->len; t++) {
    const Token *token = &g_array_index(tokens, Token, t);
    g_autofree char *declaration = token->kind == TOKEN_FUNCTION ? c_function_declaration(token->text) : NULL;
    if (declaration != NULL && strstr(code->str, declaration) == NULL)
      g_string_append_printf(code, "%s\n", declaration);
  }
}

static void append_stage(Parts *parts, const EmittedStage *stage) {
  const Kernel *kernel = stage->kernel;
  declare_functions(parts->functions, stage->tokens);
  g_autofree char *call = compute_code_append(parts->stages, stage);
  nest_code_append(parts->stages, stage);
  core_code_append(parts->stages, stage, call);
  const int64_t tags = core_code_append_buffers(parts->buffers, stage);
  g_string_append_printf(parts->launches, "%sdmatile_launch(dmatile_%s_core, %" PRId64 ", &arguments);\n",
                         stage->repeats > 1 ? "    " : "  ", stage->name, stage->plan->workers);
  parts->tags = MAX(parts->tags, tags);
  parts->boxes = MAX(parts->boxes, kernel->array_count);
  parts->rank = MAX(parts->rank, kernel->loop_count);
  for (int a = 0; a < kernel->array_count; a++) parts->rank = MAX(parts->rank, kernel->arrays[a].dimensions);
}

// `shared` has what all stages have in common.
static bool append_stages(Parts *parts, const Program *program, const EmittedStage *shared, GError **error) {
  g_auto(Groups) groups;
  if (!groups_init(&groups, program, error)) return false;
  for (int s = 0; s < program->stage_count; s++) {
    g_auto(Plans) plans;
    if (!plans_init(&plans, groups.at[s].scenario, error)) return program_name_stage(program, s, error);
    EmittedStage stage = *shared;
    stage.plan = &plans.outer;
    stage.kernel = &plans.outer.scenario->kernel;
    stage.name =
        identifier_for(stage.identifiers, "stage", program_has_stages(program) ? program->stages[s].name : "kernel",
                       program_has_stages(program) ? "_stage" : "");
    g_autoptr(GArray) tokens = stage.kernel->statement != NULL ? statement_tokens(stage.kernel) : NULL;
    stage.tokens = tokens;
    if (!support_check_stage(&stage, error)) return program_name_stage(program, s, error);
    append_stage(parts, &stage);
  }
  return true;
}

static void append_parameter(GString *code, const EmittedStage *shared, const Argument *argument) {
  if (argument->array != NULL)
    g_string_append(code, argument->is_written ? "void *" : "const void *");
  else
    g_string_append_printf(code, "%s ", C_TYPES[argument->scalar->type]);
  g_string_append(code, stage_argument(shared, argument->name));
}

static int64_t bytes_of(const EmittedStage *shared, const Argument *argument) {
  return program_array_elements(g_hash_table_lookup(shared->arrays, argument->name)) * argument->array->element;
}

// The schedule was made for these sizes, and for arrays that do not overlap.
static void append_checks(GString *code, const EmittedStage *shared, const Argument *first, const Argument *argument) {
  const char *name = stage_argument(shared, argument->name);
  if (argument->scalar != NULL && argument->scalar->is_size)
    g_string_append_printf(code,
                           "  dmatile_expect(%s == %" PRId64 ", \"this code was emitted for %s = %" PRId64 "\");\n",
                           name, argument->scalar->size, name, argument->scalar->size);
  for (const Argument *other = first; other < argument && argument->array != NULL; other++) {
    const char *other_name = stage_argument(shared, other->name);
    if (argument->is_written || other->is_written)
      g_string_append_printf(
          code, "  dmatile_expect(dmatile_apart(%s, %" PRId64 ", %s, %" PRId64 "), \"%s and %s overlap\");\n",
          other_name, bytes_of(shared, other), name, bytes_of(shared, argument), other_name, name);
  }
}

static void append_run(GString *code, const Parts *parts, const EmittedStage *shared, const GArray *arguments,
                       bool is_static) {
  const Argument *const first = (const Argument *)arguments->data, *const end = first + arguments->len;
  g_string_append_printf(code,
                         "/* Each array is row-major. One without a shape begins with the first element that is "
                         "touched. */\n%svoid dmatile_run(",
                         is_static ? "static " : "");
  for (const Argument *argument = first; argument < end; argument++)
    append_parameter(g_string_append(code, argument > first ? ", " : ""), shared, argument);
  g_string_append(code, ") {\n");
  for (const Argument *argument = first; argument < end; argument++) append_checks(code, shared, first, argument);
  g_string_append(code, "  dmatile_arguments arguments = {");
  for (const Argument *argument = first; argument < end; argument++)
    g_string_append_printf(code, "%s, ", stage_argument(shared, argument->name));
  g_string_append(code, "0};\n");
  if (shared->repeats > 1)
    g_string_append_printf(code,
                           "  for (; arguments." REPEAT_COUNTER " < %" PRId64 "; arguments." REPEAT_COUNTER "++) {\n",
                           shared->repeats);
  g_string_append_printf(code, "%s%s}\n", parts->launches->str, shared->repeats > 1 ? "  }\n" : "");
}

static char *assemble(const Parts *parts, const Platform *platform, const EmittedStage *shared, const GArray *arguments,
                      bool is_static) {
  g_autoptr(GString) own = g_string_new("typedef struct {\n");
  for (guint a = 0; a < arguments->len; a++) {
    append_parameter(g_string_append(own, "  "), shared, &g_array_index(arguments, Argument, a));
    g_string_append(own, ";\n");
  }
  g_string_append_printf(own, "  long " REPEAT_COUNTER ";\n} dmatile_arguments;\n\n%s", parts->stages->str);
  append_run(own, parts, shared, arguments, is_static);
  GString *code = g_string_new(NULL);
  g_string_printf(code,
                  "/* Written by `dmatile emit`. Emit it again in place of editing it. */\n%s%s\n"
                  "enum { DMATILE_RANK = %d, DMATILE_BOXES = %d, DMATILE_TAGS = %" PRId64
                  " };\nenum { DMATILE_GET_ALIGNMENT = %" PRId64 ", DMATILE_PUT_ALIGNMENT = %" PRId64 " };\n\n"
                  "/* A core's buffers. The stages use them in turn. */\nstatic DMATILE_LOCAL union {\n%s} "
                  "dmatile_scratchpad;\n\n%s\n",
                  EMITTED_CALLS, parts->functions->str, parts->rank, parts->boxes, parts->tags,
                  MAX(platform->dma.costs[DIRECTION_GET].alignment, 1),
                  MAX(platform->dma.costs[DIRECTION_PUT].alignment, 1), parts->buffers->str, EMITTED_HOST);
  runtime_append_pipeline(code, own->str);
  return g_string_free(g_string_append(code, own->str), FALSE);
}

char *emit_program(const Program *program, bool is_static, GError **error) {
  g_autoptr(GArray) arguments = support_check_program(program, error) ? arguments_list(program, error) : NULL;
  g_autoptr(GHashTable) arrays = arguments != NULL ? program_arrays_find(program, error) : NULL;
  if (arrays == NULL) return NULL;
  g_autoptr(Identifiers) identifiers = identifiers_new();
  g_autoptr(GString) functions = g_string_new(NULL), buffers = g_string_new(NULL), stages = g_string_new(NULL),
                     launches = g_string_new(NULL);
  const EmittedStage shared = {.arrays = arrays,
                               .repeats = program->repeat,
                               .is_alone = !program_has_stages(program),
                               .identifiers = identifiers};
  // Compilers warn of loops over dimensions that a box of one dimension could not have.
  Parts parts = {functions, buffers, stages, launches, .rank = 2};
  return append_stages(&parts, program, &shared, error)
             ? assemble(&parts, program_platform(program), &shared, arguments, is_static)
             : NULL;
}

// A file that is built with other flags than it was imported with has rows of other sizes.
static void append_size_checks(GString *code, const Array *array, const char *indent) {
  int64_t bytes = array->element;
  g_string_append_printf(code, "%s  dmatile_expect(", indent);
  for (int d = array->dimensions; d > 0; bytes *= array->shape[--d]) {
    g_string_append_printf(code, "%ssizeof %s", d < array->dimensions ? " && " : "", array->name);
    for (int subscript = 0; subscript < d; subscript++) g_string_append(code, "[0]");
    g_string_append_printf(code, " == %" PRId64, bytes);
  }
  g_string_append_printf(code, ", \"%s has other sizes than in the scenario\");\n", array->name);
}

static bool check_from_c(const Program *program, const GArray *arguments, GError **error) {
  for (int s = 0; s < program->stage_count; s++)
    if (program->stages[s].scenario->kernel.statement == NULL)
      return error_set(error, ERROR_INPUT, "kernel.statement: is required by --into; `dmatile import` writes it") ||
             program_name_stage(program, s, error);
  for (const Argument *argument = (const Argument *)arguments->data;
       argument < (const Argument *)arguments->data + arguments->len; argument++)
    if (!c_is_identifier(argument->name) || (argument->array != NULL && !array_has_shape(argument->array)))
      return error_set(error, ERROR_INPUT, "kernel.arrays.%s: for --into, an array needs its name in C and its `shape`",
                       argument->name);
  return true;
}

char *emit_call(const Program *program, const char *indent, GError **error) {
  g_autoptr(GArray) arguments = arguments_list(program, error);
  if (arguments == NULL || !check_from_c(program, arguments, error)) return NULL;
  GString *code = g_string_new("{ /* The tiled loops stand at the top of this file. */\n");
  g_auto(GStrv) variables = g_strsplit(program->source_variables != NULL ? program->source_variables : "", " ", -1);
  for (char **variable = variables; *variable != NULL; variable++)
    g_string_append_printf(code, "%s  (void)%s;\n", indent, *variable);
  for (guint a = 0; a < arguments->len; a++)
    if (g_array_index(arguments, Argument, a).array != NULL)
      append_size_checks(code, g_array_index(arguments, Argument, a).array, indent);
  g_string_append_printf(code, "%s  dmatile_run(", indent);
  for (guint a = 0; a < arguments->len; a++)
    g_string_append_printf(code, "%s%s", a > 0 ? ", " : "", g_array_index(arguments, Argument, a).name);
  g_string_append_printf(code, ");\n%s}\n", indent);
  return g_string_free(code, FALSE);
}
