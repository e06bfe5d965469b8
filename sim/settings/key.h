// A key table describes one kind of document. It drives parsing, --set, sweeps, fitting, help and the schema.
#pragma once

#include "settings/quantity.h"

#include <stddef.h>

typedef enum {
  KEY_INTEGER, // an int64_t
  KEY_REAL,    // a double
  KEY_TABLE,   // a Curve: a number, or numbers by a count
  KEY_CHOICE,  // an enum, numbered as `choices`
  KEY_INDICES, // a list of indices and ranges, or several such lists
  KEY_SIZES,   // a list of whole numbers or expressions
  KEY_NAMES,   // a list of names
  KEY_TEXT,    // any text, which its resolver reads
  KEY_PATH,    // a file, relative to the one that names it
  KEY_PRESET,  // a built-in preset or a file, which lies under the rest of its section
} KeyType;

typedef enum {
  KEY_REQUIRED = 1 << 0,
  KEY_UNKNOWN = 1 << 1,    // may be `unknown`
  KEY_AUTO = 1 << 2,       // may be `auto`
  KEY_EXPRESSION = 1 << 3, // may be an expression of params
  KEY_DERIVED = 1 << 4,    // has no fixed field: its section's resolver works it out
  KEY_RANGE = 1 << 5,      // may be an inclusive range of two expressions
  KEY_FRACTIONAL = 1 << 6, // an integer key that takes fractions too; whatever uses it may refuse them
  KEY_NONE = 1 << 7,       // may be `none`, which keeps the tuner from giving it a value
  KEY_FOR_CODE = 1 << 8,   // says what the computation is, and nothing about its time
} KeyFlag;

typedef struct {
  const char *name; // dotted; a last or inner part in capitals (`schedule.tile.LOOP`) stands for a name of the user's
  KeyType type;
  Unit unit;
  double least, most; // a cost that is not 0 must also be large enough not to vanish
  unsigned flags;
  const char *fallback; // the default as a user would write it, or in words if the key is KEY_DERIVED; NULL if required
  const char *const *choices;
  size_t field;        // offset in the document
  size_t second_field; // if not 0, the key sets this one too, and yields to a key of the same layer that sets just one
  const char *help;
} Key;

typedef struct {
  const Key *keys; // those of a section stand together
  int count;
  // If set, the sections from `first_scoped` up to `end_scoped` may also stand under this word and a name of the
  // user's, as in `stages.blur.kernel.compute`. Each such name is a *scope*.
  const char *scopes;
  const char *first_scoped, *end_scoped; // by their names
} KeyTable;

enum { MAX_KEY_NAME = 64 };

// A key as a user wrote it.
typedef struct {
  const Key *key;
  char name[MAX_KEY_NAME];  // what the part in capitals stands for; empty if there is none
  char scope[MAX_KEY_NAME]; // or empty
  const char *scopes;       // the table's
} KeyMatch;

// Exact lookup. Fails with "KEY: unknown key; did you mean ...?".
bool key_find(const KeyTable *table, const char *dotted, KeyMatch *match, GError **error);

// The same, without a message.
bool key_lookup(const KeyTable *table, const char *dotted, KeyMatch *match);

// The one key or group of keys that `dotted` is in another case, spelt rightly but for the user's name in it, which
// starts at *name_start (-1 if there is none). NULL if there is no such key. The caller frees it.
char *key_respell(const KeyTable *table, const char *dotted, int *name_start);

// Whether some key starts with `dotted` and a dot.
bool key_is_group(const KeyTable *table, const char *dotted);

// Whether `dotted` starts with a section's name and a dot, in any case.
bool key_in_section(const KeyTable *table, const char *dotted);

// The key of which `dotted` is probably a misspelling, or NULL. The caller frees it.
char *key_near_miss(const KeyTable *table, const char *dotted);

// The dotted key with `name` in the place of its part in capitals. The caller frees it.
char *key_spell(const Key *key, const char *name);

// The key or message as it reads within a scope, which may be empty. The caller frees it.
char *key_in_scope(const KeyTable *table, const char *scope, const char *dotted);

// What follows the scope in a dotted key, or all of it if it has none. `scope` may be NULL.
const char *key_split_scope(const KeyTable *table, const char *dotted, char scope[MAX_KEY_NAME]);

// Whether the section of that number may stand in a scope.
bool key_section_is_scoped(const KeyTable *table, int section);

// Where the key's part in capitals starts, or NULL.
const char *key_placeholder(const Key *key);

// The number of the section that holds this key or group, counted from 0 in the table's order, or -1.
int key_section(const KeyTable *table, const char *dotted);

// The same as a mask, since a whole scope has several sections.
unsigned key_sections(const KeyTable *table, const char *dotted);

// Whether the key writes the document at this offset.
bool key_sets_field(const Key *key, size_t field);

// The key with a second field that sets this key's field too, which may be the key itself, or NULL.
const Key *key_common(const KeyTable *table, const Key *key);

// Whether its default is `none` or `all`, which a user may then write too.
bool key_has_default_word(const Key *key);

static inline bool key_takes_list(const Key *key) {
  return key->type == KEY_INDICES || key->type == KEY_SIZES || key->type == KEY_NAMES;
}

static inline bool key_takes_only_integers(const Key *key) {
  return key->type == KEY_INTEGER && !(key->flags & KEY_FRACTIONAL);
}
