#include "shortcuts/snapshot.h"

#include "machine/scratchpad.h"

#include <string.h>

typedef struct {
  Snapshot *snapshot;
  Arena *arena;
  Ticks now; // nothing more will happen before this
} Writer;

static void reserve(Snapshot *snapshot, size_t words, Arena *arena) {
  if (words <= snapshot->capacity) return;
  snapshot->capacity = MAX(128, 2 * words);
  snapshot->words =
      arena_grow(arena, snapshot->words, snapshot->length * sizeof(int64_t), snapshot->capacity * sizeof(int64_t));
}

static void add(const Writer *writer, int64_t word) {
  Snapshot *snapshot = writer->snapshot;
  reserve(snapshot, snapshot->length + 1, writer->arena);
  snapshot->words[snapshot->length++] = word;
}

// For a time from which something is free. How long ago that was makes no difference.
static void add_from(const Writer *writer, Ticks time) { add(writer, MAX(time, writer->now) - writer->now); }

static void add_tokens(const Writer *writer, const Tokens *tokens) {
  add(writer, tokens->ready + tokens->count);
  add_from(writer, tokens->taken);
  for (uint32_t age = 0; age < tokens->count; age++)
    if (*tokens_time(tokens, age) > writer->now) add_from(writer, *tokens_time(tokens, age));
  add(writer, -1);
}

static void add_ring(const Writer *writer, const Ring *ring) {
  add_tokens(writer, &ring->empty);
  add_tokens(writer, &ring->full);
}

static void add_buffer(const Writer *writer, const Buffer *buffer) {
  add(writer, buffer->pending);
  add_from(writer, buffer->ready);
}

static void add_command(const Writer *writer, const Command *command) {
  const Port *port = command->port;
  const Grant *grant = &port->core->streams[port->stream].grant;
  const int64_t age = port->hop == 0 ? command->buffer - grant->slots - grant->oldest : 0;
  add(writer, ((port->core->workers.worker * MAX_ARRAYS + port->stream) * 2 + command->opens) * 2 + command->closes);
  add(writer, age < 0 ? age + grant->slot_count : age);
  add(writer, command->setup);
  add(writer, command->flow.work);
  add(writer, command->bytes);
}

static void add_queue(const Writer *writer, const Queue *queue) {
  add_tokens(writer, &queue->channels);
  for (const Command *command = queue->first; command != NULL; command = command->next) {
    const Flow *flow = &command->flow;
    add_command(writer, command);
    if (flow->flow_class != NULL) {
      add(writer, flow_work_left(flow));
      add(writer, flow->flow_class->updated - writer->now);
    } else {
      add(writer, command->moves == TICKS_NEVER ? -1 : -2);
      add_from(writer, command->moves == TICKS_NEVER ? command->admitted : command->moves);
    }
  }
  add(writer, -1);
}

static void add_engine(const Writer *writer, const EngineState *engine) {
  for (int queue = 0; queue < (engine->one_queue ? 1 : DIRECTIONS); queue++) add_queue(writer, &engine->queues[queue]);
  if (engine->arbitrated) add_from(writer, engine->earliest);
  if (engine->limited) add_tokens(writer, &engine->room);
}

static void add_stream(const Writer *writer, const Core *core, const CoreStream *stream) {
  add(writer, stream->grant.live);
  for (int64_t age = 0; age < stream->grant.live; age++) {
    const Buffer *buffer = scratchpad_buffer(&stream->grant, age);
    add_buffer(writer, &(Buffer){buffer->pending, MAX(buffer->ready, core->time)});
  }
  for (const Port *port = stream->ports; port < stream->ports + stream->hop_count; port++) {
    if (port->source != NULL) add_ring(writer, port->source);
    if (port_looks_ahead(port)) add(writer, port->next_step - core->index);
  }
}

static void add_core(const Writer *writer, const Core *core) {
  add(writer, core->place);
  if (!core_is_running(core)) return;
  add(writer, (core->command * MAX_ARRAYS + core->turn) * 2 + (core->awaited != NULL));
  add(writer, core->opening);
  add(writer, core->time - writer->now);
  add_from(writer, MAX(core->admitted, core->time));
  add_buffer(writer, &core->outer_puts);
  for (const Command *command = core->request; command != NULL; command = command->next) {
    add_command(writer, command);
    add(writer, command->issued - writer->now);
  }
  add(writer, -1);
  if (core->lender != NULL) {
    add(writer, ((core->index - core->launch->cores->index) * 2 + core->lent) * 2 + core->owed);
    add_ring(writer, &core->halo);
  }
  for (int s = 0; s < core->launch->stage->stream_count; s++) add_stream(writer, core, &core->streams[s]);
}

void snapshot_take(Snapshot *snapshot, Launch *launch) {
  const Writer writer = {snapshot, &launch->arena, bus_settled(&launch->bus)};
  snapshot->length = 0;
  add_from(&writer, launch->bus.now);
  if (launch->bus.alarms_in_turn) add_from(&writer, launch->bus.alarmed + 1);
  for (int64_t c = 0; c < launch->core_count; c++) add_core(&writer, &launch->cores[c]);
  for (const EngineState *engine = launch->engines; engine != NULL; engine = engine->next) add_engine(&writer, engine);
}

bool snapshot_equal(const Snapshot *a, const Snapshot *b) {
  return a->length == b->length && memcmp(a->words, b->words, a->length * sizeof *a->words) == 0;
}

void snapshot_copy(Snapshot *to, const Snapshot *from, Arena *arena) {
  to->length = 0;
  reserve(to, from->length, arena);
  memcpy(to->words, from->words, from->length * sizeof *from->words);
  to->length = from->length;
}
