#include "support/brute_capacity.h"

#include <string.h>

static int64_t largest_buffer(const BruteJob *job, int a) {
  const Array *array = &job->scenario.kernel.arrays[a];
  int64_t largest = 0;
  for (int64_t s = 0; s < job->all.steps->len; s++) {
    g_autoptr(GArray) lines = brute_buffer_lines(array, &brute_step(&job->all, s)->boxes[a], &job->all.whole[a]);
    int64_t bytes = 0;
    for (guint line = 0; line < lines->len; line++)
      bytes += brute_aligned(job, array, g_array_index(lines, int64_t, line) * brute_local_element(array));
    largest = MAX(largest, bytes);
  }
  return largest;
}

static void collect_nest(const BruteJob *job, int a, GHashTable *elements) {
  const Array *array = &job->scenario.kernel.arrays[a];
  BruteBox box = brute_step(&job->all, 0)->boxes[a];
  for (int64_t s = 0; s < job->all.steps->len; s++) brute_join(array, &box, &brute_step(&job->all, s)->boxes[a]);
  for (int d = 0; d < array->dimensions && array->shape[0] > 0; d++) {
    box.low[d] = 0;
    box.high[d] = array->shape[d] - 1;
  }
  brute_collect_stored(array, &box, elements);
}

// What the share touches of the arrays with that home, or without a share, all that is stored of them.
static int64_t bytes_at_home(const BruteJob *job, Home home, const BruteShare *share) {
  const Kernel *kernel = &job->scenario.kernel;
  int64_t bytes = 0;
  bool counted[MAX_ARRAYS] = {false};
  for (int first = 0; first < kernel->array_count; first++) {
    if (counted[first] || kernel->arrays[first].home != home) continue;
    g_autoptr(GHashTable) elements = g_hash_table_new(NULL, NULL);
    for (int a = first; a < kernel->array_count; a++) {
      const Array *array = &kernel->arrays[a];
      if (strcmp(array->name, kernel->arrays[first].name) != 0) continue;
      counted[a] = true;
      for (int64_t v = 0; share != NULL && v < share->visits->len; v++)
        brute_collect_stored(array, &brute_visit(share, v)->step->boxes[a], elements);
      if (share == NULL) collect_nest(job, a, elements);
    }
    bytes += g_hash_table_size(elements) *
             (home == HOME_SCRATCHPAD ? brute_local_element(&kernel->arrays[first]) : kernel->arrays[first].element);
  }
  return bytes;
}

int64_t brute_scratchpad_bytes(const BruteJob *job) {
  const Kernel *kernel = &job->scenario.kernel;
  const Platform *platform = &job->scenario.platform;
  int64_t bytes = 0;
  for (const BruteShare *share = job->shares; share < job->shares + job->cores; share++) {
    const int64_t resident = bytes_at_home(job, HOME_SCRATCHPAD, share);
    bytes = MAX(bytes, resident);
  }
  for (int a = 0; a < kernel->array_count; a++)
    if (kernel->arrays[a].home != HOME_SCRATCHPAD) bytes += job->buffers[a] * largest_buffer(job, a);
  for (int a = 0; a < kernel->scratch_count; a++) {
    int64_t largest = 0;
    for (int64_t s = 0; s < job->all.steps->len; s++)
      largest = MAX(largest, brute_step(&job->all, s)->scratch_elements[a]);
    bytes += largest * brute_local_element(&kernel->scratch[a]);
  }
  return bytes * (platform->scratchpad.scope == SCOPE_CLUSTER ? MIN(job->cores, platform->cores) : 1);
}

int64_t brute_middle_bytes(const BruteJob *job) { return bytes_at_home(job, HOME_MIDDLE, NULL); }
