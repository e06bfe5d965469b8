// Puts a config's layers in their order of precedence. Private to this folder.
#pragma once

#include "settings/config_private.h"

// Brings a section's merged settings up to date. Errors start with the file and line.
bool config_merge(Config *config, int section, GError **error);

// Gives each scope that the layers name its sections, still empty. Returns whether there are or were any.
bool config_list_scopes(Config *config);

// The section of that number within the scope, which may be empty. NULL if there is no such scope.
const Section *config_find_section(const Config *config, const char *scope, int section);
