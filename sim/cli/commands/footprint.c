#include "schedule/footprint.h"
#include "cli/command.h"
#include "cli/scenario_files.h"
#include "scenario/kernel.h"
#include "schedule/legality/legality.h"
#include "search/tune.h"

#include <inttypes.h>
#include <string.h>

static char *at_text;

static bool parse_place(const Kernel *kernel, char *place, int64_t *at, GError **error) {
  char *number = strchr(place, '=');
  if (number == NULL) return error_set(error, ERROR_INPUT, "--at: '%s' is not LOOP=NUMBER", place);
  *number++ = '\0';
  const int loop = kernel_find_loop(kernel, g_strstrip(place));
  if (loop < 0) return error_set(error, ERROR_INPUT, "--at: the kernel has no loop '%s'", place);
  return option_integer("--at", number, 0, INT64_MAX, &at[loop], error);
}

// Loops that --at leaves out stay where the first step has them.
static bool choose_tile(const Plan *plan, Tile *tile, GError **error) {
  const Scenario *scenario = plan->scenario;
  plan_tile(plan, 0, tile);
  int64_t at[MAX_LOOPS] = {0};
  for (int loop = 0; loop < scenario->kernel.loop_count; loop++)
    at[loop] = tile->first[loop] / scenario->schedule.tile[loop];
  g_auto(GStrv) places = g_strsplit(at_text != NULL ? at_text : "", ",", -1);
  for (char **place = places; *place != NULL; place++)
    if (!parse_place(&scenario->kernel, *place, at, error)) return false;
  if (footprint_tile(plan, at, tile, error)) return true;
  return error_prefix(error, "--at: ");
}

static void add_row(Table *table, const Array *array, const Footprint *footprint) {
  g_autoptr(GString) box = g_string_new("[");
  for (int d = 0; d < array->dimensions; d++)
    g_string_append_printf(box, "%s%" PRId64 "..%" PRId64, d > 0 ? ", " : "", footprint->box.low[d],
                           footprint->box.low[d] + footprint->box.extent[d] - 1);
  const Cell cells[] = {cell_text(array->name),
                        cell_text(array->direction == DIRECTION_GET ? "read" : "write"),
                        cell_count(footprint->elements),
                        cell_count(footprint->hull_elements),
                        cell_count(footprint->box_elements),
                        cell_count(footprint->transfer.bytes),
                        cell_count(footprint->transfer.lines),
                        cell_text(g_string_append_c(box, ']')->str),
                        cell_text(footprint->hull)};
  table_add(table, cells, NULL);
}

static bool print_footprints(const Plan *plan, const Tile *tile, Format format, GError **error) {
  static const char *const COLUMNS[] = {"array",     "access", "elements", "hull_elements", "box_elements",
                                        "box_bytes", "lines",  "box",      "hull"};
  const Kernel *kernel = &plan->scenario->kernel;
  Footprint footprints[MAX_ARRAYS] = {0};
  bool counted = true;
  for (int a = 0; counted && a < kernel->array_count; a++) counted = footprint_of(plan, a, tile, &footprints[a], error);
  g_autoptr(Table) table = table_new(stdout, format, COLUMNS, G_N_ELEMENTS(COLUMNS));
  for (int a = 0; a < kernel->array_count; a++) {
    if (counted && !kernel->arrays[a].is_relation && !kernel->arrays[a].is_reload)
      add_row(table, &kernel->arrays[a], &footprints[a]);
    footprint_clear(&footprints[a]);
  }
  if (counted) table_end(table);
  return counted;
}

static bool run(const Invocation *invocation, GError **error) {
  g_autoptr(Config) config = NULL;
  const Scenario *written = invocation_resolve_kernel(invocation, invocation->arguments[0], &config, error);
  if (written == NULL) return false;
  g_autofree Scenario *scenario = g_memdup2(written, sizeof *written);
  g_auto(Plan) plan = {0};
  if (tune_automatic(scenario, false, error) && plan_init(&plan, scenario, error) &&
      legality_check(scenario, &plan, error)) {
    Tile tile;
    if (!choose_tile(&plan, &tile, error)) return false;
    if (print_footprints(&plan, &tile, invocation->format, error)) return true;
  }
  config_locate_error(config, error);
  return false;
}

const Command footprint_command = {
    .name = "footprint",
    .usage = "SCENARIO",
    .summary = "Count what one tile touches of each array",
    .description = "Gives the exact number of elements, the number in their convex hull, and the\n"
                   "box that a DMA command transfers. The tile need not fit the scratchpad.",
    .example = "dmatile footprint scenarios/examples/five-point.yaml --at i=1,j=2",
    .least_arguments = 1,
    .most_arguments = 1,
    .shared = OPTION_SET | OPTION_FORMAT,
    .options =
        (const GOptionEntry[]){{"at", 0, 0, G_OPTION_ARG_FILENAME, &at_text,
                                "Which tile, counted from 0 along each loop (default: the first)", "LOOP=N[,...]"},
                               {0}},
    .run = run,
};
