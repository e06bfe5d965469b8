// The input of a document's resolver: each section's settings, merged over all layers.
#pragma once

#include "settings/expression.h"
#include "settings/layer.h"

enum { MAX_SECTIONS = 8, MAX_PARAMS = 256 };

// The winning setting of each key, in the order in which the lowest layer had them. Settings that cover several others
// (a key with a second field, or EVERY_NAME) come first, so that applying all in order is right.
typedef struct {
  const Key *first, *end; // its keys
  GPtrArray *settings;    // borrowed from their layers
  FileDigests *files;     // the config's
  char scope[MAX_KEY_NAME];
  const struct Preset *preset; // in force, or NULL
} Section;

static inline const Setting *section_at(const Section *section, guint index) { return section->settings->pdata[index]; }

// A key table, and how settings become a document.
typedef struct DocumentKind {
  const char *name; // "scenario"
  const KeyTable *keys;
  size_t size;
  // Sections stand in the table's order: first those outside any scope, and then all of them again for each scope. The
  // document starts zeroed, and is kept from call to call: bit s of `changed` says that some section s differs from the
  // last call that succeeded. A message starts with its key.
  bool (*resolve)(void *document, const Section *sections, int scopes, unsigned changed, GError **error);
  void (*clear)(void *document); // or NULL
} DocumentKind;

// Overrides the section's settings with those that the layers have in that scope. The layers must have no key in
// common. Without a scope, all are taken, and override only within their own.
void section_apply_layers(Section *section, const SettingLayer *const *layers, int count, const char *scope);

// Fails if a key that needs a value has none.
bool section_check_required(const Section *section, GError **error);

// Fails on a name under `key` that no value uses and that is another file's name in a different case, as when `K` is
// set over a preset's `k`: it would otherwise be ignored in silence.
bool section_check_case(const Section *section, const Key *key, GError **error);

// The values of a document's params, each worked out when first asked for.
typedef struct {
  const Section *section;
  const Key *key;        // the params' key
  const Section *shared; // whose params hold too, unless the section has their names; or NULL
  const Key *shared_key;
  int count;
  struct {
    const Setting *setting;
    enum { PARAM_WAITING, PARAM_EVALUATING, PARAM_KNOWN } state;
    Quantity value;
  } params[MAX_PARAMS];
} Params;

// Cheap: nothing is read until a name is looked up.
void params_init(Params *params, const Section *section, const Key *key);

// Evaluates them all, which fails on a bad name or a cycle.
bool params_check(Params *params, GError **error);

// A NameLookup whose context is a Params. A fractional param gives an open term.
bool params_lookup(void *context, const char *name, Term *term, GError **error);
// The same where only a whole number will do.
bool params_lookup_whole(void *context, const char *name, Term *term, GError **error);
bool params_evaluate_whole(Params *params, const char *text, int64_t *value, GError **error);
bool params_has(Params *params, const char *name);

// A numeric setting's value. `params` may be NULL if the key takes no expression.
bool setting_integer(const Setting *setting, Params *params, int64_t *value, GError **error);
bool setting_real(const Setting *setting, Params *params, double clock, double *value, GError **error);

// Writes the value to the key's fields in the document. Does nothing for a KEY_DERIVED key or a preset.
bool setting_store(const Setting *setting, Params *params, double clock, void *document, GError **error);
