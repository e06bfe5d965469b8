// From the command line's files and folders to documents.
#pragma once

#include "cli/command.h"
#include "result/ignored_keys.h"
#include "scenario/program.h"
#include "settings/config.h"

// Loads the file, unless `path` is NULL, and applies each --set.
Config *invocation_load(const Invocation *invocation, const DocumentKind *kind, const char *path, GError **error);

// The same, for a command that takes the document as it stands. `*config` owns that, and is set even if this fails.
const void *invocation_resolve(const Invocation *invocation, const DocumentKind *kind, const char *path,
                               Config **config, GError **error);

// The same for a command that takes one kernel, and no program.
const Scenario *invocation_resolve_kernel(const Invocation *invocation, const char *path, Config **config,
                                          GError **error);

// As program_only_kernel, but a refusal names the file and the line.
const Scenario *scenario_files_only_kernel(const Config *config, const Program *program, GError **error);

// Tells the user if the file has a sweep section.
void invocation_note_unused_sweep(const Invocation *invocation, const Config *config, const char *path);

bool scenario_files_is_yaml(const char *path);

// Replaces each folder by the YAML files directly in it, in order of name. A folder that has none stays in the list.
GPtrArray *scenario_files_list(const char *const *paths);

// Notes the keys that the user has set and that cannot affect the result. `open` is as for ignored_keys_add.
void invocation_note_ignored_keys(const Config *config, const Program *program, const Choices *open);
