// The section on how the cores divide the work, and what passes between them.
#include "analysis/explain/sections.h"
#include "base/number.h"
#include "result/senders.h"
#include "scenario/write.h"

#include <inttypes.h>

static void say_grid(Explanation *explanation, const Plan *plan) {
  const Scenario *scenario = plan->scenario;
  g_autofree char *grid = schedule_grid_text(scenario);
  const double most = (double)plan_share(plan, 0).steps, mean = (double)plan->steps / (double)plan->workers;
  explanation_say(explanation, "grid_cores", (double)plan->workers, "Cores along each loop: %s.", grid);
  if (plan->workers < scenario->schedule.cores)
    explanation_say(explanation, "idle_cores", (double)(scenario->schedule.cores - plan->workers),
                    "Only %" PRId64 " of these %" PRId64 " cores get a tile; smaller tiles would give work to more.",
                    plan->workers, scenario->schedule.cores);
  if (most > mean)
    explanation_say(explanation, "most_steps", most,
                    "The tiles do not divide evenly among the cores: the first core has %s steps, and the mean is %s.",
                    number_brief(most).text, number_brief(mean).text);
}

static void say_multicasts(Explanation *explanation, const Plan *plan) {
  SenderLoad loads[MAX_ARRAYS];
  senders_tally(plan, loads);
  for (int a = 0; a < plan->scenario->kernel.array_count; a++) {
    const SenderLoad *load = &loads[a];
    if (load->multicasts == 0) continue;
    const ArrayPlan *array = &plan->arrays[a];
    const char *name = plan->scenario->kernel.arrays[a].name;
    g_autofree char *figure = g_strconcat(name, "_multicast_bytes", NULL);
    explanation_say(explanation, figure, (double)array->multicast_bytes,
                    "%s is multicast: its senders get %s, and pass on %s that the other cores would have got again. A "
                    "sender spends at least %s cycles on a get, and then %s on the network.",
                    name, number_bytes((double)(array->moved_bytes + array->middle_bytes)).text,
                    number_bytes((double)array->multicast_bytes).text,
                    number_brief((sender_cycles(load) - load->network) / load->multicasts).text,
                    number_brief(load->network / load->multicasts).text);
  }
}

static void say_split(Explanation *explanation, const Plan *plan) {
  const Share share = plan_share(plan, 0);
  Step last;
  plan_step(plan, &share, plan->steps_per_tile - 1, &last);
  explanation_say(explanation, "summing_cycles", last.summing_cycles,
                  "The cores split the reduction. After each output tile they add up %s of partial sums in %d round%s, "
                  "which keeps the first core busy for %s cycles.",
                  number_bytes((double)last.sum_bytes).text, share.part->takes, share.part->takes == 1 ? "" : "s",
                  number_brief(last.summing_cycles).text);
}

static void say_spills(Explanation *explanation, const Plan *plan) {
  const Kernel *kernel = &plan->scenario->kernel;
  for (int a = 0; a < kernel->array_count; a++) {
    const ArrayPlan *array = &plan->arrays[a];
    if (array->direction != DIRECTION_PUT || array->resident) continue;
    const double bytes = (double)(array->moved_bytes + array->middle_bytes);
    g_autofree char *figure = g_strconcat(kernel->arrays[a].name, "_put_bytes", NULL);
    explanation_say(explanation, figure, bytes, "The partial sums of %s spill, so its puts move %s for an array of %s.",
                    kernel->arrays[a].name, number_bytes(bytes).text, number_bytes((double)array->bytes).text);
  }
}

void explain_grid(Explanation *explanation, const Subject *subject) {
  const Plan *plan = subject->plan;
  if (schedule_has_grid(&plan->scenario->schedule)) say_grid(explanation, plan);
  say_multicasts(explanation, plan);
  if (plan->splits) say_split(explanation, plan);
  if (plan->spills) say_spills(explanation, plan);
}
