// The inside of a Draft, for the files that implement draft.h.
#pragma once

#include "settings/draft.h"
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

struct Draft {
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
bool draft_merge(Draft *draft, int section, GError **error);

// Adds "KEY=VALUE" to the layer, with the checks and the messages of --set.
bool draft_parse_assignment(const Draft *draft, SettingLayer *layer, const char *assignment, GError **error);

// Reads the file's `sweep` section, or what stands under `dotted` in it.
bool draft_add_axes(Draft *draft, const char *dotted, const Node *node, GError **error);
