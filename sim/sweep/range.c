#include "sweep/range.h"

#include "base/number.h"
#include "settings/quantity.h"

#include <math.h>

enum { MAX_DECIMALS = 30 };

// Whole numbers must leave room for their difference, and others must survive being written with 12 digits.
static const long double LARGEST_WHOLE = 0x1p62L, LARGEST_SCALED = 1e12L;
// This tolerance is above the error of reading a decimal, and below any difference that a user could intend.
static const long double ROUNDING = 1e-15L;

// One of the three numbers of a range.
typedef struct {
  long double amount; // of its own unit
  double size;        // of that unit, in base units
  Unit unit;
  const char *suffix; // borrowed
} Term;

typedef struct {
  Term first, last, step;
  enum { STEP_OMITTED, STEP_ADDED, STEP_MULTIPLIED } kind;
} Terms;

bool range_recognise(const char *text) {
  const char *digit = text + (*text == '-' || *text == '+');
  digit += *digit == '.';
  return g_ascii_isdigit(*digit) && strstr(text, "..") && !strstr(text, "/..");
}

static bool parse_term(char *text, Term *term, GError **error) {
  const char *cursor = g_strstrip(text);
  Quantity number, unit;
  if (!*cursor) return error_set(error, ERROR_INPUT, "a number is missing");
  if (!quantity_parse(cursor, &unit, error) || !quantity_scan(&cursor, &number, error)) return false;
  while (g_ascii_isspace(*cursor)) cursor++;
  g_autofree char *one = g_strconcat("1", cursor, NULL);
  if (!quantity_parse(one, &unit, error)) return false;
  *term = (Term){number.is_whole ? (long double)number.whole : number.real, unit.real, unit.unit, cursor};
  return true;
}

// Cuts up the text, which the terms then borrow from.
static bool parse_terms(char *text, Terms *terms, GError **error) {
  char *dots = strstr(text, ".."), *last = dots + 2, *step = strchr(last, ':');
  if (*last == '.' || strstr(last, ".."))
    return error_set(error, ERROR_INPUT, "write FIRST..LAST, FIRST..LAST:STEP or FIRST..LAST:xFACTOR");
  *dots = '\0';
  if (step) *step++ = '\0';
  if (!parse_term(text, &terms->first, error) || !parse_term(last, &terms->last, error)) return false;
  if (!step) return true;
  g_strstrip(step);
  terms->kind = g_ascii_tolower(*step) == 'x' ? STEP_MULTIPLIED : STEP_ADDED;
  return parse_term(step + (terms->kind == STEP_MULTIPLIED), &terms->step, error);
}

static bool is_implied(Unit unit) {
  return unit == UNIT_NONE || unit == UNIT_BYTES || unit == UNIT_CYCLES || unit == UNIT_CYCLES_PER_BYTE ||
         unit == UNIT_FRACTION;
}

static bool is_plain_zero(const Term *term) { return term->unit == UNIT_NONE && term->amount == 0; }

// Restates the terms in the smallest of their units, and gives that unit's suffix.
static const char *unify_units(Terms *terms, GError **error) {
  Term *const all[] = {&terms->first, &terms->last, &terms->step};
  const int count = terms->kind == STEP_ADDED ? 3 : 2;
  Unit unit = UNIT_NONE;
  for (int t = 0; t < count; t++) unit = all[t]->unit == UNIT_NONE ? unit : all[t]->unit;
  const Term *smallest = NULL;
  for (int t = 0; t < count; t++) {
    if (is_plain_zero(all[t])) continue;
    if (all[t]->unit != unit && !(all[t]->unit == UNIT_NONE && is_implied(unit))) {
      error_format(error, ERROR_INPUT, "its ends and its step need units of one kind, as in 1GHz..3GHz:500MHz");
      return NULL;
    }
    if (!smallest || all[t]->size < smallest->size) smallest = all[t];
  }
  if (!smallest) return "";
  for (int t = 0; t < count; t++) all[t]->amount *= all[t]->size / smallest->size;
  return smallest->suffix;
}

static bool is_nearly_whole(long double number) { return fabsl(number - roundl(number)) <= ROUNDING * fabsl(number); }

static bool count_steps(ValueRange *range, const Terms *terms, GError **error) {
  const long double first = terms->first.amount, last = terms->last.amount;
  const long double step = terms->kind == STEP_ADDED ? terms->step.amount : 1;
  if (terms->kind == STEP_OMITTED && !(is_nearly_whole(first) && is_nearly_whole(last)))
    return error_set(error, ERROR_INPUT, "a range of fractions needs a step, as in 0.1..0.5:0.1");
  if (step <= 0) return error_set(error, ERROR_INPUT, "the step must be above 0");
  long double scale = 1;
  for (; range->decimals <= MAX_DECIMALS && !(is_nearly_whole(first * scale) && is_nearly_whole(step * scale));
       range->decimals++)
    scale *= 10;
  const long double largest = fmaxl(fmaxl(fabsl(first), fabsl(last)), step) * scale;
  if (range->decimals > MAX_DECIMALS || largest >= (range->decimals ? LARGEST_SCALED : LARGEST_WHOLE))
    return error_set(error, ERROR_INPUT, "its numbers have too many digits");
  range->first = llroundl(first * scale);
  range->step = llroundl(step * scale);
  const int64_t end = llroundl(is_nearly_whole(last * scale) ? last * scale : floorl(last * scale));
  range->count = MAX(end - range->first, 0) / range->step + 1;
  return true;
}

static void format_number(long double number, char *text) {
  if (number == floorl(number) && fabsl(number) <= LARGEST_WHOLE)
    number_format_count((int64_t)number, text);
  else
    number_format((double)number, text);
}

static bool list_multiples(ValueRange *range, const Terms *terms, bool whole, GError **error) {
  const long double first = terms->first.amount, last = terms->last.amount, factor = terms->step.amount;
  if (terms->step.unit != UNIT_NONE || factor <= 1)
    return error_set(error, ERROR_INPUT, "the factor must be a plain number above 1");
  if (first <= 0) return error_set(error, ERROR_INPUT, "a range with a factor must start above 0");
  if (last > DBL_MAX / 2) return error_set(error, ERROR_INPUT, "its numbers have too many digits");
  range->listed = g_ptr_array_new_with_free_func(g_free);
  const bool exact = first == floorl(first) && factor == floorl(factor) && last <= LARGEST_WHOLE;
  const long double end = exact ? last : last * (1 + 1 / LARGEST_SCALED);
  long double number = first;
  do {
    char text[NUMBER_TEXT_SIZE];
    const long double value = whole && first == floorl(first) ? roundl(number) : number;
    if (range->count > 0 && value > end) break;
    format_number(value, text);
    if (range->count == 0 || strcmp(text, range->listed->pdata[range->count - 1]) != 0) {
      g_ptr_array_add(range->listed, g_strdup(text));
      range->count++;
    }
    number *= factor;
  } while (++range->multiplications <= MAX_MULTIPLICATIONS && number <= end);
  return true;
}

static bool fill(ValueRange *range, char *text, bool whole, GError **error) {
  Terms terms = {0};
  if (!parse_terms(text, &terms, error)) return false;
  range->suffix = g_strdup(unify_units(&terms, error));
  if (!range->suffix) return false;
  if (terms.last.amount < terms.first.amount - ROUNDING * fabsl(terms.first.amount))
    return error_set(error, ERROR_INPUT, "a range runs upwards, so write its smaller end first");
  return terms.kind == STEP_MULTIPLIED ? list_multiples(range, &terms, whole, error)
                                       : count_steps(range, &terms, error);
}

bool range_parse(ValueRange *range, const char *text, bool whole, GError **error) {
  g_autofree char *pieces = g_strdup(text);
  *range = (ValueRange){0};
  if (fill(range, pieces, whole, error)) return true;
  g_prefix_error(error, "in the range \"%.80s\": ", text);
  range_clear(range);
  return false;
}

void range_clear(ValueRange *range) {
  g_clear_pointer(&range->listed, g_ptr_array_unref);
  g_clear_pointer(&range->suffix, g_free);
}

void range_append_value(const ValueRange *range, int64_t index, GString *text) {
  if (range->listed) {
    g_string_append(text, range->listed->pdata[index]);
  } else {
    char number[NUMBER_TEXT_SIZE];
    const int64_t scaled = range->first + index * range->step;
    g_string_append_len(text, number,
                        (gssize)(range->decimals ? number_format((double)scaled / pow(10, range->decimals), number)
                                                 : number_format_count(scaled, number)));
  }
  if (*range->suffix) g_string_append(text, range->suffix);
}
