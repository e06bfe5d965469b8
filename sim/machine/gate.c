#include "machine/gate.h"

#include "machine/arbiter.h"
#include "schedule/precedence.h"

#include <string.h>

typedef struct {
  int64_t step, pending; // commands
  Ticks completed;       // this transfer and all before it
} Entry;

// The recent transfers of one port. Older ones completed too long ago to delay anything.
struct Completions {
  Entry *entries;
  size_t first, open, end, capacity; // `open` is the first that has not completed
  int64_t done;                      // the transfers of all steps before this have completed
  Gate *waiting;                     // a list
};

struct Gate {
  const Port *port;
  Command *first, *last;     // held
  int64_t step;              // whose transfer is held, or was the last to pass
  Ticks opens;               // as far as is known
  TransferId *prerequisites; // that the transfer may still wait for
  size_t count, capacity;
  Gate *next; // that waits for the same port
};

Gate *gate_new(Port *port) {
  Gate *gate = arena_new(&port->core->launch->arena, Gate, 1);
  *gate = (Gate){.port = port, .step = -1};
  return gate;
}

Completions *gate_completions_new(Launch *launch) { return arena_new(&launch->arena, Completions, 1); }

static void list_prerequisites(Gate *gate) {
  const Core *core = gate->port->core;
  Launch *launch = core->launch;
  GArray *listed = g_array_set_size(launch->prerequisites, 0);
  gate->step = gate->first->step;
  precedence_list(launch->stage->precedence,
                  (TransferId){core_stage_number(core), gate->port->stream, core->workers.worker, gate->step}, listed);
  if (listed->len > gate->capacity)
    gate->prerequisites = arena_new(&launch->arena, TransferId, gate->capacity = 2 * (size_t)listed->len);
  for (gate->count = 0; gate->count < listed->len; gate->count++)
    gate->prerequisites[gate->count] = g_array_index(listed, TransferId, gate->count);
}

// A get has its data once its innermost hop has completed, and a put is in place after its outermost.
static Completions *completions_of(const Launch *launch, TransferId transfer) {
  const CoreStream *stream = &launch->stages[transfer.stage].cores[transfer.worker].streams[transfer.array];
  return stream->ports[stream->ports->path.direction == DIRECTION_GET ? 0 : stream->hop_count - 1].completions;
}

static Ticks completed_by(const Completions *completions, int64_t step) {
  size_t low = completions->first, high = completions->open;
  while (low < high) {
    const size_t middle = low + (high - low) / 2;
    if (completions->entries[middle].step <= step)
      low = middle + 1;
    else
      high = middle;
  }
  return low > completions->first ? completions->entries[low - 1].completed : 0;
}

// Returns false if the gate must wait, and has joined the list of the port that it waits for.
static bool is_open(Gate *gate) {
  for (; gate->count > 0; gate->count--) {
    const TransferId awaited = gate->prerequisites[gate->count - 1];
    Completions *completions = completions_of(gate->port->core->launch, awaited);
    if (awaited.index >= completions->done) {
      gate->next = completions->waiting;
      completions->waiting = gate;
      return false;
    }
    const Ticks completed = completed_by(completions, awaited.index);
    gate->opens = MAX(gate->opens, completed);
  }
  return true;
}

static void let_through(Gate *gate) {
  while (gate->first != NULL) {
    if (gate->first->step != gate->step) list_prerequisites(gate);
    if (!is_open(gate)) return;
    Command *command = gate->first;
    gate->first = command->next;
    if (gate->opens > command->issued && command->buffer != NULL) command->buffer->released = gate->opens;
    command->issued = MAX(command->issued, gate->opens);
    arbiter_submit(command);
  }
}

void gate_submit(Command *command) {
  Gate *gate = command->port->gate;
  const bool was_empty = gate->first == NULL;
  command->next = NULL;
  *(was_empty ? &gate->first : &gate->last->next) = command;
  gate->last = command;
  if (was_empty) let_through(gate);
}

// No command is issued more than the bus's lookahead before its present.
static void make_room(Completions *completions, Launch *launch) {
  const Ticks long_ago = launch->bus.now - 2 * (MAX(launch->bus.lookahead, 0) + 1);
  while (completions->first + 1 < completions->open && completions->entries[completions->first].completed < long_ago)
    completions->first++;
  const size_t count = completions->end - completions->first;
  Entry *entries = completions->entries;
  if (2 * count >= completions->capacity)
    completions->entries = arena_new(&launch->arena, Entry, completions->capacity = 4 * count + 4);
  if (count > 0) memmove(completions->entries, entries + completions->first, count * sizeof *entries);
  completions->open -= completions->first;
  completions->first = 0;
  completions->end = count;
}

void gate_record_issued(const Port *port, int64_t step, int64_t commands) {
  Completions *completions = port->completions;
  if (completions->end == completions->capacity) make_room(completions, port->core->launch);
  completions->entries[completions->end++] = (Entry){step, commands, 0};
}

static void advance(Completions *completions) {
  Entry *entries = completions->entries;
  for (; completions->open < completions->end && entries[completions->open].pending == 0; completions->open++) {
    Entry *entry = &entries[completions->open];
    if (completions->open > completions->first) entry->completed = MAX(entry->completed, entry[-1].completed);
    completions->done = entry->step + 1;
  }
  for (Gate *gate = g_steal_pointer(&completions->waiting), *next; gate != NULL; gate = next) {
    next = gate->next;
    let_through(gate);
  }
}

void gate_record_omitted(const Port *port, int64_t step, Ticks time) {
  gate_record_issued(port, step, 0);
  port->completions->entries[port->completions->end - 1].completed = time;
  advance(port->completions);
}

void gate_record_completed(const Command *command, Ticks time) {
  Completions *completions = command->port->completions;
  Entry *entry = &completions->entries[completions->open];
  while (entry->step != command->step) entry++;
  entry->completed = MAX(entry->completed, time);
  if (--entry->pending == 0) advance(completions);
}
