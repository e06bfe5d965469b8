// A file's `sweep` section, as text that the sweep reads like --vary.
#pragma once

#include "settings/node.h"

typedef struct Config Config;

// One entry of the file's `sweep` section.
typedef struct {
  const char *key;
  const char *values; // as for --vary: a YAML list is its items joined by commas, each in flow style
  Origin origin;
} ConfigAxis;

// The file's `sweep` section, in its order, as ConfigAxis. Its keys are known to exist. Borrowed.
const GArray *config_axes(const Config *config);

// Reads the file's `sweep` section, or what stands under `dotted` in it. Loading a file calls this.
bool config_add_axes(Config *config, const char *dotted, const Node *node, GError **error);
