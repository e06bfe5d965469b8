#include "analysis/explain/explanation.h"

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

Explanation *explanation_new(const Scenario *scenario, const ResultOptions *options, GError **error) {
  Result result;
  g_auto(Plan) plan = {0};
  g_autofree Scenario *nest = g_new(Scenario, 1);
  first_nest(scenario, nest);
  if (!result_evaluate(scenario, options, &result, error) || !plan_init(&plan, nest, error)) return NULL;
  const Subject subject = {.scenario = scenario, .result = &result, .plan = &plan};
  Explanation *explanation = g_new(Explanation, 1);
  explanation->statements = statements_new();
  for (size_t section = 0; section < G_N_ELEMENTS(SECTIONS); section++) {
    explanation->section = (int)section;
    if (!SECTIONS[section].needs_dma || scenario->schedule.access == ACCESS_DMA)
      SECTIONS[section].write(explanation, &subject);
  }
  return explanation;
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
      terminal_print(stream, STYLE_BOLD, "%s%s\n", number > 0 ? "\n" : "", SECTIONS[statement->section].title);
    section = statement->section;
    print_wrapped(stream, statement->text);
  }
}

void explanation_print(const Explanation *explanation, FILE *stream, Format format) {
  static const char *const NAMES[] = {"section", "figure", "value", "text"};
  if (format == FORMAT_TEXT) {
    print_text(explanation, stream);
    return;
  }
  g_autoptr(Table) table = table_new(stream, format, NAMES, G_N_ELEMENTS(NAMES));
  for (guint number = 0; number < explanation->statements->len; number++) {
    const Statement *statement = &g_array_index(explanation->statements, Statement, number);
    const Cell cells[] = {cell_text(SECTIONS[statement->section].name), cell_text(statement->name),
                          cell_number(statement->value), cell_text(statement->text + strspn(statement->text, " "))};
    table_add(table, cells, NULL);
  }
  table_end(table);
}
