// Presets: the text of one section, compiled in from scenarios/ or read from a user's file.
#pragma once

#include "settings/layer.h"

enum { MAX_PRESET_DEPTH = 16 };

typedef struct {
  const char *section; // "platform" or "kernel"
  const char *name;
  const char *text;
} BuiltinPreset;

// By section and name, up to an entry without a name.
extern const BuiltinPreset BUILTIN_PRESETS[];

// The first line of its leading comment, and the sentences after "Source:" and "Leaves out:" there, or "". The caller
// frees each.
char *preset_description(const BuiltinPreset *preset);
char *preset_source(const BuiltinPreset *preset);
char *preset_omissions(const BuiltinPreset *preset);

typedef struct Preset {
  char *file; // for messages
  bool is_builtin;
  SettingLayer *layer;
  const struct Preset *base; // the preset that it names in turn, or NULL
} Preset;

// Holds the presets of one section, each read once.
typedef struct PresetCache PresetCache;

PresetCache *preset_cache_new(const KeyTable *keys, const char *section);
void preset_cache_free(PresetCache *cache);

// The preset that a KEY_PRESET setting names. The cache owns it. Errors start with "file:line: ".
const Preset *preset_cache_get(PresetCache *cache, const Setting *naming, GError **error);

// How many presets have been read. Truncating forgets all but the first `count`, so that they are read again.
guint preset_cache_count(const PresetCache *cache);
void preset_cache_truncate(PresetCache *cache, guint count);

// Adds the settings of each preset that has been read, in the order of reading.
void preset_cache_digest(const PresetCache *cache, FileDigests *files, GChecksum *checksum);

// The layer's KEY_PRESET setting in this range of keys and this scope, or NULL.
const Setting *preset_named_in(const SettingLayer *layer, const Key *first, const Key *end, const char *scope);
