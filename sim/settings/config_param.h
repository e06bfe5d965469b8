// The value of a param, which a resolved document no longer holds.
#pragma once

#include "settings/config.h"

// As of the last config_resolve, which must have succeeded. `dotted` is the param's whole key. False if it has no
// value.
bool config_param(const Config *config, const char *dotted, double *value);
