#include "output/report.h"

#include "base/number.h"
#include "output/schedule_text.h"
#include "output/terminal.h"
#include "result/fitted_range.h"
#include "result/limit.h"
#include "scenario/write.h"

#include <math.h>
#include <string.h>

enum { LABEL_WIDTH = 17, BAR_WIDTH = 24 };

// Lockstep is worth a line once spreading the starts moves the makespan by this fraction.
static const double NOTABLE_SPREAD = 0.01;

static const char *const ACTIVITY_NAMES[ACTIVITIES] = {[ACTIVITY_STARTUP] = "starting up",
                                                       [ACTIVITY_COMPUTE] = "computing",
                                                       [ACTIVITY_ISSUE] = "issuing",
                                                       [ACTIVITY_GET_WAIT] = "waiting for gets",
                                                       [ACTIVITY_PUT_WAIT] = "waiting for puts",
                                                       [ACTIVITY_TILE_WAIT] = "waiting for tiles"};

void report_print_label(FILE *stream, const char *label) {
  fprintf(stream, "%s%*s", label, MAX(LABEL_WIDTH - (int)g_utf8_strlen(label, -1), 0), "");
}

static NumberText count_text(int64_t count) { return number_brief((double)count); }
static const char *plural(int64_t count) { return count == 1 ? "" : "s"; }

void report_print_schedule(FILE *stream, const Scenario *scenario, const Result *result) {
  report_print_label(stream, "Schedule");
  fprintf(stream, "%s core%s, ", count_text(result->active_cores).text, plural(result->active_cores));
  const int64_t buffers = result_buffers(scenario, result);
  g_autofree char *own = schedule_array_buffers_text(scenario);
  g_autofree char *tile = schedule_tile_text(&scenario->kernel, scenario->schedule.tile);
  if (scenario->schedule.access != ACCESS_DMA)
    fprintf(stream, "%s access, ", ACCESS_NAMES[scenario->schedule.access]);
  else if (*own == '\0')
    fprintf(stream, "%s buffer%s, ", count_text(buffers).text, plural(buffers));
  else
    terminal_print(stream, STYLE_PLAIN, "up to %s buffer%s (%s), ", count_text(buffers).text, plural(buffers), own);
  terminal_print(stream, STYLE_PLAIN, "%s tile%s of %s", count_text(result->tiles).text, plural(result->tiles), tile);
  if (result->steps != result->tiles) fprintf(stream, ", in %s steps", count_text(result->steps).text);
  fputc('\n', stream);
  if (schedule_has_grid(&scenario->schedule)) {
    g_autofree char *grid = schedule_grid_text(scenario);
    report_print_label(stream, "Grid");
    terminal_print(stream, STYLE_PLAIN, "%s%s\n", grid,
                   scenario->schedule.multicast == MULTICAST_ON ? ", with multicast" : "");
  }

  if (!result->translated) return;
  report_print_label(stream, "Modelled as");
  fputs(TRANSLATION_NOTE "\n", stream);
}

// Leaves the line open.
static void print_cycles(FILE *stream, Style style, const char *label, double cycles, const Result *result) {
  const double longest = fmax(fmax(result->predicted_cycles, result->paper_applies ? result->paper_cycles : 0),
                              result->simulation.makespan_cycles);
  const int width = (int)strlen(number_brief(round(longest)).text);
  report_print_label(stream, label);
  terminal_print(stream, style, "%*s cycles", width, number_brief(cycles >= 1000 ? round(cycles) : cycles).text);
  if (style == STYLE_BOLD && result->clock > 0) fprintf(stream, "  %s", number_seconds(cycles / result->clock).text);
}

static void print_estimate(FILE *stream, const char *label, double cycles, const Result *result, const char *remark) {
  if (!isfinite(cycles)) return;
  print_cycles(stream, STYLE_PLAIN, label, cycles, result);
  const double makespan = result->simulation.makespan_cycles;
  // Adding 0 turns a negative zero into a plain one.
  if (result->simulated && makespan > 0) fprintf(stream, "  %+.2f%%", round(1e4 * (cycles / makespan - 1)) / 100 + 0.0);
  fprintf(stream, "%s\n", remark);
}

// An estimate may be the model's, whose own error is no news about lockstep.
static bool spread_is_notable(const Result *result) {
  const double spread = result->spread_makespan_cycles, makespan = result->simulation.makespan_cycles;
  return fabs(spread - makespan) > NOTABLE_SPREAD * makespan &&
         (!result->spread_estimated || fabs(spread - result->predicted_cycles) > NOTABLE_SPREAD * makespan);
}

static void print_simulated(FILE *stream, const Result *result) {
  const double makespan = result->simulation.makespan_cycles;
  print_cycles(stream, STYLE_BOLD, "Simulated", makespan, result);
  const double margin = result->simulation.margin_cycles;
  if (margin > 0)
    fprintf(stream, "  (extrapolated, ±%s cycles at 95%% confidence)\n", number_brief(ceil(margin)).text);
  else
    fputs(result->simulation.extrapolated ? "  (extrapolated)\n" : "\n", stream);
  if (result->scatter.deviation > 0) {
    report_print_label(stream, "  scatter");
    fprintf(stream, "deviation %s; 5%% %s, median %s, 95%% %s\n", number_brief(result->scatter.deviation).text,
            number_brief(result->scatter.p5).text, number_brief(result->scatter.p50).text,
            number_brief(result->scatter.p95).text);
  }
  if (spread_is_notable(result))
    print_estimate(stream, "Spread starts", result->spread_makespan_cycles, result,
                   result->spread_estimated ? "  (estimated, once cores drift out of lockstep)"
                                            : "  (once cores drift out of lockstep)");
  print_estimate(stream, "Predicted", result->predicted_cycles, result, "");
}

void report_print_makespans(FILE *stream, const Result *result) {
  if (result->simulated) {
    print_simulated(stream, result);
  } else {
    print_cycles(stream, STYLE_BOLD, "Predicted", result->predicted_cycles, result);
    fputs("  (not simulated)\n", stream);
  }
  if (result->paper_applies) print_estimate(stream, "Saïdi's formula", result->paper_cycles, result, "");
  print_estimate(stream, "Lower bound", result->bound_cycles, result, "");
}

void report_print_limit(FILE *stream, const Scenario *scenario, const Result *result) {
  report_print_label(stream, "Limited by");
  terminal_print(stream, STYLE_BOLD, "%s", limit_describe(scenario, result).text);
  fputc('\n', stream);
  report_print_label(stream, "Regime");
  const Balance *balance = &result->balance;
  const bool computes = balance_hides_transfers(*balance);
  fprintf(stream, "%s: a step's T = %s %s C = %s cycles%s\n", computes ? "compute" : "transfer",
          number_brief(balance->transfer_cycles).text, computes ? "<=" : ">",
          number_brief(balance->compute_cycles).text,
          balance->transfer_cycles != result->contended.transfer_cycles ? ", as simulated" : "");
}

static void print_activities(FILE *stream, const char *sharing, const Simulation *simulation) {
  const char *label = "Last core";
  const int width = (int)strlen(
      ACTIVITY_NAMES[simulation->activity_cycles[ACTIVITY_TILE_WAIT] > 0 ? ACTIVITY_TILE_WAIT : ACTIVITY_GET_WAIT]);
  for (int a = 0; a < ACTIVITIES; a++) {
    if (simulation->activity_cycles[a] <= 0) continue;
    const double share = simulation->activity_cycles[a] / simulation->makespan_cycles;
    report_print_label(stream, label);
    label = "";
    fprintf(stream, "%-*s %5.1f%%", width, a == ACTIVITY_SHARING ? sharing : ACTIVITY_NAMES[a], 100 * share);
    for (long i = 0; i < lround(share * BAR_WIDTH); i++) fputs(i == 0 ? "  #" : "#", stream);
    fputc('\n', stream);
  }
}

static void print_traffic(FILE *stream, const Result *result, Direction direction) {
  const double bytes = (double)result->moved_bytes[direction], makespan = result->simulation.makespan_cycles;
  if (bytes == 0) return;
  report_print_label(stream, direction == DIRECTION_GET ? "Read" : "Written");
  fputs(number_bytes(bytes).text, stream);
  if (result->simulated && makespan > 0) {
    if (result->clock > 0)
      fprintf(stream, " at %.4g GB/s", bytes / makespan * result->clock / 1e9);
    else
      fprintf(stream, " at %.4g bytes/cycle", bytes / makespan);
    fprintf(stream, ", bus busy %.1f%%", 100 * result->simulation.bus_busy_cycles[direction] / makespan);
  }
  if (direction == DIRECTION_GET && result->refetched_bytes > 0)
    fprintf(stream, ", %s refetched", number_bytes((double)result->refetched_bytes).text);
  fputc('\n', stream);
}

static void print_memory(FILE *stream, const char *label, int64_t needed, int64_t size) {
  if (needed == 0) return;
  report_print_label(stream, label);
  fprintf(stream, "%s of %s\n", number_bytes((double)needed).text, number_bytes((double)size).text);
}

static void print_energy_part(FILE *stream, const char **separator, const char *phrase, double joules, double total) {
  if (joules == 0) return;
  fprintf(stream, "%s%s %.1f%%", *separator, phrase, 100 * joules / total);
  *separator = ", ";
}

static void print_energy(FILE *stream, const Result *result) {
  const double total = result_energy(result);
  if (isnan(total)) return;
  report_print_label(stream, "Energy");
  fputs(number_joules(total).text, stream);
  const char *separator = ": ";
  for (int part = 0; part < ENERGY_PARTS; part++)
    print_energy_part(stream, &separator, energy_part_phrase((EnergyPart)part), result->dynamic_parts.joules[part],
                      total);
  print_energy_part(stream, &separator, "static", result_static_joules(result), total);
  fputc('\n', stream);
}

void report_print_outside_fit(FILE *stream, const Scenario *scenario, const Result *result) {
  g_autofree char *outside = fitted_range_describe(scenario, result);
  if (outside == NULL) return;
  report_print_label(stream, "Outside the fit");
  terminal_print(stream, STYLE_WARNING, "%s\n", outside);
}

void report_print_usage(FILE *stream, const Scenario *scenario, const char *sharing, const Result *result) {
  if (result->simulated) print_activities(stream, sharing, &result->simulation);
  print_traffic(stream, result, DIRECTION_GET);
  print_traffic(stream, result, DIRECTION_PUT);
  print_memory(stream, "Scratchpad", result->scratchpad_bytes, scenario->platform.scratchpad.size);
  print_memory(stream, "Middle memory", result->middle_bytes, scenario->platform.middle.size);
  print_energy(stream, result);
}
