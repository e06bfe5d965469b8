#include "support/tiled_execution.h"

#include "schedule/locate.h"
#include "schedule/storage.h"
#include "support/nest_execution.h"

// A get or a put.
typedef struct {
  GHashTable *values;
  int64_t number; // of a get's step, or of a put's tile
  int64_t index;  // of its step
  bool is_put, moved, is_moving;
} Command;

typedef struct Worker Worker;

// The stages that run at once.
typedef struct {
  const Precedence *precedence; // or NULL
  Worker **stages;
  uint64_t *memory;
  GRand *random;
  bool deadlocked;
} Chip;

struct Worker {
  Chip *chip;
  const Plan *plan;
  const Kernel *last; // if the plan has producers, the kernel that they are fused into
  int stage;
  int64_t number;
  Share share;
  int64_t index, tile, tile_start; // the last is the index of the tile's first step
  bool is_in_step;
  int64_t issued[MAX_ARRAYS];     // the steps whose transfers have been issued or left out
  GQueue commands[MAX_ARRAYS];    // issued, and not yet waited for
  GHashTable *inputs[MAX_ARRAYS]; // of the step in hand
  GHashTable *computed, *fetched; // in the output tile in hand; of a resident array, all that it has computed
  GHashTable *sums;               // that cores have handed over, where they split a reduction
  GHashTable *multicast;          // what the first get of each element brought, for the cores that share it
  GHashTable *produced[MAX_PRODUCERS];
};

static void run_step(Worker *worker);
static void issue_gets(Worker *worker);
static bool move_data(Worker *worker, int a, Command *command, bool forces);

// Whether the transfer and those before it have moved their data. If `forces`, they are made to.
static bool has_moved(Chip *chip, TransferId transfer, bool forces) {
  Worker *worker = &chip->stages[transfer.stage][transfer.worker];
  while (forces && worker->issued[transfer.array] <= transfer.index && !worker->is_in_step && !chip->deadlocked) {
    issue_gets(worker);
    if (worker->issued[transfer.array] <= transfer.index) run_step(worker);
  }
  bool moved = worker->issued[transfer.array] > transfer.index;
  chip->deadlocked |= forces && !moved;
  for (guint n = 0; moved && n < worker->commands[transfer.array].length; n++) {
    Command *command = g_queue_peek_nth(&worker->commands[transfer.array], n);
    if (command->index > transfer.index || command->moved) continue;
    moved = forces && move_data(worker, transfer.array, command, true);
    n = G_MAXUINT; // the queue may have changed
  }
  return moved;
}

static void poison(Worker *worker, int a, int64_t index);

static uint64_t fetch(Worker *worker, int a, int element) {
  const uint64_t value = worker->chip->memory[element];
  if (worker->plan->arrays[a].multicast_loops == 0) return value;
  if (worker->share.part->receives >> a & 1U) return values_get(worker->multicast, element, value);
  values_set(worker->multicast, element, value);
  return value;
}

// A transfer moves its data as early as its prerequisites allow, or as late as anything waits for it.
static bool move_data(Worker *worker, int a, Command *command, bool forces) {
  Chip *chip = worker->chip;
  if (command->moved) return true;
  g_autoptr(GArray) awaited = g_array_new(FALSE, FALSE, sizeof(TransferId));
  const TransferId own = {worker->stage, a, worker->number, command->index};
  if (chip->precedence != NULL) precedence_list(chip->precedence, own, awaited);
  chip->deadlocked |= command->is_moving;
  command->is_moving = true;
  bool may_move = !chip->deadlocked;
  for (guint t = 0; t < awaited->len && may_move; t++)
    may_move = has_moved(chip, g_array_index(awaited, TransferId, t), forces);
  command->is_moving = false;
  if (!may_move) return false;
  if (chip->precedence != NULL && precedence_replaced(chip->precedence, own) != NO_TILE)
    poison(worker, a, precedence_replaced(chip->precedence, own));
  GHashTableIter each;
  void *element, *value;
  g_hash_table_iter_init(&each, command->values);
  while (g_hash_table_iter_next(&each, &element, &value))
    if (command->is_put)
      chip->memory[GPOINTER_TO_INT(element)] = GPOINTER_TO_SIZE(value);
    else
      g_hash_table_iter_replace(&each, GSIZE_TO_POINTER(fetch(worker, a, GPOINTER_TO_INT(element))));
  return command->moved = true;
}

static void issue(Worker *worker, int a, Command command) {
  if (g_rand_boolean(worker->chip->random)) move_data(worker, a, &command, false);
  g_queue_push_tail(&worker->commands[a], g_memdup2(&command, sizeof command));
}

// Waits for the array's oldest command, and returns its buffer.
static GHashTable *await(Worker *worker, int a) {
  move_data(worker, a, g_queue_peek_head(&worker->commands[a]), true);
  g_autofree Command *command = g_queue_pop_head(&worker->commands[a]);
  return command->values;
}

static Work work_of(const Worker *worker, int64_t index) {
  Location at;
  locate(worker->plan, &worker->share, worker->share.first + index * worker->share.stride, &at);
  return at.work;
}

static Box box_of(const Worker *worker, int64_t index, int a) {
  const Work work = work_of(worker, index);
  Box box;
  box_of_clipped(&worker->plan->scenario->kernel, a, &work.tile, work.clip, &box);
  return box;
}

static bool hands_over(const Worker *worker) { return worker->share.part != NULL && worker->share.part->hands_over; }

static GHashTable *buffer_for(const Array *array, const Box *box, uint64_t value) {
  g_autoptr(GArray) elements = g_array_new(FALSE, FALSE, sizeof(int));
  list_box(array, box, elements);
  GHashTable *values = values_new();
  for (guint e = 0; e < elements->len; e++) values_set(values, g_array_index(elements, int, e), value);
  return values;
}

static void poison(Worker *worker, int a, int64_t index) {
  const Box box = box_of(worker, index, a);
  g_autoptr(GArray) elements = g_array_new(FALSE, FALSE, sizeof(int));
  list_box(&worker->plan->scenario->kernel.arrays[a], &box, elements);
  for (guint e = 0; e < elements->len; e++) worker->chip->memory[g_array_index(elements, int, e)] = POISON;
}

static void issue_get(Worker *worker, int a, int64_t index) {
  Step step;
  plan_step(worker->plan, &worker->share, index, &step);
  if ((step.renewed >> a & 1U) == 0) return;
  // A buffer of sums that nothing is fetched into starts from zero.
  const bool cleared = worker->plan->arrays[a].holds_sums && step.moved[a].bytes == 0;
  const Box box = box_of(worker, index, a);
  GHashTable *values = buffer_for(&worker->plan->scenario->kernel.arrays[a], &box, cleared ? 0 : POISON);
  issue(worker, a, (Command){.values = values, .number = index, .index = index, .moved = cleared});
}

// Those that the step in hand begins with.
static void issue_gets(Worker *worker) {
  for (int a = 0; a < worker->plan->scenario->kernel.array_count; a++) {
    const ArrayPlan *array = &worker->plan->arrays[a];
    for (; array->direction == DIRECTION_GET &&
           worker->issued[a] < MIN(worker->index + array->depth, worker->share.steps);
         worker->issued[a]++)
      issue_get(worker, a, worker->issued[a]);
  }
}

// A core holds a copy of its own, which no other core's writes reach.
static void read_resident(Worker *worker, int a) {
  const Kernel *kernel = &worker->plan->scenario->kernel;
  const Box box = box_of(worker, worker->index, a);
  if (worker->inputs[a] != NULL) g_hash_table_unref(worker->inputs[a]);
  worker->inputs[a] = buffer_for(&kernel->arrays[a], &box, 0);
  if (hands_over(worker) && find_written(kernel, kernel->arrays[a].name) != NULL) return;
  GHashTableIter each;
  void *element;
  g_hash_table_iter_init(&each, worker->inputs[a]);
  while (g_hash_table_iter_next(&each, &element, NULL))
    g_hash_table_iter_replace(&each, GSIZE_TO_POINTER(initial_value(GPOINTER_TO_INT(element))));
}

static bool is_resident(const Worker *worker, int element) {
  const char name[] = {(char)('A' + element / (EXECUTION_SIDE * EXECUTION_SIDE)), '\0'};
  return find_written(&worker->plan->scenario->kernel, name)->home == HOME_SCRATCHPAD;
}

// Forgets what an output tile has computed, once it has been put or handed over.
static gboolean retire(void *key, void *value, void *context) {
  const Worker *worker = context;
  const int element = GPOINTER_TO_INT(key);
  const bool resident = is_resident(worker, element);
  if (resident && worker->index < worker->share.steps) return false;
  const uint64_t total = values_get(worker->sums, element, 0) + GPOINTER_TO_SIZE(value);
  if (hands_over(worker))
    values_set(worker->sums, element, total);
  else if (resident)
    worker->chip->memory[element] = total;
  return true;
}

// What is shared with the step before comes from that step's buffer, and not from memory.
static void receive_get(Worker *worker, int a, const Step *step) {
  GHashTable *before = worker->inputs[a];
  worker->inputs[a] = await(worker, a);
  GHashTableIter each;
  void *element, *value;
  g_hash_table_iter_init(&each, worker->inputs[a]);
  while ((step->reused >> a & 1U) != 0 && worker->share.stride == 1 && g_hash_table_iter_next(&each, &element, &value))
    g_hash_table_iter_replace(&each,
                              GSIZE_TO_POINTER(values_get(before, GPOINTER_TO_INT(element), GPOINTER_TO_SIZE(value))));
  if (before != NULL) g_hash_table_unref(before);
}

static void await_puts(Worker *worker, int a, int64_t last_tile) {
  const Command *oldest;
  while ((oldest = g_queue_peek_head(&worker->commands[a])) != NULL && oldest->number <= last_tile)
    g_hash_table_unref(await(worker, a));
}

// The put's box is the one around the boxes of all the tile's steps.
static void issue_put(Worker *worker, int a, int64_t first_index) {
  const Array *array = &worker->plan->scenario->kernel.arrays[a];
  Box box = box_of(worker, worker->index, a);
  for (int64_t index = first_index; index < worker->index; index++) {
    const Box other = box_of(worker, index, a);
    box_join(array, &box, &other);
  }
  GHashTable *values = buffer_for(array, &box, POISON);
  GHashTableIter each;
  void *key;
  g_hash_table_iter_init(&each, values);
  while (g_hash_table_iter_next(&each, &key, NULL)) {
    const int element = GPOINTER_TO_INT(key);
    const uint64_t value = values_get(array->is_recomputed ? worker->fetched : worker->computed, element,
                                      values_get(worker->fetched, element, POISON));
    g_hash_table_iter_replace(&each, GSIZE_TO_POINTER(value + values_get(worker->sums, element, 0)));
  }
  issue(worker, a, (Command){.values = values, .number = worker->tile, .index = worker->index, .is_put = true});
}

static void remember(void *element, void *value, void *fetched) { g_hash_table_insert(fetched, element, value); }

// Whether the element lies in one of the step's buffers for what the producers compute.
static bool has_room_for(const Kernel *kernel, const Tile *tile, int element) {
  g_autoptr(GArray) elements = g_array_new(FALSE, FALSE, sizeof(int));
  for (int a = 0; a < kernel->scratch_count + kernel->array_count; a++) {
    const Array *array = a < kernel->scratch_count ? &kernel->scratch[a] : &kernel->arrays[a - kernel->scratch_count];
    Box box;
    box_of_tile(kernel, array, tile, &box);
    if (a < kernel->scratch_count || array->is_recomputed) list_box(array, &box, elements);
  }
  for (guint e = 0; e < elements->len; e++)
    if (g_array_index(elements, int, e) == element) return true;
  return false;
}

// Each stage sees only the step's input buffers and what the stages before it have left in the scratchpad.
static void compute_fused(Worker *worker, const Step *step, const Tile *tile) {
  const Kernel *kernel = &worker->plan->scenario->kernel;
  g_autoptr(GHashTable) local = values_new();
  GHashTable *inputs[MAX_ARRAYS];
  for (int a = 0; a < MAX_ARRAYS; a++) inputs[a] = local;
  for (int a = 0; a < kernel->array_count; a++)
    if (kernel->arrays[a].direction == DIRECTION_GET) g_hash_table_foreach(worker->inputs[a], remember, local);
  for (int p = 0; p < kernel->producer_count; p++) {
    const Producer *producer = &kernel->producers[p];
    Tile own = tile_of_nest(producer->kernel);
    Box box;
    box_of_tile(kernel, &producer->iterations, tile, &box);
    storage_clip(&producer->iterations, &box);
    for (int d = 0; d < producer->iterations.dimensions; d++) {
      own.first[producer->loops[d]] = box.low[d];
      own.size[producer->loops[d]] = box.extent[d];
    }
    if (worker->produced[p] == NULL) worker->produced[p] = values_new();
    if (step->produced[p] > 0 || step->begins_tile) g_hash_table_remove_all(worker->produced[p]);
    if (step->produced[p] > 0) execute_tile(producer->kernel, producer->kernel, &own, inputs, worker->produced[p]);
    GHashTableIter each;
    void *element, *value;
    g_hash_table_iter_init(&each, worker->produced[p]);
    while (g_hash_table_iter_next(&each, &element, &value))
      if (has_room_for(kernel, tile, GPOINTER_TO_INT(element))) g_hash_table_insert(local, element, value);
  }
  g_hash_table_foreach(local, remember, worker->fetched);
  for (int a = 0; a < kernel->array_count; a++)
    if (kernel->arrays[a].is_reload && step->begins_tile)
      g_hash_table_foreach(worker->inputs[a], remember, worker->computed);
  execute_tile(worker->last, worker->last, tile, inputs, worker->computed);
}

static void compute_step(Worker *worker, const Step *step) {
  const Plan *plan = worker->plan;
  const Work work = work_of(worker, worker->index);
  if (plan->scenario->kernel.producer_count > 0)
    compute_fused(worker, step, &work.tile);
  else
    execute_tile(&plan->given->kernel, &plan->scenario->kernel, &work.tile, worker->inputs, worker->computed);
}

// The core's program of docs/timing.md, for one step.
static void run_step(Worker *worker) {
  const Plan *plan = worker->plan;
  const Kernel *kernel = &plan->scenario->kernel;
  Step step;
  plan_step(plan, &worker->share, worker->index, &step);
  issue_gets(worker);
  worker->is_in_step = true;
  if (step.begins_tile) {
    g_hash_table_foreach_remove(worker->computed, retire, worker);
    g_hash_table_remove_all(worker->fetched);
    worker->tile_start = worker->index;
  }
  for (int a = 0; a < kernel->array_count; a++) {
    if (kernel->arrays[a].direction != DIRECTION_GET) continue;
    if ((step.renewed >> a & 1U) != 0) receive_get(worker, a, &step);
    if (plan->arrays[a].resident) read_resident(worker, a);
    g_hash_table_foreach(worker->inputs[a], remember, worker->fetched);
  }
  for (int a = 0; a < kernel->array_count && step.begins_tile; a++)
    if (kernel->arrays[a].direction == DIRECTION_PUT) await_puts(worker, a, worker->tile - plan->arrays[a].depth);
  compute_step(worker, &step);
  for (int a = 0; a < kernel->array_count; a++) {
    if (kernel->arrays[a].direction == DIRECTION_PUT && step.ends_tile && step.moved[a].bytes > 0)
      issue_put(worker, a, worker->tile_start);
    worker->issued[a] += kernel->arrays[a].direction == DIRECTION_PUT;
  }
  for (int a = 0; a < kernel->array_count; a++)
    if (kernel->arrays[a].direction == DIRECTION_PUT && plan->arrays[a].depth == 1) await_puts(worker, a, worker->tile);
  worker->is_in_step = false;
  worker->tile += step.ends_tile;
  worker->index++;
}

static void finish(Worker *worker) {
  for (int a = 0; a < worker->plan->scenario->kernel.array_count; a++) {
    await_puts(worker, a, INT64_MAX);
    if (worker->inputs[a] != NULL) g_hash_table_unref(worker->inputs[a]);
  }
  g_hash_table_foreach_remove(worker->computed, retire, worker);
  g_hash_table_unref(worker->computed);
  g_hash_table_unref(worker->fetched);
  for (int p = 0; p < MAX_PRODUCERS; p++) g_clear_pointer(&worker->produced[p], g_hash_table_unref);
}

static bool has_steps(const Worker *worker) { return worker->index < worker->share.steps; }

// One worker may run for long before another begins, as after a slow launch.
static void run_at_random(GPtrArray *workers, GRand *random) {
  const double switching = g_rand_boolean(random) ? 1 : 0.02;
  for (guint at = workers->len - 1; workers->len > 0;) {
    if (g_rand_double(random) < switching || at >= workers->len) at = g_rand_int_range(random, 0, (gint32)workers->len);
    if (has_steps(workers->pdata[at]))
      run_step(workers->pdata[at]);
    else
      g_ptr_array_remove_index(workers, at);
  }
}

// Those that hand their sums over put nothing, and so can run first.
bool run_tiled(const Plan *const *plans, const Kernel *const *lasts, int count, const Precedence *precedence,
               GRand *random, uint64_t *memory) {
  g_autoptr(GPtrArray) stages = g_ptr_array_new_with_free_func(g_free), running = g_ptr_array_new();
  g_autoptr(GHashTable) sums = values_new();
  for (int s = 0; s < count; s++) g_ptr_array_add(stages, g_new(Worker, plans[s]->workers));
  Chip chip = {.precedence = precedence, .stages = (Worker **)stages->pdata, .random = random};
  chip.memory = memory;
  g_autoptr(GPtrArray) multicasts = g_ptr_array_new_with_free_func((GDestroyNotify)g_hash_table_unref);
  for (int s = 0; s < count; s++) g_ptr_array_add(multicasts, values_new());
  for (int s = 0; s < count; s++)
    for (int64_t w = 0; w < plans[s]->workers; w++)
      chip.stages[s][w] = (Worker){&chip,
                                   plans[s],
                                   lasts[s],
                                   s,
                                   w,
                                   plan_share(plans[s], w),
                                   .computed = values_new(),
                                   .fetched = values_new(),
                                   .sums = sums,
                                   .multicast = multicasts->pdata[s]};
  for (int s = 0; s < count; s++)
    for (Worker *worker = chip.stages[s]; worker < chip.stages[s] + plans[s]->workers; worker++) {
      while (hands_over(worker) && has_steps(worker)) run_step(worker);
      if (hands_over(worker))
        finish(worker);
      else
        g_ptr_array_add(running, worker);
    }
  g_autoptr(GPtrArray) unfinished = g_ptr_array_copy(running, NULL, NULL);
  run_at_random(unfinished, random);
  for (guint w = running->len; w-- > 0;) finish(running->pdata[w]);
  return !chip.deadlocked;
}
