// One key's value as a user wrote it, checked as far as can be done without the other keys.
#pragma once

#include "settings/key.h"
#include "settings/node.h"

// A cost below this, other than 0, would round to nothing when added to any other.
#define LEAST_COST 1e-12

// In place of a name: all that the key's placeholder can stand for.
#define EVERY_NAME "*"

typedef enum {
  VALUE_PLAIN,      // by the key's type: `amount`, `entries`, `choice`, `items` or `text`
  VALUE_EXPRESSION, // `text`, which needs the params
  VALUE_RANGE,      // `text`, two expressions with `..` between them
  VALUE_DEFAULT,    // the key's default where that is a word, such as `none` or `all`
  VALUE_NONE,
  VALUE_UNKNOWN,
  VALUE_AUTO,
  VALUE_REQUIRED, // a placeholder in a preset, which a higher layer must override
} ValueKind;

typedef struct {
  int64_t at;
  Quantity amount;
} TableEntry;

typedef struct {
  const Key *key;
  char name[MAX_KEY_NAME];
  char scope[MAX_KEY_NAME]; // or empty
  const char *scopes;       // the word in front of that
  Origin origin;            // no file for a default
  ValueKind kind;
  GString *text;
  Quantity amount;
  int choice;
  GArray *entries;  // of TableEntry; NULL if a KEY_TABLE key has just an `amount`
  GPtrArray *items; // of text
  int lists;        // of equal length, which stand one after another in `items`
} Setting;

// The new setting has no value yet. Each setting_ref needs one more setting_free.
Setting *setting_new(const KeyMatch *match, Origin origin);
Setting *setting_ref(Setting *setting);
void setting_free(Setting *setting);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Setting, setting_free)

// Each replaces the value. Messages of these and of all below start with the key.
bool setting_parse(Setting *setting, const Node *node, GError **error);
bool setting_parse_text(Setting *setting, const char *text, GError **error);

// An amount for this setting, checked against the key's range, in the key's unit. `clock` is in Hz, or 0 if there is
// none.
bool setting_to_integer(const Setting *setting, Quantity amount, int64_t *value, GError **error);
bool setting_to_real(const Setting *setting, Quantity amount, double clock, double *value, GError **error);

// The file that the text names, relative to the one that holds the setting. The caller frees it.
char *setting_path(const Setting *setting);

// Records that file as one that the command reads (base/file_use.h). Fails if it is an output too.
bool setting_declare_input(const Setting *setting, GError **error);

// Whether the amount is given in seconds, or by the second.
bool amount_needs_clock(Quantity amount);

// The whole dotted key, with its scope. The caller frees it.
char *setting_key(const Setting *setting);

// Puts the setting's scope, if it has one, in front of a message that starts with its key. Always false.
bool setting_prefix_scope(const Setting *setting, GError **error);

// Puts the setting's key, without its scope, in front of the error's message. Always false.
bool setting_prefix_error(const Setting *setting, GError **error);

#define setting_refuse(setting, error, ...)                                                                            \
  (error_format(error, ERROR_INPUT, __VA_ARGS__), setting_prefix_error(setting, error), error_false())
