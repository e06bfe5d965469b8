// Finds where the key of an error was written.
#pragma once

#include "base/error.h"

typedef struct Config Config;

// Puts "file:line: " in front of a message that starts with a key (base/error.h), or else just the file.
void config_locate_error(const Config *config, GError **error);
