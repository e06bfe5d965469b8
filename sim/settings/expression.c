// A recursive descent that evaluates as it reads:
//
//   sum     = product {("+" | "-") product}
//   product = unary {("*" | "/") unary}
//   unary   = ("+" | "-") unary | primary ["^" unary]
//   primary = number | name | [name] "(" sum ["," sum] ")"
#include "settings/expression.h"

#include "settings/key.h"

#include <string.h>

typedef struct {
  const char *text, *cursor;
  int depth;
  NameLookup *lookup;
  void *context;
  Formula *formula; // if set, it gets the operations, and no name is evaluated
  GError **error;
} Parser;

static bool parse_sum(Parser *parser, Term *term);
static bool parse_unary(Parser *parser, Term *term);

static bool refuse(const Parser *parser, const char *cause) {
  return error_set(parser->error, ERROR_INPUT, "'%.80s' %s", parser->text, cause);
}

static bool refuse_overflow(const Parser *parser) { return refuse(parser, "is too large for 64 bits"); }

static bool refuse_shape(const Parser *parser) {
  return refuse(parser, "is not affine: loop names may only be added, and multiplied by whole numbers");
}

static Ratio whole(int64_t value) { return (Ratio){value, 1}; }

static bool term_has_variables(const Term *term) {
  int64_t any = 0;
  for (int v = 0; v < MAX_VARIABLES; v++) any |= term->slope[v];
  return any != 0;
}

Quantity term_amount(const Term *term) {
  const Ratio value = term->constant;
  if (value.below != 1) return (Quantity){.real = (double)((long double)value.above / (long double)value.below)};
  return (Quantity){.real = (double)(int64_t)value.above, .is_whole = true, .whole = (int64_t)value.above};
}

static bool reduce(const Parser *parser, Ratio *ratio) {
  const __int128 size = ratio->below == 1 ? ratio->above : ratio->above / ratio->below;
  if (size < INT64_MIN || size > INT64_MAX) return refuse_overflow(parser);
  if (ratio->below == 1) return true;
  __int128 divisor = ratio->below;
  for (__int128 rest = ABS(ratio->above % divisor); rest != 0;) {
    const __int128 next = divisor % rest;
    divisor = rest;
    rest = next;
  }
  *ratio = (Ratio){ratio->above / divisor, ratio->below / divisor};
  return true;
}

static bool refuse_digits(const Parser *parser) {
  return refuse(parser, "has too many digits to be worked out exactly");
}

static bool add(const Parser *parser, Term *left, const Term *right) {
  for (int v = 0; v < MAX_VARIABLES; v++)
    if (__builtin_add_overflow(left->slope[v], right->slope[v], &left->slope[v])) return refuse_overflow(parser);
  Ratio a = left->constant, b = right->constant, *sum = &left->constant;
  if (__builtin_mul_overflow(a.above, b.below, &a.above) || __builtin_mul_overflow(b.above, a.below, &b.above) ||
      __builtin_add_overflow(a.above, b.above, &sum->above) || __builtin_mul_overflow(a.below, b.below, &sum->below))
    return refuse_digits(parser);
  return reduce(parser, sum);
}

static bool scale(const Parser *parser, Term *term, Ratio factor) {
  if (term_has_variables(term)) {
    if (factor.below != 1) return refuse_shape(parser);
    for (int v = 0; v < MAX_VARIABLES; v++)
      if (__builtin_mul_overflow(term->slope[v], (int64_t)factor.above, &term->slope[v]))
        return refuse_overflow(parser);
  }
  Ratio *product = &term->constant;
  if (__builtin_mul_overflow(product->above, factor.above, &product->above) ||
      __builtin_mul_overflow(product->below, factor.below, &product->below))
    return refuse_digits(parser);
  return reduce(parser, product);
}

static bool multiply(const Parser *parser, Term *left, const Term *right) {
  if (!term_has_variables(right)) return scale(parser, left, right->constant);
  if (term_has_variables(left)) return refuse_shape(parser);
  const Ratio factor = left->constant;
  *left = *right;
  return scale(parser, left, factor);
}

static bool invert(const Parser *parser, Ratio *ratio) {
  if (ratio->above == 0) return refuse(parser, "divides by zero");
  Ratio inverse = {ratio->above < 0 ? -ratio->below : ratio->below, 0};
  if (__builtin_mul_overflow(ratio->above, ratio->above < 0 ? -1 : 1, &inverse.below)) return refuse_digits(parser);
  *ratio = inverse;
  return true;
}

static bool divide(const Parser *parser, Term *left, const Term *right) {
  if (term_has_variables(left) || term_has_variables(right)) return refuse_shape(parser);
  Ratio factor = right->constant;
  return invert(parser, &factor) && scale(parser, left, factor);
}

static bool raise_to(const Parser *parser, Term *base, const Term *exponent) {
  enum { MOST_EXPONENT = 128 };
  if (term_has_variables(base) || term_has_variables(exponent)) return refuse_shape(parser);
  const __int128 times = ABS(exponent->constant.above);
  if (exponent->constant.below != 1 || times > MOST_EXPONENT)
    return refuse(parser, "needs a whole exponent from -128 to 128");
  Ratio factor = base->constant;
  if (exponent->constant.above < 0 && !invert(parser, &factor)) return false;
  base->constant = whole(1);
  for (int done = 0; done < times; done++)
    if (!scale(parser, base, factor)) return false;
  return true;
}

static bool subtract(const Parser *parser, Term *left, const Term *right) {
  Term negated = *right;
  return scale(parser, &negated, whole(-1)) && add(parser, left, &negated);
}

static bool choose(const Parser *parser, bool least, Term *left, const Term *right) {
  if (term_has_variables(left) || term_has_variables(right)) return refuse_shape(parser);
  Term excess = *left;
  if (!subtract(parser, &excess, right)) return false;
  if ((excess.constant.above > 0) == least) *left = *right;
  return true;
}

static bool round_to_whole(const Parser *parser, bool down, Term *term) {
  if (term->constant.below == 1) return true;
  if (term_has_variables(term)) return refuse_shape(parser);
  const __int128 floored = term->constant.above / term->constant.below - (term->constant.above < 0);
  term->constant = (Ratio){down ? floored : floored + 1, 1};
  return reduce(parser, &term->constant);
}

static bool emit(const Parser *parser, FormulaItem item) {
  Formula *formula = parser->formula;
  if (formula == NULL) return true;
  if (formula->count == MAX_FORMULA_ITEMS) return refuse(parser, "is too long; move its constant parts into params");
  formula->items[formula->count++] = item;
  return true;
}

// An operation of one operand takes it in both places.
static bool apply(const Parser *parser, FormulaOperation operation, Term *left, const Term *right) {
  if (!emit(parser, (FormulaItem){.operation = operation})) return false;
  left->is_open |= right->is_open;
  if (left->is_open) return true;
  switch (operation) {
  case FORMULA_NEGATE:
    return scale(parser, left, whole(-1));
  case FORMULA_FLOOR:
  case FORMULA_CEIL:
    return round_to_whole(parser, operation == FORMULA_FLOOR, left);
  case FORMULA_ADD:
    return add(parser, left, right);
  case FORMULA_SUBTRACT:
    return subtract(parser, left, right);
  case FORMULA_MULTIPLY:
    return multiply(parser, left, right);
  case FORMULA_DIVIDE:
    return divide(parser, left, right);
  case FORMULA_POWER:
    return raise_to(parser, left, right);
  default:
    return choose(parser, operation == FORMULA_MIN, left, right);
  }
}

static bool emit_operand(const Parser *parser, const Term *term) {
  for (int v = 0; v < MAX_VARIABLES && parser->formula != NULL; v++)
    if (term->slope[v] != 0) return emit(parser, (FormulaItem){.operation = FORMULA_VARIABLE, .variable = v});
  return emit(parser, (FormulaItem){.operation = FORMULA_NUMBER,
                                    .number = term->is_open ? term->real : term_amount(term).real});
}

static char peek(Parser *parser) {
  while (g_ascii_isspace(*parser->cursor)) parser->cursor++;
  return *parser->cursor;
}

static bool take(Parser *parser, char symbol) {
  if (peek(parser) != symbol) return false;
  parser->cursor++;
  return true;
}

static bool refuse_rest(Parser *parser, const char *expected) {
  if (peek(parser) == '\0')
    return error_set(parser->error, ERROR_INPUT, "'%.80s' ends where %s should follow", parser->text, expected);
  return error_set(parser->error, ERROR_INPUT, "'%.80s' has '%.20s' where %s should be", parser->text, parser->cursor,
                   expected);
}

static size_t name_length(const char *text) {
  if (g_ascii_isdigit(*text)) return 0;
  size_t length = 0;
  while (g_ascii_isalnum(text[length]) || text[length] == '_' || (guchar)text[length] >= 0x80) length++;
  return length;
}

bool expression_names(const char *text, const char *name) {
  while (*text != '\0') {
    const size_t length = name_length(text);
    if (length == strlen(name) && strncmp(text, name, length) == 0) return true;
    text += MAX(length, 1);
  }
  return false;
}

bool expression_is_name(const char *text) { return *text != '\0' && text[name_length(text)] == '\0'; }

static bool parse_parenthesised(Parser *parser, Term *term) {
  return parse_sum(parser, term) && (take(parser, ')') || refuse_rest(parser, "')'"));
}

static bool parse_call(Parser *parser, const char *name, Term *term) {
  if (strcmp(name, "floor") == 0 || strcmp(name, "ceil") == 0)
    return parse_parenthesised(parser, term) && apply(parser, *name == 'f' ? FORMULA_FLOOR : FORMULA_CEIL, term, term);
  const bool is_min = strcmp(name, "min") == 0;
  if (!is_min && strcmp(name, "max") != 0)
    return refuse(parser,
                  "calls an unknown function; there are floor(), ceil(), min() and max(), and a product needs its '*'");
  Term second;
  return parse_sum(parser, term) && (take(parser, ',') || refuse_rest(parser, "','")) &&
         parse_parenthesised(parser, &second) && apply(parser, is_min ? FORMULA_MIN : FORMULA_MAX, term, &second);
}

static bool parse_primary(Parser *parser, Term *term) {
  if (take(parser, '(')) return parse_parenthesised(parser, term);
  *term = (Term){.constant = whole(0)};
  if (g_ascii_isdigit(parser->cursor[*parser->cursor == '.']))
    return quantity_scan_ratio(&parser->cursor, &term->constant, parser->error) && reduce(parser, &term->constant) &&
           emit_operand(parser, term);
  const size_t length = name_length(parser->cursor);
  if (length == 0) return refuse_rest(parser, "a number or a name");
  if (length >= MAX_KEY_NAME) return refuse(parser, "has a name that is too long");
  char name[MAX_KEY_NAME];
  memcpy(name, parser->cursor, length);
  name[length] = '\0';
  parser->cursor += length;
  if (take(parser, '(')) return parse_call(parser, name, term);
  if (parser->lookup != NULL &&
      (!parser->lookup(parser->context, name, term, parser->error) || !emit_operand(parser, term)))
    return false;
  term->is_open |= parser->lookup == NULL || parser->formula != NULL;
  return true;
}

static bool parse_power(Parser *parser, Term *term) {
  if (!parse_primary(parser, term)) return false;
  Term exponent;
  return !take(parser, '^') || (parse_unary(parser, &exponent) && apply(parser, FORMULA_POWER, term, &exponent));
}

static bool parse_unary(Parser *parser, Term *term) {
  if (parser->depth > MAX_EXPRESSION_DEPTH) return refuse(parser, "is nested too deeply");
  parser->depth++;
  const bool parsed = take(parser, '-')   ? parse_unary(parser, term) && apply(parser, FORMULA_NEGATE, term, term)
                      : take(parser, '+') ? parse_unary(parser, term)
                                          : parse_power(parser, term);
  parser->depth--;
  return parsed;
}

static bool parse_product(Parser *parser, Term *term) {
  if (!parse_unary(parser, term)) return false;
  while (peek(parser) == '*' || peek(parser) == '/') {
    const FormulaOperation operation = *parser->cursor++ == '*' ? FORMULA_MULTIPLY : FORMULA_DIVIDE;
    Term right;
    if (!parse_unary(parser, &right) || !apply(parser, operation, term, &right)) return false;
  }
  return true;
}

static bool parse_sum(Parser *parser, Term *term) {
  if (!parse_product(parser, term)) return false;
  while (peek(parser) == '+' || peek(parser) == '-') {
    const FormulaOperation operation = *parser->cursor++ == '-' ? FORMULA_SUBTRACT : FORMULA_ADD;
    Term right;
    if (!parse_product(parser, &right) || !apply(parser, operation, term, &right)) return false;
  }
  return true;
}

static bool parse_end(Parser *parser) {
  return peek(parser) == '\0' || refuse_rest(parser, "an operator, such as '*',");
}

bool expression_evaluate(const char *text, NameLookup *lookup, void *context, Term *term, GError **error) {
  Parser parser = {.text = text, .cursor = text, .lookup = lookup, .context = context, .error = error};
  return parse_sum(&parser, term) && parse_end(&parser);
}

bool expression_compile(const char *text, NameLookup *lookup, void *context, Formula *formula, GError **error) {
  Parser parser = {
      .text = text, .cursor = text, .lookup = lookup, .context = context, .formula = formula, .error = error};
  Term term;
  formula->count = 0;
  return parse_sum(&parser, &term) && parse_end(&parser);
}

bool expression_evaluate_range(const char *text, NameLookup *lookup, void *context, Term *low, Term *high,
                               GError **error) {
  Parser parser = {.text = text, .cursor = text, .lookup = lookup, .context = context, .error = error};
  if (!parse_sum(&parser, low)) return false;
  if (peek(&parser) != '.' || parser.cursor[1] != '.') {
    *high = *low;
    return parse_end(&parser);
  }
  parser.cursor += 2;
  if (*parser.cursor == '.') return refuse(&parser, "has three dots; a range has two");
  return parse_sum(&parser, high) && parse_end(&parser);
}
