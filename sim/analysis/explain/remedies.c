// Tries one change at a time, simulates each, and ranks them.
#include "analysis/explain/sections.h"
#include "base/count.h"
#include "base/number.h"
#include "result/budgeted_evaluation.h"
#include "scenario/write.h"
#include "search/tune.h"

#include <string.h>

static const double EFFORT = 0.25, LEAST_GAIN = 0.001;
enum { SHOWN = 5 };

typedef struct {
  char *change;
  double cycles;
  bool exact;
} Remedy;

typedef struct {
  const Subject *subject;
  Scenario *changed; // equal to the subject's between trials
  GArray *remedies;  // by rising makespan
  Budget budget;
} Clinic;

static void undo_change(Clinic *clinic) { *clinic->changed = *clinic->subject->scenario; }

// The makespan that a change has to beat to be shown.
static double worst_shown(const Clinic *clinic) {
  return clinic->remedies->len < SHOWN ? result_makespan(clinic->subject->result) * (1 - LEAST_GAIN)
                                       : g_array_index(clinic->remedies, Remedy, SHOWN - 1).cycles;
}

// Fails if the changed scenario cannot run, or if its floor shows that it cannot beat `to_beat`.
static bool measure(Clinic *clinic, double to_beat, Remedy *remedy) {
  const Result *before = clinic->subject->result;
  Result result;
  if (!result_evaluate(clinic->changed, &(ResultOptions){.analytic = true}, &result, NULL) ||
      result.bound_cycles >= to_beat || !budgeted_evaluate(clinic->changed, clinic->budget, &result, NULL, NULL))
    return false;
  remedy->exact = result_is_exact(&result);
  remedy->cycles = result_makespan(&result);
  if (result.simulated) return true;
  // The other changes are unlikely to settle either. The model's error must not pass for a gain.
  clinic->budget.attempted /= 2;
  remedy->cycles *= fmax(result_makespan(before) / before->predicted_cycles, 1);
  return true;
}

static int compare_remedies(gconstpointer first, gconstpointer second) {
  const Remedy *a = first, *b = second;
  return (a->cycles > b->cycles) - (a->cycles < b->cycles);
}

// Keeps the change as a remedy if it beats `to_beat`, and undoes it. Returns the lesser of the two makespans.
static double try_against(Clinic *clinic, const char *change, double to_beat) {
  Remedy remedy;
  const bool helps = measure(clinic, to_beat, &remedy) && remedy.cycles < to_beat;
  undo_change(clinic);
  if (!helps) return to_beat;
  remedy.change = g_strdup(change);
  g_array_append_val(clinic->remedies, remedy);
  g_array_sort(clinic->remedies, compare_remedies);
  return remedy.cycles;
}

static void try_change(Clinic *clinic, const char *change) { try_against(clinic, change, worst_shown(clinic)); }

static bool halve(double *cost) { return (*cost /= 2) > 0; }

static bool halve_curve(Curve *curve) {
  bool any = false;
  for (int point = 0; point < curve->count; point++) any |= halve(&curve->points[point].value);
  return any;
}

static void try_halving(Clinic *clinic, double *cost, double *twin, const char *key) {
  const bool halved = halve(cost), twin_halved = twin != NULL && halve(twin);
  g_autofree char *change = g_strdup_printf("half of %s", key);
  if (halved || twin_halved) try_change(clinic, change);
}

static void try_lower_costs(Clinic *clinic) {
  Platform *platform = &clinic->changed->platform;
  DmaCosts *get = &platform->dma.costs[DIRECTION_GET], *put = &platform->dma.costs[DIRECTION_PUT];
  try_halving(clinic, &clinic->changed->kernel.compute, NULL, "kernel.compute (cores twice as fast)");
  try_halving(clinic, &get->issue, &put->issue, "platform.dma.issue");
  try_halving(clinic, &get->setup, &put->setup, "platform.dma.setup");
  try_halving(clinic, &get->per_line, &put->per_line, "platform.dma.per_line");
  try_halving(clinic, &get->per_byte, &put->per_byte, "platform.dma.per_byte");
  try_halving(clinic, &get->latency, &put->latency, "platform.dma.latency");
  try_halving(clinic, &platform->bus.costs[DIRECTION_GET].per_command, &platform->bus.costs[DIRECTION_PUT].per_command,
              "platform.bus.per_command");
  try_halving(clinic, &platform->cluster.link_per_byte, NULL, "platform.cluster.link_per_byte");
  try_halving(clinic, &platform->core.overhead, NULL, "platform.core.overhead");
  try_halving(clinic, &platform->core.copy_per_byte, NULL, "platform.core.copy_per_byte");
  try_halving(clinic, &platform->network.per_byte, NULL, "platform.network.per_byte");
  try_halving(clinic, &platform->network.synchronisation, NULL, "platform.network.synchronisation");
  try_halving(clinic, &platform->host.launch, NULL, "platform.host.launch");
  try_halving(clinic, &platform->memory.latency, NULL, "platform.memory.latency");
  try_halving(clinic, &platform->lanes.per_transaction, NULL, "platform.lanes.per_transaction");
  try_halving(clinic, &platform->lanes.copy, NULL, "platform.lanes.copy");
  try_halving(clinic, &platform->scratchpad.per_pass, NULL, "platform.scratchpad.per_pass");
  try_halving(clinic, &platform->host.staging.setup, NULL, "platform.host.staging.setup");
  try_halving(clinic, &platform->host.staging.per_byte, NULL, "platform.host.staging.per_byte");
  try_halving(clinic, &platform->middle.setup, NULL, "platform.middle.setup");
  if (halve_curve(&platform->middle.per_byte)) try_change(clinic, "half of platform.middle.per_byte");
  if (halve_curve(&platform->cluster.barrier)) try_change(clinic, "half of platform.cluster.barrier");
  for (int direction = 0; direction < DIRECTIONS; direction++) {
    halve_curve(&platform->bus.costs[direction].per_byte);
    halve(&platform->bus.costs[direction].concurrent_per_byte);
  }
  try_change(clinic, "half of platform.bus.per_byte (twice the bandwidth)");
}

static void try_more_hardware(Clinic *clinic) {
  Platform *platform = &clinic->changed->platform;
  if (platform->bus.duplex == DUPLEX_HALF) {
    platform->bus.duplex = DUPLEX_FULL;
    try_change(clinic, "platform.bus.duplex = full");
  }
  if (platform->dma.shared_channels > 0) {
    platform->dma.shared_channels *= 2;
    try_change(clinic, "twice platform.dma.shared_channels");
  } else if (platform->dma.channels == 1) {
    platform->dma.channels = 2;
    try_change(clinic, "platform.dma.channels = 2");
  }
  if (platform->dma.queue > 0) {
    platform->dma.queue *= 2;
    try_change(clinic, "twice platform.dma.queue");
  }
  if (2 * platform->clusters * platform->cores <= MAX_CORES) {
    platform->cores *= 2;
    clinic->changed->schedule.cores *= 2;
    try_change(clinic, "twice the cores");
  }
}

// The values of the free keys, after `lead`. The caller frees it.
static char *describe_choices(const Scenario *scenario, const Choices *free, const char *lead) {
  GString *text = g_string_new(lead);
  g_auto(GStrv) keys = scenario_choice_keys(scenario, free);
  for (char **key = keys; *key != NULL; key++) {
    g_autofree char *value = scenario_value_text(scenario, *key);
    g_string_append_printf(text, "%s%s = %s", key > keys ? ", " : "", *key, value);
  }
  return g_string_free(text, FALSE);
}

// Tunes the free keys, and goes on as try_against. A change of hardware that has been made goes in front, as `lead`.
static double try_tuning(Clinic *clinic, Choices free, const char *lead, double to_beat) {
  const TuneOptions options = {.free = free, .effort = EFFORT};
  g_autofree char *before = describe_choices(clinic->changed, &free, lead);
  g_autofree char *after =
      tune_schedule(clinic->changed, &options, NULL) ? describe_choices(clinic->changed, &free, lead) : NULL;
  if (after != NULL && strcmp(before, after) != 0) return try_against(clinic, after, to_beat);
  undo_change(clinic);
  return to_beat;
}

static void try_other_schedules(Clinic *clinic) {
  static const Choices SINGLE[] = {
      {.cores = true}, {.buffers = true}, {.order = true}, {.sharing = true}, {.fetch = true}};
  const double to_beat = worst_shown(clinic);
  for (size_t key = 0; key < G_N_ELEMENTS(SINGLE); key++) try_tuning(clinic, SINGLE[key], "", to_beat);
  Choices tile = {0};
  for (int loop = 0; loop < clinic->changed->kernel.loop_count; loop++) tile.tile[loop] = true;
  const double retiled = try_tuning(clinic, tile, "", to_beat);
  int64_t *size = &clinic->changed->platform.scratchpad.size;
  *size = MIN(count_multiply(*size, 2), COUNT_OVERFLOW - 1);
  try_tuning(clinic, tile, "twice the scratchpad, with ", retiled * 0.995);
}

static void clear_remedy(void *remedy) { g_free(((Remedy *)remedy)->change); }

static void say_remedies(Explanation *explanation, const GArray *remedies, double now) {
  const guint shown = MIN(remedies->len, SHOWN);
  bool all_exact = true;
  for (guint rank = 0; rank < shown; rank++) all_exact &= g_array_index(remedies, Remedy, rank).exact;
  explanation_say(explanation, NULL, NAN, "%s",
                  shown == 0  ? "No single change of hardware or schedule saves as much as 0.1%."
                  : all_exact ? "Each change was simulated by itself, and the first helps most:"
                              : "Each change was tried by itself, and the first helps most (~ marks an estimate):");
  for (guint rank = 0; rank < shown; rank++) {
    const Remedy *remedy = &g_array_index(remedies, Remedy, rank);
    explanation_say(explanation, "changed_makespan_cycles", remedy->cycles, "  %.1f%% less, %s%s cycles: %s",
                    100 * (1 - remedy->cycles / now), remedy->exact ? "" : "~", number_brief(remedy->cycles).text,
                    remedy->change);
  }
}

void explain_remedies(Explanation *explanation, const Subject *subject) {
  g_autofree Scenario *changed = g_memdup2(subject->scenario, sizeof *changed);
  g_autoptr(GArray) remedies = g_array_new(FALSE, FALSE, sizeof(Remedy));
  g_array_set_clear_func(remedies, clear_remedy);
  Clinic clinic = {.subject = subject, .changed = changed, .remedies = remedies, .budget = SECONDARY_BUDGET};
  try_other_schedules(&clinic);
  const guint rescheduled = remedies->len;
  try_lower_costs(&clinic);
  try_more_hardware(&clinic);
  say_remedies(explanation, remedies, result_makespan(subject->result));
  if (remedies->len > 0 && rescheduled == 0)
    explanation_say(explanation, NULL, NAN, "No single change of the schedule saves as much as 0.1%%.");
}
