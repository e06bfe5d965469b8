// Each stage is first tuned by itself, on a share of the cores that follows its work, and with its tiles dealt in each
// of a few ways. The best of those starts is then improved by single changes, each judged on the whole pipeline.
#include "search/pipeline_search.h"

#include "base/count.h"
#include "models/step_graph.h"

#include "scenario/choices.h"
#include "scenario/copy.h"
#include "scenario/kernel.h"

#include <string.h>

static const double STAGE_EFFORT = 0.1;
// A climb predicts at most so many steps in all, at the usual effort.
static const double CLIMB_STEPS = 150e3;
// A change must gain this fraction.
static const double LEAST_GAIN = 1e-3;
enum { MOST_HALVINGS = 12 };

// On a grid along the innermost output loop, all stages go through an image row by row.
typedef enum { DEAL_AS_TUNED, DEAL_IN_CHUNKS, DEAL_ALONG_INNERMOST } Deal;
enum { DEALS = DEAL_ALONG_INNERMOST + 1 };

typedef struct {
  int stage; // the last of its group
  Choices free;
  double work;
  int64_t cores;
} Member;

typedef struct {
  const ProgramSearch *search;
  const Program *given;
  Member *members;
  int count;
  double steps; // predicted so far
} Pipeline;

static Scenario *scenario_of(const Program *program, const Member *member) {
  return program->stages[member->stage].scenario;
}

static Choices choices_in_pipeline(const ProgramSearch *search, const Scenario *scenario) {
  Choices free = program_search_choices(search, scenario);
  free.access = free.allocation = free.fetch = free.middle_buffers = false;
  memset(free.middle_tile, false, sizeof free.middle_tile);
  return free;
}

// A stage's work is its time by itself on an even share of the cores, multiplied by those cores.
static bool measure_work(Pipeline *pipeline, const Groups *groups, GError **error) {
  for (int g = 0; g < groups->count; g++) {
    Member *member = &pipeline->members[g];
    g_autofree Scenario *scenario = scenario_copy(groups->at[g].scenario), *stage = scenario_copy(scenario);
    *member = (Member){groups->at[g].last, choices_in_pipeline(pipeline->search, scenario),
                       .cores = scenario->schedule.cores};
    Choices free = member->free;
    free.cores = scenario->schedule.omitted.cores = false;
    ProgramCost cost;
    if (!program_tune_group(pipeline->search, scenario, &free, STAGE_EFFORT, stage, &cost, error))
      return program_name_stage(pipeline->given, member->stage, error);
    member->work = cost.cycles * (double)member->cores;
  }
  return true;
}

static void divide_cores(Pipeline *pipeline) {
  const Platform *platform = program_platform(pipeline->given);
  int64_t left = platform->clusters * platform->cores;
  for (Member *member = pipeline->members; member < pipeline->members + pipeline->count; member++)
    left -= member->cores = member->free.cores ? 1 : member->cores;
  for (; left > 0; left--) {
    Member *slowest = NULL;
    for (Member *member = pipeline->members; member < pipeline->members + pipeline->count; member++)
      if (member->free.cores &&
          (slowest == NULL || member->work * (double)slowest->cores > slowest->work * (double)member->cores))
        slowest = member;
    if (slowest != NULL) slowest->cores++;
  }
}

static int innermost_output_loop(const Kernel *kernel, int64_t cores) {
  int loop = kernel->loop_count - 1;
  while (loop >= 0 && (kernel_reduces(kernel, loop) || kernel->loops[loop].trips < cores)) loop--;
  return loop;
}

static void hold_deal(Deal deal, Scenario *scenario, Choices *free) {
  const int along = innermost_output_loop(&scenario->kernel, scenario->schedule.cores);
  if (deal == DEAL_AS_TUNED || !free->grid[0]) return;
  memset(free->grid, false, sizeof free->grid);
  for (int loop = 0; loop < scenario->kernel.loop_count && deal == DEAL_ALONG_INNERMOST && along >= 0 &&
                     kernel_is_rectangular(&scenario->kernel);
       loop++)
    scenario->schedule.grid[loop] = loop == along ? scenario->schedule.cores : 1;
}

// A stage takes only its part of a shared scratchpad, and leaves some room for distributed arrays.
static void limit_scratchpad(Scenario *scenario) {
  Platform *platform = &scenario->platform;
  if (platform->scratchpad.scope == SCOPE_CLUSTER)
    platform->scratchpad.size =
        platform->scratchpad.size / platform->cores * MIN(scenario->schedule.cores, platform->cores);
  if (platform->middle.is_network) platform->scratchpad.size -= platform->scratchpad.size / 4;
}

static void fix_cores(Scenario *scenario, int64_t cores) {
  scenario->schedule.cores = cores;
  scenario->schedule.omitted.cores = scenario->schedule.automatic.cores = false;
}

static Program *make_start(const Pipeline *pipeline, Deal deal) {
  g_autoptr(Program) start = program_copy(pipeline->given);
  for (const Member *member = pipeline->members; member < pipeline->members + pipeline->count; member++)
    fix_cores(scenario_of(start, member), member->cores);
  g_auto(Groups) groups;
  if (!groups_init(&groups, start, NULL)) return NULL;
  for (int g = 0; g < groups.count; g++) {
    g_autofree Scenario *scenario = scenario_copy(groups.at[g].scenario);
    Choices free = pipeline->members[g].free;
    free.cores = false;
    hold_deal(deal, scenario, &free);
    limit_scratchpad(scenario);
    if (!program_tune_group(pipeline->search, scenario, &free, STAGE_EFFORT, scenario_of(start, &pipeline->members[g]),
                            NULL, NULL))
      return NULL;
  }
  return g_steal_pointer(&start);
}

static double count_steps(const Scenario *scenario) {
  double steps = 1;
  for (int loop = 0; loop < scenario->kernel.loop_count; loop++)
    steps *= (double)count_divide_up(scenario->kernel.loops[loop].trips, scenario->schedule.tile[loop]);
  return steps;
}

// The live tiles of an array on chip are found by going through all steps.
static double predict(Pipeline *pipeline, const Program *program) {
  double steps = 0;
  for (const Member *member = pipeline->members; member < pipeline->members + pipeline->count; member++) {
    const Scenario *scenario = scenario_of(program, member);
    const bool on_chip =
        kernel_has_home(&scenario->kernel, HOME_MIDDLE) || kernel_has_home(&scenario->kernel, HOME_DISTRIBUTED);
    steps += on_chip ? count_steps(scenario)
                     : (double)step_graph_size(scenario->schedule.cores, (int64_t)count_steps(scenario));
  }
  pipeline->steps += steps;
  return program_cost_value(pipeline->search, program, program_judge(pipeline->search, program, true, NULL));
}

static bool resize(Scenario *scenario, const Member *member, int loop, int64_t size) {
  const int64_t before = scenario->schedule.tile[loop];
  if (member->free.tile[loop])
    scenario->schedule.tile[loop] =
        MIN(count_round_up(size, kernel_tile_unit(&scenario->kernel, loop)), scenario->kernel.loops[loop].trips);
  return scenario->schedule.tile[loop] != before;
}

// Halves each stage's outermost side that can be, which lets the next stage begin sooner.
static bool halve_all(const Pipeline *pipeline, Program *program) {
  bool changed = false;
  for (const Member *member = pipeline->members; member < pipeline->members + pipeline->count; member++) {
    Scenario *scenario = scenario_of(program, member);
    bool halved = false;
    for (const int *loop = scenario->schedule.order;
         loop < scenario->schedule.order + scenario->kernel.loop_count && !halved; loop++)
      halved = resize(scenario, member, *loop, count_divide_up(scenario->schedule.tile[*loop], 2));
    changed |= halved;
  }
  return changed;
}

// On a grid along one loop, each core keeps its number of tiles.
static bool add_cores(Scenario *scenario, const Member *member, int64_t more) {
  Schedule *schedule = &scenario->schedule;
  const int64_t cores = schedule->cores + more;
  if (!member->free.cores || cores < 1) return false;
  for (int loop = 0; loop < scenario->kernel.loop_count && schedule_has_grid(schedule); loop++) {
    if (schedule->grid[loop] != schedule->cores ||
        (schedule->cores == 1 && loop != innermost_output_loop(&scenario->kernel, cores)))
      continue;
    const int64_t trips = scenario->kernel.loops[loop].trips,
                  each = count_divide_up(count_divide_up(trips, schedule->tile[loop]), schedule->cores);
    resize(scenario, member, loop, count_divide_up(trips, each * cores));
    schedule->cores = schedule->grid[loop] = cores;
    return true;
  }
  if (!schedule_has_grid(schedule)) schedule->cores = cores;
  return schedule->cores == cores;
}

// The changes of one stage: of its buffers, of each side of its tile, and of its cores in favour of each other stage.
static bool change_stage(const Pipeline *pipeline, Program *program, const Member *member, int change) {
  Scenario *scenario = scenario_of(program, member);
  Schedule *schedule = &scenario->schedule;
  const bool grows = change % 2 == 0;
  const int loop = change / 2 - 1, other = loop - MAX_LOOPS;
  if (loop < 0) return member->free.buffers && (schedule->buffers += grows ? 1 : -1) > 0;
  if (other < 0)
    return loop < scenario->kernel.loop_count &&
           resize(scenario, member, loop,
                  grows ? count_multiply(schedule->tile[loop], 2) : count_divide_up(schedule->tile[loop], 2));
  const Member *taker = &pipeline->members[other];
  const int64_t cores = grows ? schedule->cores / 4 : 1;
  return taker != member && cores > grows && add_cores(scenario, member, -cores) &&
         add_cores(scenario_of(program, taker), taker, cores);
}

// Takes each change that gains, until none does.
static void climb(Pipeline *pipeline, Program **at, double value) {
  const TuneOptions *options = &pipeline->search->options;
  const int of_a_stage = 2 * (1 + MAX_LOOPS + pipeline->count), changes = 1 + pipeline->count * of_a_stage;
  const double limit = pipeline->steps + CLIMB_STEPS * fmax(options->effort, 1);
  const double gain = tune_objective_margin(options->objective, program_platform(*at), LEAST_GAIN);
  for (int change = 0, idle = 0; idle < changes && pipeline->steps < limit && !tune_is_interrupted(options);) {
    g_autoptr(Program) next = program_copy(*at);
    const bool changed = change == 0 ? halve_all(pipeline, next)
                                     : change_stage(pipeline, next, &pipeline->members[(change - 1) / of_a_stage],
                                                    (change - 1) % of_a_stage);
    const double tried = changed ? predict(pipeline, next) : INFINITY;
    if (tried * gain < value) {
      program_free(*at);
      *at = g_steal_pointer(&next);
      value = tried;
      idle = 0;
    } else {
      change = (change + 1) % changes;
      idle++;
    }
  }
}

bool pipeline_search(const ProgramSearch *search, Program *program, GError **error) {
  g_auto(Groups) groups;
  if (!groups_init(&groups, program, error)) return false;
  if (groups.count == 1) return program_tune_groups(search, program, error);
  g_autofree Member *members = g_new0(Member, groups.count);
  Pipeline pipeline = {search, program, members, groups.count, 0};
  if (!measure_work(&pipeline, &groups, error)) return false;
  divide_cores(&pipeline);
  g_autoptr(Program) best = NULL;
  double least = INFINITY;
  for (Deal deal = 0; deal < (Deal)DEALS && (deal == DEAL_AS_TUNED || members->free.grid[0]); deal++) {
    g_autoptr(Program) start = make_start(&pipeline, deal);
    if (start == NULL) continue;
    double value = predict(&pipeline, start);
    for (int halvings = 0; isinf(value) && halvings < MOST_HALVINGS && halve_all(&pipeline, start); halvings++)
      value = predict(&pipeline, start);
    if (isfinite(value)) climb(&pipeline, &start, value);
    value = program_cost_value(search, start, program_judge(search, start, false, NULL));
    if (best != NULL && value >= least) continue;
    g_clear_pointer(&best, program_free);
    best = g_steal_pointer(&start);
    least = value;
  }
  for (int s = 0; s < program->stage_count && best != NULL; s++)
    program->stages[s].scenario->schedule = best->stages[s].scenario->schedule;
  return isfinite(least) || isfinite(program_judge(search, program, false, error).cycles);
}
