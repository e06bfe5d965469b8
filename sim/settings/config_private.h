// The inside of a Config, for the files that implement config.h.
#pragma once

#include "settings/config.h"
#include "settings/preset.h"
#include "settings/section.h"

typedef struct {
  char *key;
  int section;
  bool is_group;
  GString *value; // that of `layer`, if `is_filled`
  bool is_filled;
  SettingLayer *layer;
} Slot;

struct Config {
  const DocumentKind *kind;
  char *file; // NULL without one
  SettingLayer *defaults, *file_layer, *set_layer;
  GArray *axes;
  GStringChunk *axis_texts;
  GArray *slots;
  GPtrArray *point; // the slots' layers
  int section_count;
  Section sections[MAX_SECTIONS];
  PresetCache *preset_caches[MAX_SECTIONS];
  const Preset *presets[MAX_SECTIONS]; // those in force, or NULL
  unsigned unmerged;                   // bit s: section s has gained or lost a setting
  unsigned changed;                    // bit s: a value of section s has changed
  FileDigests *files;
  void *document;
};

// Brings a section's merged settings up to date. Errors start with the file and line.
bool config_merge(Config *config, int section, GError **error);

// Adds "KEY=VALUE" to the layer, with the checks and the messages of --set.
bool config_parse_assignment(const Config *config, SettingLayer *layer, const char *assignment, GError **error);

// Reads the file's `sweep` section, or what stands under `dotted` in it.
bool config_add_axes(Config *config, const char *dotted, const Node *node, GError **error);
