#include "machine/step_cache.h"

#include "topology/hop_cost.h"

static void cost_command_on(const Launch *launch, const Stream *stream, const Hop *hop, const Transfer *command,
                            CommandCost *costed) {
  const Timebase *timebase = &launch->timebase;
  const HopCost cost = hop_cost(hop, stream->direction, command, stream->unit_bytes);
  // On no link, nothing can change the data's rate, and so their time counts as setup.
  const double setup = hop->path_length > 0 ? cost.setup : hop_cost_alone(hop, &cost);
  *costed = (CommandCost){.issue = timebase_ticks(timebase, cost.issue),
                          .setup = timebase_ticks(timebase, setup),
                          .latency = timebase_ticks(timebase, cost.latency),
                          .bytes = command->bytes,
                          .merged = 1,
                          .setup_cycles = setup};
  if (hop->path_length == 0) return;
  const double bytes = costed->link_bytes = cost.uses[0].bytes;
  costed->work = timebase_round(bytes * timebase->work_per_byte[hop->path[0] - launch->machine->topology->links]);
  costed->demand.channel = cost.channel / bytes;
  for (int l = 0; l < hop->path_length; l++) {
    costed->demand.bytes[l] = cost.uses[l].bytes / bytes;
    costed->demand.least[l] = cost.uses[l].least / bytes;
  }
}

// Keeps a box of many lines cheap to simulate. Equal commands on a private channel become one, whose flow the bus
// repeats by itself. If they need no issue and no setup they leave no gap, and are then a single flow.
static void join_commands(const Launch *launch, const Hop *hop, TransferCost *cost) {
  CommandCost *full = &cost->full;
  const int64_t count = cost->pieces.full_count;
  if (count < 2 || cost->pieces.rest_count > 1 || !hop_is_private(hop)) return;
  if (full->issue == 0 && full->setup_cycles == 0) {
    full->merged = count;
    full->work *= count;
    full->bytes *= count;
    full->link_bytes *= (double)count;
  } else if (full->work > 0 && hop->engine->variation == 0 && !launch->group.every_event &&
             launch->stage->precedence == NULL && launch->machine->options->recording == NULL) {
    full->repeats = count - 1;
  } else {
    return;
  }
  cost->pieces.full_count = 1;
}

static void cost_transfer(const Launch *launch, const Stream *stream, const Hop *hop, Transfer transfer,
                          TransferCost *cost) {
  const Pieces *pieces = &cost->pieces;
  cost->pieces = hop_split(hop, stream->direction, transfer);
  if (pieces->full_count > 0) cost_command_on(launch, stream, hop, &pieces->full, &cost->full);
  if (pieces->rest_count > 0) cost_command_on(launch, stream, hop, &pieces->rest, &cost->rest);
  join_commands(launch, hop, cost);
  cost->commands = pieces->full_count + pieces->rest_count;
}

static void cost_step(const Core *core, int64_t index, unsigned shape, CostedStep *costed) {
  const Launch *launch = core->launch;
  const Stage *stage = core->stage;
  const Platform *platform = &stage->plan->scenario->platform;
  Step step;
  plan_step(stage->plan, &core->share, index, &step);
  costed->compute_cycles = stage->inner_count > 0 ? 0 : step.compute_cycles;
  costed->compute = timebase_ticks(&launch->timebase, costed->compute_cycles);
  const double least = costed->compute_cycles * (1 - platform->variation.compute);
  costed->least_compute = MAX(timebase_ticks(&launch->timebase, least) - 1, 0);
  costed->halo = timebase_ticks(&launch->timebase, stage_halo_cycles(stage, step.shared_bytes));
  costed->take_sums =
      step.sum_bytes > 0 ? timebase_ticks(&launch->timebase, cost_of_taking(platform, step.sum_bytes)) : 0;
  costed->last_loops = step.last_loops;
  costed->has_halo = step.shared_bytes > 0;
  costed->begins_tile = step.begins_tile;
  costed->ends_tile = step.ends_tile;
  costed->renewed = step.renewed;
  costed->shape = shape;
  for (int s = 0; s < stage->stream_count; s++) {
    const Stream *stream = &stage->streams[s];
    costed->streams[s].box_bytes = step.box_bytes[s];
    if (stream->multicast_loops != 0)
      costed->streams[s].multicast = timebase_ticks(&launch->timebase, cost_of_multicast(platform, step.moved[s]));
    for (int h = 0; h < stream->hop_count; h++)
      cost_transfer(launch, stream, &stream->hops[h], step.moved[s], &costed->streams[s].hops[h]);
  }
}

static CostedStep *new_step(const Core *core) {
  return arena_allocate(&core->launch->arena,
                        sizeof(CostedStep) + (size_t)core->stage->stream_count * sizeof(struct StreamCost));
}

void step_cache_seek(const Core *core, StepCursor *cursor, int64_t index) {
  const Share *share = &core->share;
  const StepRun run = plan_step_run(core->plan, share, index);
  cursor->first = index;
  cursor->end = index + MAX(run.steps, 1);
  if (run.steps == 0) {
    if (cursor->own == NULL) cursor->own = new_step(core);
    cost_step(core, index, 0, cursor->own);
    cursor->step = cursor->own;
    return;
  }
  // There are at most 2^16 workers, 2^16 cores in a team, and 2^30 kinds of step.
  const uint64_t worker_kind = (uint64_t)(share->part != NULL ? share->part->like : 0) << 17 | (uint64_t)share->team;
  void *key = GSIZE_TO_POINTER(worker_kind << 30 | run.kind);
  cursor->step = g_hash_table_lookup(core_launched_stage(core)->costed_steps, key);
  if (cursor->step != NULL) return;
  CostedStep *step = new_step(core);
  cost_step(core, index, run.shape, step);
  g_hash_table_insert(core_launched_stage(core)->costed_steps, key, step);
  cursor->step = step;
}
