#include "compiler/import/scenario_text.h"

#include "scenario/c_names.h"
#include "scenario/statement.h"

#include <string.h>

typedef struct {
  const Scop *scop;
  const Distribution *distribution;
  GHashTable *values;
  GString *text;
  const char *indent;       // of a kernel's keys
  const char *names[TERMS]; // of the stage in hand; that of the repeated loop is NULL
} Writer;

// The caller frees it. NULL if the user has set none.
static char *take_value(const Writer *writer, const char *group, const char *name) {
  g_autofree char *key = g_strconcat(group, name, NULL);
  char *value = g_strdup(g_hash_table_lookup(writer->values, key));
  g_hash_table_remove(writer->values, key);
  return value;
}

// The repeat counter starts from 0, wherever its loop did.
static Linear from_first_repeat(const Writer *writer, Linear linear) {
  if (writer->distribution->repeats) linear_add(&linear, &writer->scop->statements->loops[0]->low, linear.factors[0]);
  return linear;
}

static void append_trips(const Writer *writer, const ScopLoop *loop, bool as_count) {
  Linear count = loop->high;
  count.constant++;
  linear_add(&count, &loop->low, -1);
  if (!as_count && !(linear_is_constant(&loop->low) && loop->low.constant == 0))
    linear_append(g_string_append(linear_append(writer->text, &loop->low, writer->names), ".."), &loop->high,
                  writer->names);
  else
    linear_append(writer->text, &count, writer->names);
}

// Keeps only the greatest of those that differ in their constants.
static void add_end(GArray *ends, const ScopStatement *statement, Linear end) {
  end = linear_extreme(end, statement->loops, statement->depth, true);
  end.constant++;
  for (guint e = 0; e < ends->len; e++) {
    Linear *known = &g_array_index(ends, Linear, e);
    if (memcmp(known->factors, end.factors, sizeof end.factors) != 0) continue;
    known->constant = MAX(known->constant, end.constant);
    return;
  }
  g_array_append_val(ends, end);
}

// A pointer's type does not say how many rows it has, so it has as many as the region touches.
static void append_touched_length(const Writer *writer, int array) {
  g_autoptr(GArray) ends = g_array_new(FALSE, FALSE, sizeof(Linear));
  for (const ScopStatement *statement = writer->scop->statements;
       statement < writer->scop->statements + writer->scop->statement_count; statement++)
    for (guint a = 0; a < statement->accesses->len; a++)
      if (scop_access(statement, a)->array == array) add_end(ends, statement, scop_access(statement, a)->index[0]);
  g_string_append(writer->text, ends->len > 1 ? "'" : "");
  for (guint e = 0; e < ends->len; e++) {
    linear_append(g_string_append(writer->text, e + 1 < ends->len ? "max(" : ""), &g_array_index(ends, Linear, e),
                  writer->names);
    g_string_append(writer->text, e + 1 < ends->len ? ", " : "");
  }
  for (guint e = 1; e < ends->len; e++) g_string_append(writer->text, e + 1 < ends->len ? ")" : ")'");
}

static char *reference_text(const Writer *writer, const ScopAccess *access) {
  GString *text = g_string_new(NULL);
  for (int d = 0; d < scop_array(writer->scop, access->array)->dimensions; d++) {
    const Linear index = from_first_repeat(writer, access->index[d]);
    linear_append(g_string_append(text, d > 0 ? ", " : "["), &index, writer->names);
  }
  return g_string_free(g_string_append_c(text, ']'), FALSE);
}

static bool is_listed(const GPtrArray *list, const char *reference) {
  return g_ptr_array_find_with_equal_func((GPtrArray *)list, reference, g_str_equal, NULL);
}

// What the iteration has just written is not fetched. But a tile on a boundary puts its whole box, so it must get it.
static void list_references(const Writer *writer, const ScopStatement *statement, int array, GPtrArray *reads,
                            GPtrArray *writes) {
  for (guint a = 0; a < statement->accesses->len; a++) {
    const ScopAccess *access = scop_access(statement, a);
    g_autofree char *reference = access->array == array ? reference_text(writer, access) : NULL;
    const bool is_fetched = access->is_read || distribution_is_bounded(statement);
    if (reference != NULL && is_fetched && !is_listed(reads, reference) && !is_listed(writes, reference))
      g_ptr_array_add(reads, g_steal_pointer(&reference));
  }
  g_autofree char *written =
      scop_access(statement, 0)->array == array ? reference_text(writer, scop_access(statement, 0)) : NULL;
  if (written != NULL && !is_listed(writes, written)) g_ptr_array_add(writes, g_steal_pointer(&written));
}

static void append_references(GString *text, const char *key, const GPtrArray *references) {
  if (references->len > 0) g_string_append_printf(text, ", %s: %s", key, references->len > 1 ? "[" : "");
  for (guint r = 0; r < references->len; r++)
    g_string_append_printf(text, "%s%s", r > 0 ? ", " : "", (const char *)references->pdata[r]);
  g_string_append(text, references->len > 1 ? "]" : "");
}

static void append_array(const Writer *writer, uint64_t stage, int number) {
  const ScopArray *array = scop_array(writer->scop, number);
  g_autoptr(GPtrArray) reads = g_ptr_array_new_with_free_func(g_free), writes = g_ptr_array_new_with_free_func(g_free);
  for (uint64_t left = stage; left != 0; left &= left - 1)
    list_references(writer, distribution_first(writer->scop, left), number, reads, writes);
  if (reads->len + writes->len == 0) return;
  g_string_append_printf(writer->text, "%s  %s: {type: %s, element: %d, shape: [", writer->indent, array->name,
                         C_TYPES[array->type], array->element);
  if (!array->has_length) append_touched_length(writer, number);
  for (int d = !array->has_length; d < array->dimensions; d++)
    linear_append(g_string_append(writer->text, d > 0 ? ", " : ""), &array->shape[d], writer->names);
  append_references(g_string_append_c(writer->text, ']'), "read", reads);
  append_references(writer->text, "write", writes);
  g_string_append(writer->text, writes->len > 0 && writer->distribution->count > 1 ? ", keep: true}\n" : "}\n");
}

// Returns the scalars that it reads.
static uint32_t append_statement(const Writer *writer, GString *text, const ScopStatement *statement) {
  const char *names[TERMS];
  memcpy(names, writer->names, sizeof names);
  if (writer->distribution->repeats) names[0] = REPEAT_COUNTER;
  uint32_t scalars = statement->scalars;
  const Linear *next = (const Linear *)statement->linears->data;
  for (const char *at = statement->text->str; *at != '\0'; at++) {
    if (*at != MARK_SUBSCRIPT && *at != MARK_VALUE) {
      g_string_append_c(text, *at);
      continue;
    }
    const Linear linear = from_first_repeat(writer, *next++);
    g_autoptr(GString) own = linear_append(g_string_new(NULL), &linear, names);
    g_string_append_printf(text, *at == MARK_VALUE && !c_is_identifier(own->str) ? "(%s)" : "%s", own->str);
    for (int s = 0; s < MAX_SCALARS && *at == MARK_VALUE; s++)
      scalars |= (uint32_t)(linear.factors[MOST_DEPTH + s] != 0) << s;
  }
  return scalars;
}

// The first stage lists all the sizes, so that the emitted code checks them.
static void append_computation(const Writer *writer, uint64_t stage, const char *prefix) {
  const Scop *scop = writer->scop;
  g_autoptr(GString) statements = g_string_new(NULL);
  uint32_t scalars = 0;
  int operations = 0, listed = 0;
  for (uint64_t left = stage; left != 0; left &= left - 1) {
    scalars |= append_statement(writer, g_string_append(statements, left != stage ? "; " : ""),
                                distribution_first(scop, left));
    operations += distribution_first(scop, left)->operations;
  }
  for (int s = 0; s < scop->scalar_count; s++) {
    if ((scalars >> s & 1U) == 0 && !(scop->scalars[s].is_size && stage == writer->distribution->stages[0])) continue;
    g_string_append_printf(writer->text, "%s%s%s: %s", listed > 0 ? "" : writer->indent,
                           listed > 0 ? ", " : "scalars: {", scop->scalars[s].name, C_TYPES[scop->scalars[s].type]);
    listed++;
  }
  g_string_append_printf(writer->text, "%s%sstatement: '%s'\n%scompute: ", listed > 0 ? "}\n" : "", writer->indent,
                         statements->str, writer->indent);
  g_autofree char *given = take_value(writer, prefix, "kernel.compute");
  if (given != NULL)
    g_string_append_printf(writer->text, "%s\n", given);
  else
    g_string_append_printf(writer->text, "%d   # assumed: a cycle for each operation\n", MAX(operations, 1));
}

// `prefix` stands in front of the stage's keys.
static void append_kernel(Writer *writer, uint64_t stage, const char *prefix) {
  const ScopStatement *first = distribution_first(writer->scop, stage);
  const int outermost = writer->distribution->repeats;
  for (int depth = outermost; depth < first->depth; depth++) writer->names[depth] = first->loops[depth]->name;
  g_string_append_printf(writer->text, "%sloops: {%s", writer->indent, first->depth == outermost ? "only_once: 1" : "");
  for (int depth = outermost; depth < first->depth; depth++) {
    g_string_append_printf(writer->text, "%s%s: ", depth > outermost ? ", " : "", first->loops[depth]->name);
    append_trips(writer, first->loops[depth], false);
  }
  g_string_append_printf(writer->text, "}\n%sarrays:\n", writer->indent);
  for (int array = 0; array < (int)writer->scop->arrays->len; array++) append_array(writer, stage, array);
  append_computation(writer, stage, prefix);
}

// A stage is named after the array that it writes.
static void append_stages(Writer *writer) {
  g_autoptr(GHashTable) taken = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
  g_hash_table_add(taken, g_strdup("total"));
  g_string_append(
      writer->text,
      "\n# The stages run in this order. `keep` says that the rest of the C file may read the array.\nstages:\n");
  for (int s = 0; s < writer->distribution->count; s++) {
    const ScopStatement *first = distribution_first(writer->scop, writer->distribution->stages[s]);
    const char *array = scop_array(writer->scop, scop_access(first, 0)->array)->name;
    char *name = g_strdup(array);
    for (int number = 2; g_hash_table_contains(taken, name); number++) {
      g_free(name);
      name = g_strdup_printf("%s_%d", array, number);
    }
    g_hash_table_add(taken, name);
    g_string_append_printf(writer->text, "  %s:   # line %d\n    kernel:\n", name, first->line);
    g_autofree char *prefix = g_strconcat("stages.", name, ".", NULL);
    append_kernel(writer, writer->distribution->stages[s], prefix);
  }
}

static void append_params(const Writer *writer, GPtrArray *missing) {
  int listed = 0;
  for (const ScopScalar *size = writer->scop->scalars; size < writer->scop->scalars + writer->scop->scalar_count;
       size++) {
    if (!size->is_size) continue;
    g_autofree char *value = take_value(writer, "kernel.params.", size->name);
    if (value == NULL) value = take_value(writer, "program.params.", size->name);
    if (value == NULL) g_ptr_array_add(missing, (char *)size->name);
    g_string_append_printf(writer->text, "%s    %s: %s\n",
                           listed++ > 0 ? "" : "  params:   # sizes that the C file knows only at run time\n",
                           size->name, value != NULL ? value : "required");
  }
}

static void append_program(const Writer *writer, const char *digest) {
  const Scop *scop = writer->scop;
  if (writer->distribution->repeats) {
    g_string_append(writer->text, "  repeat: ");
    append_trips(writer, scop->statements->loops[0], true);
    g_string_append_printf(writer->text, "   # the loop over %s\n", scop->statements->loops[0]->name);
  }
  g_string_append_printf(writer->text, "  source: {digest: %s", digest);
  int listed = 0;
  for (guint v = 0; v < scop->variables->len; v++)
    if (!scop_has_name(scop, scop->variables->pdata[v]))
      g_string_append_printf(writer->text, "%s%s", listed++ > 0 ? ", " : ", variables: [",
                             (const char *)scop->variables->pdata[v]);
  g_string_append_printf(writer->text, "%s}   # for `emit --into`\n", listed > 0 ? "]" : "");
}

char *scenario_text_make(const Scop *scop, const Distribution *distribution, const char *digest, GHashTable *values,
                         GPtrArray *missing) {
  Writer writer = {scop, distribution, values, g_string_new(NULL), distribution->count > 1 ? "      " : "  ", {NULL}};
  for (int s = 0; s < scop->scalar_count; s++) writer.names[MOST_DEPTH + s] = scop->scalars[s].name;
  g_string_append(writer.text, "program:\n");
  if (distribution->count > 1) append_params(&writer, missing);
  append_program(&writer, digest);
  if (distribution->count > 1) {
    append_stages(&writer);
  } else {
    g_string_append_printf(writer.text, "\nkernel:   # line %d\n", scop->statements->line);
    append_params(&writer, missing);
    append_kernel(&writer, distribution->stages[0], "");
  }
  return g_string_free(writer.text, FALSE);
}
