// The sections on the balance of one step.
#include "analysis/explain/sections.h"
#include "base/count.h"
#include "base/number.h"
#include "models/breakdown.h"
#include "models/granularity.h"
#include "models/share_totals.h"
#include "schedule/cost.h"
#include "schedule/legality/legality.h"
#include "schedule/routed.h"

#include <inttypes.h>

static void say_transfers(Explanation *explanation, const TransferParts *parts, Direction direction) {
  if (parts->commands == 0) return;
  const bool gets = direction == DIRECTION_GET;
  const double cycles = parts->setup_cycles + parts->data_cycles + parts->multicast_cycles;
  const bool bus_limits = parts->data_cycles <= parts->per_byte * parts->bytes * (1 + 1e-9);
  g_autofree char *rate =
      bus_limits
          ? g_strdup_printf("α(%s) = %s", number_brief(parts->contenders).text, number_brief(parts->per_byte).text)
          : g_strdup_printf("%s, slower than the bus's %s", number_brief(parts->data_cycles / parts->bytes).text,
                            number_brief(parts->per_byte).text);
  g_autofree char *sent = parts->multicast_cycles == 0 ? g_strdup("")
                                                       : g_strdup_printf(" + %s of latency and multicast",
                                                                         number_brief(parts->multicast_cycles).text);
  explanation_say(explanation, gets ? "get_cycles" : "put_cycles", cycles,
                  "  %s: %s = %s of setup (commands: %s, lines: %s) + %s of data (%s bytes at %s)%s",
                  gets ? "gets" : "puts", number_brief(cycles).text, number_brief(parts->setup_cycles).text,
                  number_brief(parts->commands).text, number_brief(parts->lines).text,
                  number_brief(parts->data_cycles).text, number_brief(parts->bytes).text, rate, sent);
}

// Sums over the first core's steps.
typedef struct {
  double steps, iterations, charged_iterations, fixed_cycles, producer_cycles;
} Work;

static void add_work(const Step *step, int64_t count, void *context) {
  Work *work = context;
  work->steps += (double)count;
  work->iterations += (double)count * (double)step->iterations;
  work->charged_iterations += (double)count * (double)step->charged_iterations;
  work->fixed_cycles += (double)count * step->fixed_cycles;
  work->producer_cycles += (double)count * step->producer_cycles;
}

static void say_computation(Explanation *explanation, const Subject *subject, const BalanceParts *parts) {
  const Scenario *scenario = subject->plan->scenario;
  const double overhead = scenario->platform.core.overhead;
  const int64_t team = plan_share(subject->plan, 0).team;
  g_autoptr(GString) terms = g_string_new(NULL);
  const double barrier = team > 1 ? curve_at(&scenario->platform.cluster.barrier, (double)team) : 0;
  const double each = scenario->kernel.compute;
  const Share share = plan_share(subject->plan, share_busiest(subject->plan));
  Work work = {0};
  share_tally(subject->plan, &share, add_work, &work);
  const double fixed = work.fixed_cycles / work.steps, rounding = work.charged_iterations / work.iterations;
  // A team's iterations are dealt out whole, so its busiest core has a little more than an even share.
  const double fused = work.producer_cycles / work.steps / (double)team + scenario->kernel.producer_count * barrier;
  const double iterations = team > 1 && each > 0 ? (parts->compute_cycles - overhead - barrier - fixed - fused) / each
                                                 : parts->iterations * rounding / (double)team;
  g_string_printf(terms, "%s iterations × %s", number_brief(iterations).text, number_brief(each).text);
  if (team > 1)
    g_string_append_printf(terms, " on each of %" PRId64 " cores + %s at their barrier", team,
                           number_brief(barrier).text);
  if (fused > 0) g_string_append_printf(terms, " + %s of the fused stages", number_brief(fused).text);
  if (fixed > 0) g_string_append_printf(terms, " + %s of kernel.compute_per_step", number_brief(fixed).text);
  if (overhead > 0) g_string_append_printf(terms, " + %s of overhead", number_brief(overhead).text);
  if (parts->sharing_cycles > 0)
    g_string_append_printf(terms, " + %s for the halo", number_brief(parts->sharing_cycles).text);
  if (parts->summing_cycles > 0)
    g_string_append_printf(terms, " + %s for partial sums", number_brief(parts->summing_cycles).text);
  explanation_say(explanation, "step_compute_cycles", parts->balance.compute_cycles, "C = %s cycles: %s.",
                  number_brief(parts->balance.compute_cycles).text, terms->str);
  if (rounding > 1)
    explanation_say(explanation, "idle_iterations_percent", 100 * (1 - 1 / rounding),
                    "  %.1f%% of those iterations only round a step up to kernel.multiple.", 100 * (1 - 1 / rounding));
}

// Whether the simulation shows another T than the one under full contention.
static bool simulation_shows_other_t(const Subject *subject) {
  return !subject->scenario->schedule.uses_middle &&
         subject->result->balance.transfer_cycles != subject->result->contended.transfer_cycles;
}

void explain_step(Explanation *explanation, const Subject *subject) {
  const BalanceParts parts = model_balance_parts(subject->plan);
  const TransferParts *gets = &parts.transfers[DIRECTION_GET], *puts = &parts.transfers[DIRECTION_PUT];
  explanation_say(explanation, simulation_shows_other_t(subject) ? "contended_transfer_cycles" : "step_transfer_cycles",
                  parts.balance.transfer_cycles,
                  "T = %s cycles for the first core's mean step under full contention: %s",
                  number_brief(parts.balance.transfer_cycles).text,
                  parts.one_channel ? "one channel serves both directions" : "the busier of its channels");
  say_transfers(explanation, gets, DIRECTION_GET);
  say_transfers(explanation, puts, DIRECTION_PUT);
  if (parts.workers_per_channel != 1)
    explanation_say(explanation, "workers_per_channel", parts.workers_per_channel,
                    "  all times %s, the cores for each channel of the shared engine",
                    number_brief(parts.workers_per_channel).text);
  say_computation(explanation, subject, &parts);
  const double issue = gets->issue_cycles + puts->issue_cycles;
  const double latency = fmax(gets->latency_cycles, puts->latency_cycles);
  if (issue > 0)
    explanation_say(explanation, "step_issue_cycles", issue, "Beside C, the core spends %s cycles issuing commands.",
                    number_brief(issue).text);
  if (latency > 0)
    explanation_say(explanation, "latency_cycles", latency,
                    "Beside T, a command completes up to %s cycles after its last byte.", number_brief(latency).text);
}

// Whether that size gives the other regime, whether or not it fits.
static bool flips(const Plan *plan, Scenario *copy, int loop, int64_t size) {
  g_auto(Plan) other;
  copy->schedule.tile[loop] = size;
  return plan_init(&other, copy, NULL) && cost_check_known(&other, NULL) && legality_check(copy, &other, NULL) &&
         balance_hides_transfers(model_balance(&other)) != balance_hides_transfers(model_balance(plan));
}

// The largest tile of that loop which leaves no worker idle; beyond it, contention falls.
static int64_t largest_busy_tile(const Plan *plan, int loop) {
  const int64_t trips = plan->scenario->kernel.loops[loop].trips, size = plan->scenario->schedule.tile[loop];
  const int64_t unit = kernel_tile_unit(&plan->scenario->kernel, loop);
  int64_t wanted = count_divide_up(plan->workers, MAX(plan->tiles / count_divide_up(trips, size), 1));
  if (plan->reduces[loop] || schedule_has_grid(&plan->scenario->schedule)) wanted = plan->grid[loop];
  return wanted == 1 ? trips : MAX(size, trips / wanted / unit * unit);
}

// A plan that is not uniform takes time for each step, so its tiles are not followed all the way down.
static int64_t smallest_tried_tile(const Plan *plan, int loop) {
  enum { MOST_STEPS = 1 << 15 };
  const int64_t size = plan->scenario->schedule.tile[loop];
  const bool has_kinds = plan->uniform && !kernel_is_routed(&plan->scenario->kernel);
  const int64_t least = has_kinds ? 1 : count_divide_up(size, MAX(MOST_STEPS / plan->steps, 1));
  return MIN(count_round_up(least, kernel_tile_unit(&plan->scenario->kernel, loop)), size);
}

// The nearest size that flips the regime on the way to `end`, found by doubling and then bisection, or 0.
// `last` gets the nearest size before it.
static int64_t find_flip(const Plan *plan, Scenario *copy, int loop, int64_t end, int64_t *last) {
  const int64_t unit = kernel_tile_unit(&copy->kernel, loop);
  int64_t same = plan->scenario->schedule.tile[loop], other = same;
  do {
    if (other == end) return 0;
    same = other;
    other = end > same ? MIN(count_multiply(same, 2), end) : MAX(same / 2 / unit * unit, end);
  } while (!flips(plan, copy, loop, other));
  while (llabs(other - same) >= 2 * unit) {
    const int64_t middle = same + (other - same) / unit / 2 * unit;
    *(flips(plan, copy, loop, middle) ? &other : &same) = middle;
  }
  *last = same;
  return other;
}

static bool say_flip(Explanation *explanation, const Plan *plan, int loop) {
  g_autofree Scenario *copy = g_memdup2(plan->given, sizeof *copy);
  const bool computes = balance_hides_transfers(model_balance(plan));
  const int64_t ends[] = {smallest_tried_tile(plan, loop), largest_busy_tile(plan, loop)};
  int64_t last, size = find_flip(plan, copy, loop, ends[!computes], &last);
  if (size == 0) size = find_flip(plan, copy, loop, ends[computes], &last);
  if (size == 0) return false;
  g_auto(Plan) flipped;
  copy->schedule.tile[loop] = size;
  plan_lay_out(&flipped, copy);
  const char *name = copy->kernel.loops[loop].name;
  g_autofree char *figure = g_strconcat("flip.", name, NULL);
  explanation_say(explanation, figure, (double)size,
                  "This is so as far as schedule.tile.%s = %" PRId64 ", and the %s regime begins at %" PRId64 "%s.",
                  name, last, computes ? "transfer" : "compute", size,
                  flipped.scratchpad_bytes > copy->platform.scratchpad.size ? ", which does not fit the scratchpad"
                                                                            : "");
  return true;
}

void explain_regime(Explanation *explanation, const Subject *subject) {
  const Plan *plan = subject->plan;
  const Balance contended = model_balance(plan),
                balance = simulation_shows_other_t(subject) ? subject->result->balance : contended;
  if (simulation_shows_other_t(subject))
    explanation_say(explanation, "step_transfer_cycles", balance.transfer_cycles,
                    balance.transfer_cycles < contended.transfer_cycles
                        ? "In the simulation the cores do not all transfer at once, and T is at most %s."
                        : "In the simulation a step waits for longer than its channels are busy, so T is %s.",
                    number_brief(balance.transfer_cycles).text);
  explanation_say(explanation, "transfer_to_compute_ratio", balance.transfer_cycles / balance.compute_cycles,
                  balance_hides_transfers(balance)
                      ? "Compute regime: T = %s is at most C = %s, so transfers can hide behind the computation."
                      : "Transfer regime: T = %s is more than C = %s, so the cores wait for data.",
                  number_brief(balance.transfer_cycles).text, number_brief(balance.compute_cycles).text);
  if (balance_hides_transfers(balance) != balance_hides_transfers(contended)) return;
  bool flipped = false;
  for (int loop = 0; loop < plan->scenario->kernel.loop_count; loop++) flipped |= say_flip(explanation, plan, loop);
  if (!flipped) explanation_say(explanation, NULL, NAN, "Changing one side of the tile did not change the regime.");
  const Granularity optimum = model_granularity(plan->given);
  if (optimum.status == GRANULARITY_NOT_COVERED || !subject->result->paper_applies) return;
  explanation_say(explanation, "psi_cycles", optimum.psi,
                  "In cycles, an iteration's computation less its data's time on the bus (Saïdi's ψ) is %s, so %s.",
                  number_brief(optimum.psi).text,
                  optimum.status == GRANULARITY_FOUND ? "a large enough tile hides its transfers"
                                                      : "no tile hides its transfers");
}
