// Puts a config's layers in their order of precedence. Private to this folder.
#pragma once

#include "settings/config_private.h"

// Brings a section's merged settings up to date. Errors start with the file and line.
bool config_merge(Config *config, int section, GError **error);
