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
} Improvement;

typedef struct {
  const Subject *subject;
  Scenario *changed;    // equal to the subject's between trials
  GArray *improvements; // by rising makespan
  Budget budget;
} WhatIf;

static void undo_change(WhatIf *what_if) { *what_if->changed = *what_if->subject->scenario; }

// The makespan that a change has to beat to be shown.
static double worst_shown(const WhatIf *what_if) {
  return what_if->improvements->len < SHOWN ? result_makespan(what_if->subject->result) * (1 - LEAST_GAIN)
                                            : g_array_index(what_if->improvements, Improvement, SHOWN - 1).cycles;
}

// Fails if the changed scenario cannot run, or if its lower bound is not below `to_beat`.
static bool measure(WhatIf *what_if, double to_beat, Improvement *improvement) {
  const Result *before = what_if->subject->result;
  Result result;
  if (!result_evaluate(what_if->changed, &(ResultOptions){.analytic = true}, &result, NULL) ||
      result.bound_cycles >= to_beat || !budgeted_evaluate(what_if->changed, what_if->budget, &result, NULL))
    return false;
  improvement->exact = result_is_exact(&result);
  improvement->cycles = result_makespan(&result);
  if (result.simulated) return true;
  // The other changes are probably too long to simulate as well, so they get less work. The prediction is scaled so
  // that the model's error does not look like a gain.
  what_if->budget.attempted /= 2;
  improvement->cycles *= fmax(result_makespan(before) / before->predicted_cycles, 1);
  return true;
}

static int compare_improvements(gconstpointer first, gconstpointer second) {
  const Improvement *a = first, *b = second;
  return (a->cycles > b->cycles) - (a->cycles < b->cycles);
}

// Records the change as an improvement if its makespan is below `to_beat`, and undoes it. Returns the lesser of the two
// makespans.
static double try_against(WhatIf *what_if, const char *change, double to_beat) {
  Improvement improvement;
  const bool helps = measure(what_if, to_beat, &improvement) && improvement.cycles < to_beat;
  undo_change(what_if);
  if (!helps) return to_beat;
  improvement.change = g_strdup(change);
  g_array_append_val(what_if->improvements, improvement);
  g_array_sort(what_if->improvements, compare_improvements);
  return improvement.cycles;
}

static void try_change(WhatIf *what_if, const char *change) { try_against(what_if, change, worst_shown(what_if)); }

static bool halve(double *cost) { return (*cost /= 2) > 0; }

static bool halve_curve(Curve *curve) {
  bool any = false;
  for (int point = 0; point < curve->count; point++) any |= halve(&curve->points[point].value);
  return any;
}

static void try_halving(WhatIf *what_if, double *cost, double *put_cost, const char *key) {
  const bool halved = halve(cost), put_halved = put_cost != NULL && halve(put_cost);
  g_autofree char *change = g_strdup_printf("half of %s", key);
  if (halved || put_halved) try_change(what_if, change);
}

static void try_faster_cores(WhatIf *what_if) {
  Kernel *kernel = &what_if->changed->kernel;
  Formula *per_step = &kernel->compute_per_step;
  if (kernel->producer_count > 0) return;
  if (per_step->count == 0) {
    try_halving(what_if, &kernel->compute, NULL, "kernel.compute (cores twice as fast)");
  } else if (formula_scale(per_step, 0.5)) {
    halve(&kernel->compute);
    try_change(what_if, "half of kernel.compute and kernel.compute_per_step (cores twice as fast)");
  }
}

static void try_lower_costs(WhatIf *what_if) {
  Platform *platform = &what_if->changed->platform;
  DmaCosts *get = &platform->dma.costs[DIRECTION_GET], *put = &platform->dma.costs[DIRECTION_PUT];
  try_faster_cores(what_if);
  try_halving(what_if, &get->issue, &put->issue, "platform.dma.issue");
  try_halving(what_if, &get->setup, &put->setup, "platform.dma.setup");
  try_halving(what_if, &get->per_line, &put->per_line, "platform.dma.per_line");
  try_halving(what_if, &get->per_byte, &put->per_byte, "platform.dma.per_byte");
  try_halving(what_if, &get->per_command, &put->per_command, "platform.dma.per_command");
  try_halving(what_if, &get->latency, &put->latency, "platform.dma.latency");
  try_halving(what_if, &platform->bus.costs[DIRECTION_GET].per_command, &platform->bus.costs[DIRECTION_PUT].per_command,
              "platform.bus.per_command");
  try_halving(what_if, &platform->cluster.link_per_byte, NULL, "platform.cluster.link_per_byte");
  try_halving(what_if, &platform->core.overhead, NULL, "platform.core.overhead");
  try_halving(what_if, &platform->core.copy_per_byte, NULL, "platform.core.copy_per_byte");
  try_halving(what_if, &platform->network.per_byte, NULL, "platform.network.per_byte");
  try_halving(what_if, &platform->network.synchronisation, NULL, "platform.network.synchronisation");
  try_halving(what_if, &platform->network.per_command, NULL, "platform.network.per_command");
  try_halving(what_if, &platform->host.launch, NULL, "platform.host.launch");
  try_halving(what_if, &platform->memory.latency, NULL, "platform.memory.latency");
  try_halving(what_if, &platform->lanes.per_transaction, NULL, "platform.lanes.per_transaction");
  try_halving(what_if, &platform->lanes.copy, NULL, "platform.lanes.copy");
  try_halving(what_if, &platform->scratchpad.per_pass, NULL, "platform.scratchpad.per_pass");
  try_halving(what_if, &platform->host.staging.setup, NULL, "platform.host.staging.setup");
  try_halving(what_if, &platform->host.staging.per_byte, NULL, "platform.host.staging.per_byte");
  try_halving(what_if, &platform->middle.setup, NULL, "platform.middle.setup");
  if (halve_curve(&platform->middle.per_byte)) try_change(what_if, "half of platform.middle.per_byte");
  if (halve_curve(&platform->cluster.barrier)) try_change(what_if, "half of platform.cluster.barrier");
  for (int direction = 0; direction < DIRECTIONS; direction++) {
    halve_curve(&platform->bus.costs[direction].per_byte);
    halve(&platform->bus.costs[direction].concurrent_per_byte);
  }
  try_change(what_if, "half of platform.bus.per_byte (twice the bandwidth)");
}

// A grid is tried with twice the cores along each loop in turn.
static void try_twice_the_cores(WhatIf *what_if) {
  Scenario *changed = what_if->changed;
  const bool has_grid = schedule_has_grid(&changed->schedule);
  double to_beat = worst_shown(what_if);
  for (int loop = 0; loop < (has_grid ? changed->kernel.loop_count : 1); loop++) {
    changed->platform.cores *= 2;
    changed->schedule.cores *= 2;
    changed->schedule.grid[loop] *= 2;
    g_autofree char *change =
        g_strconcat("twice the cores", has_grid ? ", along " : NULL, changed->kernel.loops[loop].name, NULL);
    to_beat = try_against(what_if, change, to_beat);
  }
}

static void try_more_hardware(WhatIf *what_if) {
  Platform *platform = &what_if->changed->platform;
  if (platform->bus.duplex == DUPLEX_HALF) {
    platform->bus.duplex = DUPLEX_FULL;
    try_change(what_if, "platform.bus.duplex = full");
  }
  if (platform->dma.shared_channels > 0) {
    platform->dma.shared_channels *= 2;
    try_change(what_if, "twice platform.dma.shared_channels");
  } else if (platform->dma.channels == 1) {
    platform->dma.channels = 2;
    try_change(what_if, "platform.dma.channels = 2");
  }
  if (platform->dma.queue > 0) {
    platform->dma.queue *= 2;
    try_change(what_if, "twice platform.dma.queue");
  }
  if (2 * platform->clusters * platform->cores <= MAX_CORES) try_twice_the_cores(what_if);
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

// Tunes the free keys, and then acts as try_against. `lead` describes a change of hardware that has been made already.
static double try_tuning(WhatIf *what_if, Choices free, const char *lead, double to_beat) {
  const TuneOptions options = {.free = free, .effort = EFFORT};
  g_autofree char *before = describe_choices(what_if->changed, &free, lead);
  g_autofree char *after =
      tune_schedule(what_if->changed, &options, NULL) ? describe_choices(what_if->changed, &free, lead) : NULL;
  if (after != NULL && strcmp(before, after) != 0) return try_against(what_if, after, to_beat);
  undo_change(what_if);
  return to_beat;
}

static void try_other_schedules(WhatIf *what_if) {
  static const Choices SINGLE[] = {
      {.cores = true}, {.buffers = true}, {.order = true}, {.sharing = true}, {.fetch = true}};
  const double to_beat = worst_shown(what_if);
  for (size_t key = 0; key < G_N_ELEMENTS(SINGLE); key++) try_tuning(what_if, SINGLE[key], "", to_beat);
  Schedule *schedule = &what_if->changed->schedule;
  if (schedule_has_grid(schedule)) {
    const bool starts = schedule->multicast == MULTICAST_OFF;
    schedule->multicast = starts ? MULTICAST_ON : MULTICAST_OFF;
    try_against(what_if, starts ? "schedule.multicast = true" : "schedule.multicast = false", to_beat);
  }
  Choices tile = {0};
  for (int loop = 0; loop < what_if->changed->kernel.loop_count; loop++) tile.tile[loop] = true;
  const double retiled = try_tuning(what_if, tile, "", to_beat);
  int64_t *size = &what_if->changed->platform.scratchpad.size;
  *size = MIN(count_multiply(*size, 2), COUNT_OVERFLOW - 1);
  try_tuning(what_if, tile, "twice the scratchpad, with ", retiled * 0.995);
}

static void clear_improvement(void *improvement) { g_free(((Improvement *)improvement)->change); }

static void say_improvements(Explanation *explanation, const GArray *improvements, double now) {
  const guint shown = MIN(improvements->len, SHOWN);
  bool all_exact = true;
  for (guint rank = 0; rank < shown; rank++) all_exact &= g_array_index(improvements, Improvement, rank).exact;
  explanation_say(explanation, NULL, NAN, "%s",
                  shown == 0  ? "No single change of hardware or schedule saves as much as 0.1%."
                  : all_exact ? "Each change was simulated by itself, and the first helps most:"
                              : "Each change was tried by itself, and the first helps most (~ marks an estimate):");
  for (guint rank = 0; rank < shown; rank++) {
    const Improvement *improvement = &g_array_index(improvements, Improvement, rank);
    explanation_say(explanation, "changed_makespan_cycles", improvement->cycles, "  %.1f%% less, %s%s cycles: %s",
                    100 * (1 - improvement->cycles / now), improvement->exact ? "" : "~",
                    number_brief(improvement->cycles).text, improvement->change);
  }
}

void explain_what_if(Explanation *explanation, const Subject *subject) {
  g_autofree Scenario *changed = g_memdup2(subject->scenario, sizeof *changed);
  g_autoptr(GArray) improvements = g_array_new(FALSE, FALSE, sizeof(Improvement));
  g_array_set_clear_func(improvements, clear_improvement);
  WhatIf what_if = {.subject = subject, .changed = changed, .improvements = improvements, .budget = SECONDARY_BUDGET};
  try_other_schedules(&what_if);
  const guint rescheduled = improvements->len;
  try_lower_costs(&what_if);
  try_more_hardware(&what_if);
  say_improvements(explanation, improvements, result_makespan(subject->result));
  if (improvements->len > 0 && rescheduled == 0)
    explanation_say(explanation, NULL, NAN, "No single change of the schedule saves as much as 0.1%%.");
}
