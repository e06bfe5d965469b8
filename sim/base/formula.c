#include "base/formula.h"

#include "base/number.h"

#include <math.h>
#include <stdbool.h>

// Decimal fractions are not exact in binary, so 10 × 0.1 must not be rounded up to 2.
static long double snap_to_whole(long double value) {
  const long double whole = rintl(value);
  return fabsl(value - whole) <= 0x1p-50L * fabsl(value) ? whole : value;
}

static long double apply_to_one(FormulaOperation operation, long double value) {
  if (operation == FORMULA_NEGATE) return -value;
  return operation == FORMULA_FLOOR ? floorl(snap_to_whole(value)) : ceill(snap_to_whole(value));
}

static long double apply_to_two(FormulaOperation operation, long double left, long double right) {
  switch (operation) {
  case FORMULA_ADD:
    return left + right;
  case FORMULA_SUBTRACT:
    return left - right;
  case FORMULA_MULTIPLY:
    return left * right;
  case FORMULA_DIVIDE:
    return right == 0 ? NAN : left / right;
  case FORMULA_POWER:
    return powl(left, right);
  default:
    return isnan(right) || (operation == FORMULA_MIN ? right < left : right > left) ? right : left;
  }
}

// Evaluates the operand that ends just before *end, and moves *end to its start.
static long double evaluate(const FormulaItem **end, const int64_t *variables) {
  const FormulaItem *item = --*end;
  if (item->operation == FORMULA_NUMBER) return item->number;
  if (item->operation == FORMULA_VARIABLE) return (long double)variables[item->variable];
  const long double last = evaluate(end, variables);
  if (item->operation < FORMULA_ADD) return apply_to_one(item->operation, last);
  return apply_to_two(item->operation, evaluate(end, variables), last);
}

double formula_evaluate(const Formula *formula, const int64_t *variables) {
  const FormulaItem *end = formula->items + formula->count;
  return formula->count == 0 ? 0 : (double)evaluate(&end, variables);
}

// How tightly an operation binds.
typedef enum { BINDS_SUM, BINDS_PRODUCT, BINDS_SIGN, BINDS_POWER, BINDS_PRIMARY } Binding;

static const struct {
  const char *before, *between, *after;
  Binding own, first, last; // what its operands need, to do without parentheses
} NOTATIONS[] = {
    [FORMULA_NEGATE] = {"-", NULL, "", BINDS_SIGN, BINDS_SUM, BINDS_SIGN},
    [FORMULA_FLOOR] = {"floor(", NULL, ")", BINDS_PRIMARY, BINDS_SUM, BINDS_SUM},
    [FORMULA_CEIL] = {"ceil(", NULL, ")", BINDS_PRIMARY, BINDS_SUM, BINDS_SUM},
    [FORMULA_ADD] = {"", " + ", "", BINDS_SUM, BINDS_SUM, BINDS_PRODUCT},
    [FORMULA_SUBTRACT] = {"", " - ", "", BINDS_SUM, BINDS_SUM, BINDS_PRODUCT},
    [FORMULA_MULTIPLY] = {"", "*", "", BINDS_PRODUCT, BINDS_PRODUCT, BINDS_SIGN},
    [FORMULA_DIVIDE] = {"", "/", "", BINDS_PRODUCT, BINDS_PRODUCT, BINDS_SIGN},
    [FORMULA_POWER] = {"", "^", "", BINDS_POWER, BINDS_PRIMARY, BINDS_SIGN},
    [FORMULA_MIN] = {"min(", ", ", ")", BINDS_PRIMARY, BINDS_SUM, BINDS_SUM},
    [FORMULA_MAX] = {"max(", ", ", ")", BINDS_PRIMARY, BINDS_SUM, BINDS_SUM},
};

// Writes from right to left, as `evaluate` reads.
static void prepend(GString *text, const FormulaItem **end, const char *const *names, Binding needed) {
  const FormulaItem *item = --*end;
  if (item->operation == FORMULA_VARIABLE) {
    g_string_prepend(text, names[item->variable]);
    return;
  }
  const bool is_number = item->operation == FORMULA_NUMBER;
  const Binding own = !is_number ? NOTATIONS[item->operation].own : item->number < 0 ? BINDS_SIGN : BINDS_PRIMARY;
  if (own < needed) g_string_prepend_c(text, ')');
  if (is_number) {
    g_string_prepend(text, number_exact(item->number).text);
  } else {
    prepend(g_string_prepend(text, NOTATIONS[item->operation].after), end, names, NOTATIONS[item->operation].last);
    if (item->operation >= FORMULA_ADD)
      prepend(g_string_prepend(text, NOTATIONS[item->operation].between), end, names, NOTATIONS[item->operation].first);
    g_string_prepend(text, NOTATIONS[item->operation].before);
  }
  if (own < needed) g_string_prepend_c(text, '(');
}

char *formula_text(const Formula *formula, const char *const *names) {
  GString *text = g_string_new(formula->count == 0 ? "0" : NULL);
  const FormulaItem *end = formula->items + formula->count;
  if (formula->count > 0) prepend(text, &end, names, BINDS_SUM);
  return g_string_free(text, FALSE);
}

void formula_fold_constants(Formula *formula) {
  int count = 0;
  for (int at = 0; at < formula->count; at++) {
    const FormulaItem item = formula->items[count++] = formula->items[at];
    if (item.operation <= FORMULA_VARIABLE) continue;
    const int first = count - (item.operation < FORMULA_ADD ? 2 : 3);
    if (formula->items[first].operation != FORMULA_NUMBER || formula->items[count - 2].operation != FORMULA_NUMBER)
      continue;
    const FormulaItem *end = formula->items + count;
    const double value = (double)evaluate(&end, NULL);
    if (!(fabs(value) < 0x1p63)) continue;
    formula->items[first].number = value;
    count = first + 1;
  }
  formula->count = count;
}

bool formula_scale(Formula *formula, double factor) {
  if (formula->count == 0 || formula->count + 2 > MAX_FORMULA_ITEMS) return false;
  formula->items[formula->count++] = (FormulaItem){.operation = FORMULA_NUMBER, .number = factor};
  formula->items[formula->count++] = (FormulaItem){.operation = FORMULA_MULTIPLY};
  return true;
}
