#include "analysis/explain/explanation.h"

#include "analysis/explain/program_section.h"
#include "analysis/explain/sections.h"
#include "output/terminal.h"
#include "schedule/first_nest.h"

#include <string.h>

enum { LINE_WIDTH = 100 };

typedef struct {
  const char *name, *title;
  void (*write)(Explanation *explanation, const Subject *subject);
  bool needs_dma;
} Section;

static const Section SECTIONS[] = {
    {"makespan", "The run", explain_makespan, false},
    {"grid", "How the work is divided", explain_grid, true},
    {"step", "One step", explain_step, true},
    {"regime", "The regime", explain_regime, true},
    {"scratchpad", "The scratchpad", explain_scratchpad, true},
    {"time", "Where the time went", explain_time, false},
    {"energy", "Where the energy went", explain_energy, false},
    {"model", "The analytic model", explain_model, true},
    {"access", "Against direct access", explain_access, false},
    {"remedy", "What would help most", explain_what_if, false},
};

enum { PROGRAM_SECTION = G_N_ELEMENTS(SECTIONS) };

static const Section *section_at(int number) {
  static const Section PROGRAM = {"program", "The program", NULL, false};
  return number == PROGRAM_SECTION ? &PROGRAM : &SECTIONS[number];
}

static bool explain_group(Explanation *explanation, const Scenario *scenario, const Result *result, GError **error) {
  g_auto(Plan) plan = {0};
  g_autofree Scenario *nest = g_new(Scenario, 1);
  first_nest(scenario, nest);
  if (!plan_init(&plan, nest, error)) return false;
  const Subject subject = {.scenario = scenario, .result = result, .plan = &plan};
  for (explanation->section = 0; explanation->section < PROGRAM_SECTION; explanation->section++)
    if (!SECTIONS[explanation->section].needs_dma || scenario->schedule.access == ACCESS_DMA)
      SECTIONS[explanation->section].write(explanation, &subject);
  return true;
}

// A group of a program is explained as it would run once, by itself, in the room that the others leave it.
Explanation *explanation_new(const Program *program, const ResultOptions *options, GError **error) {
  g_auto(ProgramResult) whole;
  if (!program_evaluate(program, options, NULL, &whole, error)) return NULL;
  g_autoptr(Explanation) explanation = g_new(Explanation, 1);
  *explanation = (Explanation){statements_new(), PROGRAM_SECTION, NULL};
  const bool is_one_kernel = program_only_kernel(program, NULL) != NULL;
  if (!is_one_kernel) explain_program(explanation, &whole);
  for (const StageGroup *group = whole.groups.at; group < whole.groups.at + whole.groups.count; group++) {
    Result result = *whole.total;
    explanation->stage = program_has_stages(program) ? program->stages[group->last].name : NULL;
    if ((!is_one_kernel && !result_evaluate(group->scenario, options, &result, error)) ||
        !explain_group(explanation, group->scenario, &result, error))
      return NULL;
  }
  return g_steal_pointer(&explanation);
}

void explanation_free(Explanation *explanation) {
  g_array_unref(explanation->statements);
  g_free(explanation);
}

// Breaks lines at spaces, and indents the later ones a little further.
static void print_wrapped(FILE *stream, const char *text) {
  const int indent = 2 + (int)strspn(text, " ");
  text += indent - 2;
  for (int hang = 0; *text != '\0'; hang = 2) {
    const char *end = text + strlen(text);
    for (const char *space = end; space > text && g_utf8_strlen(text, end - text) > LINE_WIDTH - indent - hang; space--)
      if (*space == ' ') end = space;
    terminal_print(stream, STYLE_PLAIN, "%*s%.*s\n", indent + hang, "", (int)(end - text), text);
    text = end + (*end == ' ');
  }
}

static void print_text(const Explanation *explanation, FILE *stream) {
  int section = -1;
  for (guint number = 0; number < explanation->statements->len; number++) {
    const Statement *statement = &g_array_index(explanation->statements, Statement, number);
    if (statement->section != section)
      terminal_print(stream, STYLE_BOLD, "%s%s%s%s\n", number > 0 ? "\n" : "",
                     statement->stage != NULL ? statement->stage : "", statement->stage != NULL ? ": " : "",
                     section_at(statement->section)->title);
    section = statement->section;
    print_wrapped(stream, statement->text);
  }
}

void explanation_print(const Explanation *explanation, FILE *stream, Format format) {
  static const char *const NAMES[] = {"section", "figure", "value", "text", "stage"};
  if (format == FORMAT_TEXT) {
    print_text(explanation, stream);
    return;
  }
  g_autoptr(Table) table = table_new(stream, format, NAMES, (int)G_N_ELEMENTS(NAMES) - (explanation->stage == NULL));
  for (guint number = 0; number < explanation->statements->len; number++) {
    const Statement *statement = &g_array_index(explanation->statements, Statement, number);
    const Cell cells[] = {cell_text(section_at(statement->section)->name), cell_text(statement->name),
                          cell_number(statement->value), cell_text(statement->text + strspn(statement->text, " ")),
                          cell_text(statement->stage)};
    table_add(table, cells, NULL);
  }
  table_end(table);
}
