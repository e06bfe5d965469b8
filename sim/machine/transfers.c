#include "machine/transfers.h"

#include "machine/activity.h"
#include "machine/dma.h"
#include "machine/gate.h"
#include "machine/multicast.h"
#include "machine/queue.h"
#include "machine/scratchpad.h"
#include "machine/step_cache.h"

// Whether the core has another stream of that direction to deal with at its place.
static bool has_turn(Core *core, Direction direction) {
  if (core->turn < core->stage->stream_counts[direction]) return true;
  core->turn = 0;
  return false;
}

// A core stands still while a limited queue has no room for what it has issued.
static bool await_admission(Core *core) {
  if (!core->queue_is_limited) return true;
  if (core->requester->first != NULL) return core_block(core, core->requester);
  core_spend_until(core, SPAN_ISSUE, NO_ARRAY, core->admitted);
  return true;
}

static bool await_buffer(Core *core, const Buffer *buffer, SpanKind kind, int stream) {
  if (!await_admission(core)) return false;
  if (buffer->pending > 0) return core_block(core, buffer);
  if (buffer->released > core->time) core_spend_until(core, SPAN_TILE_WAIT, stream, buffer->released);
  core_spend_until(core, kind, stream, buffer->ready);
  return true;
}

void transfers_start_prefetching(Core *core) {
  for (; has_turn(core, DIRECTION_GET); core->turn++) {
    CoreStream *stream = &core->streams[core_stream(core, DIRECTION_GET)];
    for (int h = 1; h < stream->hop_count; h++) dma_prefetch(&stream->ports[h], core->time);
  }
}

// The commands of the first hop, for the stream's newest buffer.
static bool issue_commands(Core *core, CoreStream *stream, const TransferCost *transfer, int64_t step) {
  Buffer *buffer = scratchpad_buffer(&stream->grant, stream->grant.live - 1);
  for (; core->command < transfer->commands; core->command++) {
    const CommandCost *cost = step_command(transfer, core->command);
    if (cost->issue > 0) {
      if (!await_admission(core)) return false;
      core_spend_until(core, SPAN_ISSUE, NO_ARRAY, core->time + cost->issue);
    }
    dma_issue(stream->ports, transfer, step, core->command, buffer, core->time);
    core->has_issued = true;
    if (cost->repeats > 0) core_spend_until(core, SPAN_ISSUE, NO_ARRAY, core->time + cost->repeats * cost->issue);
  }
  core->command = -1;
  return true;
}

// A receiver issues nothing. It only says that it has room.
static void offer_room(Core *core, CoreStream *stream) {
  scratchpad_buffer(&stream->grant, stream->grant.live - 1)->pending++;
  tokens_give(&stream->room, &core->launch->arena, core->time);
  core->has_issued = true;
  if (multicast_waits_for(stream->multicast, core)) queue_serve(stream->multicast->port.queue);
}

static bool issue_get(Core *core, int s, const CostedStep *step, int64_t index) {
  CoreStream *stream = &core->streams[s];
  const TransferCost *transfer = step->streams[s].hops;
  const bool is_shared = stream->multicast != NULL && transfer->commands > 0;
  if (core->command < 0) {
    if (is_shared && !await_admission(core)) return false;
    scratchpad_claim(core, s, step->streams[s].box_bytes);
    if (is_shared && stream->receives) {
      offer_room(core, stream);
      return true;
    }
    core->command = 0;
  }
  if (!issue_commands(core, stream, transfer, index)) return false;
  if (is_shared)
    dma_issue_multicast(&stream->multicast->port, step, index,
                        scratchpad_buffer(&stream->grant, stream->grant.live - 1), core->time);
  return true;
}

bool transfers_issue_gets(Core *core) {
  const bool in_prologue = core->place == PLACE_PROLOGUE;
  for (; has_turn(core, DIRECTION_GET); core->turn++) {
    const int s = core_stream(core, DIRECTION_GET);
    CoreStream *stream = &core->streams[s];
    const int64_t index = in_prologue ? core->opening : core->index + stream->depth - 1;
    if (index >= core->share.steps || (in_prologue && index >= stream->depth - 1)) continue;
    const CostedStep *step = step_at(core, stream->ports[0].cursor, index);
    if (step_renews(step, s) && !issue_get(core, s, step, index)) return false;
    if (stream->ports->completions != NULL && step->streams[s].hops->commands == 0)
      gate_record_omitted(stream->ports, index, core->time);
  }
  return true;
}

void transfers_release_inputs(Core *core, const CostedStep *step) {
  for (; has_turn(core, DIRECTION_GET); core->turn++)
    if (step_renews(step, core_stream(core, DIRECTION_GET))) scratchpad_release(core, core_stream(core, DIRECTION_GET));
}

bool transfers_await_gets(Core *core, const CostedStep *step) {
  if (!await_admission(core)) return false;
  for (; has_turn(core, DIRECTION_GET); core->turn++) {
    const int s = core_stream(core, DIRECTION_GET);
    if (step_renews(step, s) && !await_buffer(core, scratchpad_buffer(&core->streams[s].grant, 0), SPAN_GET_WAIT, s))
      return false;
  }
  return true;
}

static bool retire_oldest_put(Core *core, int stream) {
  if (!await_buffer(core, scratchpad_buffer(&core->streams[stream].grant, 0), SPAN_PUT_WAIT, stream)) return false;
  scratchpad_release(core, stream);
  return true;
}

bool transfers_claim_outputs(Core *core, const CostedStep *step) {
  for (; has_turn(core, DIRECTION_PUT); core->turn++) {
    const int s = core_stream(core, DIRECTION_PUT);
    if (!step_renews(step, s)) continue;
    if (core->streams[s].grant.live == core->streams[s].depth && !retire_oldest_put(core, s)) return false;
    scratchpad_claim(core, s, step->streams[s].box_bytes);
  }
  return true;
}

bool transfers_issue_puts(Core *core, const CostedStep *step) {
  for (; has_turn(core, DIRECTION_PUT); core->turn++) {
    const int s = core_stream(core, DIRECTION_PUT);
    CoreStream *stream = &core->streams[s];
    core->command = MAX(core->command, 0);
    if (!issue_commands(core, stream, step->streams[s].hops, core->index)) return false;
    for (int h = 1; h < stream->hop_count; h++)
      dma_issue_all(&stream->ports[h], &step->streams[s].hops[h], core->index, &core->outer_puts, core->time);
  }
  return true;
}

bool transfers_await_puts(Core *core, bool all) {
  for (; has_turn(core, DIRECTION_PUT); core->turn++) {
    const int s = core_stream(core, DIRECTION_PUT);
    while ((all || core->streams[s].depth == 1) && core->streams[s].grant.live > 0)
      if (!retire_oldest_put(core, s)) return false;
  }
  return !all || await_buffer(core, &core->outer_puts, SPAN_PUT_WAIT, NO_ARRAY);
}
