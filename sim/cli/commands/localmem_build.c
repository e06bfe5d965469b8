#include "analysis/localmem/benchmark.h"
#include "base/outfile.h"
#include "cli/command.h"
#include "cli/localmem_shared.h"
#include "output/terminal.h"

static char *sizes_text;

static const GOptionEntry OPTIONS[] = {
    {"sizes", 0, 0, G_OPTION_ARG_FILENAME, &sizes_text, "Sides of the grid of work-items (1024,4096)", "VALUES"},
    G_OPTION_ENTRY_NULL,
};

static bool run(const Invocation *invocation, GError **error) {
  g_autoptr(GArray) sizes = localmem_parse_sizes(sizes_text != NULL ? sizes_text : "1024,4096", error);
  if (sizes == NULL) return false;
  g_autoptr(Outfile) file = outfile_open(invocation->output, error);
  if (file == NULL) return false;
  const BenchmarkRun benchmarks = {invocation->sets, sizes, invocation->result, invocation->workers};
  int unsettled;
  g_autoptr(Database) database = benchmark_run(&benchmarks, &unsettled, error);
  if (database == NULL) return false;
  if (unsettled > 0)
    terminal_note("%d of %u runs had no steady state within %d steps, so their figures are the analytic model's; "
                  "--every-event simulates all in full",
                  unsettled, 2 * database->len, BENCHMARK_MOST_STEPS);
  const bool to_stdout = outfile_stream(file) == stdout;
  database_write(database, outfile_stream(file), invocation->format);
  if (!outfile_commit(file, error)) return false;
  localmem_write_summary(database, to_stdout ? stderr : stdout, FORMAT_TEXT);
  return true;
}

const Command localmem_build_command = {
    .name = "localmem build",
    .summary = "Simulate every access pattern without and with local memory",
    .description = "Writes a database of bandwidths for the platform that --set describes, and says\n"
                   "which patterns always gain from local memory, always lose, or vary with the size.",
    .example = "dmatile localmem build --set platform.preset=tesla-c2050 --sizes 1024,4096 -o c2050.csv",
    .shared = OPTION_JOBS | OPTION_SET | OPTION_FORMAT | OPTION_OUTPUT | OPTION_ANALYTIC | OPTION_EVERY_EVENT |
              OPTION_TOLERANCE,
    .default_format = FORMAT_CSV,
    .options = OPTIONS,
    .run = run,
};
