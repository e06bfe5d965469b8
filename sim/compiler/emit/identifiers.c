#include "compiler/emit/identifiers.h"

#include "scenario/c_names.h"

#include <string.h>

struct Identifiers {
  GHashTable *by_key, *taken; // the second owns them
};

// C's keywords, the macros that compilers and <stddef.h> define, and the emitted code's own variables.
static const char RESERVED[] = "alignas alignof asm auto bool break case const constexpr continue default do else enum "
                               "extern false for goto if inline nullptr register "
                               "restrict return sizeof static static_assert struct switch thread_local true typedef "
                               "typeof union void volatile while "
                               "i386 linux unix NULL offsetof ptrdiff_t size_t wchar_t max_align_t unreachable "
                               "any arguments boxes core given nest next output repeat share step tile";

Identifiers *identifiers_new(void) {
  Identifiers *identifiers = g_new(Identifiers, 1);
  *identifiers = (Identifiers){g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
                               g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL)};
  g_autofree char **words = g_strsplit(RESERVED, " ", -1);
  for (char **word = words; *word != NULL; word++) g_hash_table_add(identifiers->taken, *word);
  return identifiers;
}

void identifiers_free(Identifiers *identifiers) {
  g_hash_table_unref(identifiers->by_key);
  g_hash_table_unref(identifiers->taken);
  g_free(identifiers);
}

static bool is_taken(const Identifiers *identifiers, const char *identifier) {
  g_autofree char *function = c_function_declaration(identifier);
  return function != NULL || c_is_type_word(identifier) || g_hash_table_contains(identifiers->taken, identifier);
}

const char *identifier_for(Identifiers *identifiers, const char *role, const char *name, const char *suffix) {
  g_autofree char *key = g_strjoin("\n", role, suffix, name, NULL), *plain = g_strconcat(name, suffix, NULL);
  char *identifier = g_hash_table_lookup(identifiers->by_key, key);
  if (identifier != NULL) return identifier;
  g_strcanon(plain, G_CSET_A_2_Z G_CSET_a_2_z G_CSET_DIGITS, '_');
  const char *prefix =
      g_ascii_isalpha(*plain) && g_ascii_strncasecmp(plain, "dmatile", strlen("dmatile")) != 0 ? "" : "x";
  identifier = g_strconcat(prefix, plain, NULL);
  for (int number = 2; is_taken(identifiers, identifier); number++) {
    g_free(identifier);
    identifier = g_strdup_printf("%s%s_%d", prefix, plain, number);
  }
  g_hash_table_add(identifiers->taken, identifier);
  g_hash_table_insert(identifiers->by_key, g_steal_pointer(&key), identifier);
  return identifier;
}
