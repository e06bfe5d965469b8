// The keys that bring address relations into a kernel, read and written back.
#pragma once

#include "scenario/scenario.h"
#include "settings/section.h"

#include <jansson.h>

// If any key of kernel.redistribution is given, makes the empty kernel's loops and arrays from it.
bool resolve_redistribution(Kernel *kernel, const Section *section, GError **error);

// Gives the kernel's arrays their gathers and scatters.
bool resolve_routes(Kernel *kernel, const Section *section, GError **error);

// Whether relations decide what is written for this key and name. If so, `value` is a new value or NULL.
bool relation_value_json(const Kernel *kernel, const Key *key, const char *name, json_t **value);
