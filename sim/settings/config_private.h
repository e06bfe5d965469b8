// The inside of a Config, for the files that implement config.h.
#pragma once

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

typedef struct Config {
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
} Config;
