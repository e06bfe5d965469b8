#include "support/evaluate.h"

#include "result/columns.h"
#include "scenario/keys.h"

Scenario scenario_from_list(const char *const *yaml_and_sets) {
  Scenario scenario;
  g_autoptr(GError) error = NULL;
  ck_assert_msg(scenario_load_text(&scenario, yaml_and_sets[0], yaml_and_sets + 1, &error), "%s", error->message);
  return scenario;
}

static Result evaluate_with(const Scenario *scenario, bool every_event) {
  Result result;
  g_autoptr(GError) error = NULL;
  const ResultOptions options = {.machine.every_event = every_event};
  ck_assert_msg(result_evaluate(scenario, &options, &result, &error), "%s", error->message);
  return result;
}

Result evaluate_once(const Scenario *scenario) { return evaluate_with(scenario, false); }

static void assert_cells_agree(const char *name, Cell fast, Cell slow) {
  ck_assert_msg(fast.kind == slow.kind, "%s is empty only with or only without shortcuts", name);
  if (fast.kind == CELL_NUMBER)
    ck_assert_msg(fast.number == slow.number, "%s is %.17g with shortcuts and %.17g without", name, fast.number,
                  slow.number);
  else if (fast.kind != CELL_EMPTY)
    ck_assert_msg(fast.kind == CELL_COUNT ? fast.count == slow.count : strcmp(fast.text, slow.text) == 0,
                  "%s differs with and without shortcuts", name);
}

static void assert_results_agree(Result fast, Result slow) {
  int count;
  const Column *columns = columns_all(&count);
  for (const Column *column = columns; column < columns + count; column++)
    assert_cells_agree(column->name, columns_cell(column, &(Outcome){.result = &fast}),
                       columns_cell(column, &(Outcome){.result = &slow}));
}

Result evaluate_both_ways(const Scenario *scenario) {
  const Result fast = evaluate_with(scenario, false);
  assert_results_agree(fast, evaluate_with(scenario, true));
  return fast;
}

Program *program_try_list(const char *const *yaml_and_sets, GError **error) {
  g_autoptr(Config) config = config_new(&SCENARIO_KIND);
  if (!config_load_text(config, "text", yaml_and_sets[0], error)) return NULL;
  for (const char *const *set = yaml_and_sets + 1; *set != NULL; set++)
    if (!config_assign(config, *set, error)) return NULL;
  const Program *program = config_resolve(config, error);
  return program != NULL ? program_copy(program) : NULL;
}

Program *program_from_list(const char *const *yaml_and_sets) {
  g_autoptr(GError) error = NULL;
  Program *program = program_try_list(yaml_and_sets, &error);
  ck_assert_msg(program != NULL, "%s", error->message);
  return program;
}

Result evaluate_program_both_ways(const Program *program, Result *stages) {
  g_auto(ProgramResult) fast, slow;
  g_autoptr(GError) error = NULL;
  ck_assert_msg(program_evaluate(program, &(ResultOptions){0}, NULL, &fast, &error), "%s", error->message);
  ck_assert_msg(program_evaluate(program, &(ResultOptions){.machine.every_event = true}, NULL, &slow, &error), "%s",
                error->message);
  for (int group = 0; group < fast.groups.count; group++)
    assert_results_agree(fast.of_groups[group], slow.of_groups[group]);
  assert_results_agree(*fast.total, *slow.total);
  for (int stage = 0; stage < program->stage_count && stages != NULL; stage++)
    program_result_of_stage(&fast, stage, &stages[stage]);
  return *fast.total;
}

Result evaluate_program_list(Result *stages, const char *const *yaml_and_sets) {
  g_autoptr(Program) program = program_from_list(yaml_and_sets);
  return evaluate_program_both_ways(program, stages);
}

void evaluate_program_failing(ErrorKind kind, const char *message, const char *const *yaml_and_sets) {
  g_autoptr(GError) error = NULL;
  g_autoptr(Program) program = program_try_list(yaml_and_sets, &error);
  g_auto(ProgramResult) result = {0};
  ck_assert_msg(program == NULL || !program_evaluate(program, &(ResultOptions){0}, NULL, &result, &error),
                "not refused for: %s", message);
  assert_contains(error->message, message);
  ck_assert_int_eq(error->code, kind);
}

Result evaluate_list(const char *const *yaml_and_sets) {
  const Scenario scenario = scenario_from_list(yaml_and_sets);
  return evaluate_both_ways(&scenario);
}

void evaluate_failing(ErrorKind kind, const char *message, const char *const *yaml_and_sets) {
  const Scenario scenario = scenario_from_list(yaml_and_sets);
  Result result;
  g_autoptr(GError) error = NULL;
  ck_assert_msg(!result_evaluate(&scenario, &(ResultOptions){0}, &result, &error), "not refused for: %s", message);
  assert_contains(error->message, message);
  ck_assert_int_eq(error->code, kind);
}

const char *fault_case(const char *name) {
  g_autofree char *path = g_strdup_printf(FAULT_CASES "%s.yaml", name), *text = NULL;
  ck_assert_msg(g_file_get_contents(path, &text, NULL, NULL), "cannot read %s", path);
  return g_intern_string(text);
}
