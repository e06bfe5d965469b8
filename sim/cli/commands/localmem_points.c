#include "analysis/localmem/benchmark.h"
#include "base/outfile.h"
#include "cli/command.h"
#include "cli/localmem_shared.h"

#include <inttypes.h>
#include <string.h>

enum { COLUMNS = 1 + BENCHMARK_KEYS + 1 };

static char *platform, *size_text;

static const GOptionEntry OPTIONS[] = {
    LOCALMEM_PLATFORM_OPTION(platform),
    {"size", 0, 0, G_OPTION_ARG_FILENAME, &size_text, "Take only the rows of this size", "N"},
    G_OPTION_ENTRY_NULL,
};

static void add_point(Table *table, const Entry *entry, Access access, double bandwidth) {
  g_auto(GStrv) values = benchmark_values(&entry->pattern, entry->size, access);
  Cell cells[COLUMNS] = {cell_count(entry->pattern.number)};
  for (int key = 0; key < BENCHMARK_KEYS; key++) cells[1 + key] = cell_verbatim(values[key]);
  cells[COLUMNS - 1] = cell_number(benchmark_bytes(&entry->pattern, entry->size) / (bandwidth * BYTES_PER_GB));
  table_add(table, cells, NULL);
}

static bool run(const Invocation *invocation, GError **error) {
  int64_t size = 0;
  if (!option_integer("--size", size_text, 1, MAX_PATTERN_SIZE, &size, error)) return false;
  g_autoptr(Database) database = database_read(invocation->arguments[0], platform, error);
  if (database == NULL) return false;
  for (guint place = database->len; size > 0 && place-- > 0;)
    if (database_entry(database, place)->size != size) g_array_remove_index(database, place);
  if (database->len == 0)
    return error_set(error, ERROR_INPUT, "%s: no row has the size %" PRId64, invocation->arguments[0], size);
  g_autoptr(Outfile) file = outfile_open(invocation->output, error);
  if (file == NULL) return false;
  const char *names[COLUMNS] = {"map", [COLUMNS - 1] = "measured_seconds"};
  memcpy(names + 1, BENCHMARK_KEY_NAMES, sizeof BENCHMARK_KEY_NAMES);
  g_autoptr(Table) table = table_new(outfile_stream(file), invocation->format, names, COLUMNS);
  for (guint place = 0; place < database->len; place++) {
    const Entry *entry = database_entry(database, place);
    add_point(table, entry, ACCESS_DIRECT, entry->direct);
    add_point(table, entry, ACCESS_STAGED, entry->local);
  }
  table_end(table);
  return outfile_commit(file, error);
}

const Command localmem_points_command = {
    .name = "localmem points",
    .usage = "DATABASE.csv",
    .summary = "Turn a measured database into points for calibrate, validate and sweep",
    .description = "Each row becomes two points, direct and staged, with the pattern's kernel and\n"
                   "its measured time.",
    .example = "dmatile localmem points bandwidths.csv --platform c2050 --size 4096 -o points.csv",
    .least_arguments = 1,
    .most_arguments = 1,
    .shared = OPTION_FORMAT | OPTION_OUTPUT,
    .default_format = FORMAT_CSV,
    .options = OPTIONS,
    .run = run,
};
