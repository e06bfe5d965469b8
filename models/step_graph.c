// A worker with many steps is sampled in evenly spaced runs. Each run has two slices of its nest, such as rows of
// tiles. Under a long time loop each of the first few time steps is sampled so, and the later ones follow their pace.
#include "models/step_graph.h"

#include "base/count.h"
#include "models/arithmetic.h"
#include "models/demand.h"

enum { SAMPLES_OF_A_WORKER = 96, SAMPLES_OF_A_PLAN = 1024, LEAST_RUNS = 3, LEAST_SLICE = 2, LONGEST_SLICE = 16 };
enum { SAMPLED_TIME_STEPS = 4 };

typedef struct {
  const Precedence *precedence;
  StepGraph graph;
  GPtrArray **sampled; // for each stage and each of its workers, an array of the numbers of its nodes
} Builder;

static int64_t samples_of_a_worker(int64_t workers) { return MAX(SAMPLES_OF_A_WORKER, SAMPLES_OF_A_PLAN / workers); }

int64_t step_graph_size(int64_t workers, int64_t steps) { return MIN(steps, samples_of_a_worker(workers) * workers); }

// A worker's steps in one tile of the innermost time loop, or all of them.
static int64_t time_step_of(const Plan *plan, const Share *share) {
  if (share->part != NULL && share->part->irregular) return share->part->tiles * plan->steps_per_tile;
  for (int level = share->level_count - 1; level >= 0; level--)
    if ((plan->outer_loops >> share->levels[level].loop & 1U) != 0) return share->levels[level].span;
  return share->steps;
}

static int64_t slice_of(const Share *share) {
  int64_t slice = 1;
  for (int level = share->level_count - 1; level >= 0 && share->levels[level].span <= LONGEST_SLICE; level--)
    slice = share->levels[level].span;
  return share->part != NULL && share->part->irregular ? 1 : slice;
}

// The step after this one in a sample of so many steps. Sets whether this one lies past the first slice of its run.
static int64_t next_among(int64_t steps, int64_t samples, int64_t slice, int64_t index, bool *settled) {
  const int64_t runs = MAX(LEAST_RUNS, samples / (2 * slice)), slices = count_divide_up(steps, slice);
  *settled = true;
  if (slices <= 2 * runs + 1) return index + 1;
  // The first run is a slice longer, since a worker's first steps are like no others.
  const int64_t at = index / slice - 1, run = count_chunk_of(slices - 3, runs - 1, CLAMP(at, 0, slices - 4));
  const int64_t start = at >= slices - 3 ? slices - 3 : count_chunk_start(slices - 3, runs - 1, run);
  *settled = at > start;
  if (at >= slices - 3 || index + 1 < (start + 3) * slice) return index + 1;
  return (count_chunk_start(slices - 3, runs - 1, run + 1) + 1) * slice;
}

// Sets the node's `gap`, `settled` and `period`.
static void find_gap(const Precedence *precedence, StepNode *node) {
  const Plan *plan = precedence_plan(precedence, node->step.stage);
  const Share *share = precedence_share(precedence, node->step.stage, node->step.worker);
  const int64_t samples = samples_of_a_worker(plan->workers), time_step = time_step_of(plan, share);
  const int64_t sampled = MIN(share->steps / time_step, MAX(SAMPLED_TIME_STEPS, samples / time_step));
  const int64_t index = node->step.index % time_step, slice = count_round_up(LEAST_SLICE, slice_of(share));
  node->gap = next_among(time_step, samples / sampled, slice, index, &node->settled) - index - 1;
  if (node->step.index + 1 < sampled * time_step) return;
  node->gap = share->steps - node->step.index - 1;
  node->period = sampled / 2 * time_step;
}

static int64_t next(StepId step, void *context) {
  const Builder *builder = context;
  const GArray *own = builder->sampled[step.stage]->pdata[step.worker];
  return step.index + 1 + step_graph_node(&builder->graph, g_array_index(own, guint, own->len - 1))->gap;
}

typedef struct {
  const Precedence *precedence;
  int stage;
  double weight;
  StepLoad *load;
} Sum;

static void add_cost(Cost *sum, const Cost *cost, double times) {
  sum->commands = MAX(sum->commands, cost->commands);
  sum->issue += times * cost->issue;
  sum->setup += times * cost->setup;
  sum->channel += times * cost->channel;
  sum->bytes += times * cost->bytes;
  sum->bus_bytes += times * cost->bus_bytes;
  sum->bus_least += times * cost->bus_least;
  sum->latency = larger(sum->latency, cost->latency);
}

static void add_steps(const Step *step, int64_t count, void *context) {
  const Sum *sum = context;
  const Plan *plan = precedence_plan(sum->precedence, sum->stage);
  const double times = sum->weight * (double)count;
  StepLoad *load = sum->load;
  load->compute += times * (step->compute_cycles + step->sharing_cycles + step->summing_cycles);
  load->begins_tile = step->begins_tile;
  for (int a = 0; a < plan->scenario->kernel.array_count; a++) {
    if (step->moved[a].bytes == 0) continue;
    const Array *array = &plan->scenario->kernel.arrays[a];
    const bool waits = precedence_waits(sum->precedence, sum->stage, a);
    Cost cost = demand_cost(plan, a, step->moved[a]);
    // The host cannot stage a transfer ahead of time if that must wait.
    if (waits && array->home == HOME_MEMORY && cost_is_staged(&plan->scenario->platform))
      cost.latency += cost_of_staging(&plan->scenario->platform, step->moved[a]);
    add_cost(&load->moved[array->direction][array->home][waits], &cost, times);
    if (plan->arrays[a].multicast_loops != 0)
      load->multicast += times * cost_of_multicast(&plan->scenario->platform, step->moved[a]);
  }
}

static Edge edge_to(const Builder *builder, TransferId awaited) {
  const GArray *sampled = builder->sampled[awaited.stage]->pdata[awaited.worker];
  const guint *node = (const guint *)sampled->data;
  for (guint count = sampled->len; count > 1; count -= count / 2)
    if (step_graph_node(&builder->graph, node[count / 2])->step.index <= awaited.index) node += count / 2;
  return (Edge){*node, awaited.index - step_graph_node(&builder->graph, *node)->step.index,
                precedence_plan(builder->precedence, awaited.stage)->arrays[awaited.array].direction};
}

static void add_node(StepId id, GArray *const awaited[DIRECTIONS], void *context) {
  Builder *builder = context;
  const Plan *plan = precedence_plan(builder->precedence, id.stage);
  const Share *share = precedence_share(builder->precedence, id.stage, id.worker);
  GArray *own = builder->sampled[id.stage]->pdata[id.worker];
  StepNode node = {.step = id,
                   .previous = own->len > 0 ? g_array_index(own, guint, own->len - 1) : NO_NODE,
                   .first_edge = builder->graph.edges->len};
  find_gap(builder->precedence, &node);
  Step step;
  plan_step(plan, share, id.index, &step);
  add_steps(&step, 1, &(Sum){builder->precedence, id.stage, 1, &node.load});
  // Tiles dealt round-robin give every worker a fair sample of the stretch that they span.
  const int64_t first = share->first + (id.index + 1) * share->stride, positions = node.gap * share->stride;
  if (node.gap > 0)
    plan_tally(plan, share, first, first + positions, add_steps,
               &(Sum){builder->precedence, id.stage, 1 / (double)positions, &node.gap_load});
  for (int d = 0; d < DIRECTIONS; d++)
    for (; node.edges[d] < awaited[d]->len; node.edges[d]++) {
      const Edge edge = edge_to(builder, g_array_index(awaited[d], TransferId, node.edges[d]));
      g_array_append_val(builder->graph.edges, edge);
    }
  g_array_append_val(own, builder->graph.nodes->len);
  g_array_append_val(builder->graph.nodes, node);
}

StepGraph step_graph_sample(const Precedence *precedence) {
  g_autoptr(GPtrArray) stages = g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref);
  int64_t size = 0;
  for (int stage = 0; stage < precedence_stages(precedence); stage++) {
    const Plan *plan = precedence_plan(precedence, stage);
    GPtrArray *workers = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
    while (workers->len < plan->workers) g_ptr_array_add(workers, g_array_new(FALSE, FALSE, sizeof(guint)));
    g_ptr_array_add(stages, workers);
    size += step_graph_size(plan->workers, plan->steps);
  }
  Builder builder = {
      precedence,
      {g_array_sized_new(FALSE, FALSE, sizeof(StepNode), (guint)size), g_array_new(FALSE, FALSE, sizeof(Edge))},
      (GPtrArray **)stages->pdata};
  step_walk(precedence, &(StepWalk){next, add_node, &builder});
  return builder.graph;
}

void step_graph_clear(StepGraph *graph) {
  g_array_unref(graph->nodes);
  g_array_unref(graph->edges);
}
