// A layer is the settings of one level of precedence, in the order written: a GPtrArray that owns each Setting.
#pragma once

#include "settings/file_digests.h"
#include "settings/setting.h"

// The first is for each scope.
enum { MAX_SETTINGS = 1024, MAX_LAYER_SETTINGS = 32768 };

typedef GPtrArray SettingLayer;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(SettingLayer, g_ptr_array_unref)

SettingLayer *layer_new(void);

static inline Setting *layer_at(const SettingLayer *layer, guint index) { return layer->pdata[index]; }

// Adds the value of a key, or all that a mapping gives to a group of keys. `file` is borrowed for the origins.
// Errors start with "file:line: key: ".
bool layer_add(SettingLayer *layer, const KeyTable *keys, const char *dotted, const Node *node, const char *file,
               GError **error);

// The same for a value as node_parse_value reads it.
bool layer_add_text(SettingLayer *layer, const KeyTable *keys, const char *dotted, const char *value, Origin origin,
                    GError **error);

// The settings of the table's defaults, but for those that leave a zeroed field as it is.
SettingLayer *layer_of_defaults(const KeyTable *keys);

// Whether one dotted key is the other, or lies in it.
bool key_is_within(const char *dotted, const char *group);

// The first setting that is this key or lies in this group, or NULL.
const Setting *layer_find(const SettingLayer *layer, const char *dotted);

// Removes all such settings, and says whether there were any. A word for every name, as in `grid: none`, stays.
bool layer_remove(SettingLayer *layer, const char *dotted);

// Adds each key and its value's text, and the contents of each data file that it names.
void layer_digest(const SettingLayer *layer, FileDigests *files, GChecksum *checksum);
