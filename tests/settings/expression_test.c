#include "settings/expression.h"
#include "support/evaluate.h"

// The variables i and j, and k = 4.
static bool look_up(void *context G_GNUC_UNUSED, const char *name, Term *term, GError **error) {
  if (strcmp(name, "k") == 0)
    term->constant.above = 4;
  else if (strcmp(name, "i") == 0 || strcmp(name, "j") == 0)
    term->slope[*name - 'i'] = 1;
  else
    return error_set(error, ERROR_INPUT, "no %s", name);
  return true;
}

static const struct {
  const char *text;
  double constant;
  int64_t i, j;
} VALUES[] = {
    {"2*(k+1)*(k+1)", 50},
    {"10-3-2", 5},
    {"24/4/2", 3},
    {"2+3*4", 14},
    {"2^3^2", 512},
    {"-2^2", -4},
    {"2^-1", 0.5},
    {"k/8", 0.5},
    {"floor(7/2)", 3},
    {"ceil(7/2)", 4},
    {"floor(-7/2)", -4},
    {"1e3 + 010", 1010},
    {"--k", 4},
    {"(0.1-5e18+5e18)*10", 1},
    {"ceil(0.1*3*10)", 3},
    {"k*i+j-1", -1, 4, 1},
    {"(i+1)*2", 2, 2, 0},
    {"k-(i-j)", 4, -1, 1},
    {"i-i", 0},
    {"min(k, 3) + max(1/2, 1/3)", 3.5},
    {"i*max(k, 2)", 0, 4},
};

START_TEST(an_expression_has_its_value) {
  Term term;
  ck_assert(expression_evaluate(VALUES[_i].text, look_up, NULL, &term, NULL));
  ck_assert_double_eq(term_amount(&term).real, VALUES[_i].constant);
  ck_assert_int_eq(term.slope[0], VALUES[_i].i);
  ck_assert_int_eq(term.slope[1], VALUES[_i].j);
}
END_TEST

static const char *const REFUSALS[][2] = {
    {"i*j", "not affine"},
    {"i/2", "not affine"},
    {"0.5*i", "not affine"},
    {"2^i", "not affine"},
    {"1/(k-4)", "divides by zero"},
    {"2^63", "64 bits"},
    {"3037000500*3037000500", "64 bits"},
    {"9223372036854775807+1", "64 bits"},
    {"(-9223372036854775807-1)/-1", "64 bits"},
    {"4611686018427387904*i*2", "64 bits"},
    {"1e300*2", "too many digits"},
    {"4^0.5", "whole exponent"},
    {"0^-1", "divides by zero"},
    {"0.1-55e18+55e18", "64 bits"},
    {"1e-30*1e-30", "too many digits"},
    {"min(i, 2)", "not affine"},
    {"max(1)", "','"},
    {"2i", "'*'"},
    {"(k+1", "')'"},
    {"k+", "should follow"},
    {"sqrt(4)", "unknown function"},
    {"1..2", "'..2'"},
    {"q", "no q"},
    {"(((((((((((((((((((((((((((((((((1)))))))))))))))))))))))))))))))))", "too deeply"},
};

START_TEST(a_bad_expression_is_refused) {
  g_autoptr(GError) error = NULL;
  Term term;
  ck_assert(!expression_evaluate(REFUSALS[_i][0], look_up, NULL, &term, &error));
  assert_contains(error->message, REFUSALS[_i][1]);
}
END_TEST

// At i = 10 and j = 3, and as each is written back.
static const struct {
  const char *text, *written;
  double value;
} FORMULAS[] = {
    {"200+ceil(i/8)*j*k", "200 + ceil(i/8)*j*4", 224},
    {"i-(j-1)", "i - (j - 1)", 8},
    {"(i-j)-1", "i - j - 1", 6},
    {"i/(k*j)*6", "i/(4*j)*6", 5},
    {"(-j)^2 - -j^2", "(-j)^2 - -j^2", 18},
    {"(2^j)^2", "(2^j)^2", 64},
    {"min(i,j)*max(i,j)", "min(i, j)*max(i, j)", 30},
    {"ceil(i*0.1)+floor(j*0.7*10)", "ceil(i*0.1) + floor(j*0.7*10)", 22},
};

START_TEST(a_formula_has_its_value_and_its_text) {
  Formula formula;
  ck_assert(expression_compile(FORMULAS[_i].text, look_up, NULL, &formula, NULL));
  assert_close(formula_evaluate(&formula, (const int64_t[]){10, 3}), FORMULAS[_i].value);
  g_autofree char *text = formula_text(&formula, (const char *const[]){"i", "j"});
  ck_assert_str_eq(text, FORMULAS[_i].written);
}
END_TEST

START_TEST(integers_stay_exact_past_a_double) {
  Term term;
  ck_assert(expression_evaluate("(2^62+2)/2+k", look_up, NULL, &term, NULL));
  ck_assert_int_eq(term_amount(&term).whole, (INT64_C(1) << 61) + 5);
  ck_assert(expression_evaluate("ceil((2^62+3)/2)", look_up, NULL, &term, NULL));
  ck_assert_int_eq(term_amount(&term).whole, (INT64_C(1) << 61) + 2);
}
END_TEST

START_TEST(a_range_has_two_ends) {
  Term low, high;
  ck_assert(expression_evaluate_range("i-1..i+k", look_up, NULL, &low, &high, NULL));
  ck_assert(low.constant.above == -1 && low.slope[0] == 1 && high.constant.above == 4 && high.slope[0] == 1);
  ck_assert(expression_evaluate_range("0..7", look_up, NULL, &low, &high, NULL));
  ck_assert(low.constant.above == 0 && high.constant.above == 7);
  ck_assert(!expression_evaluate_range("0...7", look_up, NULL, &low, &high, NULL));
  ck_assert(!expression_evaluate_range("0..3..7", look_up, NULL, &low, &high, NULL));
}
END_TEST

Suite *expression_suite(void) {
  Suite *suite = suite_create("expression");
  TCase *tests = tcase_create("expression");
  tcase_add_loop_test(tests, an_expression_has_its_value, 0, G_N_ELEMENTS(VALUES));
  tcase_add_loop_test(tests, a_bad_expression_is_refused, 0, G_N_ELEMENTS(REFUSALS));
  tcase_add_loop_test(tests, a_formula_has_its_value_and_its_text, 0, G_N_ELEMENTS(FORMULAS));
  tcase_add_test(tests, integers_stay_exact_past_a_double);
  tcase_add_test(tests, a_range_has_two_ends);
  suite_add_tcase(suite, tests);
  return suite;
}
