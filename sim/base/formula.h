// Arithmetic on real numbers and variables, in postfix order. It is plain data, so that a scenario can hold one.
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

enum { MAX_FORMULA_ITEMS = 160 };

typedef enum {
  FORMULA_NUMBER,
  FORMULA_VARIABLE,
  FORMULA_NEGATE, // these three take one operand
  FORMULA_FLOOR,
  FORMULA_CEIL,
  FORMULA_ADD, // and the rest take two
  FORMULA_SUBTRACT,
  FORMULA_MULTIPLY,
  FORMULA_DIVIDE,
  FORMULA_POWER,
  FORMULA_MIN,
  FORMULA_MAX,
} FormulaOperation;

typedef struct {
  FormulaOperation operation;
  int variable;
  double number;
} FormulaItem;

// One without items is 0.
typedef struct {
  int count;
  FormulaItem items[MAX_FORMULA_ITEMS];
} Formula;

// Not finite after a division by zero.
double formula_evaluate(const Formula *formula, const int64_t *variables);

// As an expression with these names for its variables. The caller frees it.
char *formula_text(const Formula *formula, const char *const *names);

// Replaces each part that has no variable by its value.
void formula_fold_constants(Formula *formula);

// False if the formula is empty, or has no room for the factor.
bool formula_scale(Formula *formula, double factor);
