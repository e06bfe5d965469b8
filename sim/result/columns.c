#include "result/columns.h"

#include "result/fitted_range.h"

static Cell get_status(const Outcome *outcome) {
  if (outcome->error == NULL) return cell_text("ok");
  return cell_text(g_error_matches(outcome->error, DMATILE_ERROR, ERROR_INFEASIBLE) ? "infeasible" : "error");
}

static Cell get_message(const Outcome *outcome) { return cell_text(outcome->error ? outcome->error->message : ""); }

static double makespan(const Result *result) { return result->simulated ? result->simulation.makespan_cycles : NAN; }

static double seconds(const Result *result, double cycles) { return result->clock > 0 ? cycles / result->clock : NAN; }

// Rounded to a part in 10^11 of the makespan, so that an exact prediction shows as 0 and not as rounding noise.
static double error_percent(const Result *result) {
  if (result->predicted_cycles == makespan(result)) return 0;
  return round(1e11 * (result->predicted_cycles - makespan(result)) / makespan(result)) / 1e9;
}

static double bandwidth(const Result *result, Direction direction) {
  return (double)result->moved_bytes[direction] / makespan(result);
}

static double bus_percent(const Result *result, Direction direction) {
  return 100 * result->simulation.bus_busy_cycles[direction] / makespan(result);
}

// Defines a column's getter from an expression of `result`.
#define GETTER(name, cell)                                                                                             \
  static Cell get_##name(const Outcome *outcome) {                                                                     \
    const Result *result = outcome->result;                                                                            \
    return cell;                                                                                                       \
  }

GETTER(makespan, cell_number(makespan(result)))
GETTER(predicted, cell_number(result->predicted_cycles))
GETTER(error, cell_number(error_percent(result)))
GETTER(regime, cell_text(balance_hides_transfers(result->balance) ? "compute" : "transfer"))
GETTER(tiles, cell_count(result->tiles))
GETTER(read, cell_count(result->moved_bytes[DIRECTION_GET]))
GETTER(written, cell_count(result->moved_bytes[DIRECTION_PUT]))
GETTER(scratchpad, cell_count(result->scratchpad_bytes))
GETTER(paper, cell_number(result->paper_cycles))
GETTER(bound, cell_number(result->bound_cycles))
GETTER(makespan_seconds, cell_number(seconds(result, makespan(result))))
GETTER(predicted_seconds, cell_number(seconds(result, result->predicted_cycles)))
GETTER(accuracy, cell_text(result->simulation.extrapolated ? "extrapolated" : "exact"))
GETTER(steps, cell_count(result->steps))
GETTER(active_cores, cell_count(result->active_cores))
GETTER(step_transfer, cell_number(result->balance.transfer_cycles))
GETTER(step_compute, cell_number(result->balance.compute_cycles))
GETTER(startup, cell_number(result->simulation.activity_cycles[ACTIVITY_STARTUP]))
GETTER(compute, cell_number(result->simulation.activity_cycles[ACTIVITY_COMPUTE]))
GETTER(issue, cell_number(result->simulation.activity_cycles[ACTIVITY_ISSUE]))
GETTER(get_wait, cell_number(result->simulation.activity_cycles[ACTIVITY_GET_WAIT]))
GETTER(put_wait, cell_number(result->simulation.activity_cycles[ACTIVITY_PUT_WAIT]))
GETTER(sharing, cell_number(result->simulation.activity_cycles[ACTIVITY_SHARING] +
                            result->simulation.activity_cycles[ACTIVITY_TILE_WAIT]))
GETTER(tile_wait, cell_number(result->simulation.activity_cycles[ACTIVITY_TILE_WAIT]))
GETTER(read_utilisation, cell_number(bus_percent(result, DIRECTION_GET)))
GETTER(write_utilisation, cell_number(bus_percent(result, DIRECTION_PUT)))
GETTER(read_bandwidth, cell_number(bandwidth(result, DIRECTION_GET)))
GETTER(write_bandwidth, cell_number(bandwidth(result, DIRECTION_PUT)))
GETTER(refetched, result->refetched_bytes == NOT_COUNTED ? cell_empty() : cell_count(result->refetched_bytes))
GETTER(middle, cell_count(result->middle_bytes))
GETTER(deviation, cell_number(result->scatter.deviation))
GETTER(p5, cell_number(result->scatter.p5))
GETTER(p50, cell_number(result->scatter.p50))
GETTER(p95, cell_number(result->scatter.p95))
GETTER(iterations, cell_count(result->iterations))
GETTER(peak_iterations, cell_number(result->peak_iterations))
GETTER(peak_bytes, cell_number(result->peak_bytes))
GETTER(spread, cell_number(result->spread_makespan_cycles))
GETTER(spread_accuracy, cell_text(isnan(result->spread_makespan_cycles) ? NULL
                                  : result->spread_estimated            ? "estimated"
                                                                        : "exact"))
GETTER(margin, cell_number(result->simulation.margin_cycles > 0 ? result->simulation.margin_cycles : NAN))
GETTER(modelled_as, cell_text(result->translated ? "equivalent DMA" : "written"))
GETTER(outside_fit, cell_text(fitted_range_name(result->outside_fit)))
GETTER(energy, cell_number(result_energy(result)))

static const Column COLUMNS[] = {
    {"status", "", "`ok`, `infeasible` or `error`", get_status, NEEDS_NOTHING},
    {"message", "", "why the status is not `ok`", get_message, NEEDS_NOTHING},
    {"makespan_cycles", "cycles", "the simulated makespan; with variation, its mean", get_makespan, NEEDS_SIMULATION},
    {"predicted_cycles", "cycles", "the analytic model's makespan", get_predicted, NEEDS_PREDICTION},
    {"error_percent", "%", "100 × (predicted − simulated) / simulated", get_error, NEEDS_SIMULATION},
    {"regime", "", "`compute` if T ≤ C, else `transfer`", get_regime, NEEDS_PREDICTION},
    {"tiles", "count", "output tiles", get_tiles, NEEDS_COUNTS},
    {"read_bytes", "bytes", "fetched from off-chip memory", get_read, NEEDS_COUNTS},
    {"written_bytes", "bytes", "written to off-chip memory", get_written, NEEDS_COUNTS},
    {"scratchpad_bytes", "bytes", "what is needed of the fullest scratchpad", get_scratchpad, NEEDS_COUNTS},
    {"paper_cycles", "cycles", "the makespan by Saïdi's formula, even outside its assumptions", get_paper,
     NEEDS_PREDICTION},
    {"bound_cycles", "cycles", "a floor that no order of transfers can beat", get_bound, NEEDS_PREDICTION},
    {"makespan_seconds", "seconds", "the simulated makespan, given a clock", get_makespan_seconds, NEEDS_SIMULATION},
    {"predicted_seconds", "seconds", "the predicted makespan, given a clock", get_predicted_seconds, NEEDS_PREDICTION},
    {"accuracy", "", "`exact`, or `extrapolated` under `--tolerance` or from a sample of the lanes' accesses",
     get_accuracy, NEEDS_SIMULATION},
    {"steps", "count", "steps of all cores together", get_steps, NEEDS_COUNTS},
    {"active_cores", "count", "cores that have work", get_active_cores, NEEDS_COUNTS},
    {"step_transfer_cycles", "cycles",
     "T: a step's time on a core's busier channel, under full contention unless the simulation rules that out",
     get_step_transfer, NEEDS_PREDICTION},
    {"step_compute_cycles", "cycles", "C: a step's time on the core", get_step_compute, NEEDS_PREDICTION},
    {"startup_cycles", "cycles", "the last core to finish: waiting to be started", get_startup, NEEDS_SIMULATION},
    {"compute_cycles", "cycles", "the same core: computing", get_compute, NEEDS_SIMULATION},
    {"issue_cycles", "cycles", "the same core: issuing commands", get_issue, NEEDS_SIMULATION},
    {"get_wait_cycles", "cycles", "the same core: waiting for gets", get_get_wait, NEEDS_SIMULATION},
    {"put_wait_cycles", "cycles", "the same core: waiting for puts", get_put_wait, NEEDS_SIMULATION},
    {"sharing_cycles", "cycles",
     "the same core: copying or exchanging halos, adding other cores' sums, or waiting for other tiles. These six sum "
     "to the makespan",
     get_sharing, NEEDS_SIMULATION},
    {"bus_read_utilisation_percent", "%", "the share of the makespan in which the bus carries a get",
     get_read_utilisation, NEEDS_SIMULATION},
    {"bus_write_utilisation_percent", "%", "the share of the makespan in which the bus carries a put",
     get_write_utilisation, NEEDS_SIMULATION},
    {"read_bytes_per_cycle", "bytes/cycle", "achieved bandwidth of gets", get_read_bandwidth, NEEDS_SIMULATION},
    {"write_bytes_per_cycle", "bytes/cycle", "achieved bandwidth of puts", get_write_bandwidth, NEEDS_SIMULATION},
    {"refetched_bytes", "bytes", "the part of `read_bytes` that had been fetched before", get_refetched, NEEDS_COUNTS},
    {"middle_bytes", "bytes", "what is needed of the middle memory", get_middle, NEEDS_COUNTS},
    {"makespan_deviation_cycles", "cycles", "with variation: the makespan's standard deviation over the repetitions",
     get_deviation, NEEDS_SIMULATION},
    {"makespan_p5_cycles", "cycles", "with variation: its 5th percentile", get_p5, NEEDS_SIMULATION},
    {"makespan_p50_cycles", "cycles", "with variation: its median", get_p50, NEEDS_SIMULATION},
    {"makespan_p95_cycles", "cycles", "with variation: its 95th percentile", get_p95, NEEDS_SIMULATION},
    {"iterations", "count", "of the whole nest", get_iterations, NEEDS_COUNTS},
    {"peak_iterations_per_cycle", "1/cycle",
     "the roofline's height: `active_cores` / the computation of one iteration in a whole tile", get_peak_iterations,
     NEEDS_COUNTS},
    {"peak_bytes_per_cycle", "bytes/cycle",
     "its slope: the most that the bus allows in the direction with more traffic", get_peak_bytes, NEEDS_COUNTS},
    {"spread_makespan_cycles", "cycles",
     "the makespan once cores that start together have their starts spread out; `--spread-starts` simulates it",
     get_spread, NEEDS_SIMULATION},
    {"spread_accuracy", "", "`exact`, or `estimated` if that makespan is extrapolated or predicted",
     get_spread_accuracy, NEEDS_SIMULATION},
    {"makespan_margin_cycles", "cycles",
     "under `--tolerance`: half the width of the makespan's 95% confidence interval", get_margin, NEEDS_SIMULATION},
    {"modelled_as", "", "`written`, or `equivalent DMA` for direct and staged access, which are translated into that",
     get_modelled_as, NEEDS_PREDICTION},
    {"outside_fit", "", "`cores`, `command size` or both, if the run leaves the range of `platform.fitted`",
     get_outside_fit, NEEDS_PREDICTION},
    {"energy_joules", "joules",
     "given `platform.energy`: the run's energy, over the predicted makespan if none was simulated", get_energy,
     NEEDS_PREDICTION},
    {"tile_wait_cycles", "cycles", "the part of `sharing_cycles` in which a get or a put waits for another tile",
     get_tile_wait, NEEDS_SIMULATION},
};
enum { COLUMN_COUNT = G_N_ELEMENTS(COLUMNS) };
G_STATIC_ASSERT((int)COLUMN_COUNT <= (int)MAX_RESULT_COLUMNS);

const Column *columns_all(int *count) {
  *count = COLUMN_COUNT;
  return COLUMNS;
}

const Column *columns_find(const char *name) {
  for (const Column *column = COLUMNS; column < COLUMNS + COLUMN_COUNT; column++)
    if (g_ascii_strcasecmp(column->name, name) == 0) return column;
  return NULL;
}

int columns_names(const char **names) {
  for (int c = 0; c < COLUMN_COUNT; c++) names[c] = COLUMNS[c].name;
  return COLUMN_COUNT;
}

// Each need includes those before it.
static ColumnNeed needs_met(const Outcome *outcome) {
  if (outcome->result == NULL) return NEEDS_NOTHING;
  if (outcome->error != NULL) return outcome->result->tiles > 0 ? NEEDS_COUNTS : NEEDS_NOTHING;
  return outcome->result->simulated ? NEEDS_SIMULATION : NEEDS_PREDICTION;
}

void columns_status_cells(const GError *error, Cell cells[2]) {
  const Outcome outcome = {.error = error};
  cells[0] = get_status(&outcome);
  cells[1] = get_message(&outcome);
}

Cell columns_cell(const Column *column, const Outcome *outcome) {
  return column->needs <= needs_met(outcome) ? column->get(outcome) : cell_empty();
}

int columns_cells(const Outcome *outcome, Cell *cells) {
  const ColumnNeed met = needs_met(outcome);
  for (int c = 0; c < COLUMN_COUNT; c++) cells[c] = COLUMNS[c].needs <= met ? COLUMNS[c].get(outcome) : cell_empty();
  return COLUMN_COUNT;
}
