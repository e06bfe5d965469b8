#include "analysis/calibrate/probes.h"
#include "base/outfile.h"
#include "cli/command.h"
#include "settings/quantity.h"

static char *cores_text, *scratchpad_text;

static const GOptionEntry OPTIONS[] = {
    {"cores", 0, 0, G_OPTION_ARG_FILENAME, &cores_text, "The chip's cores", "N"},
    {"scratchpad", 0, 0, G_OPTION_ARG_FILENAME, &scratchpad_text, "The scratchpad that each core has", "BYTES"},
    {0},
};

static bool read_scratchpad(int64_t *bytes, GError **error) {
  Quantity size;
  if (!option_quantity("--scratchpad", scratchpad_text, &size, error)) return false;
  *bytes = size.whole;
  return ((size.unit == UNIT_NONE || size.unit == UNIT_BYTES) && size.is_whole && *bytes >= LEAST_PROBED_SCRATCHPAD) ||
         error_set(error, ERROR_INPUT, "--scratchpad %s: give a size of at least 1KiB", scratchpad_text);
}

static bool run(const Invocation *invocation, GError **error) {
  int64_t cores = 0, scratchpad = 0;
  if (cores_text == NULL || scratchpad_text == NULL)
    return error_set(error, ERROR_INPUT, "give both --cores and --scratchpad, as in --cores 16 --scratchpad 256KiB");
  if (!option_integer("--cores", cores_text, 1, MAX_CORES, &cores, error) || !read_scratchpad(&scratchpad, error))
    return false;
  // Users enter their measurements in this file, so an existing one must not be overwritten.
  if (invocation->output != NULL && g_file_test(invocation->output, G_FILE_TEST_IS_REGULAR))
    return error_set(error, ERROR_INPUT, "%s exists, and may hold measurements; remove it or choose another name",
                     invocation->output);
  g_autoptr(Outfile) file = outfile_open(invocation->output, error);
  if (file == NULL) return false;
  probes_write(cores, scratchpad, outfile_stream(file), invocation->format);
  return outfile_commit(file, error);
}

const Command probes_command = {
    .name = "probes",
    .usage = "--cores N --scratchpad BYTES",
    .summary = "List the points worth measuring on a chip, for calibrate",
    .description = "Time each row on the chip, fill in measured_cycles, and give the file to\n"
                   "`dmatile calibrate`.",
    .example = "dmatile probes --cores 16 --scratchpad 256KiB -o measured.csv",
    .shared = OPTION_FORMAT | OPTION_OUTPUT,
    .default_format = FORMAT_CSV,
    .options = OPTIONS,
    .run = run,
};
