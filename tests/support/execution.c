#include "support/execution.h"

#include "base/mix.h"
#include "schedule/locate.h"

#include <string.h>

enum { ELEMENTS = EXECUTION_ARRAYS * EXECUTION_SIDE * EXECUTION_SIDE };
static const uint64_t POISON = 0xDEAD;

typedef struct {
  int64_t at[MAX_LOOPS];
} Iteration;

static int64_t value_of(const Affine *affine, const Iteration *iteration) {
  int64_t value = affine->constant;
  for (int loop = 0; loop < MAX_LOOPS; loop++) value += affine->per_loop[loop] * iteration->at[loop];
  return value;
}

static void list_from(const Kernel *kernel, const Tile *tile, int loop, Iteration *iteration, GArray *list) {
  if (loop == kernel->loop_count) {
    g_array_append_val(list, *iteration);
    return;
  }
  const Loop *bounds = &kernel->loops[loop];
  for (int64_t value = tile->first[loop]; value < tile->first[loop] + tile->size[loop]; value++) {
    iteration->at[loop] = value;
    if (!bounds->bounded ||
        (value >= value_of(&bounds->bounds.low, iteration) && value <= value_of(&bounds->bounds.high, iteration)))
      list_from(kernel, tile, loop + 1, iteration, list);
  }
}

static GArray *list_iterations(const Kernel *kernel, const Tile *tile) {
  GArray *list = g_array_new(FALSE, FALSE, sizeof(Iteration));
  list_from(kernel, tile, 0, &(Iteration){0}, list);
  return list;
}

static void list_box(const Array *array, const Box *box, GArray *elements) {
  const bool flat = array->dimensions == 1;
  for (int64_t row = box->low[0]; row < box->low[0] + box->extent[0]; row++)
    for (int64_t column = flat ? 0 : box->low[1]; column < (flat ? 1 : box->low[1] + box->extent[1]); column++) {
      const int64_t x = row + EXECUTION_MARGIN, y = column + EXECUTION_MARGIN;
      g_assert(x >= 0 && x < EXECUTION_SIDE && y >= 0 && y < EXECUTION_SIDE);
      const int element = (int)(((array->name[0] - 'A') * EXECUTION_SIDE + x) * EXECUTION_SIDE + y);
      g_array_append_val(elements, element);
    }
}

static GArray *list_touched(const Kernel *kernel, const Array *array, const Iteration *iteration) {
  GArray *elements = g_array_new(FALSE, FALSE, sizeof(int));
  const Index *index;
  for (int r = 0; (index = array_reference(kernel, array, r)) != NULL; r++) {
    Box box = {0};
    for (int d = 0; d < array->dimensions; d++) {
      box.low[d] = value_of(&index[d].low, iteration);
      box.extent[d] = value_of(&index[d].high, iteration) - box.low[d] + 1;
    }
    list_box(array, &box, elements);
  }
  return elements;
}

static const Array *find_written(const Kernel *kernel, const char *name) {
  for (const Array *array = kernel->arrays; array < kernel->arrays + kernel->array_count; array++)
    if (array->direction == DIRECTION_PUT && strcmp(array->name, name) == 0) return array;
  return NULL;
}

static bool is_read_where_written(const Kernel *kernel, const Array *read, const Array *write) {
  const Index *one, *other;
  for (int r = 0; (one = array_reference(kernel, read, r)) != NULL; r++) {
    bool found = false;
    for (int w = 0; (other = array_reference(kernel, write, w)) != NULL; w++)
      found |= memcmp(one, other, (size_t)read->dimensions * sizeof *one) == 0;
    if (!found) return false;
  }
  return true;
}

// A written array accumulates if it is not read. One that is read does so unless some array is read at other indices
// than it is written.
static bool accumulates(const Kernel *kernel, const char *name) {
  bool is_read = false, all_in_place = true;
  for (const Array *read = kernel->arrays; read < kernel->arrays + kernel->array_count; read++) {
    const Array *write = find_written(kernel, read->name);
    if (read->direction != DIRECTION_GET || write == NULL) continue;
    is_read |= strcmp(read->name, name) == 0;
    all_in_place &= is_read_where_written(kernel, read, write);
  }
  return find_written(kernel, name) != NULL && (!is_read || all_in_place);
}

// Some elements with their values: a buffer, or what a tile has computed.
static GHashTable *values_new(void) { return g_hash_table_new(NULL, NULL); }
static void values_set(GHashTable *values, int element, uint64_t value) {
  g_hash_table_insert(values, GINT_TO_POINTER(element), GSIZE_TO_POINTER(value));
}
static uint64_t values_get(GHashTable *values, int element, uint64_t otherwise) {
  void *value;
  return values != NULL && g_hash_table_lookup_extended(values, GINT_TO_POINTER(element), NULL, &value)
             ? GPOINTER_TO_SIZE(value)
             : otherwise;
}

// A read takes what has been `computed`, or else what the input of its own box holds.
static void execute(const Kernel *given, const Kernel *kernel, const Iteration *iteration, GHashTable *const *inputs,
                    GHashTable *computed) {
  uint64_t hash = MIX_STEP;
  for (int loop = 0; loop < kernel->loop_count; loop++) hash = mix(hash + (uint64_t)iteration->at[loop]);
  const uint64_t place = hash;
  for (int a = 0; a < kernel->array_count; a++) {
    const Array *array = &kernel->arrays[a];
    if (array->direction != DIRECTION_GET) continue;
    const bool is_sum = accumulates(given, array->name);
    g_autoptr(GArray) elements = list_touched(kernel, array, iteration);
    for (const int *element = (int *)elements->data; element < (int *)elements->data + elements->len; element++) {
      const uint64_t value = values_get(computed, *element, values_get(inputs[a], *element, POISON));
      if (is_sum)
        values_set(computed, *element, value);
      else
        hash += mix(value ^ place);
    }
  }
  for (const Array *array = kernel->arrays; array < kernel->arrays + kernel->array_count; array++) {
    if (array->direction != DIRECTION_PUT) continue;
    const bool is_sum = accumulates(given, array->name);
    g_autoptr(GArray) elements = list_touched(kernel, array, iteration);
    for (const int *element = (int *)elements->data; element < (int *)elements->data + elements->len; element++)
      values_set(computed, *element, (is_sum ? values_get(computed, *element, 0) : 0) + mix(hash + *element));
  }
}

static uint64_t initial_value(int element) { return mix((uint64_t)element + 1); }

// A get or a put.
typedef struct {
  GHashTable *values;
  int64_t number; // of a get's step, or of a put's tile
  bool is_put, moved;
} Command;

typedef struct {
  const Plan *plan;
  uint64_t *memory;
  GRand *random;
  Share share;
  int64_t index, tile, tile_start; // the last is the index of the tile's first step
  GQueue commands[MAX_ARRAYS];     // issued, and not yet waited for
  GHashTable *inputs[MAX_ARRAYS];  // of the step in hand
  GHashTable *computed, *fetched;  // in the output tile in hand; of a resident array, all that it has computed
  GHashTable *sums;                // that cores have handed over, where they split a reduction
} Worker;

static void move_data(Worker *worker, Command *command) {
  GHashTableIter each;
  void *element, *value;
  g_hash_table_iter_init(&each, command->values);
  while (!command->moved && g_hash_table_iter_next(&each, &element, &value))
    if (command->is_put)
      worker->memory[GPOINTER_TO_INT(element)] = GPOINTER_TO_SIZE(value);
    else
      g_hash_table_iter_replace(&each, GSIZE_TO_POINTER(worker->memory[GPOINTER_TO_INT(element)]));
  command->moved = true;
}

static void issue(Worker *worker, int a, Command command) {
  if (g_rand_boolean(worker->random)) move_data(worker, &command);
  g_queue_push_tail(&worker->commands[a], g_memdup2(&command, sizeof command));
}

// Waits for the array's oldest command, and returns its buffer.
static GHashTable *await(Worker *worker, int a) {
  g_autofree Command *command = g_queue_pop_head(&worker->commands[a]);
  move_data(worker, command);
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

static void issue_get(Worker *worker, int a, int64_t index) {
  if (index >= worker->share.steps) return;
  Step step;
  plan_step(worker->plan, &worker->share, index, &step);
  if ((step.renewed >> a & 1U) == 0) return;
  // A buffer of sums that nothing is fetched into starts from zero.
  const bool cleared = worker->plan->arrays[a].holds_sums && step.moved[a].bytes == 0;
  const Box box = box_of(worker, index, a);
  GHashTable *values = buffer_for(&worker->plan->scenario->kernel.arrays[a], &box, cleared ? 0 : POISON);
  issue(worker, a, (Command){.values = values, .number = index, .moved = cleared});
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
    worker->memory[element] = total;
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
    const uint64_t value = values_get(worker->computed, element, values_get(worker->fetched, element, POISON));
    g_hash_table_iter_replace(&each, GSIZE_TO_POINTER(value + values_get(worker->sums, element, 0)));
  }
  issue(worker, a, (Command){.values = values, .number = worker->tile, .is_put = true});
  if (worker->plan->arrays[a].depth == 1) await_puts(worker, a, worker->tile);
}

static void remember(void *element, void *value, void *fetched) { g_hash_table_insert(fetched, element, value); }

static void compute_step(Worker *worker) {
  const Plan *plan = worker->plan;
  const Work work = work_of(worker, worker->index);
  g_autoptr(GArray) iterations = list_iterations(&plan->scenario->kernel, &work.tile);
  for (guint i = 0; i < iterations->len; i++)
    execute(&plan->given->kernel, &plan->scenario->kernel, &g_array_index(iterations, Iteration, i), worker->inputs,
            worker->computed);
}

// The core's program of docs/timing.md, for one step.
static void run_step(Worker *worker) {
  const Plan *plan = worker->plan;
  const Kernel *kernel = &plan->scenario->kernel;
  Step step;
  plan_step(plan, &worker->share, worker->index, &step);
  if (step.begins_tile) {
    g_hash_table_foreach_remove(worker->computed, retire, worker);
    g_hash_table_remove_all(worker->fetched);
    worker->tile_start = worker->index;
  }
  for (int a = 0; a < kernel->array_count; a++) {
    if (kernel->arrays[a].direction != DIRECTION_GET) continue;
    for (int64_t ahead = worker->index == 0 ? 0 : plan->arrays[a].depth - 1; ahead < plan->arrays[a].depth; ahead++)
      issue_get(worker, a, worker->index + ahead);
    if ((step.renewed >> a & 1U) != 0) receive_get(worker, a, &step);
    if (plan->arrays[a].resident) read_resident(worker, a);
    g_hash_table_foreach(worker->inputs[a], remember, worker->fetched);
  }
  for (int a = 0; a < kernel->array_count && step.begins_tile; a++)
    if (kernel->arrays[a].direction == DIRECTION_PUT) await_puts(worker, a, worker->tile - plan->arrays[a].depth);
  compute_step(worker);
  for (int a = 0; a < kernel->array_count && step.ends_tile; a++)
    if (kernel->arrays[a].direction == DIRECTION_PUT && step.moved[a].bytes > 0)
      issue_put(worker, a, worker->tile_start);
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
}

// One worker may run for long before another begins, as after a slow launch. Those that hand their sums over put
// nothing, and so can run first.
static void run_tiled(const Plan *plan, uint32_t seed, uint64_t *memory) {
  g_autoptr(GRand) random = g_rand_new_with_seed(seed);
  const int64_t count = plan->workers;
  g_autofree Worker *workers = g_new0(Worker, count);
  g_autoptr(GHashTable) sums = values_new();
  int64_t step = 0;
  for (int64_t w = 0; w < count; w++) {
    workers[w] = (Worker){.plan = plan, .random = random, .share = plan_share(plan, w), .sums = sums};
    workers[w].memory = memory;
    workers[w].computed = values_new();
    workers[w].fetched = values_new();
    if (!hands_over(&workers[w])) continue;
    for (; workers[w].index < workers[w].share.steps; step++) run_step(&workers[w]);
    finish(&workers[w]);
  }
  const double switching = g_rand_boolean(random) ? 1 : 0.02;
  Worker *worker = &workers[count - 1];
  for (; step < plan->steps; step++) {
    if (g_rand_double(random) < switching) worker = &workers[g_rand_int_range(random, 0, (gint32)count)];
    while (worker->index == worker->share.steps) worker = worker > workers ? worker - 1 : &workers[count - 1];
    run_step(worker);
  }
  for (int64_t w = count; w-- > 0;)
    if (!hands_over(&workers[w])) finish(&workers[w]);
}

bool execution_agrees(const Plan *plan, uint32_t seed) {
  const Kernel *kernel = &plan->given->kernel;
  const Tile nest = tile_of_nest(kernel);
  g_autoptr(GArray) iterations = list_iterations(kernel, &nest);
  g_autoptr(GHashTable) touched = values_new(), computed = values_new();
  GHashTable *inputs[MAX_ARRAYS];
  for (int a = 0; a < kernel->array_count; a++) inputs[a] = touched;
  for (const Iteration *at = (Iteration *)iterations->data; at < (Iteration *)iterations->data + iterations->len;
       at++) {
    for (int a = 0; a < kernel->array_count; a++) {
      g_autoptr(GArray) elements = list_touched(kernel, &kernel->arrays[a], at);
      for (guint e = 0; e < elements->len; e++)
        values_set(touched, g_array_index(elements, int, e), initial_value(g_array_index(elements, int, e)));
    }
    execute(kernel, kernel, at, inputs, computed);
  }
  g_autofree uint64_t *memory = g_new(uint64_t, ELEMENTS);
  for (int element = 0; element < ELEMENTS; element++) memory[element] = initial_value(element);
  run_tiled(plan, seed, memory);
  // Under affine bounds, a put may cover elements that the nest never touches.
  for (int element = 0; element < ELEMENTS; element++)
    if (memory[element] != values_get(computed, element, initial_value(element)) &&
        (!kernel_is_bounded(kernel) || g_hash_table_contains(touched, GINT_TO_POINTER(element))))
      return false;
  return true;
}

// Who has touched an element.
typedef struct {
  int64_t step, tile; // counted from 1; 0 for nobody
  bool several_steps, several_tiles, written;
} Users;

static void note_step(const Plan *plan, int64_t position, int64_t tile_number, Users *users) {
  const Kernel *kernel = &plan->given->kernel;
  Tile tile;
  plan_tile(plan, position, &tile);
  g_autoptr(GArray) iterations = list_iterations(kernel, &tile);
  for (guint i = 0; i < iterations->len; i++)
    for (const Array *array = kernel->arrays; array < kernel->arrays + kernel->array_count; array++) {
      const bool is_sum = accumulates(kernel, array->name) && find_written(kernel, array->name)->reference_count == 0;
      g_autoptr(GArray) elements = list_touched(kernel, array, &g_array_index(iterations, Iteration, i));
      for (guint e = 0; e < elements->len; e++) {
        Users *of = &users[g_array_index(elements, int, e)];
        of->several_steps |= of->step != 0 && of->step != position + 1 && !is_sum;
        of->several_tiles |= of->tile != 0 && of->tile != tile_number;
        of->written |= array->direction == DIRECTION_PUT;
        of->step = position + 1;
        of->tile = tile_number;
      }
    }
}

static bool puts_only_its_own(const Plan *plan, int a, int64_t first, int64_t last, int64_t tile, const Users *users) {
  const Array *array = &plan->scenario->kernel.arrays[a];
  Box box, other;
  plan_box(plan, last, a, &box);
  for (int64_t position = first; position < last; position++) {
    plan_box(plan, position, a, &other);
    box_join(array, &box, &other);
  }
  g_autoptr(GArray) elements = g_array_new(FALSE, FALSE, sizeof(int));
  list_box(array, &box, elements);
  for (const int *element = (int *)elements->data; element < (int *)elements->data + elements->len; element++)
    if (!users[*element].written || users[*element].tile != tile) return false;
  return true;
}

bool execution_steps_interfere(const Plan *plan) {
  g_autofree Users *users = g_new0(Users, ELEMENTS);
  bool interfere = false;
  for (int64_t position = 0, tile = 1, first = 0; position < plan->steps; position++) {
    Step step;
    plan_step_at(plan, position, 1, &step);
    note_step(plan, position, tile, users);
    if (!step.ends_tile) continue;
    for (int a = 0; a < plan->scenario->kernel.array_count; a++)
      interfere |= plan->scenario->kernel.arrays[a].direction == DIRECTION_PUT &&
                   !puts_only_its_own(plan, a, first, position, tile, users);
    first = position + 1;
    tile++;
  }
  for (const Users *of = users; of < users + ELEMENTS; of++)
    interfere |= of->written && (of->several_steps || of->several_tiles);
  return interfere;
}
