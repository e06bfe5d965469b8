#include "result/energy_parts.h"

#include "schedule/middle.h"
#include "schedule/producers.h"

// What each part is charged for. The counts are doubles, since their sums can exceed 64 bits.
typedef struct {
  double of[ENERGY_PARTS];
} Usage;

static void add_sum_bytes(const Step *step, int64_t count, void *context) {
  *(double *)context += (double)step->sum_bytes * (double)count;
}

// The cores that split a reduction hand over the same sums, all but the first, so only the first ones are tallied.
static double handed_over_bytes(const Plan *plan) {
  if (!plan->splits) return 0;
  double group = 1, bytes = 0;
  for (int loop = 0; loop < plan->scenario->kernel.loop_count; loop++)
    if (plan->reduces[loop]) group *= (double)plan->grid[loop];
  for (int64_t worker = 0; worker < plan->workers; worker++) {
    const Part *part = &plan->parts[worker];
    if (part->alike == 0 || part->hands_over) continue;
    const Share share = plan_share(plan, worker);
    double each = 0;
    plan_tally(plan, &share, 0, share.steps, add_sum_bytes, &each);
    bytes += each * (double)part->alike;
  }
  return bytes * (group - 1);
}

// `bus` is the part to which the plan's own bus belongs: an inner plan's is the middle memory's link.
static void add_traffic(Usage *usage, const Plan *plan, const ArrayPlan *arrays, EnergyPart bus, double times) {
  for (const ArrayPlan *array = arrays; array < arrays + plan->scenario->kernel.array_count; array++) {
    usage->of[bus] += times * (double)array->moved_bytes;
    usage->of[ENERGY_ON_CHIP] += times * ((double)array->middle_bytes + (double)array->multicast_bytes);
    usage->of[ENERGY_COMMANDS] += times * ((double)array->commands + (double)array->middle_commands);
  }
  if (plan->scenario->schedule.sharing == SHARING_EXCHANGE)
    usage->of[ENERGY_ON_CHIP] += times * (double)plan->shared_bytes;
  if (plan->scenario->platform.energy.on_chip_per_byte > 0)
    usage->of[ENERGY_ON_CHIP] += times * handed_over_bytes(plan);
}

static void add_inner_stages(Usage *usage, const Plans *plans) {
  g_autofree Topology *topology = plans_topology(plans);
  const Stage *outer = topology->stages;
  for (const Stage *inner = outer->inner; inner < outer->inner + outer->inner_count; inner++)
    add_traffic(usage, inner->plan, inner->plan->arrays, ENERGY_ON_CHIP,
                (double)middle_shape_count(outer->plan, inner->shape));
}

EnergyParts energy_parts(const Plans *plans) {
  const Lowering *lowering = plans->lowering;
  const Plan *plan = lowering != NULL ? &lowering->original : &plans->outer;
  Usage usage = {.of[ENERGY_COMPUTATION] = (double)producers_all_iterations(plan)};
  add_traffic(&usage, plan, lowering != NULL ? lowering->arrays : plan->arrays, ENERGY_OFF_CHIP, 1);
  if (plans->middle != NULL) add_inner_stages(&usage, plans);
  const Energy *energy = &plans->scenario->platform.energy;
  return (EnergyParts){{[ENERGY_COMPUTATION] = energy->per_iteration * usage.of[ENERGY_COMPUTATION],
                        [ENERGY_OFF_CHIP] = energy->off_chip_per_byte * usage.of[ENERGY_OFF_CHIP],
                        [ENERGY_ON_CHIP] = energy->on_chip_per_byte * usage.of[ENERGY_ON_CHIP],
                        [ENERGY_COMMANDS] = energy->per_command * usage.of[ENERGY_COMMANDS]}};
}

double energy_parts_sum(const EnergyParts *parts) {
  double sum = 0;
  for (int part = 0; part < ENERGY_PARTS; part++) sum += parts->joules[part];
  return sum;
}

const char *energy_part_phrase(EnergyPart part) {
  static const char *const PHRASES[ENERGY_PARTS] = {[ENERGY_COMPUTATION] = "computation",
                                                    [ENERGY_OFF_CHIP] = "off-chip traffic",
                                                    [ENERGY_ON_CHIP] = "on-chip traffic",
                                                    [ENERGY_COMMANDS] = "commands"};
  return PHRASES[part];
}
