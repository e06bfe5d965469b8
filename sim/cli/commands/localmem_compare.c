#include "analysis/localmem/gain.h"
#include "cli/command.h"
#include "cli/localmem_shared.h"

static char *platform;

static const GOptionEntry OPTIONS[] = {LOCALMEM_PLATFORM_OPTION(platform), G_OPTION_ENTRY_NULL};

// The least size above `size` at which both hold some pattern, or 0.
static int64_t next_common_size(const Database *simulated, const Database *measured, int64_t size) {
  int64_t next = 0;
  for (guint place = 0; place < measured->len; place++) {
    const Entry *entry = database_entry(measured, place);
    if (entry->size > size && (next == 0 || entry->size < next) &&
        database_find(simulated, entry->pattern.number, entry->size) != NULL)
      next = entry->size;
  }
  return next;
}

static bool run(const Invocation *invocation, GError **error) {
  static const char *const NAMES[] = {"size",           "patterns",   "rank_correlation",   "clear_verdicts",
                                      "wrong_verdicts", "wrong_maps", "gain_error_percent", "bandwidth_error_percent"};
  g_autoptr(Database) simulated = database_read(invocation->arguments[0], NULL, error);
  if (simulated == NULL) return false;
  g_autoptr(Database) measured = database_read(invocation->arguments[1], platform, error);
  if (measured == NULL) return false;
  int64_t size = next_common_size(simulated, measured, 0);
  if (size == 0)
    return error_set(error, ERROR_INPUT, "%s and %s have no pattern at the same size", invocation->arguments[0],
                     invocation->arguments[1]);
  g_autoptr(Table) table = table_new(stdout, invocation->format, NAMES, G_N_ELEMENTS(NAMES));
  for (; size != 0; size = next_common_size(simulated, measured, size)) {
    g_autoptr(GString) wrong = g_string_new(NULL);
    const Agreement agreement = gain_compare(simulated, measured, size, wrong);
    const Cell cells[] = {cell_count(size),
                          cell_count(agreement.patterns),
                          cell_number(agreement.rank_correlation),
                          cell_count(agreement.clear_verdicts),
                          cell_count(agreement.wrong_verdicts),
                          cell_text(wrong->str),
                          cell_number(100 * agreement.gain_error),
                          cell_number(100 * agreement.bandwidth_error)};
    table_add(table, cells, NULL);
  }
  table_end(table);
  return true;
}

const Command localmem_compare_command = {
    .name = "localmem compare",
    .usage = "SIMULATED.csv MEASURED.csv",
    .summary = "Compare the gains of a simulated database with measured ones",
    .description = "For each size: the rank correlation of the gains, the verdicts that are wrong\n"
                   "where the measured gain is clear (beyond 10% either way), and the median errors\n"
                   "of the gains and of the bandwidths. --platform applies to the measured file.",
    .example = "dmatile localmem compare c2050.csv bandwidths.csv --platform c2050",
    .least_arguments = 2,
    .most_arguments = 2,
    .shared = OPTION_FORMAT,
    .options = OPTIONS,
    .run = run,
};
