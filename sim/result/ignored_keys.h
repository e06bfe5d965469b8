// The keys that the user has set and that cannot affect the result, over one scenario or all the points of a sweep.
#pragma once

#include "scenario/program.h"
#include "schedule/relevance.h"
#include "settings/config.h"

typedef struct IgnoredKeys IgnoredKeys;

IgnoredKeys *ignored_keys_new(void);
void ignored_keys_free(IgnoredKeys *ignored);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(IgnoredKeys, ignored_keys_free)

// The program comes from the config as it is now. `open` has for each stage what a command may still change, or is NULL
// for what is set to `auto`. A key stays ignored only if it is so in every program that is added.
void ignored_keys_add(IgnoredKeys *ignored, const Config *config, const Program *program, const Choices *open);

bool ignored_keys_has(const IgnoredKeys *ignored, const char *key);

// Gives one note for each reason, which starts with the place of its first key.
void ignored_keys_note(const IgnoredKeys *ignored, void (*note)(const char *format, ...) G_GNUC_PRINTF(1, 2));
