// A document's settings in layers. From the lowest: defaults, presets, the file, --set, a sweep's point.
//
//   g_autoptr(Draft) draft = draft_new(&SCENARIO_KIND);
//   if (!draft_load_file(draft, path, error) || !draft_assign(draft, "schedule.cores=4", error)) return false;
//   const Scenario *scenario = draft_resolve(draft, error);
//
// Errors start with "file:line: key: ", and are ERROR_INPUT unless a schedule asks for more than its platform has.
// A value is read as YAML, so that it may be a list or a table, and a group of keys may take a mapping
// (`schedule.tile={i: 4, j: 8}`).
#pragma once

#include "settings/key.h"
#include "settings/node.h"

typedef struct Draft Draft;
typedef struct DocumentKind DocumentKind;

// One entry of the file's `sweep` section.
typedef struct {
  const char *key;
  const char *values; // as for --vary: a YAML list is its items joined by commas, each in flow style
  Origin origin;
} DraftAxis;

// Starts from the defaults alone.
Draft *draft_new(const DocumentKind *kind);
void draft_free(Draft *draft);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Draft, draft_free)

const KeyTable *draft_keys(const Draft *draft);

// At most one file or text, before anything else. `name` stands for the file in messages and paths.
bool draft_load_file(Draft *draft, const char *path, GError **error);
bool draft_load_text(Draft *draft, const char *name, const char *text, GError **error);

// Adds to the --set layer, where a key may stand once. draft_assign takes "KEY=VALUE".
bool draft_set(Draft *draft, const char *key, const char *value, GError **error);
bool draft_assign(Draft *draft, const char *assignment, GError **error);

// Applies "KEY=VALUE" assignments, up to a NULL, to the --set layer and resolves the draft. Unlike draft_assign, it
// replaces earlier values of those keys. If anything is refused, the draft and its document are left as they were.
bool draft_update(Draft *draft, const char *const *assignments, GError **error);

// The KEY of "KEY=VALUE", without padding. The caller frees it.
char *draft_assigned_key(const char *assignment);

// Whether the --set layer holds this key.
bool draft_is_set(const Draft *draft, const char *key);

// Forgets this key or group of keys in the file, in --set and in the presets that they name, and says whether any of
// them had it. It may be set again afterwards.
bool draft_drop(Draft *draft, const char *key);

// Adds every key and value of the file, of --set, and of each preset that has been read, through a slot too, and the
// contents of the data files that they or any resolved point name. Comments, layout, the file's path and its `sweep`
// section do not count.
void draft_digest(const Draft *draft, GChecksum *checksum);

// The file's `sweep` section, in its order, as DraftAxis. Its keys are known to exist. Borrowed.
const GArray *draft_axes(const Draft *draft);

// Reserves a place for `key` in the point layer and returns its number, or -1 if the key is unknown or has one already.
int draft_add_slot(Draft *draft, const char *key, Origin origin, GError **error);

// Replaces the slot's value; NULL leaves the key to the lower layers, as does a failure. A plain value allocates
// nothing, and an unchanged one costs a comparison. It refuses whatever is malformed whatever the other keys hold, a
// preset that does not load too, so it also serves to check values. `origin.file` is borrowed while the value stands.
bool draft_fill_slot(Draft *draft, int slot, const char *value, Origin origin, GError **error);

// The validated document: a Scenario for SCENARIO_KIND. The draft owns it, and the next call rewrites those sections
// that have changed. NULL on error, after which the draft is still usable.
const void *draft_resolve(Draft *draft, GError **error);

// The same, but an ERROR_INFEASIBLE does not start with its place, since it goes into a row of results.
const void *draft_resolve_point(Draft *draft, GError **error);

// Puts "file:line: " in front of a message that starts with a key (base/error.h), or else just the file.
void draft_locate_error(const Draft *draft, GError **error);

// What a CSV column's name means. Sets *key to the key that it is, whatever its case and padding (the caller frees it),
// or to NULL if the column is the user's own. Fails on an unknown key and on a near miss.
bool draft_match_column(Draft *draft, const char *column, char **key, GError **error);
