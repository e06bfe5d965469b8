// Counts steps by kind, without going through them.
#include "schedule/domain.h"
#include "schedule/step.h"

// A kind of step is a range of values for each digit.
typedef struct {
  const Plan *plan;
  const Share *share;
  Digits first, end, low, high;
  StepVisitor *visit;
  void *context;
} Tally;

static int64_t count_kind_below(const Tally *tally, const Digits *limit) {
  int64_t count = 0;
  bool on_limit = true;
  for (int level = 0; level < tally->share->level_count; level++) {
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
  step_on_grid(tally->plan, tally->share, &tally->low, false, &step);
  tally->visit(&step, count, tally->context);
}

// Steps differ by the level that has just advanced (the `carry`), and by the levels that are at a tile like no other.
static void tally_kinds(Tally *tally, int carry, int level) {
  if (level == tally->share->level_count) {
    visit_kind(tally);
    return;
  }
  const Level *cut = &tally->share->levels[level];
  const int64_t end = level > carry ? 1 : cut->count;
  for (int64_t digit = level == carry; digit < end; digit = tally->high.at[level] + 1) {
    tally->low.at[level] = digit;
    tally->high.at[level] = MIN(level_run_end(cut, digit), end) - 1;
    tally_kinds(tally, carry, level + 1);
  }
}

__attribute__((noinline)) static void visit_position(const Tally *tally, int64_t position, int64_t count) {
  Step step;
  plan_step_within(tally->plan, tally->share, position, &step);
  tally->visit(&step, count, tally->context);
}

static void tally_each(const Tally *tally, int64_t first, int64_t end) {
  for (; first < end; first++) visit_position(tally, first, 1);
}

// Steps that each follow the one before on the grid.
static void tally_cells(Tally *tally, int64_t first, int64_t end) {
  if (!(tally->plan->uniform || tally->plan->repeats_in_chunks) || end - first <= 1) {
    tally_each(tally, first, end);
    return;
  }
  digits_of(tally->share, first, &tally->first);
  digits_of(tally->share, end, &tally->end);
  for (int carry = 0; carry < tally->share->level_count; carry++) tally_kinds(tally, carry, 0);
}

static void tally_chunk(const Tally *tally, int64_t first, int64_t end, int64_t copies) {
  for (Repeat repeat; first < end; first += repeat.steps * repeat.count) {
    repeat = plan_repeat_in_chunk(tally->plan, tally->share->part, first, end);
    if (repeat.steps == 1)
      visit_position(tally, first, copies * repeat.count);
    else
      tally_chunk(tally, first, first + repeat.steps, copies * repeat.count);
  }
}

typedef struct {
  const Tally *tally;
  int64_t counts[MOST_KNOWN_STEPS + 1]; // by the numbers of the known steps
} JointTally;

static void count_joint(uint32_t joint, int64_t position, int64_t count, void *context) {
  JointTally *joints = context;
  const int number = step_make_known(joints->tally->plan, joint, position);
  if (number > 0)
    joints->counts[number] += count;
  else
    visit_position(joints->tally, position, count);
}

static void tally_joints(const Tally *tally, int64_t first, int64_t end) {
  JointTally joints = {.tally = tally};
  domain_tally(tally->plan->domain, first, end, count_joint, &joints);
  const int known = domain_known_steps(tally->plan->domain)->count;
  for (int number = 1; number <= known; number++)
    if (joints.counts[number] > 0)
      tally->visit(step_known(tally->plan, tally->share, number), joints.counts[number], tally->context);
}

void plan_tally(const Plan *plan, const Share *share, int64_t first, int64_t end, StepVisitor *visit, void *context) {
  Tally tally;
  tally.plan = plan;
  tally.share = share;
  tally.visit = visit;
  tally.context = context;
  if (plan->domain != NULL) {
    (step_has_kinds(plan) ? tally_joints : tally_each)(&tally, first, end);
    return;
  }
  if (share->part != NULL && share->part->irregular) {
    tally_chunk(&tally, first, end, 1);
    return;
  }
  if (first == 0) tally_each(&tally, 0, MIN(1, end));
  tally_cells(&tally, MAX(first, 1), end);
}

typedef struct {
  StepVisitor *visit;
  void *context;
  const Plan *plan;
  const Part *part;
} Alike;

static void visit_for_all_alike(const Step *step, int64_t count, void *context) {
  const Alike *alike = context;
  alike->visit(step, count * alike->part->alike, alike->context);
  if (alike->part->twin == 0) return;
  Step of_twin;
  step_copy(step, alike->plan->scenario->kernel.array_count, &of_twin);
  for (const Part *part = alike->part; part->twin != 0;) {
    part = &alike->plan->parts[part->twin];
    of_twin.received = part->receives;
    alike->visit(&of_twin, count * part->alike, alike->context);
  }
}

void plan_tally_all(const Plan *plan, int64_t team, StepVisitor *visit, void *context) {
  if (plan->parts == NULL) {
    const Share whole = plan_whole(plan, team);
    plan_tally(plan, &whole, 0, plan->steps, visit, context);
    return;
  }
  for (int64_t worker = 0; worker < plan->workers; worker++) {
    if (plan->parts[worker].alike == 0 || plan->parts[worker].is_twin) continue;
    Share share = plan_share(plan, worker);
    share.team = team;
    plan_tally(plan, &share, 0, share.steps, visit_for_all_alike, &(Alike){visit, context, plan, &plan->parts[worker]});
  }
}
