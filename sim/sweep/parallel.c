#include "sweep/parallel.h"

#include "output/progress.h"
#include "sweep/pool.h"

#include <string.h>

typedef struct {
  ItemFunction *function;
  void *context;
  char *outputs;
  size_t size;
  Progress progress;
} Mapping;

// An item's bytes start with this and hold its output, or start with an ErrorKind and hold the message.
static const char SUCCEEDED = '+';

static void produce(int64_t item, GString *bytes, void *context) {
  const Mapping *mapping = context;
  g_autofree char *output = g_malloc0(mapping->size);
  g_autoptr(GError) error = NULL;
  if (mapping->function((int)item, output, mapping->context, &error))
    g_string_append_len(g_string_append_c(bytes, SUCCEEDED), output, (gssize)mapping->size);
  else
    g_string_append(g_string_append_c(bytes, (char)error->code), error->message);
}

static bool consume(const PoolOutput *output, void *context, GError **error) {
  const Mapping *mapping = context;
  if (output->crash != NULL) return error_set(error, ERROR_FAILURE, "%s", output->crash);
  if (output->bytes[0] != SUCCEEDED)
    return error_set(error, (ErrorKind)output->bytes[0], "%.*s", (int)output->length - 1, output->bytes + 1);
  memcpy(mapping->outputs + (size_t)output->item * mapping->size, output->bytes + 1, mapping->size);
  return true;
}

static bool tick(int64_t produced, void *context, G_GNUC_UNUSED GError **error) {
  progress_update(&((Mapping *)context)->progress, (double)produced);
  return true;
}

bool parallel_map(Workforce workforce, int count, ItemFunction *function, void *context, void *outputs, size_t size,
                  GError **error) {
  Mapping mapping = {function, context, outputs, size, progress_start(workforce.unit, 0, workforce.unit ? count : 0)};
  const PoolJob job = {0, count, workforce.workers, produce, consume, tick, &mapping};
  const bool finished = pool_run(&job, error);
  progress_clear(&mapping.progress);
  return finished;
}
