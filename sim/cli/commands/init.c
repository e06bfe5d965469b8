#include "base/outfile.h"
#include "cli/command.h"
#include "output/terminal.h"

#include <string.h>

static const char STARTER[] =
    "# A dmatile scenario. Times are in cycles and sizes in bytes, unless they carry a unit.\n"
    "#   dmatile run FILE     simulates it\n"
    "#   dmatile tune FILE    finds the best values for the schedule's keys that are left out or `auto`\n"
    "#   dmatile keys         lists every key, and `dmatile presets` the built-in platforms and kernels\n"
    "\n"
    "# All these figures are assumed: replace them with your machine's, or start from `preset: cell`.\n"
    "platform:\n"
    "  clock: 1GHz                 # optional; allows units of time, and adds seconds to the results\n"
    "  cores: 8\n"
    "  scratchpad: {size: 64KiB}   # of each core\n"
    "  dma:\n"
    "    setup: 300                # before a command's data move\n"
    "    per_line: 20              # and for each contiguous run in off-chip memory\n"
    "  bus: {per_byte: 16GB/s}     # shared by all transfers in one direction\n"
    "\n"
    "# A 3 x 3 filter over an image.\n"
    "kernel:\n"
    "  params: {n: 1024, k: 2}     # named integers, for the expressions below\n"
    "  loops: {i: n, j: n}         # trip counts, outermost first\n"
    "  arrays:                     # what one iteration touches; a..b is an inclusive range\n"
    "    X: {element: 4, read: [i..i+k, j..j+k]}\n"
    "    Y: {element: 4, write: [i, j]}\n"
    "  compute: (k+1)*(k+1)        # cycles for one iteration\n"
    "\n"
    "schedule:\n"
    "  cores: 8\n"
    "  tile: {i: 16, j: 64}        # iterations of each loop in a tile\n"
    "  buffers: 2                  # 1 is blocking, 2 is double buffering\n"
    "\n"
    "# Uncomment this, and `dmatile sweep FILE` runs every combination.\n"
    "# sweep:\n"
    "#   schedule.cores: 1,2,4,8\n"
    "#   schedule.tile.j: 16..128:x2\n";

static bool run(const Invocation *invocation, GError **error) {
  if (invocation->argument_count > 0 && invocation->output != NULL)
    return error_set(error, ERROR_INPUT, "name the file once, with or without -o");
  const char *path = invocation->argument_count > 0 ? invocation->arguments[0] : invocation->output;
  const bool is_named = !outfile_means_stdout(path);
  if (is_named && g_file_test(path, G_FILE_TEST_IS_REGULAR))
    return error_set(error, ERROR_INPUT, "%s exists already, and is left as it is", path);
  if (!outfile_write(path, STARTER, strlen(STARTER), error)) return false;
  if (is_named) terminal_note("wrote %s; `dmatile run` simulates it", path);
  return true;
}

const Command init_command = {
    .name = "init",
    .usage = "[FILE]",
    .summary = "Write a commented scenario to start from",
    .description = "Without a file it goes to standard output. An existing file is never replaced.",
    .example = "dmatile init my-scenario.yaml",
    .most_arguments = 1,
    .shared = OPTION_OUTPUT,
    .output_help = "The same as naming the file",
    .run = run,
};
