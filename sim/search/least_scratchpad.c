#include "search/least_scratchpad.h"

#include "base/count.h"
#include "result/result.h"
#include "search/planning_work.h"

#include <inttypes.h>

// Whether the schedule would run if the scratchpad were large enough.
static bool runs_somewhere(Trials *trials, const Point *point, GError **error) {
  Scenario *scenario = &trials->space.scenario;
  const int64_t size = scenario->platform.scratchpad.size;
  double cycles;
  scenario->platform.scratchpad.size = COUNT_OVERFLOW - 1;
  point_apply(point, &scenario->schedule);
  const bool runs = result_predict(scenario, &cycles, error);
  scenario->platform.scratchpad.size = size;
  return runs;
}

int64_t search_least_bytes(Trials *trials) {
  int64_t least = COUNT_OVERFLOW;
  for (int number = 0; number < space_corner_count(&trials->space); number++) {
    const Point point = space_corner(&trials->space, number);
    if (planning_work(&trials->space, &point) > trials->most_planning) continue;
    const int64_t bytes = space_bytes(&trials->space, &point);
    if (bytes < least && !space_would_wait(&trials->space, &point) && runs_somewhere(trials, &point, NULL))
      least = bytes;
  }
  return least;
}

bool search_explain_failure(Trials *trials, GError **error) {
  const int64_t least = search_least_bytes(trials);
  if (least == COUNT_OVERFLOW && !runs_somewhere(trials, &trials->space.given, error)) return false;
  const Kernel *kernel = &trials->space.scenario.kernel;
  const Dependence *dependence = kernel->dependence_count > 0 ? kernel->dependences : NULL;
  g_autofree char *legal = dependence == NULL ? g_strdup("")
                                              : g_strdup_printf(" that keeps the dependence of %s along the loop %s",
                                                                kernel->arrays[dependence->array].name,
                                                                kernel->loops[dependence->carrier].name);
  return error_set(error, ERROR_INFEASIBLE,
                   "platform.scratchpad.size: no schedule%s fits in %" PRId64
                   " bytes; the least scratchpad that would do is %" PRId64 " bytes",
                   legal, trials->space.scenario.platform.scratchpad.size, least);
}
