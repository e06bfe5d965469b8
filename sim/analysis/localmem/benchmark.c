#include "analysis/localmem/benchmark.h"

#include "result/budgeted_evaluation.h"
#include "scenario/choices.h"
#include "scenario/keys.h"
#include "schedule/access/access.h"
#include "sweep/parallel.h"

#include <inttypes.h>
#include <string.h>

const char *const BENCHMARK_KEY_NAMES[BENCHMARK_KEYS] = {
    "kernel.loops.ty",      "kernel.loops.tx",         "kernel.loops.k",        "kernel.arrays.X.element",
    "kernel.arrays.X.read", "kernel.arrays.Y.element", "kernel.arrays.Y.write", "kernel.compute",
    "schedule.tile.ty",     "schedule.tile.tx",        "schedule.tile.k",       "schedule.row_alignment",
    "schedule.access"};

// Indexed by tx + ty, a row would have 2N - 1 elements, where a program allocates 2N. The difference decides which
// partition a diagonal falls on.
enum { ROW_ALIGNMENT = 2 * PATTERN_ELEMENT };

static char *integer_text(int64_t integer) { return g_strdup_printf("%" PRId64, integer); }

GStrv benchmark_values(const Pattern *pattern, int64_t size, Access access) {
  const Geometry geometry = geometry_standard(size);
  const bool whole_lines = pattern->shape == SHAPE_ROW || pattern->shape == SHAPE_COLUMN;
  char *values[BENCHMARK_KEYS + 1] = {integer_text(size),
                                      integer_text(size),
                                      integer_text(whole_lines ? size : 1),
                                      integer_text(PATTERN_ELEMENT),
                                      pattern_indices(pattern, &geometry),
                                      integer_text(PATTERN_ELEMENT),
                                      g_strdup("[ty, tx]"),
                                      integer_text(0),
                                      integer_text(PATTERN_GROUP),
                                      integer_text(PATTERN_GROUP),
                                      integer_text(PATTERN_GROUP),
                                      integer_text(ROW_ALIGNMENT),
                                      g_strdup(ACCESS_NAMES[access])};
  return g_memdup2(values, sizeof values);
}

double benchmark_bytes(const Pattern *pattern, int64_t size) {
  const Geometry geometry = geometry_standard(size);
  return (double)size * (double)size * PATTERN_ELEMENT * (double)(1 + pattern_reads(pattern, &geometry));
}

static bool check_set(const char *set, GError **error) {
  static const char *const ALLOWED[] = {"kernel.compute",         "schedule.cores",      "schedule.buffers",
                                        "schedule.row_alignment", "schedule.allocation", NULL};
  g_autofree char *key = config_assigned_key(set);
  if ((!g_str_has_prefix(key, "kernel") && !g_str_has_prefix(key, "schedule")) || g_strv_contains(ALLOWED, key))
    return true;
  g_autofree char *allowed = g_strjoinv(", ", (char **)ALLOWED);
  return error_set(error, ERROR_INPUT, "--set %s: the patterns fix this; set the platform's keys, or %s", key, allowed);
}

static bool load(const BenchmarkRun *run, const Entry *entry, Scenario *scenario, GError **error) {
  g_autoptr(Config) config = config_new(&SCENARIO_KIND);
  for (const char *const *set = run->sets; *set != NULL; set++)
    if (!check_set(*set, error) || !config_assign(config, *set, error)) return false;
  g_auto(GStrv) values = benchmark_values(&entry->pattern, entry->size, ACCESS_DIRECT);
  for (int key = 0; key < BENCHMARK_KEYS; key++)
    if (!config_is_set(config, BENCHMARK_KEY_NAMES[key]) &&
        !config_set(config, BENCHMARK_KEY_NAMES[key], values[key], error))
      return false;
  const Scenario *resolved = program_only_kernel(config_resolve(config, error), error);
  if (resolved == NULL) return false;
  *scenario = *resolved;
  if (choices_any(&scenario->schedule.automatic))
    return error_set(error, ERROR_INPUT, "--set: the patterns run on a fixed schedule, so no key may be `auto`");
  if (scenario->platform.clock > 0) return true;
  return error_set(error, ERROR_INPUT, "platform.clock: a bandwidth in GB/s needs it, as in --set platform.clock=1GHz");
}

typedef struct {
  Entry entry;
  int unsettled; // of its two runs
} MeasuredEntry;

static bool measure(const BenchmarkRun *run, const Scenario *scenario, MeasuredEntry *measured, double *bandwidth,
                    GError **error) {
  const int64_t limit = run->options.machine.every_event ? 0 : BENCHMARK_MOST_STEPS;
  Result result;
  if (!budgeted_evaluate_steps(scenario, &run->options, limit, &result, error)) return false;
  measured->unsettled += !result.simulated && !run->options.analytic;
  const double cycles = result_makespan(&result);
  if (cycles == 0)
    return error_set(error, ERROR_INPUT, "platform.bus.per_byte: on this platform a pattern takes no time");
  *bandwidth = benchmark_bytes(&measured->entry.pattern, measured->entry.size) / (cycles / scenario->platform.clock) /
               BYTES_PER_GB;
  return true;
}

static bool measure_both(const BenchmarkRun *run, MeasuredEntry *measured, GError **error) {
  g_autofree Scenario *scenario = g_new(Scenario, 1);
  if (!load(run, &measured->entry, scenario, error) ||
      !measure(run, scenario, measured, &measured->entry.direct, error))
    return false;
  scenario->schedule.access = access_local(&scenario->platform);
  return measure(run, scenario, measured, &measured->entry.local, error);
}

typedef struct {
  const BenchmarkRun *run;
  const Database *database;
} Job;

static bool measure_entry(int place, void *output, void *context, GError **error) {
  const Job *job = context;
  MeasuredEntry *measured = output;
  measured->entry = *database_entry(job->database, (guint)place);
  return measure_both(job->run, measured, error) ||
         error_prefix(error, "pattern %d at size %" PRId64 ": ", measured->entry.pattern.number, measured->entry.size);
}

Database *benchmark_run(const BenchmarkRun *run, int *unsettled, GError **error) {
  g_autoptr(Database) database = database_new();
  for (Pattern pattern = {0}; pattern_next(&pattern);)
    for (guint place = 0; place < run->sizes->len; place++) {
      const Entry entry = {.pattern = pattern, .size = g_array_index(run->sizes, int64_t, place)};
      g_array_append_val(database, entry);
    }
  // The platform is checked first, so that an error in it is not reported against one pattern.
  g_autofree Scenario *first = g_new(Scenario, 1);
  if (!load(run, database_entry(database, 0), first, error)) return NULL;
  g_autofree MeasuredEntry *entries = g_new(MeasuredEntry, database->len);
  if (!parallel_map((ParallelOptions){.workers = run->workers, .unit = "patterns"}, (int)database->len, measure_entry,
                    &(Job){run, database}, entries, sizeof *entries, error))
    return NULL;
  *unsettled = 0;
  for (guint place = 0; place < database->len; place++) {
    g_array_index(database, Entry, place) = entries[place].entry;
    *unsettled += entries[place].unsettled;
  }
  return g_steal_pointer(&database);
}
