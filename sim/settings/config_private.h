// The inside of a Config, for the files that implement config.h.
#pragma once

#include "settings/preset.h"
#include "settings/section.h"

typedef struct {
  char *key;
  unsigned sections; // a mask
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
  int scope_count;
  unsigned scoped;   // bit s: section s may stand in a scope
  Section *sections; // as a DocumentKind takes them
  PresetCache *preset_caches[MAX_SECTIONS];

  unsigned unmerged; // bit s: section s has gained or lost a setting
  unsigned changed;  // bit s: a value of section s has changed
  FileDigests *files;
  void *document;
} Config;

// The number of sections, in all scopes and outside.
static inline int config_all_sections(const Config *config) {
  return (1 + config->scope_count) * config->section_count;
}
