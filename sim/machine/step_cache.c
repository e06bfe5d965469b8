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

static void cost_transfer(const Launch *launch, const Stream *stream, const Hop *hop, Transfer transfer,
                          TransferCost *cost) {
  const Pieces *pieces = &cost->pieces;
  cost->pieces = hop_split(hop, stream->direction, transfer);
  cost->commands = pieces->full_count + pieces->rest_count;
  if (pieces->full_count > 0) cost_command_on(launch, stream, hop, &pieces->full, &cost->full);
  if (pieces->rest_count > 0) cost_command_on(launch, stream, hop, &pieces->rest, &cost->rest);
}

static void cost_step(const Launch *launch, const Share *share, int64_t index, unsigned shape, CostedStep *costed) {
  const Stage *stage = launch->stage;
  Step step;
  plan_step(stage->plan, share, index, &step);
  costed->compute_cycles = stage->inner_count > 0 ? 0 : step.compute_cycles;
  costed->compute = timebase_ticks(&launch->timebase, costed->compute_cycles);
  const double least = costed->compute_cycles * (1 - stage->plan->scenario->platform.variation.compute);
  costed->least_compute = MAX(timebase_ticks(&launch->timebase, least) - 1, 0);
  costed->halo = timebase_ticks(&launch->timebase, stage_halo_cycles(stage, step.shared_bytes));
  costed->has_halo = step.shared_bytes > 0;
  costed->begins_tile = step.begins_tile;
  costed->ends_tile = step.ends_tile;
  costed->renewed = step.renewed;
  costed->shape = shape;
  for (int s = 0; s < stage->stream_count; s++) {
    const Stream *stream = &stage->streams[s];
    costed->streams[s].box_bytes = step.box_bytes[s];
    for (int h = 0; h < stream->hop_count; h++)
      cost_transfer(launch, stream, &stream->hops[h], step.moved[s], &costed->streams[s].hops[h]);
  }
}

static CostedStep *new_step(Launch *launch) {
  return arena_allocate(&launch->arena,
                        sizeof(CostedStep) + (size_t)launch->stage->stream_count * sizeof(struct StreamCost));
}

void step_cache_seek(Launch *launch, const Share *share, StepCursor *cursor, int64_t index) {
  const StepRun run = plan_step_run(launch->plan, share, index);
  cursor->first = index;
  cursor->end = index + MAX(run.steps, 1);
  if (run.steps == 0) {
    if (cursor->own == NULL) cursor->own = new_step(launch);
    cost_step(launch, share, index, 0, cursor->own);
    cursor->step = cursor->own;
    return;
  }
  void *key = GSIZE_TO_POINTER((uint64_t)share->team << 32 | run.kind);
  cursor->step = g_hash_table_lookup(launch->costed_steps, key);
  if (cursor->step != NULL) return;
  CostedStep *step = new_step(launch);
  cost_step(launch, share, index, run.shape, step);
  g_hash_table_insert(launch->costed_steps, key, step);
  cursor->step = step;
}
