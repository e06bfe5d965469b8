#include "settings/quantity.h"

#include "settings/bit_unit.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

// digits × 10^exponent. Keeping the decimal form makes `1.1kB` and `9007199254740993` exact.
typedef struct {
  bool negative, truncated;
  uint64_t digits;
  int exponent;
} Decimal;

// A multiple of a base unit, by powers of ten and of two.
typedef struct {
  const char *symbol;
  Unit unit;
  int tens, twos;
} Multiple;

static const Multiple MULTIPLES[] = {
    {"B", UNIT_BYTES, 0, 0},          {"kB", UNIT_BYTES, 3, 0},         {"MB", UNIT_BYTES, 6, 0},
    {"GB", UNIT_BYTES, 9, 0},         {"TB", UNIT_BYTES, 12, 0},        {"PB", UNIT_BYTES, 15, 0},
    {"KiB", UNIT_BYTES, 0, 10},       {"MiB", UNIT_BYTES, 0, 20},       {"GiB", UNIT_BYTES, 0, 30},
    {"TiB", UNIT_BYTES, 0, 40},       {"PiB", UNIT_BYTES, 0, 50},       {"byte", UNIT_BYTES, 0, 0},
    {"bytes", UNIT_BYTES, 0, 0},      {"cycle", UNIT_CYCLES, 0, 0},     {"cycles", UNIT_CYCLES, 0, 0},
    {"s", UNIT_SECONDS, 0, 0},        {"ms", UNIT_SECONDS, -3, 0},      {"us", UNIT_SECONDS, -6, 0},
    {"\u00b5s", UNIT_SECONDS, -6, 0}, {"\u03bcs", UNIT_SECONDS, -6, 0}, {"ns", UNIT_SECONDS, -9, 0},
    {"ps", UNIT_SECONDS, -12, 0},     {"Hz", UNIT_HERTZ, 0, 0},         {"kHz", UNIT_HERTZ, 3, 0},
    {"MHz", UNIT_HERTZ, 6, 0},        {"GHz", UNIT_HERTZ, 9, 0},        {"THz", UNIT_HERTZ, 12, 0},
    {"%", UNIT_FRACTION, -2, 0},      {"J", UNIT_JOULES, 0, 0},         {"mJ", UNIT_JOULES, -3, 0},
    {"uJ", UNIT_JOULES, -6, 0},       {"\u00b5J", UNIT_JOULES, -6, 0},  {"\u03bcJ", UNIT_JOULES, -6, 0},
    {"nJ", UNIT_JOULES, -9, 0},       {"pJ", UNIT_JOULES, -12, 0},      {"fJ", UNIT_JOULES, -15, 0},
    {"W", UNIT_WATTS, 0, 0},          {"kW", UNIT_WATTS, 3, 0},         {"mW", UNIT_WATTS, -3, 0},
    {"uW", UNIT_WATTS, -6, 0},        {"\u00b5W", UNIT_WATTS, -6, 0},   {"\u03bcW", UNIT_WATTS, -6, 0},
    {"nW", UNIT_WATTS, -9, 0},
};

static const struct {
  Unit above, below, ratio;
} RATIOS[] = {
    {UNIT_CYCLES, UNIT_BYTES, UNIT_CYCLES_PER_BYTE}, {UNIT_SECONDS, UNIT_BYTES, UNIT_SECONDS_PER_BYTE},
    {UNIT_BYTES, UNIT_CYCLES, UNIT_BYTES_PER_CYCLE}, {UNIT_BYTES, UNIT_SECONDS, UNIT_BYTES_PER_SECOND},
    {UNIT_JOULES, UNIT_BYTES, UNIT_JOULES_PER_BYTE},
};

static const double POWERS_OF_TEN[] = {1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,  1e8,  1e9,
                                       1e10, 1e11, 1e12, 1e13, 1e14, 1e15, 1e16, 1e17, 1e18, 1e19};
enum { MAX_DIGITS = G_N_ELEMENTS(POWERS_OF_TEN) - 1, EXPONENT_CAP = 100000000 };

const char *unit_symbol(Unit unit) {
  static const char *const SYMBOLS[] = {
      [UNIT_NONE] = "",
      [UNIT_BYTES] = "bytes",
      [UNIT_CYCLES] = "cycles",
      [UNIT_SECONDS] = "s",
      [UNIT_HERTZ] = "Hz",
      [UNIT_CYCLES_PER_BYTE] = "cycles/B",
      [UNIT_SECONDS_PER_BYTE] = "s/B",
      [UNIT_BYTES_PER_CYCLE] = "B/cycle",
      [UNIT_BYTES_PER_SECOND] = "B/s",
      [UNIT_FRACTION] = "",
      [UNIT_JOULES] = "J",
      [UNIT_WATTS] = "W",
      [UNIT_JOULES_PER_BYTE] = "J/B",
  };
  return SYMBOLS[unit];
}

static void decimal_append(Decimal *decimal, char digit) {
  if (decimal->digits < UINT64_C(1000000000000000000)) {
    decimal->digits = decimal->digits * 10 + (uint64_t)(digit - '0');
  } else {
    decimal->exponent++;
    decimal->truncated |= digit != '0';
  }
}

static const char *scan_exponent(const char *text, Decimal *decimal) {
  if (*text != 'e' && *text != 'E') return text;
  const char *next = text + 1 + (text[1] == '+' || text[1] == '-');
  if (!g_ascii_isdigit(*next)) return text;
  int exponent = 0;
  for (; g_ascii_isdigit(*next); next++) exponent = MIN(exponent * 10 + (*next - '0'), EXPONENT_CAP);
  decimal->exponent += text[1] == '-' ? -exponent : exponent;
  return next;
}

// Returns where the number ends, or NULL if none starts here. The dots of a range, as in `1..8`, are not its point.
static const char *scan_decimal(const char *text, Decimal *decimal) {
  *decimal = (Decimal){.negative = *text == '-'};
  if (*text == '-' || *text == '+') text++;
  if (!g_ascii_isdigit(text[*text == '.'])) return NULL;
  for (; g_ascii_isdigit(*text); text++) decimal_append(decimal, *text);
  if (text[0] == '.' && text[1] != '.') {
    for (text++; g_ascii_isdigit(*text); text++) {
      decimal_append(decimal, *text);
      decimal->exponent--;
    }
  }
  return scan_exponent(text, decimal);
}

static double decimal_to_real(Decimal decimal) {
  // Both operands are exact, so one operation rounds correctly.
  if (decimal.digits < UINT64_C(1) << 53 && ABS(decimal.exponent) <= MAX_DIGITS) {
    const double digits = (double)decimal.digits;
    return decimal.exponent < 0 ? digits / POWERS_OF_TEN[-decimal.exponent] : digits * POWERS_OF_TEN[decimal.exponent];
  }
  char text[48];
  g_snprintf(text, sizeof text, "%" PRIu64 "e%d", decimal.digits, decimal.exponent);
  return g_ascii_strtod(text, NULL);
}

static bool decimal_to_whole(Decimal decimal, int twos, int64_t *whole) {
  if (decimal.truncated || twos < 0 || ABS(decimal.exponent) > MAX_DIGITS) return false;
  unsigned __int128 value = (unsigned __int128)decimal.digits << twos;
  const uint64_t power = (uint64_t)POWERS_OF_TEN[ABS(decimal.exponent)];
  if (decimal.exponent < 0) {
    if (value % power != 0) return false;
    value /= power;
  } else if (value <= INT64_MAX) {
    value *= power;
  }
  if (value > INT64_MAX) return false;
  *whole = decimal.negative ? -(int64_t)value : (int64_t)value;
  return true;
}

static bool scale(const char *text, Decimal decimal, Multiple multiple, Quantity *quantity, GError **error) {
  *quantity = (Quantity){.unit = multiple.unit, .is_whole = true};
  if (decimal.digits == 0) return true;
  decimal.exponent += multiple.tens;
  double magnitude = decimal_to_real(decimal);
  if (multiple.twos != 0) magnitude = ldexp(magnitude, multiple.twos);
  if (!isnormal(magnitude))
    return error_set(error, ERROR_INPUT, "'%.60s' is too %s", text, magnitude > 1 ? "large" : "small to tell from 0");
  quantity->real = decimal.negative ? -magnitude : magnitude;
  quantity->is_whole = decimal_to_whole(decimal, multiple.twos, &quantity->whole);
  return true;
}

static const Multiple *find_multiple(const char *symbol, size_t length,
                                     int (*compare)(const char *, const char *, size_t)) {
  for (size_t m = 0; m < G_N_ELEMENTS(MULTIPLES); m++)
    if (strlen(MULTIPLES[m].symbol) == length && compare(MULTIPLES[m].symbol, symbol, length) == 0)
      return &MULTIPLES[m];
  return NULL;
}

// The case of these prefixes decides their size, so a suggestion that changes it must say so.
static const char *prefix_meanings(char written, char suggested) {
  if (written == suggested) return "";
  if (g_ascii_tolower(written) == 'm') return " Note that m is milli and M is mega";
  return g_ascii_tolower(written) == 'p' ? " Note that p is pico and P is peta" : "";
}

static bool parse_multiple(const char *text, const char *symbol, size_t length, Multiple *multiple, GError **error) {
  const Multiple *found = find_multiple(symbol, length, strncmp);
  if (found != NULL) {
    *multiple = *found;
    return true;
  }
  if (length == 2 && g_ascii_strncasecmp(symbol, "kB", 2) == 0)
    return error_set(error, ERROR_INPUT, "'%.60s' is ambiguous: write KiB for 1024 bytes or kB for 1000", text);
  found = find_multiple(symbol, length, g_ascii_strncasecmp);
  if (found != NULL)
    return error_set(error, ERROR_INPUT, "'%.60s' has an unknown unit; did you mean %s?%s", text, found->symbol,
                     prefix_meanings(*symbol, *found->symbol));
  return error_set(error, ERROR_INPUT,
                   "'%.60s' has an unknown unit; units are written as in 256KiB, 8GB, 2us, 3.2GHz and 25.6GB/s", text);
}

static bool parse_unit(const char *text, const char *symbol, size_t length, Multiple *unit, GError **error) {
  const char *slash = memchr(symbol, '/', length);
  if (slash == NULL) return parse_multiple(text, symbol, length, unit, error);
  const size_t above_length = (size_t)(slash - symbol);
  Multiple above, below;
  if (!parse_multiple(text, symbol, above_length, &above, error) ||
      !parse_multiple(text, slash + 1, length - above_length - 1, &below, error))
    return false;
  for (size_t r = 0; r < G_N_ELEMENTS(RATIOS); r++) {
    if (RATIOS[r].above != above.unit || RATIOS[r].below != below.unit) continue;
    *unit = (Multiple){.unit = RATIOS[r].ratio, .tens = above.tens - below.tens, .twos = above.twos - below.twos};
    return true;
  }
  return error_set(error, ERROR_INPUT, "'%.60s' is neither a bandwidth nor a time or energy for each byte", text);
}

// Units of bits are checked first, or `Gb` would get the suggestion `GB`, which is eight times as much.
static bool refuse_unit(const char *text, Decimal decimal, const char *symbol, size_t length, GError **error) {
  Quantity number;
  Multiple unit;
  if (scale(text, decimal, (Multiple){0}, &number, error) && bit_unit_check(text, number.real, symbol, error))
    parse_unit(text, symbol, length, &unit, error);
  return false;
}

// Word processors put a no-break space, wide or narrow, between a number and its unit.
static const char *skip_spaces(const char *text) {
  for (;;) {
    if (g_ascii_isspace(*text))
      text++;
    else if (strncmp(text, "\u00a0", 2) == 0)
      text += 2;
    else if (strncmp(text, "\u202f", 3) == 0)
      text += 3;
    else
      return text;
  }
}

static bool refuse_number(const char *text, GError **error) {
  if (*text == '\0') return error_set(error, ERROR_INPUT, "a number is missing");
  const char *word = text + strspn(text, "+-.");
  const bool is_special = g_ascii_strncasecmp(word, "inf", 3) == 0 || g_ascii_strcasecmp(word, "nan") == 0;
  return error_set(error, ERROR_INPUT, "'%.60s' is not a %snumber", text, is_special ? "finite " : "");
}

bool quantity_scan(const char **cursor, Quantity *quantity, GError **error) {
  const char *text = *cursor;
  Decimal decimal;
  const char *end = scan_decimal(text, &decimal);
  if (end == NULL) return refuse_number(text, error);
  *cursor = end;
  return scale(text, decimal, (Multiple){0}, quantity, error);
}

bool quantity_scan_ratio(const char **cursor, Ratio *ratio, GError **error) {
  const char *text = *cursor;
  Decimal decimal;
  const char *end = scan_decimal(text, &decimal);
  if (end == NULL) return refuse_number(text, error);
  *cursor = end;
  *ratio = (Ratio){decimal.negative ? -(__int128)decimal.digits : decimal.digits, 1};
  __int128 *scaled = decimal.exponent < 0 ? &ratio->below : &ratio->above;
  bool fits = !decimal.truncated;
  for (int tens = 0; fits && decimal.digits != 0 && tens < ABS(decimal.exponent); tens++)
    fits = !__builtin_mul_overflow(*scaled, 10, scaled);
  return fits ||
         error_set(error, ERROR_INPUT, "'%.*s' has too many digits for an expression", (int)MIN(end - text, 60), text);
}

bool quantity_parse(const char *text, Quantity *quantity, GError **error) {
  text = skip_spaces(text);
  Decimal decimal;
  const char *end = scan_decimal(text, &decimal);
  if (end == NULL) return refuse_number(text, error);
  const char *symbol = skip_spaces(end);
  Multiple unit = {0};
  if (*symbol != '\0') {
    if (*symbol == ',')
      return error_set(error, ERROR_INPUT,
                       "'%.60s' has a comma; write one number, with no thousands separator and with '.' for decimals",
                       text);
    if (g_ascii_isdigit(*symbol) || (g_ascii_ispunct(*symbol) && *symbol != '%')) return refuse_number(text, error);
    size_t length = strlen(symbol);
    while (g_ascii_isspace(symbol[length - 1])) length--;
    if (!parse_unit(text, symbol, length, &unit, NULL)) return refuse_unit(text, decimal, symbol, length, error);
  }
  return scale(text, decimal, unit, quantity, error);
}

static bool parse_plain(const char *text, Quantity *quantity, GError **error) {
  if (!quantity_parse(text, quantity, error)) return false;
  return quantity->unit == UNIT_NONE || error_set(error, ERROR_INPUT, "'%.60s' must be a number with no unit", text);
}

bool quantity_parse_number(const char *text, double *number, GError **error) {
  Quantity quantity;
  if (!parse_plain(text, &quantity, error)) return false;
  *number = quantity.real;
  return true;
}

bool quantity_parse_integer(const char *text, int64_t least, int64_t most, int64_t *integer, GError **error) {
  Quantity quantity;
  if (!parse_plain(text, &quantity, error)) return false;
  if (!quantity.is_whole && fabs(quantity.real) < 0x1p63)
    return error_set(error, ERROR_INPUT, "'%.60s' is not a whole number", text);
  if (quantity.is_whole ? quantity.whole < least : quantity.real < 0)
    return error_set(error, ERROR_INPUT, "'%.60s' must be at least %" PRId64, text, least);
  if (!quantity.is_whole || quantity.whole > most)
    return error_set(error, ERROR_INPUT, "'%.60s' must be at most %" PRId64, text, most);
  *integer = quantity.whole;
  return true;
}

bool quantity_parse_fraction(const char *text, double *fraction, GError **error) {
  Quantity quantity;
  if (!quantity_parse(text, &quantity, error)) return false;
  if (quantity.unit != UNIT_NONE && quantity.unit != UNIT_FRACTION)
    return error_set(error, ERROR_INPUT, "'%.60s' is not a fraction, such as 5%% or 0.05", text);
  if (quantity.real < 0) return error_set(error, ERROR_INPUT, "'%.60s' must not be negative", text);
  *fraction = quantity.real;
  return true;
}
