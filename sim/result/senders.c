#include "result/senders.h"

#include "schedule/cost.h"
#include "schedule/middle.h"

typedef struct {
  const Plan *plan;
  const Platform *on_middle_link;
  SenderLoad *loads;
} Tally;

static void add_steps(const Step *step, int64_t count, void *context) {
  const Tally *tally = context;
  const Scenario *scenario = tally->plan->scenario;
  for (int a = 0; a < scenario->kernel.array_count; a++) {
    if (tally->plan->arrays[a].multicast_loops == 0 || step->moved[a].bytes == 0) continue;
    const Platform *platform =
        scenario->kernel.arrays[a].home == HOME_MIDDLE ? tally->on_middle_link : &scenario->platform;
    const Cost cost = cost_of_transfer(platform, DIRECTION_GET, step->moved[a]);
    const LinkUse link = cost_on_bus(platform, DIRECTION_GET, &cost, 1);
    SenderLoad *load = &tally->loads[a];
    load->multicasts += (double)count;
    load->setup += (double)count * cost.setup;
    load->data += (double)count * transfer_data_cycles(cost.channel, &link, 1);
    load->latency += (double)count * cost.latency;
    load->network += (double)count * cost_of_multicast(platform, step->moved[a]);
  }
}

void senders_tally(const Plan *plan, SenderLoad *loads) {
  for (int a = 0; a < plan->scenario->kernel.array_count; a++) loads[a] = (SenderLoad){0};
  if (!plan->multicasts) return;
  g_autofree Platform *on_middle_link = NULL;
  if (plan->middle_bytes > 0) middle_use_link(on_middle_link = g_memdup2(&plan->scenario->platform, sizeof(Platform)));
  const Share share = plan_share(plan, 0);
  plan_tally(plan, &share, 0, share.steps, add_steps, &(Tally){plan, on_middle_link, loads});
}

SenderLoad senders_busiest(const Plan *plan) {
  SenderLoad loads[MAX_ARRAYS], busiest = {0};
  senders_tally(plan, loads);
  for (int a = 0; a < plan->scenario->kernel.array_count; a++)
    if (sender_cycles(&loads[a]) > sender_cycles(&busiest)) busiest = loads[a];
  return busiest;
}
