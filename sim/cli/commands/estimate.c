#include "result/estimate.h"
#include "cli/command.h"
#include "cli/scenario_files.h"

#include <string.h>

static const char *row_name(const Design *design, int row) {
  return row < design->phase_count ? design->phases[row].name : "total";
}

static void print_rows(const Design *design, const Estimate *estimates, Format format) {
  const char *names[1 + ESTIMATE_COLUMNS] = {"phase"};
  memcpy(names + 1, ESTIMATE_NAMES, ESTIMATE_COLUMNS * sizeof *names);
  g_autoptr(Table) table = table_new(stdout, format, names, 1 + ESTIMATE_COLUMNS);
  for (int row = 0; row <= design->phase_count; row++) {
    Cell cells[1 + ESTIMATE_COLUMNS] = {cell_text(row_name(design, row))};
    estimate_cells(design, &estimates[row], cells + 1);
    table_add(table, cells, NULL);
  }
  table_end(table);
}

// Shorter headings, so that the table fits a terminal; `status` and `message` are left out.
static void print_text(const Design *design, const Estimate *estimates) {
  static const char *const HEADINGS[] = {"phase",    "pipes",        "compute",   "PCIe",      "LMem",
                                         "CPU",      "bottleneck",   "predicted", "simulated", "error %",
                                         "no limit", "compute only", "I/O only",  "all limits"};
  enum { SPEED_UPS = 4 };
  const bool has_speed_ups = design->original_seconds > 0;
  printf("Times are in seconds. %s\n\n", has_speed_ups ? "The last four columns are speed-ups over the CPU."
                                                       : "For speed-ups, give the CPU's time as cpu.original.");
  g_autoptr(Table) table =
      table_new(stdout, FORMAT_TEXT, HEADINGS, (int)G_N_ELEMENTS(HEADINGS) - (has_speed_ups ? 0 : SPEED_UPS));
  for (int row = 0; row <= design->phase_count; row++) {
    Cell cells[ESTIMATE_COLUMNS];
    estimate_cells(design, &estimates[row], cells);
    cells[1] = cell_text(row_name(design, row));
    table_add(table, cells + 1, NULL);
  }
  table_end(table);
}

static bool run(const Invocation *invocation, GError **error) {
  g_autoptr(Config) config = NULL;
  const Design *design = invocation_resolve(invocation, &DESIGN_KIND, invocation->arguments[0], &config, error);
  if (design == NULL) return false;
  Estimate estimates[MAX_PHASES + 1];
  if (!estimate_design(design, &invocation->result, estimates, error)) {
    config_locate_error(config, error);
    return false;
  }
  if (invocation->format == FORMAT_TEXT)
    print_text(design, estimates);
  else
    print_rows(design, estimates, invocation->format);
  return true;
}

const Command estimate_command = {
    .name = "estimate",
    .usage = "DESIGN",
    .summary = "Estimate and simulate a dataflow engine's time and speed-up",
    .description = "A design has phases, each a kernel with its streams over PCIe and on-board\n"
                   "DRAM. There is a row for each phase, and the total comes last. `dmatile keys\n"
                   "--design` lists a design's keys, and `dmatile sweep` varies them.",
    .example = "dmatile estimate scenarios/dataflow/nbody-option-3.yaml --set phases.step.pipes=40",
    .least_arguments = 1,
    .most_arguments = 1,
    .shared = OPTION_SET | OPTION_FORMAT | OPTION_ANALYTIC | OPTION_EVERY_EVENT,
    .reads = READS_DESIGNS,
    .run = run,
};
