#include "support/evaluate.h"
#include "sweep/values.h"

static const struct {
  const char *text, *expected; // values parted by |
  bool whole;
} GOOD[] = {
    {"1,2,4", "1|2|4"},
    {" 1 , 2 ", "1|2"},
    {"1..4", "1|2|3|4"},
    {"3..3", "3"},
    {"-2..1", "-2|-1|0|1"},
    {"16..70:16", "16|32|48|64"},
    {"16..128:x2", "16|32|64|128"},
    {"16..127:x2", "16|32|64"},
    {"1,4..6,100", "1|4|5|6|100"},
    {"008..010", "8|9|10"},
    {"1e3..1e6:x10", "1000|10000|100000|1000000"},
    {"1 .. 5 : 2", "1|3|5"},
    // In binary, 0.1 × 3 is above 0.3, and -0.3 + 3 × 0.1 is not 0.
    {"0.1..0.3:0.1", "0.1|0.2|0.3"},
    {"-0.3..0.1:0.1", "-0.3|-0.2|-0.1|0|0.1"},
    {"0.001..1:x10", "0.001|0.01|0.1|1"},
    {"1..1.21:x1.1", "1|1.1|1.21"},
    // 1, 1.5, 2.25, 3.375, 5.06 and 7.59, rounded.
    {"1..8:x1.5", "1|2|3|5|8", true},
    // 1.56 would be rounded to beyond the end.
    {"1..1.6:x1.25", "1", true},
    // 2^53 + 1 has no double.
    {"9007199254740992..9007199254740993", "9007199254740992|9007199254740993"},
    {"512KiB..2MiB:x2", "512KiB|1024KiB|2048KiB"},
    {"512..2KiB:x2", "512|1024|2048"},
    {"1GHz..2GHz:500MHz", "1000MHz|1500MHz|2000MHz"},
    {"0..2us", "0us|1us|2us"},
    {"0%..10%:5%", "0%|5%|10%"},
    {"12.8GB/s..51.2GB/s:x2", "12.8GB/s|25.6GB/s|51.2GB/s"},
    {"cell,../chip.yaml,2020/../chip.yaml", "cell|../chip.yaml|2020/../chip.yaml"},
    {"{1: 0.25, 2: 0.45},0.3", "{1: 0.25, 2: 0.45}|0.3"},
    {"[i..i+1, j],[i, j]", "[i..i+1, j]|[i, j]"},
    {"\"j,i\",'i,j'", "\"j,i\"|'i,j'"},
    {"256,0512,100,200", "256|0512|100|200"},
};

START_TEST(lists_and_ranges_expand) {
  g_autoptr(GError) error = NULL;
  g_autoptr(Values) values = values_parse(GOOD[_i].text, GOOD[_i].whole, &error);
  ck_assert_msg(values, "%s", error->message);
  g_autoptr(GString) all = g_string_new(NULL);
  for (int64_t v = 0; v < values_count(values); v++) g_string_append_printf(all, "|%s", values_at(values, v));
  ck_assert_str_eq(all->str + 1, GOOD[_i].expected);
}
END_TEST

static const struct {
  const char *text, *cause;
} BAD[] = {
    {"", "value 1 of the list is empty"},
    {"1,,2", "value 2 of the list is empty"},
    {"1,2,", "value 3 of the list is empty"},
    {"512,1,024", "\"1,024\" is ambiguous"},
    {"8..1", "runs upwards"},
    {"1..", "a number is missing"},
    {"1..8:", "a number is missing"},
    {"1...8", "FIRST..LAST"},
    {"1..4..8", "FIRST..LAST"},
    {"1..n", "\"1..n\""},
    {"1..8:0", "step must be above 0"},
    {"1..8:-1", "step must be above 0"},
    {"1..8:x1", "above 1"},
    {"1..8:x2us", "above 1"},
    {"0..8:x2", "start above 0"},
    {"0.1..0.5", "needs a step"},
    {"1..4GHz", "units of one kind"},
    {"1us..4KiB", "units of one kind"},
    {"1..1e30", "too many digits"},
    {"0..1:1e-300", "too many digits"},
    {"1..1e9:x1.0000001", "at most"},
    {"1..2:x1.00001,1..2:x1.00001", "at most"}, // 69,315 each
};

START_TEST(malformed_values_name_their_cause) {
  g_autoptr(GError) error = NULL;
  ck_assert_ptr_null(values_parse(BAD[_i].text, false, &error));
  ck_assert_int_eq(error->code, ERROR_INPUT);
  assert_contains(error->message, BAD[_i].cause);
}
END_TEST

START_TEST(a_long_range_is_not_stored_and_is_checked_at_its_ends) {
  g_autoptr(Values) values = values_parse("7,1..1e15,9", true, NULL);
  const int64_t length = 1000000000000000, expected[] = {0, 1, 2, length, length + 1, length + 2};
  ck_assert_int_eq(values_count(values), length + 2);
  ck_assert_str_eq(values_at(values, 123456789012), "123456789012");
  for (size_t e = 1; e < G_N_ELEMENTS(expected); e++)
    ck_assert_int_eq(values_next_distinctive(values, expected[e - 1]), expected[e]);
}
END_TEST

Suite *values_suite(void) {
  Suite *suite = suite_create("values");
  TCase *cases = tcase_create("values");
  tcase_add_loop_test(cases, lists_and_ranges_expand, 0, G_N_ELEMENTS(GOOD));
  tcase_add_loop_test(cases, malformed_values_name_their_cause, 0, G_N_ELEMENTS(BAD));
  tcase_add_test(cases, a_long_range_is_not_stored_and_is_checked_at_its_ends);
  suite_add_tcase(suite, cases);
  return suite;
}
