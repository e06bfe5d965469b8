#include "machine/dma.h"

#include "machine/recorder.h"
#include "machine/staging.h"
#include "machine/variation.h"

struct Command {
  GList node;
  Core *core;
  int array;
  Buffer *buffer;
  Ticks issued, setup, latency;
  Ticks setup_ends;              // TICKS_NEVER until a channel has taken it
  bool takes_slot, returns_slot; // of pinned memory: a staged transfer's first command, and its last
  Ticks staging;
  Flow flow;
  int64_t step, number, bytes; // for a recording; the step does not count those that its core has skipped
  Command *next_spare;
};

// Commands in order of issue, with the channels that serve them.
typedef struct {
  DmaEngine *dma;
  GQueue commands; // those in service, then those that wait
  GList *next;     // the first that waits
  Signal signal;
} Queue;

// After those of the two directions.
enum { BOARD_QUEUE = DIRECTIONS, QUEUES };

struct DmaEngine {
  Machine *machine;
  Queue queues[QUEUES];
  bool one_queue;  // for both directions
  bool arbitrated; // commands go through `requests`
  GQueue requests; // by time of issue, then by core
  int64_t held, limit;
  bool changed, closed;
  Signal signal;
};

static void enqueue(DmaEngine *dma, Command *command) {
  const bool on_board = dma->machine->plan->scenario->kernel.arrays[command->array].on_board;
  Queue *queue = &dma->queues[on_board ? BOARD_QUEUE : dma->one_queue ? 0 : (int)command->flow.direction];
  g_queue_push_tail_link(&queue->commands, &command->node);
  if (queue->next == NULL) queue->next = &command->node;
  dma->held++;
  signal_raise(&queue->signal);
}

static void call_arbiter(DmaEngine *dma) {
  dma->changed = true;
  signal_raise(&dma->signal);
}

static void complete(Queue *queue, Command *command) {
  DmaEngine *dma = queue->dma;
  Core *core = command->core;
  Buffer *buffer = command->buffer;
  const Ticks completed = engine_now() + command->latency;
  buffer->ready = MAX(buffer->ready, completed);
  buffer->pending--;
  g_queue_unlink(&queue->commands, &command->node);
  dma->held--;
  if (command->returns_slot) staging_return_slot(core, command->array, completed, command->staging);
  command->next_spare = dma->machine->spare_commands;
  dma->machine->spare_commands = command;
  if (buffer->pending == 0 && core->awaited == buffer) signal_raise(&core->signal);
  if (dma->requests.length > 0) call_arbiter(dma);
}

static void record(const Command *command) {
  const Span span = {.kind = command->flow.direction == DIRECTION_GET ? SPAN_GET : SPAN_PUT,
                     .array = command->array,
                     .step = command->step + command->core->skipped_steps,
                     .command = command->number,
                     .bytes = command->bytes};
  recorder_add(command->core, span, command->setup_ends - command->setup, command->setup_ends, engine_now());
}

static void run_channel(void *data) {
  Queue *queue = data;
  const bool recorded = queue->dma->machine->recording != NULL;
  Signal moved = {0};
  while (queue->next != NULL || !queue->dma->closed) {
    if (queue->next == NULL) {
      signal_wait(&queue->signal);
      continue;
    }
    Command *command = queue->next->data;
    queue->next = queue->next->next;
    if (command->takes_slot) staging_take_slot(command->core, command->array);
    const Ticks now = engine_now();
    command->setup_ends = MAX(command->issued, now) + command->setup;
    if (recorded) recorder_expect(command->core, command->setup_ends - command->setup);
    engine_sleep_until(command->setup_ends);
    command->flow.on_done = &moved;
    bus_carry(&queue->dma->machine->bus, &command->flow);
    if (recorded) record(command);
    complete(queue, command);
  }
}

// Waits until every request of a tick is in, so that their order does not depend on which actor SimGrid ran first.
static void run_arbiter(void *data) {
  DmaEngine *dma = data;
  while (!dma->closed) {
    if (!dma->changed) {
      signal_wait(&dma->signal);
      continue;
    }
    engine_await(INSTANT_ARBITRATE);
    dma->changed = false;
    int64_t admitted = MIN((int64_t)dma->requests.length, dma->limit - dma->held);
    GQueue batch = G_QUEUE_INIT;
    for (; admitted > 0; admitted--) g_queue_push_tail_link(&batch, g_queue_pop_head_link(&dma->requests));
    while (batch.length > 0) {
      Command *command = g_queue_pop_head_link(&batch)->data;
      Core *core = command->core;
      enqueue(dma, command);
      if (--core->unadmitted == 0 && dma->limit < INT64_MAX) signal_raise(&core->signal);
    }
  }
}

static void request(DmaEngine *dma, Command *command) {
  GList *before = dma->requests.tail;
  for (; before != NULL; before = before->prev) {
    const Command *other = before->data;
    if (other->issued < command->issued || other->core->number <= command->core->number) break;
  }
  g_queue_insert_after_link(&dma->requests, before, &command->node);
  command->core->unadmitted++;
  call_arbiter(dma);
}

void dma_await_admission(Core *core) {
  if (core->unadmitted == 0 || core->dma->limit == INT64_MAX) return;
  while (core->unadmitted > 0) signal_wait(&core->signal);
  core_spend_until(core, ACTIVITY_ISSUE, engine_now());
}

static Command *new_command(Machine *machine) {
  Command *command = machine->spare_commands;
  if (command == NULL) return machine_allocate(machine, sizeof *command);
  machine->spare_commands = command->next_spare;
  return command;
}

static Command *issue_command(Core *core, int array, const Cost *cost, double stretch, Buffer *buffer) {
  Machine *machine = core->machine;
  const Scenario *scenario = machine->plan->scenario;
  const Ticks issue = timebase_ticks(&machine->timebase, cost->issue);
  if (issue > 0) dma_await_admission(core);
  core_spend_until(core, ACTIVITY_ISSUE, core->time + issue);
  if (core->dma->arbitrated) engine_sleep_until(core->time);
  Command *command = new_command(machine);
  *command = (Command){.node = {.data = command},
                       .core = core,
                       .array = array,
                       .buffer = buffer,
                       .issued = core->time,
                       .setup = timebase_ticks(&machine->timebase, cost->setup * stretch),
                       .latency = timebase_ticks(&machine->timebase, cost->latency),
                       .setup_ends = TICKS_NEVER,
                       .flow = {.direction = scenario->kernel.arrays[array].direction,
                                .link = scenario->platform.cluster.link_per_byte > 0 ? &core->cluster->link : NULL,
                                .weight = core->weight,
                                .link_weight = core->link_weight}};
  bus_size_flow(&machine->bus, cost, stretch, &command->flow);
  buffer->pending++;
  return command;
}

void dma_issue(Core *core, int array, int64_t step, Transfer transfer, Buffer *buffer) {
  const Scenario *scenario = core->machine->plan->scenario;
  const Pieces pieces = cost_split(&scenario->platform.dma, transfer);
  const double stretch = variation_of_transfer(core, step, array);
  const int64_t count = pieces.full_count + pieces.rest_count;
  const int64_t simulated_step = step - core->skipped_steps;
  for (core->command = 0; core->command < count; core->command++) {
    const Array *moved = &scenario->kernel.arrays[array];
    const Transfer piece = cost_command(&pieces, core->command);
    const Cost cost = moved->on_board ? (Cost){.setup = scenario->platform.board_per_byte * (double)piece.bytes}
                                      : cost_of_transfer(&scenario->platform, moved->direction, piece);
    Command *command = issue_command(core, array, &cost, stretch, buffer);
    command->step = simulated_step;
    command->number = core->command;
    command->bytes = piece.bytes;
    if (core->streams != NULL) {
      command->takes_slot = core->command == 0;
      command->returns_slot = core->command == count - 1;
      command->staging = timebase_ticks(&core->machine->timebase, cost_of_staging(&scenario->platform, transfer));
    }
    (core->dma->arbitrated ? request : enqueue)(core->dma, command);
  }
}

DmaEngine *dma_start(Machine *machine) {
  const Dma *settings = &machine->plan->scenario->platform.dma;
  DmaEngine *dma = machine_allocate(machine, sizeof *dma);
  g_ptr_array_add(machine->engines, dma);
  dma->machine = machine;
  dma->one_queue = settings->shared_channels > 0 || settings->channels == 1;
  dma->arbitrated = settings->shared_channels > 0 || settings->queue > 0;
  dma->limit = settings->queue > 0 ? settings->queue : INT64_MAX;
  for (int direction = 0; direction < DIRECTIONS; direction++) {
    dma->queues[direction].dma = dma;
    int64_t channels = machine->plan->moved_bytes[direction] > 0;
    if (dma->one_queue) channels = direction == 0 ? MAX(settings->shared_channels, 1) : 0;
    for (; channels > 0; channels--) engine_spawn("channel", run_channel, &dma->queues[direction]);
  }
  dma->queues[BOARD_QUEUE].dma = dma;
  if (machine->plan->scenario->platform.board_per_byte > 0)
    engine_spawn("channel", run_channel, &dma->queues[BOARD_QUEUE]);
  if (dma->arbitrated) engine_spawn("arbiter", run_arbiter, dma);
  return dma;
}

void dma_close(DmaEngine *dma) {
  dma->closed = true;
  signal_raise(&dma->signal);
  for (Queue *queue = dma->queues; queue < dma->queues + QUEUES; queue++)
    while (queue->signal.waiting > 0) signal_raise(&queue->signal);
}

static void record_commands(const GQueue *commands, bool by_issue, State *state) {
  const Ticks now = engine_now();
  state_add(state, commands->length);
  for (const GList *node = commands->head; node != NULL; node = node->next) {
    const Command *command = node->data;
    const Grant *grant = &command->core->grants[command->array];
    const int64_t age = command->buffer - grant->slots - grant->oldest;
    state_add(state, command->core->number * MAX_ARRAYS + command->array);
    state_add(state, age < 0 ? age + grant->slot_count : age);
    state_add(state, (by_issue ? command->issued : MAX(command->issued, now)) - now);
    state_add(state, command->setup);
    state_add(state, command->staging * 4 + command->takes_slot * 2 + command->returns_slot);
    state_add(state, command->flow.work);
    state_add(state, command->setup_ends == TICKS_NEVER ? -1 : MAX(command->setup_ends, now) - now);
    bus_record_flow(&command->flow, state);
  }
}

void dma_record(const DmaEngine *dma, State *state) {
  record_commands(&dma->requests, true, state);
  for (int queue = 0; queue < QUEUES; queue++) record_commands(&dma->queues[queue].commands, false, state);
}
