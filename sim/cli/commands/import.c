#include "compiler/import/import.h"

#include "base/outfile.h"
#include "cli/command.h"
#include "output/terminal.h"

#include <string.h>

static bool run(const Invocation *invocation, GError **error) {
  const char *const *flags = invocation->arguments + 1;
  if (*flags != NULL && **flags != '-')
    return error_set(error, ERROR_INPUT, "unexpected argument '%s': `dmatile import` reads one file", *flags);
  g_autofree char *text = import_c(invocation->arguments[0], flags, invocation->sets, terminal_note, error);
  return text != NULL && outfile_write(invocation->output, text, strlen(text), error);
}

const Command import_command = {
    .name = "import",
    .usage = "FILE.c [-- COMPILER_FLAG...]",
    .summary = "Turn the marked loops of a C file into a scenario",
    .description = "It reads the loops between `#pragma scop` and `#pragma endscop`, through clang.\n"
                   "Values from --set, such as a platform or a size, are written into the scenario.",
    .example = "dmatile import scenarios/c/heat.c --set platform.preset=cell \\\n"
               "  --set platform.dma.per_line=50 -o heat.yaml -- -DN=512",
    .least_arguments = 1,
    .most_arguments = ANY_ARGUMENTS,
    .shared = OPTION_SET | OPTION_OUTPUT,
    .output_help = "Write the scenario to this file",
    .run = run,
};
