#include "shortcuts/snapshot.h"

#include "machine/scratchpad.h"

// Goes through a launch's state, and either writes its words down or compares them.
typedef struct {
  Snapshot *written;
  const Snapshot *compared;
  size_t place;
  bool differs;
  Arena *arena;
  Ticks now; // nothing more will happen before this
} Walk;

static void add(Walk *walk, int64_t word) {
  Snapshot *snapshot = walk->written;
  if (snapshot == NULL) {
    walk->differs =
        walk->differs || walk->place == walk->compared->length || walk->compared->words[walk->place++] != word;
    return;
  }
  if (snapshot->length == snapshot->capacity) {
    snapshot->capacity = MAX(128, 2 * snapshot->capacity);
    snapshot->words =
        arena_grow(walk->arena, snapshot->words, snapshot->length * sizeof word, snapshot->capacity * sizeof word);
  }
  snapshot->words[snapshot->length++] = word;
}

// For a time from which something is free. How long ago that was makes no difference.
static void add_from(Walk *walk, Ticks time) { add(walk, MAX(time, walk->now) - walk->now); }

static void add_tokens(Walk *walk, const Tokens *tokens) {
  add(walk, tokens->ready + tokens->count);
  add_from(walk, tokens->taken);
  for (uint32_t age = tokens->count; age > 0 && *tokens_time(tokens, age - 1) > walk->now; age--)
    add_from(walk, *tokens_time(tokens, age - 1));
  add(walk, -1);
}

static void add_ring(Walk *walk, const Ring *ring) {
  add_tokens(walk, &ring->empty);
  add_tokens(walk, &ring->full);
}

static void add_buffer(Walk *walk, const Buffer *buffer) {
  add(walk, buffer->pending);
  add_from(walk, buffer->ready);
}

static void add_command(Walk *walk, const Command *command) {
  const Port *port = command->port;
  const Grant *grant = &port->core->streams[port->stream].grant;
  const int64_t age = port->hop == 0 ? command->buffer - grant->slots - grant->oldest : 0;
  add(walk, ((port->core->workers.worker * MAX_ARRAYS + port->stream) * 2 + command->opens) * 2 + command->closes);
  add(walk, age < 0 ? age + grant->slot_count : age);
  add(walk, command->setup);
  add(walk, command->flow.work);
  add(walk, command->bytes);
  add(walk, command->flow.repeats.count);
  if (command->flow.repeats.count > 0) add_from(walk, command->flow.repeats.issued);
  if (port->multicast != NULL) add(walk, command->last_loops);
}

static void add_queue(Walk *walk, const Queue *queue) {
  add_tokens(walk, &queue->channels);
  for (const Command *command = queue->first; command != NULL; command = command->next) {
    const Flow *flow = &command->flow;
    add_command(walk, command);
    if (flow->flow_class != NULL) {
      add(walk, flow_work_left(flow));
      add(walk, flow->flow_class->updated - walk->now);
    } else {
      add(walk, command->moves == TICKS_NEVER ? -1 : -2);
      add_from(walk, command->moves == TICKS_NEVER ? command->admitted : flow->done.time);
    }
  }
  add(walk, -1);
}

static void add_engine(Walk *walk, const EngineState *engine) {
  for (int queue = 0; queue < (engine->one_queue ? 1 : DIRECTIONS); queue++) add_queue(walk, &engine->queues[queue]);
  if (engine->arbitrated) add_from(walk, engine->earliest);
  if (engine->limited) add_tokens(walk, &engine->room);
}

static void add_stream(Walk *walk, const Core *core, const CoreStream *stream) {
  add(walk, stream->grant.live);
  for (int64_t age = 0; age < stream->grant.live; age++) {
    const Buffer *buffer = scratchpad_buffer(&stream->grant, age);
    add_buffer(walk, &(Buffer){.pending = buffer->pending, .ready = MAX(buffer->ready, core->time)});
  }
  for (const Port *port = stream->ports; port < stream->ports + stream->hop_count; port++) {
    if (port->source != NULL) add_ring(walk, port->source);
    if (port_looks_ahead(port)) add(walk, port->next_step - core->index);
  }
  if (stream->multicast == NULL) return;
  if (stream->receives)
    add_tokens(walk, &stream->room);
  else
    add_ring(walk, stream->multicast->port.source);
}

static void add_core(Walk *walk, const Core *core) {
  add(walk, core->place);
  if (core->adder != NULL) add_ring(walk, &core->sums);
  if (!core_is_running(core)) return;
  add(walk, (core->command * MAX_ARRAYS + core->turn) * 2 + (core->awaited != NULL));
  add(walk, core->opening);
  add(walk, core->time - walk->now);
  add_from(walk, MAX(core->admitted, core->time));
  add_buffer(walk, &core->outer_puts);
  for (const Command *command = core->requester->first; command != NULL; command = command->next) {
    add_command(walk, command);
    add(walk, command->issued - walk->now);
  }
  add(walk, -1);
  if (core->lender != NULL) {
    add(walk, ((core->index - core->launch->cores->index) * 2 + core->lent) * 2 + core->owed);
    add_ring(walk, &core->halo);
  }
  for (int s = 0; s < core->stage->stream_count; s++) add_stream(walk, core, &core->streams[s]);
}

static void add_launch(Walk *walk, Launch *launch) {
  walk->arena = &launch->arena;
  walk->now = launch->bus.now;
  for (int64_t c = 0; c < launch->core_count && !walk->differs; c++) add_core(walk, &launch->cores[c]);
  for (const EngineState *engine = launch->engines; engine != NULL && !walk->differs; engine = engine->next)
    add_engine(walk, engine);
}

void snapshot_take(Snapshot *snapshot, Launch *launch) {
  snapshot->length = 0;
  add_launch(&(Walk){.written = snapshot}, launch);
}

bool snapshot_matches(const Snapshot *snapshot, Launch *launch) {
  Walk walk = {.compared = snapshot};
  add_launch(&walk, launch);
  return !walk.differs && walk.place == snapshot->length;
}
