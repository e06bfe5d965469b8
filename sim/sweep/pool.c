#include "sweep/pool.h"

#include "sweep/worker.h"

#include <poll.h>
#include <sched.h>
#include <signal.h>
#include <sys/wait.h>

enum {
  TICK_MILLISECONDS = 100,
  GRACE_MICROSECONDS = 250000,
  MAX_HELD_BYTES = 8 << 20, // of outputs that wait for an earlier, slower item
};

// A run of items. The batches in the queue follow one another without gaps, up to the job's end.
typedef struct {
  int64_t first, count;
  enum { BATCH_WAITING, BATCH_RUNNING, BATCH_DONE } state;
  GString *outputs; // once done, unless it is one item that crashed
  char *crash;
} Batch;

typedef struct {
  Worker worker;
  GList *running;     // its batch's place in the queue, or NULL
  int64_t batch_size; // the items to request next
} Slot;

typedef struct {
  const PoolJob *job;
  GQueue batches;
  Slot *slots;
  struct pollfd *polled; // one for each slot
  int slot_count;
  int64_t produced;
  size_t held_bytes;
} Pool;

static Batch *batch_new(int64_t first, int64_t count) {
  return g_memdup2(&(Batch){.first = first, .count = count}, sizeof(Batch));
}

static void batch_free(void *data) {
  Batch *batch = data;
  if (batch->outputs) g_string_free(batch->outputs, TRUE);
  g_free(batch->crash);
  g_free(batch);
}

// Keeps at most `count` items in the batch. The rest wait right behind it.
static void shorten(Pool *pool, GList *place, int64_t count) {
  Batch *batch = place->data;
  if (count >= batch->count) return;
  g_queue_insert_after(&pool->batches, place, batch_new(batch->first + count, batch->count - count));
  batch->count = count;
}

static GList *next_waiting(GList *place) {
  while (place && ((const Batch *)place->data)->state != BATCH_WAITING) place = place->next;
  return place;
}

// The last batch is all the work not yet begun. It is held back while too much waits to be consumed.
static bool may_begin(const Pool *pool, const GList *place) {
  return place->next || !place->prev || pool->held_bytes <= MAX_HELD_BYTES;
}

static bool dispatch(Pool *pool, GError **error) {
  GList *place = pool->batches.head;
  for (Slot *slot = pool->slots; slot < pool->slots + pool->slot_count; slot++) {
    if (slot->running) continue;
    place = next_waiting(place);
    if (!place || !may_begin(pool, place)) break;
    if (slot->worker.process.pid == 0 && !worker_start(&slot->worker, pool->job, error)) return false;
    shorten(pool, place, MAX(slot->batch_size, 1));
    Batch *batch = place->data;
    batch->state = BATCH_RUNNING;
    slot->running = place;
    worker_request(&slot->worker, batch->first, batch->count);
  }
  return true;
}

// Records the crash against the item that was being produced. The rest of its batch waits for another worker.
static void record_crash(Pool *pool, Slot *slot) {
  GList *place = slot->running;
  Batch *batch = place->data;
  const int64_t before = *slot->worker.item - batch->first;
  const int status = worker_stop(&slot->worker);
  // A scheduler ends a job one process at a time. If this process is next, the death must not be recorded as a crash.
  if (WIFSIGNALED(status) && (WTERMSIG(status) == SIGTERM || WTERMSIG(status) == SIGKILL)) g_usleep(GRACE_MICROSECONDS);
  if (before > 0) {
    batch->state = BATCH_WAITING;
    shorten(pool, place, before);
    place = place->next;
    batch = place->data;
  }
  shorten(pool, place, 1);
  batch->state = BATCH_DONE;
  g_autofree char *cause = process_describe_status(status);
  batch->crash = g_strconcat("the worker crashed: ", cause, NULL);
  pool->produced++;
}

// The size aims at half of a batch's time limit, and grows gradually in case the next items are slower.
static int64_t next_batch_size(const Slot *slot, const BatchReport *report) {
  const int64_t fitting = report->items * (BATCH_MICROSECONDS / 2) / MAX(report->microseconds, 1);
  const bool cut_short = report->items < ((const Batch *)slot->running->data)->count;
  return MIN(fitting, cut_short ? report->items * 3 / 4 : MAX(slot->batch_size, report->items + report->items / 4 + 1));
}

static void collect(Pool *pool, Slot *slot) {
  g_autoptr(GString) outputs = g_string_new(NULL);
  BatchReport report;
  if (worker_receive(&slot->worker, &report, outputs)) {
    slot->batch_size = next_batch_size(slot, &report);
    shorten(pool, slot->running, report.items);
    Batch *batch = slot->running->data;
    batch->state = BATCH_DONE;
    batch->outputs = g_steal_pointer(&outputs);
    pool->held_bytes += batch->outputs->allocated_len;
    pool->produced += report.items;
  } else {
    record_crash(pool, slot);
  }
  slot->running = NULL;
}

static void await_replies(Pool *pool) {
  for (int s = 0; s < pool->slot_count; s++) {
    const Slot *slot = &pool->slots[s];
    pool->polled[s] = (struct pollfd){.fd = slot->running ? slot->worker.process.socket : -1, .events = POLLIN};
  }
  if (poll(pool->polled, pool->slot_count, TICK_MILLISECONDS) <= 0) return;
  for (int s = 0; s < pool->slot_count; s++)
    if (pool->polled[s].revents) collect(pool, &pool->slots[s]);
}

static bool consume_batch(const PoolJob *job, const Batch *batch, GError **error) {
  PoolOutput output = {.item = batch->first, .crash = batch->crash};
  if (batch->crash) return job->consume(&output, job->context, error);
  for (const char *next = batch->outputs->str; output.item < batch->first + batch->count; output.item++) {
    memcpy(&output.length, next, sizeof output.length);
    output.bytes = next + sizeof output.length;
    next = output.bytes + output.length;
    if (!job->consume(&output, job->context, error)) return false;
  }
  return true;
}

static bool consume_ready(Pool *pool, GError **error) {
  for (Batch *batch; (batch = g_queue_peek_head(&pool->batches)) && batch->state == BATCH_DONE;) {
    if (!consume_batch(pool->job, batch, error)) return false;
    if (batch->outputs) pool->held_bytes -= batch->outputs->allocated_len;
    batch_free(g_queue_pop_head(&pool->batches));
  }
  return true;
}

static bool run_to_end(Pool *pool, GError **error) {
  const PoolJob *job = pool->job;
  while (!g_queue_is_empty(&pool->batches)) {
    if (!dispatch(pool, error)) return false;
    await_replies(pool);
    // Dispatching again first keeps the workers busy while their outputs are consumed.
    if (!dispatch(pool, error) || !consume_ready(pool, error)) return false;
    if (job->tick && !job->tick(pool->produced, job->context, error)) return false;
  }
  return true;
}

// Unlike g_get_num_processors, this respects the processors that a scheduler or taskset has granted.
static int usable_processors(void) {
  cpu_set_t granted;
  return sched_getaffinity(0, sizeof granted, &granted) == 0 ? CPU_COUNT(&granted) : (int)g_get_num_processors();
}

bool pool_run(const PoolJob *job, GError **error) {
  if (job->first >= job->end) return true;
  const int wanted = job->workers > 0 ? job->workers : usable_processors();
  Pool pool = {.job = job, .slot_count = (int)MIN(wanted, job->end - job->first)};
  pool.slots = g_new0(Slot, pool.slot_count);
  pool.polled = g_new0(struct pollfd, pool.slot_count);
  g_queue_push_tail(&pool.batches, batch_new(job->first, job->end - job->first));
  const bool finished = run_to_end(&pool, error);
  for (int s = 0; s < pool.slot_count; s++) worker_stop(&pool.slots[s].worker);
  g_queue_clear_full(&pool.batches, batch_free);
  g_free(pool.polled);
  g_free(pool.slots);
  return finished;
}
