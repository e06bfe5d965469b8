// The section on what the scratchpad gains over direct access.
#include "analysis/explain/sections.h"
#include "base/number.h"
#include "result/budgeted_evaluation.h"
#include "result/limit.h"
#include "schedule/access/access.h"

static void say_lanes(Explanation *explanation, const Scenario *scenario, const Result *result) {
  const Platform *platform = &scenario->platform;
  const LanesSummary *lanes = &result->lanes;
  const double *events = lanes->events;
  explanation_say(explanation, "transactions", events[EVENT_TRANSACTION],
                  "  In groups of %s, the lanes make %s accesses and %s transactions, of which %s (%s) cross the bus.",
                  number_brief((double)platform->lanes.count).text, number_brief(round(events[EVENT_ACCESS])).text,
                  number_brief(round(events[EVENT_TRANSACTION])).text, number_brief(round(events[EVENT_MISS])).text,
                  number_bytes(events[EVENT_BYTE]).text);
  if (events[EVENT_WAIT] > 0)
    explanation_say(
        explanation, "waits", events[EVENT_WAIT], "  %s reads wait %s cycles each, %s at a time on a core%s.",
        number_brief(round(events[EVENT_WAIT])).text, number_brief(access_latency(platform)).text,
        number_brief((double)lanes->resident_groups).text,
        platform->memory.latency > 0 ? "" : " (as long as a get, since platform.memory.latency is not set)");
  const double crowding = events[EVENT_CROWDED_BYTE] / events[EVENT_BYTE];
  if (crowding >= 1.1)
    explanation_say(explanation, "partition_crowding", crowding,
                    "  The transactions crowd on some partitions, as if there were %.2g times as many.", crowding);
  if (scenario->schedule.access == ACCESS_STAGED)
    explanation_say(explanation, "bank_passes", events[EVENT_PASS],
                    "  They make %s passes over the scratchpad's banks. Tiles that a core holds at once: %s, in %s.",
                    number_brief(round(events[EVENT_PASS])).text, number_brief((double)lanes->resident_tiles).text,
                    number_bytes((double)result->scratchpad_bytes).text);
}

static bool run_otherwise(Explanation *explanation, const Scenario *other, const char *how, Result *result) {
  g_autoptr(GError) error = NULL;
  if (!budgeted_evaluate(other, SECONDARY_BUDGET, result, &error)) {
    explanation_say(explanation, NULL, NAN, "The same tiles cannot run with %s (%s).", how, error->message);
    return false;
  }
  explanation_say(explanation,
                  other->schedule.access == ACCESS_DIRECT ? "direct_makespan_cycles" : "local_makespan_cycles",
                  result_makespan(result), "With %s, the same tiles take %s%s cycles, limited by %s.", how,
                  result_is_exact(result) ? "" : "about ", number_brief(result_makespan(result)).text,
                  limit_describe(other, result).text);
  return true;
}

void explain_access(Explanation *explanation, const Subject *subject) {
  const Scenario *scenario = subject->scenario;
  if (scenario->schedule.access == ACCESS_DMA && !access_is_described(&scenario->platform)) return;
  const bool direct = scenario->schedule.access == ACCESS_DIRECT;
  const Access local = direct ? access_local(&scenario->platform) : scenario->schedule.access;
  const char *const local_name = local == ACCESS_DMA ? "DMA" : "staging";
  if (scenario->schedule.access != ACCESS_DMA) {
    explanation_say(explanation, NULL, NAN, "This run uses %s:", direct ? "direct access" : local_name);
    say_lanes(explanation, scenario, subject->result);
  }
  g_autofree Scenario *other = g_memdup2(scenario, sizeof *other);
  other->schedule.access = direct ? local : ACCESS_DIRECT;
  other->schedule.sharing = SHARING_REPLICATE;
  other->schedule.fetch = FETCH_LIBERAL;
  other->schedule.uses_middle = false;
  Result result;
  if (!run_otherwise(explanation, other, direct ? local_name : "direct access and no scratchpad", &result)) return;
  if (other->schedule.access != ACCESS_DMA) say_lanes(explanation, other, &result);
  const double gain =
      result_makespan(direct ? subject->result : &result) / result_makespan(direct ? &result : subject->result);
  if (isfinite(gain))
    explanation_say(explanation, "gain_over_direct", gain, "So %s is %s times as fast as direct access%s.", local_name,
                    number_brief(round(100 * gain) / 100).text, gain > 1 ? "" : ", and the scratchpad does not pay");
}
