// Arithmetic on numbers and names: + - * / ^, parentheses, floor(), ceil(), min() and max(). It is exact, in fractions,
// and refuses a value beyond 64 bits. A name may stand for a variable, in which case the expression must be affine in
// it.
#pragma once

#include "base/formula.h"
#include "settings/quantity.h"

enum { MAX_VARIABLES = 12, MAX_EXPRESSION_DEPTH = 32 };

// constant + Σ slope[v] × variable v
typedef struct {
  Ratio constant; // in lowest terms
  int64_t slope[MAX_VARIABLES];
  bool is_open; // holds a name that was not looked up or has no exact value, so the fields above are meaningless
  double real;  // from a lookup, the value of such a name
} Term;

// Its constant.
Quantity term_amount(const Term *term);

// Gives a name's value in a term that is 0, or fails.
typedef bool NameLookup(void *context, const char *name, Term *term, GError **error);

// With a NULL `lookup` it checks the syntax, and evaluates only what has no names.
bool expression_evaluate(const char *text, NameLookup *lookup, void *context, Term *term, GError **error);

// The same for `LOW..HIGH`, or for one expression, which is then both.
bool expression_evaluate_range(const char *text, NameLookup *lookup, void *context, Term *low, Term *high,
                               GError **error);

// Translates the expression into a formula, which is inexact but need not be affine in the variables.
bool expression_compile(const char *text, NameLookup *lookup, void *context, Formula *formula, GError **error);

// Whether an expression can refer to this name.
bool expression_is_name(const char *text);

// Whether the name is one of those in the text.
bool expression_names(const char *text, const char *name);
