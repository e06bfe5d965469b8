// Writes out every core's program, and counts what it moves.
#include "support/brute_force.h"

#include "support/brute_capacity.h"
#include "support/brute_machine.h"
#include "support/brute_transfers.h"

#include <math.h>
#include <string.h>

// What a core knows of one array in one of its steps.
typedef struct {
  GPtrArray *ends; // the events that it waits for, to have the get's data or to be rid of the put's
  int64_t copied_bytes;
  Command *multicast; // with which it sends its get on
  bool awaited;       // its program so far has waited for the put
} Slot;

// At the end of a stay on a core that splits a reduction.
typedef struct {
  Event offered, taken;
} Handover;

typedef struct {
  const BruteShare *share;
  Core *core;
  Slot (*slots)[MAX_ARRAYS];
  Handover *handovers;
} Worker;

typedef struct {
  const BruteJob *job;
  const Scenario *scenario;
  Worker *workers;
  GPtrArray *blocks, *lists; // to be freed
  GHashTable *fetched[MAX_ARRAYS];
  BruteForce result;
} Writer;

static void *keep(GPtrArray *owner, void *thing) {
  g_ptr_array_add(owner, thing);
  return thing;
}

static void emit(Worker *worker, Instruction instruction) { g_array_append_val(worker->core->program, instruction); }

static void emit_waits(Worker *worker, Slot *slot) {
  for (guint e = 0; slot->ends != NULL && e < slot->ends->len; e++) emit(worker, (Instruction){slot->ends->pdata[e]});
  slot->awaited = true;
}

static Command *emit_command(Writer *writer, Worker *worker, int channel, Time issue, Command filled) {
  Command *command = keep(writer->blocks, g_memdup2(&filled, sizeof filled));
  command->issued.at = command->completed.at = command->moves_from = INFINITY;
  g_queue_push_tail(&worker->core->channels[channel].commands, command);
  emit(worker, (Instruction){.cycles = issue, .caused = &command->issued});
  return command;
}

static bool uses_loop(const Kernel *kernel, const Array *array, int loop) {
  const Index *index = array->reference_count > 0 ? &kernel->references[array->first_reference] : array->index;
  for (int n = 0; n < MAX(array->reference_count, 1) * array->dimensions; n++)
    if (index[n].low.per_loop[loop] != 0 || index[n].high.per_loop[loop] != 0) return true;
  return false;
}

// The first of the cores that share the worker's gets of the array, or NULL if it shares them with none.
static Worker *sender_of(const Writer *writer, const Worker *worker, int a) {
  const Kernel *kernel = &writer->scenario->kernel;
  if (writer->scenario->schedule.multicast == MULTICAST_OFF || writer->scenario->schedule.grid[0] == 0 ||
      kernel->arrays[a].direction == DIRECTION_PUT || writer->job->holds_sums[a])
    return NULL;
  int64_t group = 1, sender = 0;
  for (int loop = 0; loop < kernel->loop_count; loop++) {
    const bool used = uses_loop(kernel, &kernel->arrays[a], loop);
    group *= used ? 1 : writer->job->grid[loop];
    sender = sender * writer->job->grid[loop] + (used ? worker->share->position[loop] : 0);
  }
  return group > 1 ? &writer->workers[sender] : NULL;
}

// The sender's step that has the same place in its chunks.
static int64_t matching_step(const Writer *writer, const Worker *sender, const Worker *worker, int64_t step) {
  for (int64_t match = 0;; match++) {
    bool same = true;
    for (int loop = 0; loop < writer->scenario->kernel.loop_count; loop++)
      same &= brute_visit(sender->share, match)->step->place[loop] - sender->share->first_place[loop] ==
              brute_visit(worker->share, step)->step->place[loop] - worker->share->first_place[loop];
    if (same) return match;
  }
}

static void emit_offer(Writer *writer, Worker *worker, Command *multicast, const GArray *pieces, Slot *slot) {
  g_assert(multicast != NULL);
  Event *offer = keep(writer->blocks, g_memdup2(&(Event){INFINITY}, sizeof(Event)));
  emit(worker, (Instruction){.caused = offer});
  g_ptr_array_add(multicast->awaited, offer);
  g_ptr_array_add(slot->ends, &multicast->completed);
  for (guint p = 0; p < pieces->len; p++) writer->result.multicast_bytes += g_array_index(pieces, BrutePiece, p).bytes;
}

static void emit_multicast(Writer *writer, Worker *worker, int a, const GArray *pieces, Slot *slot) {
  const Platform *platform = &writer->scenario->platform;
  Command multicast = {.setup = platform->network.synchronisation, .awaited = slot->ends};
  for (guint p = 0; p < pieces->len; p++)
    multicast.setup += fmaxl(platform->network.per_command,
                             (Time)platform->network.per_byte * g_array_index(pieces, BrutePiece, p).bytes);
  slot->multicast = emit_command(writer, worker, CHANNEL_OF_SENDER + a, 0, multicast);
  slot->ends = keep(writer->lists, g_ptr_array_new());
  g_ptr_array_add(slot->ends, &slot->multicast->completed);
}

static void emit_pieces(Writer *writer, Worker *worker, int a, bool sends, const GArray *pieces, Slot *slot) {
  const Platform *platform = &writer->scenario->platform;
  const Direction direction = writer->scenario->kernel.arrays[a].direction;
  const bool middle = writer->scenario->kernel.arrays[a].home == HOME_MIDDLE;
  const DmaCosts *costs = &platform->dma.costs[direction];
  const int channel =
      sends ? CHANNEL_OF_SENDER + a : 2 * middle + (platform->dma.channels == 2 && direction == DIRECTION_PUT);
  BruteTraffic *traffic = middle ? &writer->result.middle : &writer->result.off_chip;
  for (const BrutePiece *piece = (BrutePiece *)pieces->data; piece < (BrutePiece *)pieces->data + pieces->len;
       piece++) {
    const Command command = {.direction = direction,
                             .on_middle_link = middle,
                             .setup = (middle ? platform->middle.setup : costs->setup) +
                                      (Time)costs->per_line * piece->lines,
                             .least_per_byte = fmaxl(costs->per_byte, (Time)costs->per_command / piece->bytes),
                             .latency = middle ? 0 : costs->latency,
                             .bytes_left = piece->bytes};
    g_ptr_array_add(slot->ends, &emit_command(writer, worker, channel, costs->issue, command)->completed);
    traffic->bytes[direction] += piece->bytes;
    traffic->lines += piece->lines;
    traffic->commands++;
  }
}

// Gets of the sums of an array that is only written are not counted.
static void count_refetched(Writer *writer, int a, const BruteTransfer *transfer) {
  const Array *array = &writer->scenario->kernel.arrays[a];
  if (array->direction == DIRECTION_PUT || array->home != HOME_MEMORY || array->is_reload) return;
  while (a > 0 && strcmp(array[-1].name, array->name) == 0 && array[-1].direction == DIRECTION_GET) a--, array--;
  if (writer->fetched[a] == NULL) writer->fetched[a] = g_hash_table_new(NULL, NULL);
  const int64_t known = g_hash_table_size(writer->fetched[a]);
  const int64_t elements = brute_collect(array, &transfer->box, writer->fetched[a]);
  writer->result.refetched_bytes += (elements - (g_hash_table_size(writer->fetched[a]) - known)) * transfer->element;
}

// A get of spilt sums is safe only if the program has by then waited for the put that left them.
static void check_return(Writer *writer, const Worker *worker, int a, int64_t step) {
  const Kernel *kernel = &writer->scenario->kernel;
  int64_t left = step - 1;
  while (brute_visit(worker->share, left)->step->tile != brute_visit(worker->share, step)->step->tile) left--;
  writer->result.returns++;
  for (int put = 0; put < kernel->array_count; put++)
    if (kernel->arrays[put].direction == DIRECTION_PUT && strcmp(kernel->arrays[put].name, kernel->arrays[a].name) == 0)
      writer->result.early_returns += !worker->slots[left][put].awaited;
}

static void emit_transfer(Writer *writer, Worker *worker, int a, int64_t step) {
  if (step >= worker->share->visits->len) return;
  const BruteVisit *visit = brute_visit(worker->share, step);
  const BruteTransfer transfer = brute_transfer(writer->job, worker->share, visit, a);
  g_autoptr(GArray) pieces = transfer.pieces;
  Slot *slot = &worker->slots[step][a];
  slot->copied_bytes = transfer.copied_bytes;
  if (pieces->len == 0) return;
  slot->ends = keep(writer->lists, g_ptr_array_new());
  const Worker *sender = sender_of(writer, worker, a);
  if (sender != NULL && sender != worker) {
    emit_offer(writer, worker, sender->slots[matching_step(writer, sender, worker, step)][a].multicast, pieces, slot);
    return;
  }
  if (writer->job->holds_sums[a] && !visit->opens) check_return(writer, worker, a, step);
  count_refetched(writer, a, &transfer);
  emit_pieces(writer, worker, a, sender != NULL, pieces, slot);
  if (sender != NULL) emit_multicast(writer, worker, a, pieces, slot);
}

// It knows the operations that the random scenarios use.
static Time value_of(const Formula *formula, const int64_t *extents) {
  Time stack[MAX_FORMULA_ITEMS + 1] = {0}, *top = stack;
  for (const FormulaItem *item = formula->items; item < formula->items + formula->count; item++) {
    const FormulaOperation operation = item->operation;
    if (operation == FORMULA_NUMBER || operation == FORMULA_VARIABLE) {
      *++top = operation == FORMULA_NUMBER ? item->number : (Time)extents[item->variable];
    } else if (operation == FORMULA_CEIL) {
      *top = ceill(*top);
    } else {
      g_assert(top > stack + 1 &&
               (operation == FORMULA_ADD || operation == FORMULA_MULTIPLY || operation == FORMULA_DIVIDE));
      top--;
      *top = operation == FORMULA_ADD      ? top[0] + top[1]
             : operation == FORMULA_DIVIDE ? top[0] / top[1]
                                           : top[0] * top[1];
    }
  }
  return *top;
}

// Multiples are not for kernels with affine bounds.
static Time compute_cycles(const Scenario *scenario, const BruteStep *step) {
  const Kernel *kernel = &scenario->kernel;
  int64_t extents[MAX_LOOPS];
  Time iterations = step->iterations;
  for (int loop = 0; loop < kernel->loop_count; loop++) {
    for (extents[loop] = step->extent[loop]; extents[loop] % MAX(kernel->loops[loop].multiple, 1) != 0;)
      extents[loop]++;
    iterations = iterations / step->extent[loop] * extents[loop];
  }
  return scenario->platform.core.overhead + value_of(&kernel->compute_per_step, extents) + kernel->compute * iterations;
}

// The core that has the same output tiles, and that rank.
static Worker *find_rank(const Writer *writer, const Worker *worker, int64_t rank) {
  for (Worker *other = writer->workers; other < writer->workers + writer->job->cores; other++)
    if (other->share->rank == rank &&
        brute_visit(other->share, 0)->step->tile == brute_visit(worker->share, 0)->step->tile)
      return other;
  return NULL;
}

static void emit_sums(Writer *writer, Worker *worker, const BruteVisit *visit) {
  const Kernel *kernel = &writer->scenario->kernel;
  const Platform *platform = &writer->scenario->platform;
  const int64_t rank = worker->share->rank;
  int64_t bytes = 0;
  for (int a = 0; a < kernel->array_count; a++)
    if (kernel->arrays[a].direction == DIRECTION_PUT)
      bytes += brute_volume(&kernel->arrays[a], &visit->step->boxes[a]) * brute_local_element(&kernel->arrays[a]);
  const Worker *summand;
  for (int64_t distance = 1; (rank & distance) == 0 && (summand = find_rank(writer, worker, rank + distance)) != NULL;
       distance *= 2) {
    Handover *handover = &summand->handovers[visit->stay];
    writer->result.sum_bytes += bytes;
    emit(worker,
         (Instruction){&handover->offered, platform->network.synchronisation + (Time)platform->network.per_byte * bytes,
                       &handover->taken});
  }
  emit(worker, (Instruction){.caused = &worker->handovers[visit->stay].offered});
}

// Waits until the outputs have a free buffer for the stay that begins at the step.
static void emit_arrival(Writer *writer, Worker *worker, int64_t step) {
  const BruteJob *job = writer->job;
  const int64_t stay = brute_visit(worker->share, step)->stay;
  for (int a = 0; a < writer->scenario->kernel.array_count; a++) {
    if (writer->scenario->kernel.arrays[a].direction != DIRECTION_PUT) continue;
    for (int64_t earlier = 0; earlier < step; earlier++)
      if (brute_visit(worker->share, earlier)->stay == stay - job->depth[a])
        emit_waits(worker, &worker->slots[earlier][a]);
    if (worker->share->rank > 0 && stay >= job->buffers[a])
      emit(worker, (Instruction){&worker->handovers[stay - job->buffers[a]].taken});
  }
}

static void emit_departure(Writer *writer, Worker *worker, int64_t step) {
  const Kernel *kernel = &writer->scenario->kernel;
  emit_sums(writer, worker, brute_visit(worker->share, step));
  for (int a = 0; a < kernel->array_count; a++)
    if (kernel->arrays[a].direction == DIRECTION_PUT) emit_transfer(writer, worker, a, step);
  for (int a = 0; a < kernel->array_count; a++)
    if (kernel->arrays[a].direction == DIRECTION_PUT && writer->job->depth[a] == 1)
      emit_waits(worker, &worker->slots[step][a]);
}

static void emit_step(Writer *writer, Worker *worker, int64_t step) {
  const Kernel *kernel = &writer->scenario->kernel;
  const BruteVisit *visit = brute_visit(worker->share, step);
  int64_t copied = 0;
  for (int a = 0; a < kernel->array_count; a++)
    if (kernel->arrays[a].direction == DIRECTION_GET)
      emit_transfer(writer, worker, a, step + writer->job->depth[a] - 1);
  for (int a = 0; a < kernel->array_count; a++) {
    if (kernel->arrays[a].direction == DIRECTION_GET) emit_waits(worker, &worker->slots[step][a]);
    copied += worker->slots[step][a].copied_bytes;
  }
  if (copied > 0) emit(worker, (Instruction){.cycles = (Time)writer->scenario->platform.core.copy_per_byte * copied});
  writer->result.iterations += visit->step->iterations;
  if (visit->arrives) emit_arrival(writer, worker, step);
  emit(worker, (Instruction){.cycles = compute_cycles(writer->scenario, visit->step)});
  if (visit->leaves) emit_departure(writer, worker, step);
}

static void write_program(Writer *writer, Worker *worker) {
  const Kernel *kernel = &writer->scenario->kernel;
  const int64_t steps = worker->share->visits->len;
  for (int64_t step = 0; step < steps; step++)
    for (int a = 0; a < kernel->array_count; a++)
      if (kernel->arrays[a].direction == DIRECTION_GET && step <= writer->job->depth[a] - 2)
        emit_transfer(writer, worker, a, step);
  for (int64_t step = 0; step < steps; step++) emit_step(writer, worker, step);
}

static Worker prepare(Writer *writer, int64_t number, Core *core) {
  const Scenario *scenario = writer->scenario;
  Worker worker = {&writer->job->shares[number], core};
  worker.slots = keep(writer->blocks, g_malloc0_n(worker.share->visits->len, sizeof *worker.slots));
  worker.handovers = keep(writer->blocks, g_new(Handover, worker.share->stays));
  for (int64_t stay = 0; stay < worker.share->stays; stay++)
    worker.handovers[stay] = (Handover){{INFINITY}, {INFINITY}};
  core->program = g_array_new(FALSE, FALSE, sizeof(Instruction));
  const Time skew = scenario->platform.host.costs[DIRECTION_GET].skew.points[0].value;
  core->time = (scenario->platform.host.launch + skew / scenario->schedule.cores) * (number + 1);
  return worker;
}

BruteForce brute_force(const Scenario *given) {
  g_autoptr(BruteJob) job = brute_job_new(given);
  g_autoptr(GPtrArray) blocks = g_ptr_array_new_with_free_func(g_free);
  g_autoptr(GPtrArray) lists = g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref);
  g_autofree Core *cores = g_new0(Core, job->cores);
  g_autofree Worker *workers = g_new(Worker, job->cores);
  Writer writer = {job, &job->scenario, workers, blocks, lists};
  writer.result = (BruteForce){.tiles = job->all.tiles,
                               .steps = job->all.steps->len,
                               .active_cores = job->cores,
                               .scratchpad_bytes = brute_scratchpad_bytes(job),
                               .middle_bytes = brute_middle_bytes(job)};
  for (int64_t n = 0; n < job->cores; n++) workers[n] = prepare(&writer, n, &cores[n]);
  for (int64_t n = 0; n < job->cores; n++) write_program(&writer, &workers[n]);
  writer.result.makespan_cycles = brute_run(&given->platform, cores, job->cores);
  for (int64_t n = 0; n < job->cores; n++) g_array_unref(cores[n].program);
  for (int a = 0; a < MAX_ARRAYS; a++) g_clear_pointer(&writer.fetched[a], g_hash_table_unref);
  return writer.result;
}
