// The settings in force that the user has written.
#pragma once

#include "settings/config.h"
#include "settings/setting.h"

typedef enum {
  WRITTEN_IN_PRESET, // a file that describes a machine or a kernel for many uses
  WRITTEN_DIRECTLY,  // in the file or by --set
  WRITTEN_FOR_POINT,
} Written;

typedef struct {
  const Setting *setting;
  const char *scope; // in which it is in force; a preset's setting has none of its own
  Written where;
  bool is_unused_param; // no expression names it
  bool is_replaced;     // it sets both directions, and each has a key of its own too
} WrittenSetting;

// An array of WrittenSetting, as of the last config_resolve, which must have succeeded. It is valid until the config
// changes, and the caller frees it.
GArray *config_written(const Config *config);
