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

Result evaluate_both_ways(const Scenario *scenario) {
  const Result fast = evaluate_with(scenario, false), slow = evaluate_with(scenario, true);
  int count;
  const Column *columns = columns_all(&count);
  for (const Column *column = columns; column < columns + count; column++)
    assert_cells_agree(column->name, columns_cell(column, &(Outcome){.result = &fast}),
                       columns_cell(column, &(Outcome){.result = &slow}));
  return fast;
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
