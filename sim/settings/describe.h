// A key table in words, and as a JSON Schema.
#pragma once

#include "settings/key.h"

#include <jansson.h>

// "bytes", "cycles", ..., or "".
const char *key_unit_text(const Key *key);

// The default, "required", or the key whose value it takes. Borrowed.
const char *key_default_text(const KeyTable *table, const Key *key);

// Its help, with its unit and default in brackets. The caller frees it.
char *key_help_text(const KeyTable *table, const Key *key);

// What it accepts, such as "1 to 65536, or auto". The caller frees it.
char *key_values_text(const Key *key);

// The schema (draft 7) of a file with these keys and a `sweep` section. The caller owns the reference.
json_t *key_table_schema(const KeyTable *table, const char *title);
