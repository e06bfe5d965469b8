// Interval arithmetic gives the least of a formula over a range of extents.
#include "models/least/step_cost.h"

#include "base/count.h"
#include "models/arithmetic.h"
#include "models/least/extent_search.h"

#include <math.h>

typedef struct {
  double low, high;
} Interval;

static const Interval ANY = {-INFINITY, INFINITY};

// The formula divided by the extents of the loops in `divided`. Keeping those apart lets `i*j` cancel against a step's
// iterations, where an interval of each would be far too wide.
typedef struct {
  Interval value, per_iteration;
  unsigned divided;
} Term;

static Interval times(Interval a, Interval b) {
  const double ends[] = {a.low * b.low, a.low * b.high, a.high * b.low, a.high * b.high};
  if (isnan(ends[0] + ends[1] + ends[2] + ends[3])) return ANY;
  return (Interval){smaller(smaller(ends[0], ends[1]), smaller(ends[2], ends[3])),
                    larger(larger(ends[0], ends[1]), larger(ends[2], ends[3]))};
}

static Interval inverse(Interval a) { return a.low > 0 || a.high < 0 ? (Interval){1 / a.high, 1 / a.low} : ANY; }

// The term's interval when it is divided by the loops in that mask, which holds its own.
static Interval divide_by(const Term *term, unsigned loops, const Interval *extents) {
  Interval rest = {1, 1};
  for (unsigned left = loops & ~term->divided; left != 0; left &= left - 1) {
    rest.low *= extents[__builtin_ctz(left)].low;
    rest.high *= extents[__builtin_ctz(left)].high;
  }
  return times(term->per_iteration, inverse(rest));
}

static Interval combine(FormulaOperation operation, Interval a, Interval b) {
  switch (operation) {
  case FORMULA_ADD:
    return (Interval){a.low + b.low, a.high + b.high};
  case FORMULA_SUBTRACT:
    return (Interval){a.low - b.high, a.high - b.low};
  case FORMULA_MIN:
    return (Interval){smaller(a.low, b.low), smaller(a.high, b.high)};
  default:
    return (Interval){larger(a.low, b.low), larger(a.high, b.high)};
  }
}

static Term plain(Interval value) { return (Term){value, value, 0}; }

static Term apply_to_two(FormulaOperation operation, const Term *a, const Term *b, const Interval *extents) {
  if (operation == FORMULA_POWER) {
    if (a->value.low <= 0) return plain(ANY);
    const Interval exponent = times((Interval){log(a->value.low), log(a->value.high)}, b->value);
    return plain((Interval){exp(exponent.low), exp(exponent.high)});
  }
  const unsigned both = a->divided | b->divided;
  if (operation == FORMULA_MULTIPLY && (a->divided & b->divided) == 0)
    return (Term){times(a->value, b->value), times(a->per_iteration, b->per_iteration), both};
  if (operation == FORMULA_MULTIPLY || operation == FORMULA_DIVIDE) {
    const Interval factor = operation == FORMULA_DIVIDE ? inverse(b->value) : b->value;
    return (Term){times(a->value, factor), times(a->per_iteration, factor), a->divided};
  }
  return (Term){combine(operation, a->value, b->value),
                combine(operation, divide_by(a, both, extents), divide_by(b, both, extents)), both};
}

// The ends are nudged outwards, since the formula itself is evaluated more precisely.
static Term apply_to_one(FormulaOperation operation, const Term *a, const Interval *extents) {
  if (operation == FORMULA_NEGATE) return apply_to_two(FORMULA_SUBTRACT, &(Term){0}, a, extents);
  const double low = a->value.low - ROUNDING * fabs(a->value.low),
               high = a->value.high + ROUNDING * fabs(a->value.high);
  const bool up = operation == FORMULA_CEIL;
  const Term whole = plain(up ? (Interval){ceil(low), ceil(high)} : (Interval){floor(low), floor(high)});
  const Term change = plain(up ? (Interval){0, 1} : (Interval){-1, 0}),
             moved = apply_to_two(FORMULA_ADD, a, &change, extents);
  const Interval ratio = divide_by(&whole, a->divided, extents);
  return (Term){whole.value,
                {larger(ratio.low, moved.per_iteration.low), smaller(ratio.high, moved.per_iteration.high)},
                a->divided};
}

// Evaluates the operand that ends just before *end, and moves *end to its start.
static Term evaluate(const FormulaItem **end, const Interval *extents) {
  const FormulaItem *item = --*end;
  if (item->operation == FORMULA_NUMBER) return plain((Interval){item->number, item->number});
  if (item->operation == FORMULA_VARIABLE) return (Term){extents[item->variable], {1, 1}, 1U << item->variable};
  const Term last = evaluate(end, extents);
  if (item->operation < FORMULA_ADD) return apply_to_one(item->operation, &last, extents);
  const Term first = evaluate(end, extents);
  return apply_to_two(item->operation, &first, &last, extents);
}

static double cost_per_iteration(const Extents *range, const void *context) {
  const Scenario *scenario = context;
  const Kernel *kernel = &scenario->kernel;
  Interval extents[MAX_LOOPS] = {0};
  double iterations = 1;
  for (int loop = 0; loop < kernel->loop_count; loop++) {
    const int64_t multiple = kernel->loops[loop].multiple;
    extents[loop] = (Interval){(double)count_round_up(range->low[loop], multiple),
                               (double)count_round_up(range->high[loop], multiple)};
    iterations *= extents[loop].high;
  }
  const FormulaItem *end = kernel->compute_per_step.items + kernel->compute_per_step.count;
  const Term step = kernel->compute_per_step.count > 0 ? evaluate(&end, extents) : (Term){0};
  // A plan with a negative or undefined cost is refused, and fmax takes an unknown one for 0.
  return fmax(0, scenario->platform.core.overhead) / iterations +
         fmax(0, divide_by(&step, (1U << kernel->loop_count) - 1, extents).low);
}

double least_step_cost(const Scenario *scenario) {
  const Room scratchpad = {(double)scenario->platform.scratchpad.size, false};
  return extent_search(&scenario->kernel, scratchpad, true, cost_per_iteration, scenario);
}
