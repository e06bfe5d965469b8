#include "settings/key.h"

#include "settings/spelling.h"

#include <string.h>

enum { NEAR_MISS_REACH = 2 };

typedef enum { FIT_NONE, FIT_GROUP, FIT_KEY, FIT_BELOW } Fit; // FIT_BELOW: more parts follow a whole key

typedef int Compare(const char *a, const char *b, size_t length);

static size_t part_length(const char *text) { return (size_t)(strchrnul(text, '.') - text); }

const char *key_placeholder(const Key *key) {
  for (const char *letter = key->name; *letter != '\0'; letter++)
    if (g_ascii_isupper(*letter)) return letter;
  return NULL;
}

// Compares part by part. Sets *name to the part of `dotted` that stands for the placeholder, if it gets that far.
static Fit fit(const Key *key, const char *dotted, Compare *compare, const char **name) {
  for (const char *pattern = key->name;; pattern++, dotted++) {
    const size_t expected = part_length(pattern), length = part_length(dotted);
    if (g_ascii_isupper(*pattern) && length > 0)
      *name = dotted;
    else if (length != expected || compare(pattern, dotted, length) != 0)
      return FIT_NONE;
    pattern += expected;
    dotted += length;
    if (*dotted == '\0') return *pattern == '\0' ? FIT_KEY : FIT_GROUP;
    if (*pattern == '\0') return FIT_BELOW;
  }
}

static const Key *first_fit(const KeyTable *table, const char *dotted, Fit wanted, Compare *compare,
                            const char **name) {
  for (const Key *key = table->keys; key < table->keys + table->count; key++) {
    *name = NULL;
    if (fit(key, dotted, compare, name) == wanted) return key;
  }
  return NULL;
}

static bool is_usable_name(const char *name) {
  const size_t length = part_length(name);
  for (size_t i = 0; i < length; i++)
    if (g_ascii_iscntrl(name[i])) return false;
  return length < MAX_KEY_NAME && g_utf8_validate_len(name, length, NULL);
}

static bool in_same_section(const char *a, const char *b, Compare *compare) {
  return part_length(a) == part_length(b) && compare(a, b, part_length(a)) == 0;
}

static int section_of(const KeyTable *table, const char *dotted) {
  int section = 0;
  for (int k = 0; k < table->count; k++) {
    section += k > 0 && !in_same_section(table->keys[k].name, table->keys[k - 1].name, strncmp);
    if (in_same_section(table->keys[k].name, dotted, strncmp)) return section;
  }
  return -1;
}

bool key_section_is_scoped(const KeyTable *table, int section) {
  return table->scopes != NULL && section >= section_of(table, table->first_scoped) &&
         section < section_of(table, table->end_scoped);
}

static bool starts_with_scopes(const KeyTable *table, const char *dotted, Compare *compare) {
  return table->scopes != NULL && in_same_section(table->scopes, dotted, compare);
}

static const char *next_part(const char *dotted) {
  return dotted + part_length(dotted) + (dotted[part_length(dotted)] == '.');
}

static const char *split_scope(const KeyTable *table, const char *dotted, Compare *compare, char scope[MAX_KEY_NAME]) {
  const char *name = next_part(dotted);
  const bool has_scope = starts_with_scopes(table, dotted, compare) && part_length(name) > 0 && is_usable_name(name);
  if (scope != NULL) g_strlcpy(scope, name, has_scope ? part_length(name) + 1 : 1);
  return has_scope ? next_part(name) : dotted;
}

const char *key_split_scope(const KeyTable *table, const char *dotted, char scope[MAX_KEY_NAME]) {
  return split_scope(table, dotted, strncmp, scope);
}

char *key_in_scope(const KeyTable *table, const char *scope, const char *dotted) {
  return *scope == '\0' ? g_strdup(dotted) : g_strjoin(".", table->scopes, scope, dotted, NULL);
}

// The key within its scope, or as it is if it has none or cannot have one.
static const char *without_scope(const KeyTable *table, const char *dotted) {
  const char *rest = key_split_scope(table, dotted, NULL);
  return rest != dotted && key_section_is_scoped(table, section_of(table, rest)) ? rest : dotted;
}

// Whether it is the word for all scopes, or one whole scope.
static bool holds_scope(const KeyTable *table, const char *dotted) {
  return starts_with_scopes(table, dotted, strncmp) && !g_str_has_suffix(dotted, ".") &&
         (strchr(dotted, '.') == NULL || *key_split_scope(table, dotted, NULL) == '\0');
}

bool key_lookup(const KeyTable *table, const char *dotted, KeyMatch *match) {
  const char *name;
  const Key *key = first_fit(table, without_scope(table, dotted), FIT_KEY, strncmp, &name);
  if (key == NULL || (name != NULL && !is_usable_name(name))) return false;
  *match = (KeyMatch){.key = key, .scopes = table->scopes};
  key_split_scope(table, dotted, match->scope);
  if (name != NULL) memcpy(match->name, name, part_length(name));
  return true;
}

bool key_is_group(const KeyTable *table, const char *dotted) {
  const char *name;
  return holds_scope(table, dotted) ||
         first_fit(table, without_scope(table, dotted), FIT_GROUP, strncmp, &name) != NULL;
}

int key_section(const KeyTable *table, const char *dotted) {
  return section_of(table, holds_scope(table, dotted) ? table->first_scoped : without_scope(table, dotted));
}

unsigned key_sections(const KeyTable *table, const char *dotted) {
  const int first = key_section(table, dotted);
  if (first < 0) return 0;
  return (1U << (holds_scope(table, dotted) ? section_of(table, table->end_scoped) : first + 1)) - (1U << first);
}

bool key_in_section(const KeyTable *table, const char *dotted) {
  if (starts_with_scopes(table, dotted, g_ascii_strncasecmp)) return strchr(dotted, '.') != NULL;
  for (int k = 0; k < table->count; k++)
    if (in_same_section(table->keys[k].name, dotted, g_ascii_strncasecmp)) return strchr(dotted, '.') != NULL;
  return false;
}

char *key_spell(const Key *key, const char *name) {
  const char *placeholder = key_placeholder(key);
  if (placeholder == NULL) return g_strdup(key->name);
  return g_strdup_printf("%.*s%s%s", (int)(placeholder - key->name), key->name, name, strchrnul(placeholder, '.'));
}

char *key_respell(const KeyTable *table, const char *dotted, int *name_start) {
  char scope[MAX_KEY_NAME];
  const char *name, *rest = split_scope(table, dotted, g_ascii_strncasecmp, scope);
  if (!first_fit(table, rest, FIT_KEY, g_ascii_strncasecmp, &name) &&
      !first_fit(table, rest, FIT_GROUP, g_ascii_strncasecmp, &name))
    return NULL;
  g_autofree char *lower = g_ascii_strdown(rest, -1);
  char *spelt = key_in_scope(table, scope, lower);
  *name_start = name ? (int)(name - dotted) : -1;
  if (name != NULL) memcpy(spelt + *name_start, name, part_length(name));
  return spelt;
}

// Spells the key with a name from `dotted` for its placeholder: the part at the same position, counted from the end.
static char *spell_like(const Key *key, const char *dotted) {
  const char *placeholder = key_placeholder(key);
  if (placeholder == NULL) return g_strdup(key->name);
  g_auto(GStrv) parts = g_strsplit(dotted, ".", -1);
  const int count = (int)g_strv_length(parts);
  if (count < 3) {
    g_strfreev(parts);
    parts = g_strsplit_set(dotted, "._ ", -1);
  }
  const int at = (int)g_strv_length(parts) - 1 - (strchr(placeholder, '.') != NULL);
  return key_spell(key, at >= 2 ? parts[at] : "NAME");
}

char *key_near_miss(const KeyTable *table, const char *dotted) {
  Nearest nearest = {.word = dotted};
  for (const Key *key = table->keys; key < table->keys + table->count; key++) {
    g_autofree char *candidate = spell_like(key, dotted);
    nearest_offer_within(&nearest, candidate, NEAR_MISS_REACH);
  }
  if (nearest.best[0] != '\0') return g_strdup(nearest.best);
  // Some tools replace every dot in a column's name with an underscore.
  g_autofree char *flat = g_strdelimit(g_strdup(dotted), ". -", '_');
  for (const Key *key = table->keys; key < table->keys + table->count; key++) {
    g_autofree char *candidate = spell_like(key, dotted);
    g_autofree char *flat_candidate = g_strdelimit(g_strdup(candidate), ".", '_');
    if (g_ascii_strcasecmp(flat, flat_candidate) == 0) return g_steal_pointer(&candidate);
  }
  return NULL;
}

static void offer_with_groups(Nearest *nearest, const char *key) {
  g_autofree char *candidate = g_strdup(key);
  for (char *end = strchr(candidate, '\0'); end != NULL; end = strrchr(candidate, '.')) {
    *end = '\0';
    if (strcmp(candidate, nearest->word) != 0) nearest_offer(nearest, candidate);
  }
}

// Suggests a key or group with the same last part, for a key that was written in the wrong group. It prefers the
// longest common prefix, and then the shortest key.
static void offer_misplaced(const KeyTable *table, Nearest *nearest) {
  const char *dot = strrchr(nearest->word, '.');
  g_autofree char *ending = g_strconcat(".", dot ? dot + 1 : nearest->word, ".", NULL);
  int longest = -1;
  for (const Key *key = table->keys; key < table->keys + table->count; key++) {
    g_autofree char *closed = g_strconcat(key->name, ".", NULL);
    const char *found = strstr(closed, ending);
    int common = 0;
    while (key->name[common] != '\0' && key->name[common] == nearest->word[common]) common++;
    if (found == NULL) continue;
    const size_t size = (size_t)(found - closed) + strlen(ending);
    if (common < longest || (common == longest && size > strlen(nearest->best))) continue;
    longest = common;
    g_strlcpy(nearest->best, closed, size);
  }
}

// Looks only among the keys that can stand in its scope, if it has one.
static bool refuse_unknown(const KeyTable *whole, const char *dotted, GError **error) {
  char scope[MAX_KEY_NAME];
  const char *rest = key_split_scope(whole, dotted, scope);
  KeyTable table = *whole;
  while (*scope != '\0' && !key_section_is_scoped(whole, section_of(whole, table.keys->name)))
    table.keys++, table.count--;
  while (*scope != '\0' && !key_section_is_scoped(whole, section_of(whole, table.keys[table.count - 1].name)))
    table.count--;
  Nearest nearest = {.word = rest};
  if (whole->scopes != NULL && *scope == '\0') nearest_offer(&nearest, whole->scopes);
  for (const Key *key = table.keys; key < table.keys + table.count; key++) {
    g_autofree char *candidate = spell_like(key, rest);
    offer_with_groups(&nearest, candidate);
  }
  if (nearest.best[0] == '\0') offer_misplaced(&table, &nearest);
  error_format(error, ERROR_INPUT, "%.200s: unknown key%s", dotted,
               nearest.best[0] ? "" : "; `dmatile keys` lists them");
  g_autofree char *best = key_in_scope(whole, scope, nearest.best);
  if (nearest.best[0] != '\0') g_strlcpy(nearest.best, best, sizeof nearest.best);
  nearest_suggest(&nearest, error);
  return false;
}

bool key_find(const KeyTable *table, const char *dotted, KeyMatch *match, GError **error) {
  if (key_lookup(table, dotted, match)) return true;
  if (*dotted == '\0') return error_set(error, ERROR_INPUT, "a key is empty");
  if (holds_scope(table, dotted))
    return error_set(error, ERROR_INPUT, "%.200s: is a group of keys, such as %s.NAME.%s", dotted, table->scopes,
                     table->first_scoped);
  const char *name, *rest = without_scope(table, dotted);
  if (first_fit(table, rest, FIT_KEY, strncmp, &name) != NULL ||
      (starts_with_scopes(table, dotted, strncmp) && !is_usable_name(next_part(dotted))))
    return error_set(error, ERROR_INPUT, "%.200s: a name must be printable text of at most %d bytes", dotted,
                     MAX_KEY_NAME - 1);
  const Key *key = first_fit(table, rest, FIT_GROUP, strncmp, &name);
  if (key != NULL) return error_set(error, ERROR_INPUT, "%.200s: is a group of keys, such as %s", dotted, key->name);
  key = first_fit(table, rest, FIT_BELOW, strncmp, &name);
  if (key != NULL && (key->type == KEY_TABLE || key->type == KEY_INDICES || key->type == KEY_SIZES))
    return error_set(error, ERROR_INPUT, "%.200s: unknown key; %s is given whole", dotted, key->name);
  return refuse_unknown(table, dotted, error);
}

bool key_sets_field(const Key *key, size_t field) {
  return !(key->flags & KEY_DERIVED) && (key->field == field || (key->second_field != 0 && key->second_field == field));
}

const Key *key_common(const KeyTable *table, const Key *key) {
  if (key->flags & KEY_DERIVED) return NULL;
  for (const Key *other = table->keys; other < table->keys + table->count; other++)
    if (other->second_field != 0 && key_sets_field(other, key->field)) return other;
  return NULL;
}

bool key_has_default_word(const Key *key) {
  return g_strcmp0(key->fallback, "none") == 0 || g_strcmp0(key->fallback, "all") == 0;
}
