// A recursive descent that evaluates as it reads:
//
//   sum     = product {("+" | "-") product}
//   product = unary {("*" | "/") unary}
//   unary   = ("+" | "-") unary | primary ["^" unary]
//   primary = number | name | [name] "(" sum ")"
#include "settings/expression.h"

#include "settings/key.h"

#include <string.h>

typedef struct {
  const char *text, *cursor;
  int depth;
  NameLookup *lookup;
  void *context;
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

static bool negate(const Parser *parser, Term *term) { return term->is_open || scale(parser, term, whole(-1)); }

typedef bool Operation(const Parser *parser, Term *left, const Term *right);

static bool apply(const Parser *parser, Operation *operation, Term *left, const Term *right) {
  left->is_open |= right->is_open;
  return left->is_open || operation(parser, left, right);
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

bool expression_is_name(const char *text) { return *text != '\0' && text[name_length(text)] == '\0'; }

static bool parse_parenthesised(Parser *parser, Term *term) {
  return parse_sum(parser, term) && (take(parser, ')') || refuse_rest(parser, "')'"));
}

static bool parse_call(Parser *parser, const char *name, Term *term) {
  const bool is_floor = strcmp(name, "floor") == 0;
  if (!is_floor && strcmp(name, "ceil") != 0)
    return refuse(parser, "calls an unknown function; there are floor() and ceil(), and a product needs its '*'");
  if (!parse_parenthesised(parser, term)) return false;
  if (term->is_open || term->constant.below == 1) return true;
  if (term_has_variables(term)) return refuse_shape(parser);
  const __int128 floored = term->constant.above / term->constant.below - (term->constant.above < 0);
  term->constant = (Ratio){is_floor ? floored : floored + 1, 1};
  return reduce(parser, &term->constant);
}

static bool parse_primary(Parser *parser, Term *term) {
  if (take(parser, '(')) return parse_parenthesised(parser, term);
  *term = (Term){.constant = whole(0)};
  if (g_ascii_isdigit(parser->cursor[*parser->cursor == '.']))
    return quantity_scan_ratio(&parser->cursor, &term->constant, parser->error) && reduce(parser, &term->constant);
  const size_t length = name_length(parser->cursor);
  if (length == 0) return refuse_rest(parser, "a number or a name");
  if (length >= MAX_KEY_NAME) return refuse(parser, "has a name that is too long");
  char name[MAX_KEY_NAME];
  memcpy(name, parser->cursor, length);
  name[length] = '\0';
  parser->cursor += length;
  if (take(parser, '(')) return parse_call(parser, name, term);
  term->is_open = parser->lookup == NULL;
  return term->is_open || parser->lookup(parser->context, name, term, parser->error);
}

static bool parse_power(Parser *parser, Term *term) {
  if (!parse_primary(parser, term)) return false;
  Term exponent;
  return !take(parser, '^') || (parse_unary(parser, &exponent) && apply(parser, raise_to, term, &exponent));
}

static bool parse_unary(Parser *parser, Term *term) {
  if (parser->depth > MAX_EXPRESSION_DEPTH) return refuse(parser, "is nested too deeply");
  parser->depth++;
  const bool parsed = take(parser, '-')   ? parse_unary(parser, term) && negate(parser, term)
                      : take(parser, '+') ? parse_unary(parser, term)
                                          : parse_power(parser, term);
  parser->depth--;
  return parsed;
}

static bool parse_product(Parser *parser, Term *term) {
  if (!parse_unary(parser, term)) return false;
  while (peek(parser) == '*' || peek(parser) == '/') {
    Operation *operation = *parser->cursor++ == '*' ? multiply : divide;
    Term right;
    if (!parse_unary(parser, &right) || !apply(parser, operation, term, &right)) return false;
  }
  return true;
}

static bool parse_sum(Parser *parser, Term *term) {
  if (!parse_product(parser, term)) return false;
  while (peek(parser) == '+' || peek(parser) == '-') {
    const bool subtracts = *parser->cursor++ == '-';
    Term right;
    if (!parse_product(parser, &right) || (subtracts && !negate(parser, &right))) return false;
    if (!apply(parser, add, term, &right)) return false;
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
