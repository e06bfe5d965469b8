#include "models/share_totals.h"

#include "base/count.h"
#include "schedule/domain.h"

enum { SAMPLED_WORKERS = 32 };

int64_t share_tally(const Plan *plan, const Share *share, StepVisitor *visit, void *context) {
  if (share->stride > 1) {
    plan_tally_all(plan, share->team, visit, context);
    return plan->steps;
  }
  Step first;
  plan_step(plan, share, 0, &first);
  visit(&first, 1, context);
  if (share->steps > 1) plan_tally(plan, share, share->first + 1, share->first + share->steps, visit, context);
  return share->steps;
}

static void add_iterations(const Step *step, int64_t count, void *context) {
  *(double *)context += (double)count * (double)step->iterations;
}

double share_mean_iterations(const Plan *plan, const Share *share) {
  if (share->stride > 1) return (double)plan->iterations / (double)plan->steps;
  if (plan->domain != NULL)
    return (double)domain_iterations(plan->domain, share->first, share->first + share->steps) / (double)share->steps;
  double iterations = 0;
  const int64_t steps = share_tally(plan, share, add_iterations, &iterations);
  return iterations / (double)steps;
}

int64_t share_step_iterations(const Plan *plan, const Share *share, int64_t index) {
  const int64_t position = share->first + index * share->stride;
  if (plan->domain != NULL) return domain_iterations(plan->domain, position, position + 1);
  Step step;
  plan_step(plan, share, index, &step);
  return step.iterations;
}

int64_t share_busiest(const Plan *plan) {
  if (!plan->uneven || plan->parts != NULL) return 0;
  int64_t busiest = 0;
  double most = 0;
  for (int64_t worker = plan->workers - 1; worker >= 0; worker -= count_divide_up(plan->workers, SAMPLED_WORKERS)) {
    const Share share = plan_share(plan, worker);
    const double iterations = share_mean_iterations(plan, &share) * (double)share.steps;
    if (iterations < most) continue;
    most = iterations;
    busiest = worker;
  }
  return busiest;
}
