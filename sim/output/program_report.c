#include "output/program_report.h"

#include "base/number.h"
#include "output/report.h"
#include "output/schedule_text.h"
#include "output/table.h"
#include "output/terminal.h"
#include "program/homes.h"
#include "result/limit.h"
#include "scenario/program_write.h"

#include <math.h>

char *program_report_title(const Program *program) {
  static const char *const WAYS[] = {
      [MODE_SEQUENCE] = " in sequence", [MODE_FUSED] = ", fused", [MODE_PIPELINED] = ", pipelined"};
  GString *text = g_string_new("1 stage");
  if (program->stage_count > 1) g_string_printf(text, "%d stages%s", program->stage_count, WAYS[program->mode]);
  if (program->repeat > 1) g_string_append_printf(text, ", %s times", number_brief((double)program->repeat).text);
  return g_string_free(text, FALSE);
}

static void print_chosen(FILE *stream, const Program *program, char *const *chosen) {
  const char *label = "Chosen (auto)";
  for (char *const *key = chosen; key != NULL && *key != NULL; key++) {
    g_autofree char *value = program_value_text(program, *key);
    if (value == NULL) continue;
    report_print_label(stream, label);
    terminal_print(stream, STYLE_PLAIN, "%s = %s\n", *key, value);
    label = "";
  }
}

static void print_homes(FILE *stream, const Groups *groups) {
  static const char *const PLACES[] = {[HOME_MIDDLE] = "in the middle memory",
                                       [HOME_SCRATCHPAD] = "in the scratchpad",
                                       [HOME_DISTRIBUTED] = "spread over the scratchpads"};
  enum { MOST_NAMED = 8 };
  for (Home home = HOME_MIDDLE; home <= HOME_DISTRIBUTED; home++) {
    g_autoptr(GString) names = g_string_new(NULL);
    int count = 0;
    for (const ProgramStage *stage = groups->program->stages;
         stage < groups->program->stages + groups->program->stage_count; stage++)
      for (const Array *array = stage->scenario->kernel.arrays;
           array < stage->scenario->kernel.arrays + stage->scenario->kernel.array_count; array++)
        if (groups_array(groups, array->name)->first_use == array &&
            homes_find(groups, groups_array(groups, array->name)) == home && count++ < MOST_NAMED)
          g_string_append_printf(names, "%s%s", count > 1 ? ", " : "", array->name);
    if (count > MOST_NAMED) g_string_append_printf(names, " and %d more", count - MOST_NAMED);
    if (count == 0) continue;
    report_print_label(stream, "On chip");
    terminal_print(stream, STYLE_PLAIN, "%s, %s\n", names->str, PLACES[home]);
  }
}

static void print_stages(FILE *stream, const ProgramResult *whole) {
  const Groups *groups = &whole->groups;
  const Program *program = groups->program;
  const char *const names[] = {
      "stage", "cores",   "buffers",   "tile", groups_are_pipelined(groups) ? "ends at" : "cycles",
      "read",  "written", "limited by"};
  g_autoptr(Table) table = table_new(stream, FORMAT_TEXT, names, G_N_ELEMENTS(names));
  for (int stage = 0; stage < program->stage_count; stage++) {
    const int number = groups_find(groups, stage);
    const Scenario *scenario = groups->at[number].scenario;
    const bool ends_group = stage == groups->at[number].last;
    Result result;
    program_result_of_stage(whole, stage, &result);
    g_autofree char *tile = ends_group
                                ? schedule_text(scenario)
                                : g_strconcat("fused into ", program->stages[groups->at[number].last].name, NULL);
    const NumberText read = number_bytes((double)result.moved_bytes[DIRECTION_GET]),
                     written = number_bytes((double)result.moved_bytes[DIRECTION_PUT]);
    const NumberText cycles = number_brief(round(result_makespan(&result)));
    const LimitText limit = limit_describe(scenario, &whole->of_groups[number]);
    const Cell cells[] = {cell_text(program->stages[stage].name),
                          ends_group ? cell_count(result.active_cores) : cell_empty(),
                          ends_group ? cell_count(result_buffers(scenario, &result)) : cell_empty(),
                          cell_text(tile),
                          cell_text(ends_group ? cycles.text : NULL),
                          cell_text(read.text),
                          cell_text(written.text),
                          cell_text(ends_group ? limit.text : NULL)};
    table_add(table, cells, NULL);
  }
  table_end(table);
}

void program_report_print(FILE *stream, const ProgramResult *result, char *const *chosen) {
  const Groups *groups = &result->groups;
  const Program *program = groups->program;
  const bool has_stages = program_has_stages(program);
  if (has_stages || program->repeat > 1) {
    g_autofree char *title = program_report_title(program);
    report_print_label(stream, "Program");
    fprintf(stream, "%s\n", title);
  }
  if (has_stages && groups->arrays != NULL) print_homes(stream, groups);
  if (!has_stages) report_print_schedule(stream, groups->at->scenario, result->of_groups);
  print_chosen(stream, program, chosen);
  fputc('\n', stream);
  if (has_stages) print_stages(stream, result);
  if (has_stages) fputc('\n', stream);
  report_print_makespans(stream, result->total);
  int outside = 0;
  while (outside < groups->count - 1 && result->of_groups[outside].outside_fit == 0) outside++;
  report_print_outside_fit(stream, groups->at[outside].scenario, &result->of_groups[outside]);
  fputc('\n', stream);
  if (!has_stages) report_print_limit(stream, groups->at->scenario, result->of_groups);
  const Scenario *last = program->stages[program->stage_count - 1].scenario;
  report_print_usage(stream, last, has_stages ? "sums and halos" : limit_sharing_phrase(last), result->total);
}
