#include "base/number.h"

#include <glib.h>
#include <math.h>
#include <string.h>

enum { SIGNIFICANT = 12, LEAST_PLAIN_EXPONENT = -5, LEAST_FAST_EXPONENT = -21 };

static const double POWERS_OF_TEN[] = {1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,  1e8,  1e9,  1e10, 1e11,
                                       1e12, 1e13, 1e14, 1e15, 1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22, 1e23,
                                       1e24, 1e25, 1e26, 1e27, 1e28, 1e29, 1e30, 1e31, 1e32, 1e33};

static const char DIGIT_PAIRS[] = "00010203040506070809101112131415161718192021222324252627282930313233343536373839"
                                  "40414243444546474849505152535455565758596061626364656667686970717273747576777879"
                                  "8081828384858687888990919293949596979899";

static void write_pair(uint32_t pair, char *text) { memcpy(text, &DIGIT_PAIRS[2 * pair], 2); }

static void write_six_digits(uint32_t value, char *text) {
  write_pair(value / 10000, text);
  write_pair(value / 100 % 100, text + 2);
  write_pair(value % 100, text + 4);
}

static size_t count_digits(uint64_t value) {
  size_t digits = 1;
  for (uint64_t limit = 10; digits < 19 && value >= limit; limit *= 10) digits++;
  return digits;
}

size_t number_format_count(int64_t count, char *text) {
  uint64_t rest = count < 0 ? -(uint64_t)count : (uint64_t)count;
  const size_t length = (count < 0) + count_digits(rest);
  char *cursor = text + length;
  *cursor = '\0';
  text[0] = '-';
  for (; rest >= 100; rest /= 100) write_pair((uint32_t)(rest % 100), cursor -= 2);
  if (rest >= 10)
    write_pair((uint32_t)rest, cursor - 2);
  else
    cursor[-1] = (char)('0' + rest);
  return length;
}

// Writes the 12 leading digits of a size below 10^12, and returns the power of ten of the first.
static int round_to_digits(double size, char *digits) {
  uint64_t bits;
  memcpy(&bits, &size, sizeof bits);
  // 1233 / 4096 is just under log10(2), so this is the exponent or one less.
  int exponent = (((int)(bits >> 52) - 1023) * 1233) >> 12;
  double scaled = size * POWERS_OF_TEN[SIGNIFICANT - 1 - exponent] + 0.5;
  if (scaled >= POWERS_OF_TEN[SIGNIFICANT]) scaled = size * POWERS_OF_TEN[SIGNIFICANT - 1 - ++exponent] + 0.5;
  const int64_t rounded = (int64_t)scaled;
  write_six_digits((uint32_t)(rounded / 1000000), digits);
  write_six_digits((uint32_t)(rounded % 1000000), digits + 6);
  return exponent;
}

// Copying a fixed size is faster than copying the exact length. The extra bytes lie after the end of the text.
static size_t format_fraction(double size, char *text) {
  char digits[2 * SIGNIFICANT] = {0};
  const int exponent = round_to_digits(size, digits);
  int kept = SIGNIFICANT;
  while (digits[kept - 1] == '0') kept--;
  if (exponent < 0 && exponent >= LEAST_PLAIN_EXPONENT) {
    memcpy(text, "0.0000", sizeof "0.0000");
    memcpy(text + 1 - exponent, digits, SIGNIFICANT);
    return 1 + (size_t)-exponent + (size_t)kept;
  }
  const int whole = exponent < 0 ? 1 : exponent + 1;
  memcpy(text, digits, SIGNIFICANT);
  text[whole] = '.';
  memcpy(text + whole + 1, digits + whole, SIGNIFICANT);
  const size_t length = (size_t)(kept > whole ? kept + 1 : whole);
  if (exponent >= 0) return length;
  memcpy(text + length, "e-", sizeof "e-");
  write_pair((uint32_t)-exponent, text + length + 2);
  return length + 4;
}

size_t number_format(double number, char *text) {
  const double size = fabs(number);
  if (size <= 1e18 && number == (double)(int64_t)number) return number_format_count((int64_t)number, text);
  if (size > 1e18 || size < 1 / POWERS_OF_TEN[-LEAST_FAST_EXPONENT])
    return strlen(g_ascii_formatd(text, NUMBER_TEXT_SIZE, "%.12g", number));
  if (size >= POWERS_OF_TEN[SIGNIFICANT - 1]) return number_format_count(llround(number), text);
  const size_t sign = number < 0;
  text[0] = '-';
  const size_t length = sign + format_fraction(size, text + sign);
  text[length] = '\0';
  return length;
}

NumberText number_brief(double number) {
  char plain[NUMBER_TEXT_SIZE];
  const double size = fabs(number);
  g_ascii_formatd(plain, sizeof plain, size >= 999999 && size <= 1e18 ? "%.0f" : "%.6g", number == 0 ? 0 : number);
  const size_t sign = plain[0] == '-', point = sign + strspn(plain + sign, "0123456789");
  NumberText brief = {0};
  for (size_t from = 0, to = 0; plain[from] != '\0'; from++) {
    if (from > sign && from < point && (point - from) % 3 == 0) brief.text[to++] = ',';
    brief.text[to++] = plain[from];
  }
  return brief;
}

typedef struct {
  double size;
  const char *name;
} Multiple;

static NumberText with_largest_multiple(double number, const Multiple *multiples, size_t count) {
  size_t chosen = 0;
  while (chosen + 1 < count && number >= multiples[chosen + 1].size) chosen++;
  NumberText brief;
  g_ascii_formatd(brief.text, sizeof brief.text, "%.4g", number / multiples[chosen].size);
  g_strlcat(brief.text, multiples[chosen].name, sizeof brief.text);
  return brief;
}

NumberText number_bytes(double bytes) {
  static const Multiple MULTIPLES[] = {{1, " B"},        {0x1p10, " KiB"}, {0x1p20, " MiB"}, {0x1p30, " GiB"},
                                       {0x1p40, " TiB"}, {0x1p50, " PiB"}, {0x1p60, " EiB"}};
  return with_largest_multiple(bytes, MULTIPLES, G_N_ELEMENTS(MULTIPLES));
}

NumberText number_seconds(double seconds) {
  static const Multiple MULTIPLES[] = {{1e-9, " ns"}, {1e-6, " us"}, {1e-3, " ms"},   {1, " s"},
                                       {60, " min"},  {3600, " h"},  {86400, " days"}};
  return with_largest_multiple(seconds, MULTIPLES, G_N_ELEMENTS(MULTIPLES));
}

NumberText number_joules(double joules) {
  static const Multiple MULTIPLES[] = {{1e-15, " fJ"}, {1e-12, " pJ"}, {1e-9, " nJ"},
                                       {1e-6, " uJ"},  {1e-3, " mJ"},  {1, " J"}};
  return with_largest_multiple(joules, MULTIPLES, G_N_ELEMENTS(MULTIPLES));
}

NumberText number_exact(double value) {
  static const char *const FORMATS[] = {"%.15g", "%.16g", "%.17g"};
  NumberText number;
  for (size_t f = 0; f < G_N_ELEMENTS(FORMATS); f++)
    if (g_ascii_strtod(g_ascii_formatd(number.text, sizeof number.text, FORMATS[f], value), NULL) == value) break;
  return number;
}
