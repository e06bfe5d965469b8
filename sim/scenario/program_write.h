// A resolved program, back as keys and values. Each function is like the one for a scenario in write.h.
#pragma once

#include "scenario/program.h"

#include <jansson.h>

json_t *program_to_json(const Program *program);
char *program_to_yaml(const Program *program);
char *program_value_text(const Program *program, const char *dotted);

// The dotted keys that are set to `auto`, and those that an automatic mode decides. The caller frees them.
GStrv program_automatic_keys(const Program *program);

// The keys that say how a tuned program runs: its mode, its fusions, its homes on chip, and the schedules in force.
GStrv program_decided_keys(const Program *program);
