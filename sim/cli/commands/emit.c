#include "compiler/emit/emit.h"

#include "base/outfile.h"
#include "cli/command.h"
#include "cli/scenario_files.h"
#include "compiler/emit/replacement.h"
#include "scenario/keys.h"
#include "search/program_search.h"
#include "settings/config_locate.h"

#include <string.h>

static char *into;

static bool run(const Invocation *invocation, GError **error) {
  g_autoptr(Config) config = NULL;
  const Program *given = invocation_resolve(invocation, &SCENARIO_KIND, invocation->arguments[0], &config, error);
  if (given == NULL) return false;
  g_autoptr(Program) program = program_copy(given);
  g_autofree char *code = !program_tune_automatic(program, false, error) ? NULL
                          : into != NULL                                 ? replacement_make(program, into, error)
                                                                         : emit_program(program, false, error);
  if (code == NULL && (into == NULL || strstr((*error)->message, into) == NULL)) config_locate_error(config, error);
  return code != NULL && outfile_write(invocation->output, code, strlen(code), error);
}

static const GOptionEntry ENTRIES[] = {
    {"into", 0, 0, G_OPTION_ARG_FILENAME, &into, "Write a copy of this C file, with its marked region replaced",
     "FILE.c"},
    G_OPTION_ENTRY_NULL,
};

const Command emit_command = {
    .name = "emit",
    .usage = "SCENARIO",
    .summary = "Write a schedule as double-buffered C",
    .description = "The code needs four calls from a chip, and comes with a version of them that runs\n"
                   "on any computer. For a scenario that `dmatile import` made, it includes the\n"
                   "computation. For any other, it calls a function that you write.",
    .example = "dmatile emit scenarios/examples/mean-filter.yaml -o filter.c",
    .least_arguments = 1,
    .most_arguments = 1,
    .shared = OPTION_SET | OPTION_OUTPUT,
    .output_help = "Write the code to this file",
    .options = ENTRIES,
    .run = run,
};
