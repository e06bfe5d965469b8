#include "base/outfile.h"
#include "cli/command.h"
#include "output/plain_numbers.h"

static bool run(const Invocation *invocation, GError **error) {
  g_autoptr(CsvReader) reader = csv_reader_open(invocation->arguments[0], 0, error);
  g_autoptr(Outfile) file = reader != NULL ? outfile_open(invocation->output, error) : NULL;
  return file != NULL && plain_numbers_write(reader, outfile_stream(file), invocation->format, error) &&
         outfile_commit(file, error);
}

const Command numbers_command = {
    .name = "numbers",
    .usage = "RESULTS.csv",
    .summary = "Write the sizes and rates in a result file as plain numbers",
    .description = "Results give a key's values as you wrote them, such as 128KiB or 16GB/s, which\n"
                   "other programs take for text. This writes them in their base unit, as 131072 or\n"
                   "16000000000. A column that mixes units, or has words in it, stays as it is.",
    .example = "dmatile numbers results.csv -o plain.csv",
    .least_arguments = 1,
    .most_arguments = 1,
    .shared = OPTION_FORMAT | OPTION_OUTPUT,
    .default_format = FORMAT_CSV,
    .run = run,
};
