#include "settings/setting.h"

#include "base/count.h"
#include "base/curve.h"
#include "base/file_use.h"
#include "base/number.h"
#include "settings/expression.h"
#include "settings/spelling.h"

#include <float.h>
#include <inttypes.h>
#include <math.h>
#include <string.h>

Setting *setting_new(const KeyMatch *match, Origin origin) {
  Setting *setting = g_rc_box_new(Setting);
  *setting = (Setting){.key = match->key, .scopes = match->scopes, .origin = origin, .text = g_string_new(NULL)};
  g_strlcpy(setting->name, match->name, sizeof setting->name);
  g_strlcpy(setting->scope, match->scope, sizeof setting->scope);
  return setting;
}

static void clear_value(Setting *setting) {
  setting->kind = VALUE_PLAIN;
  setting->lists = 1;
  g_clear_pointer(&setting->entries, g_array_unref);
  g_clear_pointer(&setting->items, g_ptr_array_unref);
}

static void clear_setting(void *data) {
  Setting *setting = data;
  clear_value(setting);
  g_string_free(setting->text, TRUE);
}

Setting *setting_ref(Setting *setting) { return g_rc_box_acquire(setting); }

void setting_free(Setting *setting) {
  if (setting != NULL) g_rc_box_release_full(setting, clear_setting);
}

char *setting_key(const Setting *setting) {
  g_autofree char *key = key_spell(setting->key, setting->name);
  return *setting->scope == '\0' ? g_steal_pointer(&key) : g_strjoin(".", setting->scopes, setting->scope, key, NULL);
}

bool setting_prefix_scope(const Setting *setting, GError **error) {
  return *setting->scope != '\0' && error_prefix(error, "%s.%s.", setting->scopes, setting->scope);
}

bool setting_prefix_error(const Setting *setting, GError **error) {
  g_autofree char *key = key_spell(setting->key, setting->name);
  return error_prefix(error, "%s: ", key);
}

char *setting_path(const Setting *setting) {
  const char *naming_file = setting->origin.file, *name = setting->text->str;
  if (g_path_is_absolute(name) || naming_file == NULL || strchr(naming_file, '/') == NULL) return g_strdup(name);
  g_autofree char *folder = g_path_get_dirname(naming_file);
  return g_build_filename(folder, name, NULL);
}

bool setting_declare_input(const Setting *setting, GError **error) {
  g_autofree char *path = setting_path(setting), *key = setting_key(setting);
  return file_use_input(path, key, error);
}

bool amount_needs_clock(Quantity amount) {
  return amount.unit == UNIT_SECONDS || amount.unit == UNIT_SECONDS_PER_BYTE || amount.unit == UNIT_BYTES_PER_SECOND;
}

static bool is_bandwidth(Unit unit) { return unit == UNIT_BYTES_PER_SECOND || unit == UNIT_BYTES_PER_CYCLE; }

static bool check_unit(const Setting *setting, Unit given, GError **error) {
  const Unit unit = setting->key->unit;
  if (given == UNIT_NONE || given == unit || (unit == UNIT_CYCLES && given == UNIT_SECONDS) ||
      (unit == UNIT_CYCLES_PER_BYTE && (is_bandwidth(given) || given == UNIT_SECONDS_PER_BYTE)) ||
      (unit == UNIT_JOULES && given == UNIT_JOULES_PER_BYTE && g_str_has_suffix(setting->key->name, "per_byte")))
    return true;
  static const char *const EXPECTED[] = {
      [UNIT_NONE] = "a number with no unit",
      [UNIT_BYTES] = "a size, such as 4096 or 256KiB",
      [UNIT_CYCLES] = "a time, such as 400 (cycles) or 2us",
      [UNIT_SECONDS] = "a time, such as 0.5 (seconds) or 2us",
      [UNIT_HERTZ] = "a frequency, such as 3.2GHz",
      [UNIT_CYCLES_PER_BYTE] = "cycles for each byte or a bandwidth, such as 0.22 or 25.6GB/s",
      [UNIT_SECONDS_PER_BYTE] = "a time for each byte, such as 2ns/B",
      [UNIT_BYTES_PER_CYCLE] = "a bandwidth, such as 8B/cycle",
      [UNIT_BYTES_PER_SECOND] = "a bandwidth, such as 25.6GB/s",
      [UNIT_FRACTION] = "a fraction, such as 0.1 or 10%",
      [UNIT_JOULES] = "an energy, such as 2pJ or 2e-12 (joules)",
      [UNIT_WATTS] = "a power, such as 150mW or 0.15 (watts)",
      [UNIT_JOULES_PER_BYTE] = "an energy for each byte, such as 2pJ/B",
  };
  return setting_refuse(setting, error, "'%.60s' has the wrong kind of unit; it must be %s", setting->text->str,
                        EXPECTED[unit]);
}

// The setting's text, followed by its value if that differs. The caller frees it.
static char *describe(const Setting *setting, Quantity amount, double value) {
  char number[NUMBER_TEXT_SIZE];
  number_format(isfinite(value) ? value : DBL_MAX, number);
  const bool is_evident = setting->kind == VALUE_PLAIN && amount.unit == UNIT_NONE && setting->entries == NULL;
  if (is_evident || strcmp(number, setting->text->str) == 0) return g_strdup_printf("'%.60s'", setting->text->str);
  return g_strdup_printf("'%.60s' (%s)", setting->text->str, number);
}

static bool refuse_bound(const Setting *setting, Quantity amount, double value, const char *side, double bound,
                         GError **error) {
  g_autofree char *given = describe(setting, amount, value);
  if (value < 0 && bound == 0) return setting_refuse(setting, error, "%s must not be negative", given);
  char number[NUMBER_TEXT_SIZE];
  number_format(bound, number);
  const char *symbol = unit_symbol(setting->key->unit);
  return setting_refuse(setting, error, "%s must be %s %s%s%s", given, side, number, *symbol ? " " : "", symbol);
}

// Energies are picojoules where times are cycles, so their least is as much smaller.
static const double LEAST_JOULES = 1e-24;

static bool check_range(const Setting *setting, Quantity amount, double value, GError **error) {
  const Key *key = setting->key;
  if (value < key->least) return refuse_bound(setting, amount, value, "at least", key->least, error);
  if (value > key->most) return refuse_bound(setting, amount, value, "at most", key->most, error);
  const double least = key->unit == UNIT_JOULES ? LEAST_JOULES : LEAST_COST;
  if (amount.real != 0 && fabs(value) < least)
    return refuse_bound(setting, amount, value, "0 or at least", least, error);
  return true;
}

bool setting_to_integer(const Setting *setting, Quantity amount, int64_t *value, GError **error) {
  if (!amount.is_whole) {
    g_autofree char *given = describe(setting, amount, amount.real);
    if (fabs(amount.real) >= 0x1p63) return setting_refuse(setting, error, "%s is too large for 64 bits", given);
    return setting_refuse(setting, error, "%s is not a whole number", given);
  }
  *value = amount.whole;
  return check_range(setting, amount, amount.real, error);
}

// 125ns at 3.2GHz is 400 cycles, though neither factor is exact in binary.
static double round_if_nearly_whole(double value) {
  return fabs(value - rint(value)) <= 2 * DBL_EPSILON * value ? rint(value) : value;
}

bool setting_to_real(const Setting *setting, Quantity amount, double clock, double *value, GError **error) {
  *value = amount.real;
  if (amount.unit != UNIT_NONE && amount.unit != setting->key->unit) {
    if (amount_needs_clock(amount) && clock == 0)
      return setting_refuse(setting, error, "'%.60s' needs platform.clock to be turned into cycles",
                            setting->text->str);
    const double cycles = amount_needs_clock(amount) ? clock : 1;
    *value = round_if_nearly_whole(is_bandwidth(amount.unit) ? cycles / amount.real : cycles * amount.real);
  }
  return check_range(setting, amount, *value, error);
}

static bool check_amount(const Setting *setting, Quantity amount, GError **error) {
  if (!check_unit(setting, amount.unit, error)) return false;
  int64_t integer;
  if (key_takes_only_integers(setting->key)) return setting_to_integer(setting, amount, &integer, error);
  if (amount.unit != UNIT_NONE && amount.real < 0)
    return setting_refuse(setting, error, "'%.60s' must not be negative", setting->text->str);
  if (is_bandwidth(amount.unit) && amount.real == 0 && amount.unit != setting->key->unit)
    return setting_refuse(setting, error, "a bandwidth must be above 0");
  double real;
  return (amount_needs_clock(amount) && amount.unit != setting->key->unit) ||
         setting_to_real(setting, amount, 0, &real, error);
}

static bool is_arithmetic(const char *text) {
  const char *word = text + strspn(text, "+-.");
  if (g_ascii_strcasecmp(word, "inf") == 0 || g_ascii_strcasecmp(word, "nan") == 0 ||
      (strchr(text, ',') && !strchr(text, '(')))
    return false;
  // A slash after letters that follow a number belongs to a unit, as in `25.6Gb/s`.
  const char after_number = word[strspn(word, "0123456789. ")];
  const bool has_unit = g_ascii_isalpha(after_number) && g_ascii_tolower(after_number) != 'e';
  return !g_ascii_isdigit(*word) || strpbrk(word, has_unit ? "+-*^(" : "+-*/^(") != NULL;
}

static bool parse_number(Setting *setting, GError **error) {
  const char *text = setting->text->str;
  const bool may_be_expression = (setting->key->flags & KEY_EXPRESSION) != 0;
  if (quantity_parse(text, &setting->amount, may_be_expression ? NULL : error))
    return check_amount(setting, setting->amount, error);
  if (!may_be_expression) return setting_prefix_error(setting, error);
  if (!is_arithmetic(text))
    return quantity_parse(text, &setting->amount, error) || setting_prefix_error(setting, error);
  Term term;
  if (!expression_evaluate(text, NULL, NULL, &term, error)) return setting_prefix_error(setting, error);
  setting->kind = VALUE_EXPRESSION;
  return term.is_open || check_amount(setting, term_amount(&term), error);
}

static bool parse_range(Setting *setting, GError **error) {
  setting->kind = VALUE_RANGE;
  Term low, high;
  return expression_evaluate_range(setting->text->str, NULL, NULL, &low, &high, error) ||
         setting_prefix_error(setting, error);
}

static bool parse_choice(Setting *setting, GError **error) {
  const char *const *choices = setting->key->choices;
  // YAML allows `True`, and spreadsheets save `TRUE`.
  int (*compare)(const char *, const char *) = g_strv_contains(choices, "true") ? g_ascii_strcasecmp : strcmp;
  for (setting->choice = 0; choices[setting->choice] != NULL; setting->choice++)
    if (compare(choices[setting->choice], setting->text->str) == 0) return true;
  Nearest nearest = {.word = setting->text->str};
  g_autoptr(GString) listed = g_string_new(NULL);
  for (int c = 0; choices[c] != NULL; c++) {
    nearest_offer(&nearest, choices[c]);
    g_string_append_printf(listed, "%s%s", c == 0 ? "" : ", ", choices[c]);
  }
  error_format(error, ERROR_INPUT, "'%.60s' is not one of %s", nearest.word, listed->str);
  nearest_suggest(&nearest, error);
  return setting_prefix_error(setting, error);
}

static bool check_items(const Setting *setting, GError **error) {
  if (setting->items->len == 0)
    return setting_refuse(setting, error, "the list is empty%s",
                          setting->key->type == KEY_INDICES ? "; a scalar is [0]" : "");
  for (guint i = 0; i < setting->items->len; i++) {
    const char *item = setting->items->pdata[i];
    Term low, high;
    if (setting->key->type == KEY_NAMES && !expression_is_name(item))
      return setting_refuse(setting, error, "'%.60s' is not a name", item);
    if (setting->key->type == KEY_INDICES && !expression_evaluate_range(item, NULL, NULL, &low, &high, error))
      return setting_prefix_error(setting, error);
    if (setting->key->type == KEY_SIZES && !expression_evaluate(item, NULL, NULL, &low, error))
      return setting_prefix_error(setting, error);
  }
  return true;
}

// A list without its brackets.
static bool split_items(Setting *setting, GError **error) {
  const bool are_names = setting->key->type == KEY_NAMES;
  g_auto(GStrv) items = g_strsplit_set(setting->text->str, are_names ? ", \t" : ",", -1);
  setting->items = g_ptr_array_new_with_free_func(g_free);
  for (char **item = items; *item != NULL; item++)
    if (**item != '\0' || !are_names) g_ptr_array_add(setting->items, g_strdup(g_strstrip(*item)));
  return check_items(setting, error);
}

static ValueKind word_kind(const Key *key, const char *text) {
  if (!g_ascii_islower(*text)) return VALUE_PLAIN;
  if (strcmp(text, "unknown") == 0) return VALUE_UNKNOWN;
  if (strcmp(text, "auto") == 0) return VALUE_AUTO;
  if (strcmp(text, "required") == 0) return VALUE_REQUIRED;
  if ((key->flags & KEY_NONE) && strcmp(text, "none") == 0) return VALUE_NONE;
  return key_has_default_word(key) && strcmp(text, key->fallback) == 0 ? VALUE_DEFAULT : VALUE_PLAIN;
}

bool setting_parse_text(Setting *setting, const char *text, GError **error) {
  const Key *key = setting->key;
  clear_value(setting);
  while (g_ascii_isspace(*text)) text++;
  size_t length = strlen(text);
  while (length > 0 && g_ascii_isspace(text[length - 1])) length--;
  g_string_append_len(g_string_truncate(setting->text, 0), text, (gssize)length);
  if (length == 0) return setting_refuse(setting, error, "has no value");

  setting->kind = word_kind(key, setting->text->str);
  if (setting->kind == VALUE_UNKNOWN && !(key->flags & KEY_UNKNOWN))
    return setting_refuse(setting, error, "cannot be unknown; only a cost can");
  if (setting->kind == VALUE_AUTO && !(key->flags & KEY_AUTO))
    return setting_refuse(setting, error, "cannot be auto; only a choice that `tune` makes can");
  if (setting->kind != VALUE_PLAIN || key->type == KEY_TEXT || key->type == KEY_PRESET) return true;
  // The file is declared where it is named, since a large sweep may first read it in a worker.
  if (key->type == KEY_PATH) return setting_declare_input(setting, error);
  if (key->type == KEY_CHOICE) return parse_choice(setting, error);
  if (key_takes_list(key)) return split_items(setting, error);
  if ((key->flags & KEY_RANGE) && strstr(setting->text->str, "..") != NULL) return parse_range(setting, error);
  return parse_number(setting, error);
}

static int compare_entries(const void *a, const void *b) {
  return count_compare(((const TableEntry *)a)->at, ((const TableEntry *)b)->at);
}

static bool parse_entry(Setting *setting, const Node *node, GError **error) {
  TableEntry entry;
  if (!quantity_parse_integer(node->key, 1, INT32_MAX, &entry.at, error)) {
    g_prefix_error(error, "a table goes by counts, as in {1: 0.25, 2: 0.45}: ");
    return setting_prefix_error(setting, error);
  }
  if (node->kind != NODE_TEXT)
    return setting_refuse(setting, error, "the entry at %" PRId64 " must be a number", entry.at);
  if (!quantity_parse(node->text, &entry.amount, error)) return setting_prefix_error(setting, error);
  g_array_append_val(setting->entries, entry);
  return check_amount(setting, entry.amount, error);
}

static bool parse_table(Setting *setting, const Node *map, GError **error) {
  if (node_count(map) > MAX_CURVE_POINTS)
    return setting_refuse(setting, error, "a table has at most %d entries", MAX_CURVE_POINTS);
  setting->entries = g_array_new(FALSE, FALSE, sizeof(TableEntry));
  for (int c = 0; c < node_count(map); c++)
    if (!parse_entry(setting, node_child(map, c), error)) return false;
  g_array_sort(setting->entries, compare_entries);
  const TableEntry *entries = (const TableEntry *)setting->entries->data;
  if (node_count(map) == 0 || entries[0].at != 1) return setting_refuse(setting, error, "a table must start at 1");
  for (int e = 1; e < node_count(map); e++)
    if (entries[e].at == entries[e - 1].at)
      return setting_refuse(setting, error, "the entry at %" PRId64 " is repeated", entries[e].at);
  return true;
}

static bool add_items(Setting *setting, const Node *list, GError **error) {
  for (int c = 0; c < node_count(list); c++) {
    if (node_child(list, c)->kind != NODE_TEXT)
      return setting_refuse(setting, error, "item %d of the list must be plain text", c + 1);
    g_ptr_array_add(setting->items, g_strdup(node_child(list, c)->text));
  }
  return true;
}

static bool parse_list(Setting *setting, const Node *list, GError **error) {
  setting->items = g_ptr_array_new_with_free_func(g_free);
  const bool is_nested =
      setting->key->type == KEY_INDICES && node_count(list) > 0 && node_child(list, 0)->kind == NODE_LIST;
  if (!is_nested) return add_items(setting, list, error) && check_items(setting, error);
  setting->lists = node_count(list);
  const int dimensions = node_count(node_child(list, 0));
  for (int l = 0; l < setting->lists; l++) {
    const Node *inner = node_child(list, l);
    if (inner->kind != NODE_LIST || node_count(inner) != dimensions)
      return setting_refuse(setting, error, "reference %d must be a list as long as the first", l + 1);
    if (!add_items(setting, inner, error)) return false;
  }
  return check_items(setting, error);
}

bool setting_parse(Setting *setting, const Node *node, GError **error) {
  if (node->children == NULL) return setting_parse_text(setting, node->kind == NODE_TEXT ? node->text : "", error);
  clear_value(setting);
  node_write(node, g_string_truncate(setting->text, 0));
  const KeyType type = setting->key->type;
  const bool takes_list = key_takes_list(setting->key);
  if (node->kind == NODE_MAP && type == KEY_TABLE) return parse_table(setting, node, error);
  if (node->kind == NODE_LIST && takes_list) return parse_list(setting, node, error);
  return setting_refuse(setting, error, "takes %s, not '%.60s'",
                        type == KEY_SIZES   ? "a list, such as [32, 32]"
                        : takes_list        ? "a list, such as [i, j]"
                        : type == KEY_TABLE ? "a number, or a table such as {1: 0.25, 2: 0.45}"
                                            : "one value",
                        setting->text->str);
}
