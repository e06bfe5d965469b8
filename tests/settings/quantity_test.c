#include "settings/quantity.h"
#include "support/evaluate.h"
#include "support/program.h"

static const struct {
  const char *text;
  int64_t value;
} INTEGERS[] = {
    {"1e6", 1000000},
    {"256.0", 256},
    {"0512", 512},
    {"+7", 7},
    {"-7", -7},
    {"2.5E3", 2500},
    {"1200e-2", 12},
    {" 8 ", 8},
    {"-0", 0},
    {"0e999999999999", 0},
    {"7.", 7},
    {"1.00000000000000000000000000", 1},
    {"0000000000000000000000000042", 42},
    {"9007199254740993", 9007199254740993}, // 2^53 + 1, which no double holds
    {"9223372036854775807", INT64_MAX},
};

START_TEST(an_integer_is_exact) {
  int64_t value;
  ck_assert(quantity_parse_integer(INTEGERS[_i].text, INT64_MIN, INT64_MAX, &value, NULL));
  ck_assert_int_eq(value, INTEGERS[_i].value);
}
END_TEST

static const struct {
  const char *text, *cause;
} NOT_INTEGERS[] = {
    {"1,024", "comma"},
    {"1 024", "not a number"},
    {"1_024", "not a number"},
    {"1.024.000", "not a number"},
    {"1.5", "not a whole number"},
    {"9007199254740993.5", "not a whole number"},
    {"1.00000000000000000000000001", "not a whole number"},
    {"9223372036854775808", "at most"},
    {"18446744073709551617", "at most"},
    {"-1e30", "at least"},
    {"-1", "at least"},
    {"1e999", "too large"},
    {"1e-999", "too small"},
    {".inf", "finite"},
    {"nan", "finite"},
    {"0x10", "unknown unit"},
    {"", "missing"},
    {"-", "not a number"},
    {"4KiB", "no unit"},
    {"1e", "unknown unit"},
};

START_TEST(a_bad_integer_is_refused_with_its_cause) {
  g_autoptr(GError) error = NULL;
  int64_t value;
  ck_assert(!quantity_parse_integer(NOT_INTEGERS[_i].text, 0, INT64_MAX, &value, &error));
  assert_contains(error->message, NOT_INTEGERS[_i].cause);
}
END_TEST

static const struct {
  const char *text;
  Unit unit;
  double real;
  bool is_whole;
} AMOUNTS[] = {
    {"256KiB", UNIT_BYTES, 262144, true},
    {"1.1kB", UNIT_BYTES, 1100, true},
    {"0.5 MiB", UNIT_BYTES, 524288, true},
    {"8\u00a0GB", UNIT_BYTES, 8e9, true},
    {"0.1KiB", UNIT_BYTES, 102.4, false},
    {"8192PiB", UNIT_BYTES, 0x1p63, false},
    {"2us", UNIT_SECONDS, 2e-6, false},
    {"2\u00b5s", UNIT_SECONDS, 2e-6, false},
    {"3.2GHz", UNIT_HERTZ, 3.2e9, true},
    {"25.6GB/s", UNIT_BYTES_PER_SECOND, 25.6e9, true},
    {"8B/cycle", UNIT_BYTES_PER_CYCLE, 8, true},
    {"512cycles/KiB", UNIT_CYCLES_PER_BYTE, 0.5, false},
    {"2ns/B", UNIT_SECONDS_PER_BYTE, 2e-9, false},
    {"0.1%", UNIT_FRACTION, 0.001, false},
    {"0.05pJ", UNIT_JOULES, 5e-14, false},
    {"3 \u00b5J", UNIT_JOULES, 3e-6, false},
    {"150mW", UNIT_WATTS, 0.15, false},
    {"1.5kW", UNIT_WATTS, 1500, true},
    {"4nJ/kB", UNIT_JOULES_PER_BYTE, 4e-12, false},
    {".22", UNIT_NONE, 0.22, false},
    {"0.30000000000000004", UNIT_NONE, 0.1 + 0.2, false},
};

START_TEST(a_unit_scales_its_number) {
  Quantity amount;
  ck_assert(quantity_parse(AMOUNTS[_i].text, &amount, NULL));
  ck_assert_int_eq(amount.unit, AMOUNTS[_i].unit);
  ck_assert_double_eq(amount.real, AMOUNTS[_i].real);
  ck_assert_int_eq(amount.is_whole, AMOUNTS[_i].is_whole);
}
END_TEST

START_TEST(a_doubtful_unit_is_refused) {
  static const char *const CASES[][2] = {{"256KB", "ambiguous"},
                                         {"3ghz", "did you mean GHz"},
                                         {"8gB/s", "did you mean GB"},
                                         {"8mB", "did you mean MB? Note that m is milli and M is mega"},
                                         {"8Ms", "did you mean ms? Note that m is milli and M is mega"},
                                         {"8mHz", "m is milli"},
                                         {"8B/Ps", "p is pico and P is peta"},
                                         {"2s/Hz", "neither"},
                                         {"4B/", "unknown unit"}};
  for (size_t c = 0; c < G_N_ELEMENTS(CASES); c++) {
    g_autoptr(GError) error = NULL;
    Quantity amount;
    ck_assert(!quantity_parse(CASES[c][0], &amount, &error));
    assert_contains(error->message, CASES[c][1]);
  }
}
END_TEST

static const char *const BITS[][2] = {
    {"25.6Gb/s", "3.2GB/s"},
    {"25.6 Gbit/s ", "3.2GB/s"},
    {"25.6Gbps", "3.2GB/s"},
    {"25.6GBits/sec", "3.2GB/s"},
    {"8gb", "1GB"},
    {"4Mb", "0.5MB"},
    {"256kb", "32kB"},
    {"2Gib", "0.25GiB"},
    {"64Kibit", "8KiB"},
    {"32bits", "4B"},
    {"9600bps", "1200B/s"},
    {"128b/cycle", "16B/cycle"},
    {"2ns/b", "16ns/B"},
    {"0.5cycles/Kib", "4cycles/KiB"},
    {"256Kb", "32kB, or as many KiB if K means 1024"},
    {"16mb", "2MB if m means mega"},
};

START_TEST(bits_are_refused_with_the_amount_in_bytes) {
  g_autoptr(GError) error = NULL;
  Quantity amount;
  ck_assert(!quantity_parse(BITS[_i][0], &amount, &error));
  assert_contains(error->message, "is in bits");
  ck_assert_str_eq(strstr(error->message, ": it is ") + strlen(": it is "), BITS[_i][1]);
}
END_TEST

// A command, and what its refusal says.
static const char *const SUGGESTIONS[][2] = {
    {"run scenarios/examples/vector-add.yaml --set platform.bus.per_byte=25.6Gb/s", "it is 3.2GB/s"},
    {"sweep scenarios/examples/vector-add.yaml --vary platform.scratchpad.size=1Mb..4Mb:x2", "it is 0.125MB"},
    {"estimate scenarios/dataflow/exercise-1.yaml --set engine.pcie=16Gb/s", "it is 2GB/s"},
    {"run scenarios/examples/vector-add.yaml --set platform.bus.per_bit=1", "bytes, not bits"},
    {"validate <(printf 'schedule.cores,measured_ms\\n1,2\\n') scenarios/examples/vector-add.yaml", "as in 2.5ms"},
};

START_TEST(no_suggestion_changes_a_unit_in_silence) {
  g_auto(Ran) ran = program_run(NULL, "dmatile %s", SUGGESTIONS[_i][0]);
  assert_fails(ran, 2, SUGGESTIONS[_i][1]);
}
END_TEST

Suite *quantity_suite(void) {
  Suite *suite = suite_create("quantity");
  TCase *tests = tcase_create("quantity");
  tcase_add_loop_test(tests, an_integer_is_exact, 0, G_N_ELEMENTS(INTEGERS));
  tcase_add_loop_test(tests, a_bad_integer_is_refused_with_its_cause, 0, G_N_ELEMENTS(NOT_INTEGERS));
  tcase_add_loop_test(tests, a_unit_scales_its_number, 0, G_N_ELEMENTS(AMOUNTS));
  tcase_add_test(tests, a_doubtful_unit_is_refused);
  tcase_add_loop_test(tests, bits_are_refused_with_the_amount_in_bytes, 0, G_N_ELEMENTS(BITS));
  tcase_add_loop_test(tests, no_suggestion_changes_a_unit_in_silence, 0, G_N_ELEMENTS(SUGGESTIONS));
  suite_add_tcase(suite, tests);
  return suite;
}
