// A document's settings in layers. From the lowest: defaults, presets, the file, --set, a sweep's point.
//
//   g_autoptr(Config) config = config_new(&SCENARIO_KIND);
//   if (!config_load_file(config, path, error) || !config_assign(config, "schedule.cores=4", error)) return false;
//   const Program *program = config_resolve(config, error);
//
// Errors start with "file:line: key: ", and are ERROR_INPUT unless a schedule asks for more than its platform has.
// A value is read as YAML, so that it may be a list or a table, and a group of keys may take a mapping
// (`schedule.tile={i: 4, j: 8}`).
#pragma once

#include "settings/config_axes.h"
#include "settings/config_locate.h"
#include "settings/key.h"
#include "settings/node.h"

typedef struct Config Config;
typedef struct DocumentKind DocumentKind;

// Starts from the defaults alone.
Config *config_new(const DocumentKind *kind);
void config_free(Config *config);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Config, config_free)

const KeyTable *config_keys(const Config *config);

// At most one file or text, before anything else. `name` stands for the file in messages and paths.
bool config_load_file(Config *config, const char *path, GError **error);
bool config_load_text(Config *config, const char *name, const char *text, GError **error);

// Adds to the --set layer, where a key may stand once. config_assign takes "KEY=VALUE".
bool config_set(Config *config, const char *key, const char *value, GError **error);
bool config_assign(Config *config, const char *assignment, GError **error);

// Applies "KEY=VALUE" assignments, up to a NULL, to the --set layer and resolves the config. Unlike config_assign, it
// replaces earlier values of those keys. If anything is refused, the config and its document are left as they were.
bool config_update(Config *config, const char *const *assignments, GError **error);

// The KEY of "KEY=VALUE", without padding. The caller frees it.
char *config_assigned_key(const char *assignment);

// Whether the --set layer holds this key.
bool config_is_set(const Config *config, const char *key);

// Forgets this key or group of keys in the file, in --set and in the presets that they name, and says whether any of
// them had it. It may be set again afterwards. A word for every name, as in `grid: none`, stays.
bool config_drop(Config *config, const char *key);

// Adds every key and value of the file, of --set, and of each preset that has been read, through a slot too, and the
// contents of the data files that they or any resolved point name. Comments, layout, the file's path and its `sweep`
// section do not count.
void config_digest(const Config *config, GChecksum *checksum);

// Reserves a place for `key` in the point layer and returns its number, or -1 if the key is unknown or has one already.
int config_add_slot(Config *config, const char *key, Origin origin, GError **error);

// Replaces the slot's value; NULL leaves the key to the lower layers, as does a failure. A plain value allocates
// nothing, and an unchanged one costs a comparison. It refuses whatever is malformed whatever the other keys hold, a
// preset that does not load too, so it also serves to check values. `origin.file` is borrowed while the value stands.
bool config_fill_slot(Config *config, int slot, const char *value, Origin origin, GError **error);

// The validated document: a Program for SCENARIO_KIND. The config owns it, and the next call rewrites those sections
// that have changed. NULL on error, after which the config is still usable.
const void *config_resolve(Config *config, GError **error);

// The same, but an ERROR_INFEASIBLE does not start with its place, since it goes into a row of results.
const void *config_resolve_point(Config *config, GError **error);

// What a CSV column's name means. Sets *key to the key that it is, whatever its case and padding (the caller frees it),
// or to NULL if the column is the user's own. Fails on an unknown key and on a near miss.
bool config_match_column(Config *config, const char *column, char **key, GError **error);
