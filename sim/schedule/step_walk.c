#include "schedule/step_walk.h"

typedef struct Walker {
  StepId step;    // the next to visit
  int64_t target; // it goes on until it is past this index
  struct Walker *caller;
  bool is_called, is_listed;
  GArray *awaited[DIRECTIONS];
} Walker;

typedef struct {
  const Precedence *precedence;
  const StepWalk *walk;
  Walker **stages;
} State;

static void list_awaited(const Precedence *precedence, Walker *walker) {
  const StepId step = walker->step;
  const Plan *plan = precedence_plan(precedence, step.stage);
  for (int d = 0; d < DIRECTIONS; d++) g_array_set_size(walker->awaited[d], 0);
  for (int a = 0; a < plan->scenario->kernel.array_count; a++)
    precedence_list(precedence, (TransferId){step.stage, a, step.worker, step.index},
                    walker->awaited[plan->arrays[a].direction]);
  walker->is_listed = true;
}

// The first transfer that the walker's step waits for and that has not been passed, or NULL.
static const TransferId *find_missing(const State *state, const Walker *walker) {
  for (int d = 0; d < DIRECTIONS; d++)
    for (guint t = 0; t < walker->awaited[d]->len; t++) {
      const TransferId *awaited = &g_array_index(walker->awaited[d], TransferId, t);
      if (state->stages[awaited->stage][awaited->worker].step.index <= awaited->index) return awaited;
    }
  return NULL;
}

static Walker *call(Walker *walker, int64_t target, Walker *caller) {
  walker->target = target;
  walker->caller = caller;
  walker->is_called = true;
  return walker;
}

// A chain of waits can pass through every worker, so this does not recurse.
static bool advance(const State *state, Walker *walker, int64_t target) {
  const StepWalk *walk = state->walk;
  for (call(walker, target, NULL); walker != NULL;) {
    if (walker->step.index > walker->target) {
      walker->is_called = false;
      walker = walker->caller;
      continue;
    }
    if (!walker->is_listed) list_awaited(state->precedence, walker);
    const TransferId *missing = find_missing(state, walker);
    if (missing != NULL) {
      Walker *other = &state->stages[missing->stage][missing->worker];
      if (other->is_called) return false;
      walker = call(other, missing->index, walker);
      continue;
    }
    walk->visit(walker->step, walker->awaited, walk->context);
    walker->step.index = walk->next != NULL ? walk->next(walker->step, walk->context) : walker->step.index + 1;
    walker->is_listed = false;
  }
  return true;
}

static bool feeds_others(const Precedence *precedence, int stage) {
  for (int a = 0; a < precedence_plan(precedence, stage)->scenario->kernel.array_count; a++)
    if (precedence_has_readers(precedence, stage, a)) return true;
  return false;
}

// Brings each worker of the stage through that fraction of its steps.
static bool advance_stage(const State *state, int stage, double fraction) {
  for (int64_t worker = 0; worker < precedence_plan(state->precedence, stage)->workers; worker++) {
    const int64_t steps = precedence_share(state->precedence, stage, worker)->steps;
    if (!advance(state, &state->stages[stage][worker],
                 fraction < 1 ? (int64_t)(fraction * (double)steps) - 1 : steps - 1))
      return false;
  }
  return true;
}

static bool advance_all(const State *state) {
  const int stages = precedence_stages(state->precedence);
  g_autofree bool *feeds = g_new0(bool, stages);
  int64_t rounds = 1;
  for (int stage = 0; stage < stages; stage++) {
    feeds[stage] = feeds_others(state->precedence, stage);
    if (!feeds[stage] && state->walk->next == NULL)
      rounds = MAX(rounds, precedence_share(state->precedence, stage, 0)->steps);
  }
  for (int64_t round = 1; round <= rounds; round++)
    for (int stage = stages - 1; stage >= 0; stage--)
      if ((!feeds[stage] || round == rounds) && !advance_stage(state, stage, (double)round / (double)rounds))
        return false;
  return true;
}

bool step_walk(const Precedence *precedence, const StepWalk *walk) {
  const int stages = precedence_stages(precedence);
  g_autoptr(GPtrArray) walkers = g_ptr_array_new_with_free_func(g_free);
  g_autoptr(GPtrArray) lists = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
  for (int stage = 0; stage < stages; stage++) {
    const int64_t workers = precedence_plan(precedence, stage)->workers;
    Walker *all = g_new0(Walker, workers);
    g_ptr_array_add(walkers, all);
    for (int64_t worker = 0; worker < workers; worker++) {
      all[worker].step = (StepId){stage, worker, 0};
      for (int d = 0; d < DIRECTIONS; d++)
        g_ptr_array_add(lists, all[worker].awaited[d] = g_array_new(FALSE, FALSE, sizeof(TransferId)));
    }
  }
  return advance_all(&(State){precedence, walk, (Walker **)walkers->pdata});
}
