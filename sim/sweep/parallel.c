#include "sweep/parallel.h"

#include "base/reply.h"
#include "output/progress.h"
#include "sweep/pool.h"

#include <string.h>

typedef struct {
  ItemJob *job;
  ReplyHandler *handle;
  void *context;
  bool prints;
  Progress progress;
  int item; // that a worker is running
} Run;

static bool run_item(void *data, GByteArray *reply, GError **error) {
  const Run *run = data;
  return run->job(run->item, reply, run->context, error);
}

static void produce(int64_t item, GString *bytes, void *context) {
  Run *run = context;
  run->item = (int)item;
  g_autoptr(GByteArray) outcome = reply_encode(run_item, run);
  g_string_append_len(bytes, (const char *)outcome->data, outcome->len);
}

static bool consume(const PoolOutput *output, void *context, GError **error) {
  Run *run = context;
  g_autoptr(GError) failure = NULL;
  size_t length = output->length;
  if (output->crash != NULL)
    error_format(&failure, ERROR_FAILURE, "%s", output->crash);
  else
    reply_decode(output->bytes, &length, &failure);
  if (run->prints) progress_clear(&run->progress);
  const ItemReply reply = {(int)output->item, output->bytes, failure == NULL ? length : 0, failure};
  return run->handle(&reply, run->context, error);
}

static bool tick(int64_t produced, void *context, G_GNUC_UNUSED GError **error) {
  progress_update(&((Run *)context)->progress, (double)produced);
  return true;
}

bool parallel_run(ParallelOptions options, int count, ItemJob *job, ReplyHandler *handle, void *context,
                  GError **error) {
  Run run = {job, handle, context, options.prints, progress_start(options.unit, 0, options.unit ? count : 0), 0};
  const bool finished = pool_run(&(PoolJob){0, count, options.workers, produce, consume, tick, &run}, error);
  progress_clear(&run.progress);
  return finished;
}

typedef struct {
  ItemFunction *function;
  void *context;
  char *outputs;
  size_t size;
} Mapping;

static bool map_item(int item, GByteArray *reply, void *context, GError **error) {
  const Mapping *mapping = context;
  void *output = memset(g_byte_array_set_size(reply, (guint)mapping->size)->data, 0, mapping->size);
  return mapping->function(item, output, mapping->context, error);
}

static bool store_output(const ItemReply *reply, void *context, GError **error) {
  const Mapping *mapping = context;
  if (reply->error != NULL) return error_pass_on(error, g_error_copy(reply->error));
  memcpy(mapping->outputs + (size_t)reply->item * mapping->size, reply->bytes, mapping->size);
  return true;
}

bool parallel_map(ParallelOptions options, int count, ItemFunction *function, void *context, void *outputs, size_t size,
                  GError **error) {
  return parallel_run(options, count, map_item, store_output, &(Mapping){function, context, outputs, size}, error);
}
