// The sections on the run as a whole.
#include "analysis/explain/sections.h"
#include "base/number.h"
#include "models/breakdown.h"
#include "output/schedule_text.h"
#include "result/budgeted_evaluation.h"
#include "result/fitted_range.h"
#include "result/limit.h"
#include "search/tune_options.h"

#include <inttypes.h>

void explain_makespan(Explanation *explanation, const Subject *subject) {
  const Result *result = subject->result;
  const double makespan = result_makespan(result);
  g_autofree char *tile = schedule_tile_text(&subject->scenario->kernel, subject->scenario->schedule.tile);
  explanation_say(explanation, "steps", (double)result->steps, "Tile %s; cores: %s; buffers: %s; steps in all: %s.",
                  tile, number_brief((double)result->active_cores).text,
                  number_brief((double)result_buffers(subject->scenario, result)).text,
                  number_brief((double)result->steps).text);
  explanation_say(explanation, "makespan_cycles", makespan, "It takes %s%s cycles%s%s, limited by %s.",
                  result_is_exact(result) ? "" : "about ", number_brief(makespan).text, result->clock > 0 ? " or " : "",
                  result->clock > 0 ? number_seconds(makespan / result->clock).text : "",
                  limit_describe(subject->scenario, result).text);
  g_autofree char *outside = fitted_range_describe(subject->scenario, result);
  if (outside != NULL)
    explanation_say(explanation, "outside_fit", NAN, "The run lies outside what the platform was fitted on: %s.",
                    outside);
  const SpreadMakespan spread = budgeted_spread(subject->scenario, SECONDARY_BUDGET);
  if (fabs(spread.cycles - makespan) > TUNE_CLOSE * makespan)
    explanation_say(explanation, "spread_makespan_cycles", spread.cycles,
                    "The cores start together. With their starts spread out, as when real cores drift, it takes %s%s "
                    "cycles (%+.1f%%).",
                    spread.exact ? "" : "about ", number_brief(spread.cycles).text,
                    percent(spread.cycles - makespan, makespan));
  if (subject->scenario->schedule.uses_middle)
    explanation_say(explanation, NULL, NAN,
                    "The cores work from the middle memory, so the step, regime and formula below are those of one "
                    "middle tile.");
}

void explain_scratchpad(Explanation *explanation, const Subject *subject) {
  const Plan *plan = subject->plan;
  const Scenario *scenario = plan->scenario;
  const double needed = (double)subject->result->scratchpad_bytes, size = (double)scenario->platform.scratchpad.size;
  explanation_say(explanation, "scratchpad_bytes", needed,
                  "The buffers take %s of its %s bytes (%.1f%%):", number_brief(needed).text, number_brief(size).text,
                  percent(needed, size));
  const int64_t sharers = plan->scratchpad_bytes / MAX(plan->worker_bytes, 1);
  g_autofree char *each = sharers > 1 ? g_strdup_printf("%" PRId64 " cores × ", sharers) : g_strdup("");
  for (int a = 0; a < scenario->kernel.array_count; a++) {
    const Array *array = &scenario->kernel.arrays[a];
    const ArrayPlan *sized = &plan->arrays[a];
    if (sized->resident && sized->buffer_bytes == 0) continue;
    const char *use = sized->resident                     ? "resident"
                      : array->is_reload                  ? "reloaded"
                      : array->direction == DIRECTION_GET ? "read"
                                                          : "written";
    const double bytes = (double)sharers * (double)sized->buffers * (double)sized->buffer_bytes;
    g_autofree char *name = g_strdup_printf("%s_%s_bytes", array->name, use);
    explanation_say(explanation, name, bytes, "  %s, %s: %s%" PRId64 " × %s = %s bytes%s", array->name, use, each,
                    sized->buffers, number_brief((double)sized->buffer_bytes).text, number_brief(bytes).text,
                    sized->resident   ? " (all that a core touches of it)"
                    : sized->constant ? " (one buffer, since its box never changes)"
                                      : "");
  }
  for (int a = 0; a < scenario->kernel.scratch_count; a++) {
    const double bytes = (double)sharers * (double)plan->scratch_bytes[a];
    g_autofree char *name = g_strconcat(scenario->kernel.scratch[a].name, "_scratch_bytes", NULL);
    explanation_say(explanation, name, bytes, "  %s, scratch: %s1 × %s = %s bytes", scenario->kernel.scratch[a].name,
                    each, number_brief((double)plan->scratch_bytes[a]).text, number_brief(bytes).text);
  }
  if (subject->result->middle_bytes > 0)
    explanation_say(explanation, "middle_bytes", (double)subject->result->middle_bytes,
                    "%s take %s of the middle memory's %s bytes.",
                    subject->scenario->schedule.uses_middle ? "The middle tiles" : "The arrays at home there",
                    number_brief((double)subject->result->middle_bytes).text,
                    number_brief((double)scenario->platform.middle.size).text);
}

void explain_time(Explanation *explanation, const Subject *subject) {
  static const struct {
    const char *name, *phrase;
  } ACTIVITY[ACTIVITIES] = {[ACTIVITY_STARTUP] = {"startup_cycles", "waiting to be started"},
                            [ACTIVITY_COMPUTE] = {"compute_cycles", "computing"},
                            [ACTIVITY_ISSUE] = {"issue_cycles", "issuing commands"},
                            [ACTIVITY_GET_WAIT] = {"get_wait_cycles", "waiting for gets"},
                            [ACTIVITY_PUT_WAIT] = {"put_wait_cycles", "waiting for puts"},
                            [ACTIVITY_SHARING] = {"sharing_cycles", NULL},
                            [ACTIVITY_TILE_WAIT] = {"tile_wait_cycles", "waiting for other tiles"}};
  const Simulation *simulation = &subject->result->simulation;
  const double makespan = simulation->makespan_cycles, *busy = simulation->bus_busy_cycles;
  explanation_say(explanation, NULL, NAN, "The last core to finish spent");
  for (int activity = 0; activity < ACTIVITIES; activity++) {
    const double cycles = simulation->activity_cycles[activity];
    if (cycles > 0)
      explanation_say(explanation, ACTIVITY[activity].name, cycles, "  %s cycles (%.1f%%) %s",
                      number_brief(cycles).text, percent(cycles, makespan),
                      activity == ACTIVITY_SHARING ? limit_sharing_phrase(subject->scenario)
                                                   : ACTIVITY[activity].phrase);
  }
  explanation_say(explanation, "bus_read_utilisation_percent", percent(busy[DIRECTION_GET], makespan),
                  "The bus carried gets for %.1f%% of the run, and puts for %.1f%%.",
                  percent(busy[DIRECTION_GET], makespan), percent(busy[DIRECTION_PUT], makespan));
  const double read = (double)subject->result->moved_bytes[DIRECTION_GET];
  const double again = (double)subject->result->refetched_bytes;
  if (again > 0)
    explanation_say(explanation, "refetched_bytes", again, "Of the %s read, %.1f%% had been fetched before.",
                    number_bytes(read).text, percent(again, read));
  double padding = 0;
  for (int a = 0; a < subject->result->array_count; a++) padding += (double)subject->result->arrays[a].padding_bytes;
  if (padding > 0 && subject->scenario->schedule.access == ACCESS_DMA)
    explanation_say(explanation, "padding_bytes", padding, "Of all bytes moved, %.1f%% only fill up lines or blocks.",
                    percent(padding, read + (double)subject->result->moved_bytes[DIRECTION_PUT]));
}

static void say_saidi_formula(Explanation *explanation, const Subject *subject) {
  const SaidiParts saidi = model_saidi_parts(subject->plan);
  const NumberText get = number_brief(saidi.get), compute = number_brief(saidi.compute), put = number_brief(saidi.put);
  const double steps = (double)saidi.steps;
  g_autofree char *formula = saidi.overlapped
                                 ? g_strdup_printf("get + C + put + (m − 1) × max(T, C) = %s + %s + %s + %s × %s",
                                                   get.text, compute.text, put.text, number_brief(steps - 1).text,
                                                   number_brief(fmax(fmax(saidi.get, saidi.put), saidi.compute)).text)
                                 : g_strdup_printf("m × (get + C + put) = %s × (%s + %s + %s)",
                                                   number_brief(steps).text, get.text, compute.text, put.text);
  explanation_say(explanation, "paper_cycles", saidi.cycles, "Saïdi: %s = %s cycles.", formula,
                  number_brief(saidi.cycles).text);
}

static bool has_ragged_tiles(const Plan *plan) {
  for (int level = 0; level < plan->level_count; level++)
    if (plan->levels[level].ragged) return true;
  return false;
}

// The model takes a mean step and a mean contention. These are the ways in which this run departs from that.
static void say_why_it_differs(Explanation *explanation, const Subject *subject) {
  const Plan *plan = subject->plan;
  const Scenario *scenario = subject->scenario;
  const Platform *platform = &scenario->platform;
  const bool several = plan->workers > 1;
  const struct {
    bool holds;
    const char *phrase;
  } causes[] = {
      {platform->variation.compute > 0 || platform->variation.transfer > 0,
       "times vary at random, and the makespan follows the unluckiest core"},
      {several && platform->host.launch > 0,
       "the cores start apart, so how many transfers meet on the bus keeps changing"},
      {plan->parts != NULL ? plan_share(plan, 0).steps * plan->workers > plan->steps : plan->tiles % plan->workers != 0,
       "the tiles do not divide evenly among the cores, so the bus frees up as cores finish"},
      {has_ragged_tiles(plan) || !plan->uniform,
       "tiles differ in size, so the cores drift apart and their steps are uneven"},
      {plan->domain != NULL, "the loops' bounds give the cores unequal work, so the bus frees up as they finish"},
      {plan->steps_per_tile > 1, "only a tile's last step has puts, so transfers come in bursts"},
      {plan->level_count > 1 && scenario->kernel.array_count > 2, "a step may keep some boxes from the one before"},
      {platform->dma.channels == 1 || platform->dma.shared_channels > 0, "gets and puts queue behind each other"},
      {platform->bus.duplex == DUPLEX_HALF,
       "gets and puts slow each other only while they happen to overlap on the bus"},
      {scenario->schedule.sharing == SHARING_EXCHANGE, "neighbours wait for each other to exchange halos"},
      {plan->waits, "tiles wait for each other, which decides whether their transfers meet on the bus"},
      {plan->multicasts, "a multicast waits for the slowest of its cores"},
      {plan->splits, "cores wait for each other's partial sums"},
      {scenario->schedule.uses_middle, "the model's error for one middle tile is repeated for each"},
      {subject->result->simulation.extrapolated, "the simulation is extrapolated"},
  };
  int count = 0;
  for (size_t cause = 0; cause < G_N_ELEMENTS(causes); cause++) count += causes[cause].holds;
  explanation_say(explanation, NULL, NAN, "The model averages over the steps and the contention, but in this run%s",
                  count > 0 ? "" : " the pipeline takes several steps to settle.");
  for (size_t cause = 0; cause < G_N_ELEMENTS(causes); cause++)
    if (causes[cause].holds)
      explanation_say(explanation, NULL, NAN, "  %s%s", causes[cause].phrase, --count ? ";" : ".");
}

void explain_model(Explanation *explanation, const Subject *subject) {
  static const char *const PACE[] = {[PACE_CORE] = "the core",
                                     [PACE_GETS] = "the get channel",
                                     [PACE_PUTS] = "the put channel",
                                     [PACE_CHANNEL] = "the channel that serves both directions",
                                     [PACE_ROUND_TRIP] = "a command's round trip, which the buffers cannot hide",
                                     [PACE_HOST] = "the host's staging",
                                     [PACE_BUS] = "the bus",
                                     [PACE_TILES] = "the chain of tiles that wait for each other"};
  if (subject->result->paper_applies) say_saidi_formula(explanation, subject);
  const PredictionParts parts = model_predict_parts(subject->plan);
  explanation_say(
      explanation, "predicted_cycles", parts.cycles,
      "The prediction: start + fill + steps × period + drain = %s + %s + %s × %s + %s = %s cycles, where the period "
      "is set by %s.",
      number_brief(parts.start).text, number_brief(parts.fill).text, number_brief((double)parts.steps).text,
      number_brief(parts.period).text, number_brief(parts.drain).text, number_brief(parts.cycles).text,
      PACE[parts.pace]);
  const double simulated = subject->result->simulation.makespan_cycles, predicted = subject->result->predicted_cycles;
  const double error = percent(predicted - simulated, simulated);
  if (fabs(error) < 1e-4) {
    explanation_say(explanation, "error_percent", error, "The simulation agrees: the formula is exact for this run.");
    return;
  }
  explanation_say(explanation, "error_percent", error, "The prediction is %s cycles (%.2g%%) %s the simulation.",
                  number_brief(fabs(predicted - simulated)).text, fabs(error), error > 0 ? "above" : "below");
  say_why_it_differs(explanation, subject);
}
