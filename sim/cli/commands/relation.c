#include "analysis/redistribution/measure.h"
#include "analysis/redistribution/plateau.h"
#include "analysis/redistribution/report_table.h"
#include "analysis/redistribution/simulate.h"
#include "cli/command.h"
#include "cli/scenario_files.h"
#include "output/terminal.h"
#include "result/columns.h"
#include "scenario/keys.h"
#include "scenario/routes/route.h"

static char *size, *processors, *from, *to, *grid, *to_grid, *pairs, *element, *platform;
static gboolean transpose, measure;

static const GOptionEntry OPTIONS[] = {
    {"size", 0, 0, G_OPTION_ARG_FILENAME, &size, "The array's extent along every side, or each: 1024, 100x60", "N"},
    {"processors", 0, 0, G_OPTION_ARG_FILENAME, &processors, "The processors that hold it", "P"},
    {"from", 0, 0, G_OPTION_ARG_FILENAME, &from, "BLOCK, CYCLIC, CYCLIC(k) or * for each dimension", "LIST"},
    {"to", 0, 0, G_OPTION_ARG_FILENAME, &to, "The same for the array that it is assigned to", "LIST"},
    {"transpose", 0, 0, G_OPTION_ARG_NONE, &transpose, "Assign the transpose", NULL},
    {"grid", 0, 0, G_OPTION_ARG_FILENAME, &grid, "The processors' grid (default: the squarest)", "RxC"},
    {"to-grid", 0, 0, G_OPTION_ARG_FILENAME, &to_grid, "Another grid for --to", "RxC"},
    {"pairs", 0, 0, G_OPTION_ARG_FILENAME, &pairs, "Read source,destination addresses, which must be below --size",
     "FILE.csv"},
    {"element", 0, 0, G_OPTION_ARG_FILENAME, &element, "The size of an element (default: 8)", "BYTES"},
    {"measure", 0, 0, G_OPTION_ARG_NONE, &measure, "Time the transfer on this machine", NULL},
    {"platform", 0, 0, G_OPTION_ARG_FILENAME, &platform, "Simulate it on this preset or file", "PRESET"},
    G_OPTION_ENTRY_NULL,
};

typedef struct {
  const Route *route;
  int64_t element;
  Config *config; // NULL without a platform
  const Scenario *scenario;
} Subject;

static bool read_options(Subject *subject, GError **error) {
  RedistributionRequest request = {size, from, to, grid, to_grid, pairs, .transpose = transpose};
  subject->element = REDISTRIBUTION_ELEMENT;
  if (!option_integer("--processors", processors, 1, RELATION_MAX_PROCESSORS, &request.processors, error) ||
      !option_integer("--element", element, 1, REDISTRIBUTION_LARGEST_ELEMENT, &subject->element, error))
    return false;
  // The command loads its file only once, so it needs no digest.
  subject->route = route_of_redistribution(&request, "", "--", error);
  return subject->route != NULL;
}

// Each option is short for a key.
static bool set_keys(Config *config, GError **error) {
  const bool lacks_compute = (from != NULL || pairs != NULL) && !config_is_set(config, "kernel.compute");
  const char *const keys[][2] = {{"kernel.redistribution.size", size},
                                 {"kernel.redistribution.processors", processors},
                                 {"kernel.redistribution.from", from},
                                 {"kernel.redistribution.to", to},
                                 {"kernel.redistribution.transpose", transpose ? "true" : NULL},
                                 {"kernel.redistribution.grid", grid},
                                 {"kernel.redistribution.to_grid", to_grid},
                                 {"kernel.redistribution.pairs", pairs},
                                 {"kernel.redistribution.element", element},
                                 {"kernel.compute", lacks_compute ? "0" : NULL},
                                 {"platform.preset", platform}};
  for (size_t i = 0; i < G_N_ELEMENTS(keys); i++)
    if (keys[i][1] != NULL && !config_set(config, keys[i][0], keys[i][1], error)) return false;
  return true;
}

static bool read_subject(const Invocation *invocation, Subject *subject, GError **error) {
  const char *path = invocation->arguments[0];
  if (path == NULL && !read_options(subject, error)) return false;
  if (path == NULL && platform == NULL && invocation->sets[0] == NULL) return true;
  subject->config = invocation_load(invocation, &SCENARIO_KIND, path, error);
  if (subject->config == NULL || !set_keys(subject->config, error)) return false;
  const Program *program = config_resolve(subject->config, error);
  if (program == NULL) return false;
  invocation_note_unused_sweep(invocation, subject->config, path);
  subject->scenario = scenario_files_only_kernel(subject->config, program, error);
  if (subject->scenario == NULL) return false;
  const Kernel *kernel = &subject->scenario->kernel;
  subject->route = kernel->redistribution;
  subject->element = kernel->arrays[kernel->array_count - 1].element;
  return subject->route != NULL ||
         error_set(error, ERROR_INPUT, "%s: this scenario has no kernel.redistribution", path);
}

static void fill_sizes(ReportSection *section, const Subject *subject) {
  RelationSize sizes[RELATION_ENCODINGS];
  redistribution_sizes(route_redistribution(subject->route), sizes);
  *section = (ReportSection){.title = "Storage, over all pairs of sender and receiver",
                             .columns = {"entries", "table_entries", "bytes", "bytes_per_element", "smallest"}};
  int smallest = 0;
  for (int row = 1; row < RELATION_ENCODINGS; row++)
    smallest = sizes[row].bytes < sizes[smallest].bytes ? row : smallest;
  for (int row = 0; row < RELATION_ENCODINGS; row++) {
    Cell *cell = section->cells[row];
    *cell++ = cell_count(sizes[row].entries);
    *cell++ = row == RELATION_DMRLEC ? cell_count(sizes[row].table_entries) : cell_empty();
    *cell++ = cell_count(sizes[row].bytes);
    *cell++ = cell_number((double)sizes[row].bytes / (double)sizes[row].pairs);
    *cell = cell_text(row == smallest ? "yes" : "no");
  }
}

static bool fill_timings(ReportSection *section, const Subject *subject, GError **error) {
  Timings timings;
  if (!measure_redistribution(route_redistribution(subject->route), subject->element, &timings, error))
    return error_prefix(error, "--measure: ");
  *section = (ReportSection){.title = "Measured on this machine",
                             .baselines = {"memcpy", "in_line"},
                             .shared_columns = PHASES,
                             .columns = {"assemble_gb_per_s", "disassemble_gb_per_s", "inspect_seconds",
                                         "break_even_repeats", "expanded_bytes"}};
  for (int row = 0; row < REPORT_ROWS; row++) {
    const double *seconds = row < RELATION_ENCODINGS    ? timings.replay[row]
                            : row == RELATION_ENCODINGS ? timings.memcpy
                                                        : timings.in_line;
    Cell *cell = section->cells[row];
    for (int phase = 0; phase < PHASES; phase++) *cell++ = cell_number((double)timings.bytes / seconds[phase] * 1e-9);
    if (row >= RELATION_ENCODINGS) continue;
    *cell++ = cell_number(timings.inspect[row]);
    *cell++ = cell_number(measure_break_even(&timings, row));
    *cell = cell_count(timings.expanded_bytes[row]);
  }
  return true;
}

static bool fill_simulations(ReportSection *section, const Subject *subject, const ResultOptions *options,
                             GError **error) {
  *section = (ReportSection){
      .title = "Simulated, beside one DMA command for each block",
      .baselines = {"commands"},
      .shared_columns = 5,
      .columns = {"makespan_cycles", "predicted_cycles", "error_percent", "read_bytes", "tile", "speed_up"}};
  double baseline = NAN;
  for (int encoding = ENCODING_COMMANDS; encoding >= 0; encoding--) {
    Result result;
    int64_t tile;
    if (!redistribution_simulate(subject->scenario, encoding, options, &result, &tile, error)) {
      config_locate_error(subject->config, error);
      return false;
    }
    const double simulated = result.simulated ? result.simulation.makespan_cycles : NAN;
    const double cycles = result.simulated ? simulated : result.predicted_cycles;
    if (encoding == ENCODING_COMMANDS) baseline = cycles;
    Cell *cell = section->cells[encoding == ENCODING_COMMANDS ? RELATION_ENCODINGS : (int)route_stored_as(encoding)];
    *cell++ = cell_number(simulated);
    *cell++ = cell_number(result.predicted_cycles);
    *cell++ = columns_cell(columns_find("error_percent"), &(Outcome){&result, NULL});
    *cell++ = cell_count(result.moved_bytes[DIRECTION_GET]);
    *cell++ = cell_count(tile);
    *cell = cell_number(baseline / cycles);
  }
  return true;
}

static void print_plateau(const Plateau *plateau) {
  terminal_print(stdout, STYLE_BOLD, "\nSuperscalar plateau: %d instructions beside each word copied\n",
                 plateau->instructions);
  fputs("instructions", stdout);
  for (int i = 0; i < PLATEAU_POINTS; i++) printf("%5d", plateau->points[i].instructions);
  fputs("\nGB/s        ", stdout);
  for (int i = 0; i < PLATEAU_POINTS; i++) printf("%5.1f", plateau->points[i].bytes_per_second * 1e-9);
  putchar('\n');
}

static bool report(const Invocation *invocation, const Subject *subject, GError **error) {
  ReportSection sections[4];
  int count = 0;
  fill_sizes(&sections[count++], subject);
  if (subject->scenario != NULL && !fill_simulations(&sections[count++], subject, &invocation->result, error))
    return false;
  if (measure && !fill_timings(&sections[count++], subject, error)) return false;
  const Plateau plateau = measure ? plateau_measure() : (Plateau){0};
  if (measure && invocation->format != FORMAT_TEXT) {
    sections[count] = (ReportSection){.columns = {"plateau_instructions"}};
    for (int row = 0; row < RELATION_ENCODINGS; row++) sections[count].cells[row][0] = cell_count(plateau.instructions);
    count++;
  }
  report_table_print(sections, count, invocation->format);
  if (measure && invocation->format == FORMAT_TEXT) print_plateau(&plateau);
  return true;
}

static bool run(const Invocation *invocation, GError **error) {
  Subject subject = {0};
  const bool succeeded = read_subject(invocation, &subject, error) && report(invocation, &subject, error);
  g_clear_pointer(&subject.config, config_free);
  return succeeded;
}

const Command relation_command = {
    .name = "relation",
    .usage = "[SCENARIO]",
    .summary = "Encode a redistribution as address relations, and time or simulate it",
    .description = "Gives the size of the relations in each of four encodings. With a platform, from\n"
                   "--platform, --set or a scenario, it also simulates the transfer. The options\n"
                   "that describe the relation stand for the keys of kernel.redistribution.",
    .example = "dmatile relation --size 1024 --processors 4 --from 'BLOCK,*' --to '*,BLOCK'\n"
               "dmatile relation scenarios/relations/transpose-512.yaml",
    .most_arguments = 1,
    .shared = OPTION_SET | OPTION_FORMAT | OPTION_ANALYTIC | OPTION_EVERY_EVENT,
    .options = OPTIONS,
    .run = run,
};
