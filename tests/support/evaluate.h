// Scenarios and results for tests. Each function fails the test on an error.
#pragma once

#include "result/program_result.h"

#include <check.h>
#include <math.h>
#include <string.h>

// From YAML text, and then any number of "KEY=VALUE" overrides.
#define scenario_from_yaml(...) scenario_from_list((const char *const[]){__VA_ARGS__, NULL})
Scenario scenario_from_list(const char *const *yaml_and_sets);

// Evaluates with shortcuts only, for a run that is long or one of many.
Result evaluate_once(const Scenario *scenario);

// Evaluates with shortcuts and with every event, and asserts that all columns agree.
Result evaluate_both_ways(const Scenario *scenario);

#define evaluate_yaml(...) evaluate_list((const char *const[]){__VA_ARGS__, NULL})
Result evaluate_list(const char *const *yaml_and_sets);

// Asserts that the scenario loads but is refused, with that kind of error and a message that holds `message`.
#define assert_cannot_run(kind, message, ...) evaluate_failing(kind, message, (const char *const[]){__VA_ARGS__, NULL})
void evaluate_failing(ErrorKind kind, const char *message, const char *const *yaml_and_sets);

// The same for programs. `stages` is NULL, or has room for each stage's result.
#define program_from_yaml(...) program_from_list((const char *const[]){__VA_ARGS__, NULL})
Program *program_from_list(const char *const *yaml_and_sets);
Result evaluate_program_both_ways(const Program *program, Result *stages);
#define evaluate_program(stages, ...) evaluate_program_list(stages, (const char *const[]){__VA_ARGS__, NULL})
Result evaluate_program_list(Result *stages, const char *const *yaml_and_sets);

// NULL if it does not load.
Program *program_try_list(const char *const *yaml_and_sets, GError **error);

// Asserts that the program is refused, as it loads or as it runs.
#define assert_program_refused(kind, message, ...)                                                                     \
  evaluate_program_failing(kind, message, (const char *const[]){__VA_ARGS__, NULL})
void evaluate_program_failing(ErrorKind kind, const char *message, const char *const *yaml_and_sets);

#define FAULT_CASES "tests/cases/faults/"

// The text of a scenario in that folder, which stays valid.
const char *fault_case(const char *name);

// Agreement to one part in a million.
#define assert_close(actual, expected)                                                                                 \
  ck_assert_double_eq_tol(actual, expected, 1e-6 * fabs((double)(expected)) + 1e-12)

#define assert_contains(text, part) ck_assert_msg(strstr(text, part), "\"%s\" is not in: %.2000s", part, text)
