// Counts steps by kind, without going through them.
#include "schedule/domain.h"
#include "schedule/step.h"

// A kind of step is a range of values for each digit.
typedef struct {
  const Plan *plan;
  Digits first, end, low, high;
  int64_t team;
  StepVisitor *visit;
  void *context;
} Tally;

static int64_t count_kind_below(const Tally *tally, const Digits *limit) {
  int64_t count = 0;
  bool on_limit = true;
  for (int level = 0; level < tally->plan->level_count; level++) {
    const int64_t low = tally->low.at[level], high = tally->high.at[level], digit = limit->at[level];
    count = count * (high - low + 1) + (on_limit ? CLAMP(digit - low, 0, high - low + 1) : 0);
    on_limit = on_limit && low <= digit && digit <= high;
  }
  return count;
}

// Not inlined into the recursion below, since a Step is large and an actor's stack is small.
__attribute__((noinline)) static void visit_kind(const Tally *tally) {
  const int64_t count = count_kind_below(tally, &tally->end) - count_kind_below(tally, &tally->first);
  if (count == 0) return;
  Step step;
  step_on_grid(tally->plan, &tally->low, false, tally->team, &step);
  tally->visit(&step, count, tally->context);
}

// Steps differ by the level that has just advanced (the `carry`), and by the levels that are at their last tile,
// where that tile is ragged or may end a reduction.
static void tally_kinds(Tally *tally, int carry, int level) {
  const Plan *plan = tally->plan;
  if (level == plan->level_count) {
    visit_kind(tally);
    return;
  }
  const int64_t low = level == carry, high = level > carry ? 0 : plan->levels[level].count - 1;
  const bool may_end_tile = level >= plan->output_levels && carry == plan->level_count - 1;
  const bool last_differs = low < high && (plan->levels[level].ragged || may_end_tile);
  tally->low.at[level] = low;
  tally->high.at[level] = high - last_differs;
  tally_kinds(tally, carry, level + 1);
  if (!last_differs) return;
  tally->low.at[level] = tally->high.at[level] = high;
  tally_kinds(tally, carry, level + 1);
}

static void tally_each(Tally *tally, int64_t first, int64_t end) {
  for (; first < end; first++) {
    Step step;
    plan_step_at(tally->plan, first, tally->team, &step);
    tally->visit(&step, 1, tally->context);
  }
}

// Steps whose cells on the grid are `shift` further on, and that each follow the cell before.
static void tally_cells(Tally *tally, int64_t first, int64_t end, int64_t shift) {
  const Plan *plan = tally->plan;
  if (!plan->uniform || end - first <= 1) {
    tally_each(tally, first, end);
    return;
  }
  digits_of(plan, first + shift, &tally->first);
  digits_of(plan, end + shift, &tally->end);
  for (int carry = 0; carry < plan->level_count; carry++) tally_kinds(tally, carry, 0);
}

// A run's first step follows another run, and its last may end an output tile early.
static void tally_runs(Tally *tally, int64_t first, int64_t end) {
  while (first < end) {
    const Site site = domain_site(tally->plan->domain, first);
    const int64_t last = MIN(end, site.run_end) - 1;
    tally_each(tally, first, first + 1);
    tally_cells(tally, first + 1, last, site.cell - first);
    if (last > first) tally_each(tally, last, last + 1);
    first = last + 1;
  }
}

void plan_tally(const Plan *plan, int64_t first, int64_t end, int64_t team, StepVisitor *visit, void *context) {
  Tally tally;
  tally.plan = plan;
  tally.team = team;
  tally.visit = visit;
  tally.context = context;
  if (plan->domain != NULL) {
    tally_runs(&tally, first, end);
    return;
  }
  if (first == 0) tally_each(&tally, 0, MIN(1, end));
  tally_cells(&tally, MAX(first, 1), end, 0);
}
