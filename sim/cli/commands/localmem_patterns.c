#include "analysis/localmem/work_group.h"
#include "cli/command.h"

enum { DEFAULT_SIZE = 4096 };

static char *size_text, *group_text, *radius_text;

static const GOptionEntry OPTIONS[] = {
    {"size", 0, 0, G_OPTION_ARG_FILENAME, &size_text, "The elements of a whole row or column (4096)", "N"},
    {"group", 0, 0, G_OPTION_ARG_FILENAME, &group_text, "A work-group's side (16)", "N"},
    {"radius", 0, 0, G_OPTION_ARG_FILENAME, &radius_text, "A block's radius (3)", "R"},
    G_OPTION_ENTRY_NULL,
};

static void add_row(Table *table, const Pattern *pattern, const Geometry *geometry) {
  const WorkGroup group = work_group_measure(pattern, geometry);
  g_autofree char *indices = pattern_indices(pattern, geometry);
  const Cell cells[] = {cell_count(pattern->number),
                        cell_text(pattern_shape_name(pattern->shape)),
                        cell_count(group.footprint),
                        cell_number((double)group.reads / (double)group.footprint),
                        cell_text(group.reorders ? "yes" : "no"),
                        cell_count(group.rows * group.columns * PATTERN_ELEMENT),
                        cell_count(group.rows * group.packed_columns * PATTERN_ELEMENT),
                        cell_text(indices)};
  table_add(table, cells, NULL);
}

static bool choose_patterns(const Invocation *invocation, GArray *patterns, GError **error) {
  Pattern pattern = {0};
  while (invocation->argument_count == 0 && pattern_next(&pattern)) g_array_append_val(patterns, pattern);
  for (const char *const *argument = invocation->arguments; *argument != NULL; argument++) {
    if (!pattern_parse(*argument, &pattern, error)) return false;
    g_array_append_val(patterns, pattern);
  }
  return true;
}

static bool run(const Invocation *invocation, GError **error) {
  static const char *const NAMES[] = {"map",           "shape",     "footprint_elements", "reuse",
                                      "changes_order", "max_bytes", "min_bytes",          "read"};
  Geometry geometry = geometry_standard(DEFAULT_SIZE);
  g_autoptr(GArray) patterns = g_array_new(FALSE, FALSE, sizeof(Pattern));
  if (!option_integer("--size", size_text, 1, MAX_PATTERN_SIZE, &geometry.size, error) ||
      !option_integer("--group", group_text, 1, MAX_GROUP_SIDE, &geometry.group, error) ||
      !option_integer("--radius", radius_text, 0, MAX_RADIUS, &geometry.radius, error) ||
      !choose_patterns(invocation, patterns, error))
    return false;
  g_autoptr(Table) table = table_new(stdout, invocation->format, NAMES, G_N_ELEMENTS(NAMES));
  for (guint place = 0; place < patterns->len; place++)
    add_row(table, &g_array_index(patterns, Pattern, place), &geometry);
  table_end(table);
  for (int place = 0; place < invocation->argument_count && invocation->format == FORMAT_TEXT; place++) {
    putchar('\n');
    work_group_draw(stdout, &g_array_index(patterns, Pattern, place), &geometry);
  }
  return true;
}

const Command localmem_patterns_command = {
    .name = "localmem patterns",
    .usage = "[MAP...]",
    .summary = "List the memory access patterns, or draw some",
    .description = "For one work-group of each pattern: the elements that it touches, how often it\n"
                   "reads each on average, whether staging changes the order of access, and the\n"
                   "local memory of the max and the min allocation. Named patterns are drawn too.",
    .example = "dmatile localmem patterns\n"
               "dmatile localmem patterns 407 --group 8 --radius 1",
    .most_arguments = ANY_ARGUMENTS,
    .shared = OPTION_FORMAT,
    .options = OPTIONS,
    .run = run,
};
