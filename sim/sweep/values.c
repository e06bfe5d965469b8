#include "sweep/values.h"

#include "base/count.h"

typedef struct {
  int64_t start; // index of its first value
  char *plain;   // NULL for a range
  ValueRange range;
} Item;

struct Values {
  GArray *items;
  int64_t count, multiplications;
  GString *text; // of the last value given out
};

static void item_clear(void *data) {
  Item *item = data;
  g_free(item->plain);
  range_clear(&item->range);
}

void values_free(Values *values) {
  g_array_unref(values->items);
  g_string_free(values->text, TRUE);
  g_free(values);
}

// The comma that ends the item at `text`, or the end of the text.
static const char *item_end(const char *text) {
  const char *at = text + strspn(text, " \t");
  if (*at == '"' || *at == '\'') at = strchr(at + 1, *at) ?: at;
  for (int64_t depth = 0; *at && (*at != ',' || depth > 0); at++)
    depth += (strchr("([{", *at) != NULL) - (strchr(")]}", *at) != NULL);
  return at;
}

// `1,024` would pass for the values 1 and 24.
static bool looks_like_thousands(const char *text, const char *comma) {
  static const char DIGITS[] = "0123456789";
  if (*comma != ',' || comma[1] != '0' || strspn(comma + 1, DIGITS) != 3) return false;
  const char *digits = comma;
  while (digits > text && g_ascii_isdigit(digits[-1])) digits--;
  return digits < comma && comma - digits <= 3 && *digits != '0';
}

static bool add_item(Values *values, const char *text, bool whole, GError **error) {
  Item item = {.start = values->count};
  if (!*text) return error_set(error, ERROR_INPUT, "value %u of the list is empty", values->items->len + 1);
  if (!range_recognise(text))
    item.plain = g_strdup(text);
  else if (!range_parse(&item.range, text, whole, error))
    return false;
  g_array_append_val(values->items, item);
  values->count = count_add(values->count, item.plain ? 1 : item.range.count);
  values->multiplications += item.range.multiplications;
  return values->multiplications <= MAX_MULTIPLICATIONS ||
         error_set(error, ERROR_INPUT, "the factors of one axis may make at most %d values", MAX_MULTIPLICATIONS);
}

Values *values_parse(const char *text, bool whole, GError **error) {
  g_autoptr(Values) values = g_new0(Values, 1);
  values->items = g_array_new(FALSE, FALSE, sizeof(Item));
  g_array_set_clear_func(values->items, item_clear);
  values->text = g_string_new(NULL);
  for (const char *start = text, *end;; start = end + 1) {
    end = item_end(start);
    g_autofree char *item = g_strstrip(g_strndup(start, end - start));
    if (looks_like_thousands(start, end)) {
      error_format(error, ERROR_INPUT,
                   "\"%.80s%.4s\" is ambiguous: commas part values, so write thousands without them", item, end);
      return NULL;
    }
    if (!add_item(values, item, whole, error)) return NULL;
    if (!*end) return g_steal_pointer(&values);
  }
}

int64_t values_count(const Values *values) { return values->count; }

static const Item *item_holding(const Values *values, int64_t index) {
  const Item *items = (const Item *)values->items->data;
  size_t low = 0, high = values->items->len;
  while (high - low > 1) {
    const size_t middle = (low + high) / 2;
    if (items[middle].start <= index)
      low = middle;
    else
      high = middle;
  }
  return &items[low];
}

const char *values_at(Values *values, int64_t index) {
  const Item *item = item_holding(values, index);
  if (item->plain) return item->plain;
  g_string_truncate(values->text, 0);
  range_append_value(&item->range, index - item->start, values->text);
  return values->text->str;
}

int64_t values_next_distinctive(const Values *values, int64_t index) {
  const Item *item = item_holding(values, index);
  if (item->plain || index == item->start) return index + 1;
  return MAX(index + 1, item->start + item->range.count - 1);
}
