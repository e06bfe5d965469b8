// The tiles in flight at one time form a *wave*, with a *slot* for each. A core that holds one tile at a time works
// through its own chunk, as with DMA. Where cores hold several, tiles are handed out in order as slots fall free.
#include "schedule/access/sample.h"

#include "base/cache_set.h"
#include "base/count.h"

#include <string.h>

enum {
  WINDOWS = 4,
  WHOLE_WORK = 1 << 18,  // up to this much is replayed whole
  WINDOW_WORK = 1 << 14, // of a window without a cache
  CACHED_WORK = 1 << 18, // and with one, so that its cold start weighs little
  WORK_PER_LINE = 64,    // or this much for each line of the cache, so that it fills
  MOST_WORK = 1 << 21,
  REMEMBERED = 256,
};

typedef struct {
  const Plan *plan;
  Replay *replay;
  int64_t resident, waves;
  int64_t cores;                   // those that are replayed
  int64_t enough_work, work_limit; // stop when every slot has run a step, and at once
} Sampler;

// The slot's output tile in that wave, or -1.
static int64_t tile_in_slot(const Sampler *sampler, int64_t wave, int64_t round, int64_t core) {
  const Plan *plan = sampler->plan;
  if (sampler->resident == 1) {
    const Share share = plan_share(plan, core);
    return wave < share.tiles ? share.first / plan->steps_per_tile + wave : -1;
  }
  const int64_t tile = (wave * sampler->resident + round) * plan->workers + core;
  return tile < plan->tiles ? tile : -1;
}

static void run_slots(const Sampler *sampler, int64_t wave, int64_t step) {
  const Plan *plan = sampler->plan;
  for (int64_t slot = 0; slot < sampler->resident * sampler->cores; slot++) {
    const int64_t core = slot % sampler->cores, tile = tile_in_slot(sampler, wave, slot / sampler->cores, core);
    // Tiles that started at different times are at different steps.
    const int64_t lead = sampler->resident > 1 ? slot : 0;
    if (tile >= 0)
      replay_step(sampler->replay, core, tile * plan->steps_per_tile + (step + lead) % plan->steps_per_tile, step == 0,
                  sampler->work_limit);
    if (replay_work(sampler->replay) >= sampler->work_limit) return;
  }
}

static void run_waves(const Sampler *sampler, int64_t first, int64_t end) {
  for (int64_t wave = first; wave < end && replay_work(sampler->replay) < sampler->enough_work; wave++) {
    for (int64_t step = 0; step < sampler->plan->steps_per_tile && replay_work(sampler->replay) < sampler->enough_work;
         step++)
      run_slots(sampler, wave, step);
    replay_end_wave(sampler->replay);
  }
}

static void run_windows(Sampler *sampler) {
  const Platform *platform = &sampler->plan->scenario->platform;
  const bool cores_interact = platform->cache.shared_size > 0 || platform->memory.partitions > 1;
  const int64_t lines = MAX(platform->cache.size, platform->cache.shared_size) / MAX(1, platform->memory.transaction);
  const int64_t work = lines == 0 ? WINDOW_WORK : CLAMP(count_multiply(lines, WORK_PER_LINE), CACHED_WORK, MOST_WORK);
  const int64_t windows = MIN(WINDOWS, sampler->waves);
  if (!cores_interact) sampler->cores = 1;
  for (int64_t window = 0; window < windows; window++) {
    sampler->enough_work = replay_work(sampler->replay) + work;
    sampler->work_limit = replay_work(sampler->replay) + (cores_interact ? MOST_WORK : work);
    const int64_t spacing = sampler->waves / windows;
    run_waves(sampler, window * spacing, (window + 1) * spacing);
    if (window == 0 && lines > 0) replay_end_warm_up(sampler->replay);
  }
}

typedef struct {
  EventCounts counts;
  bool exact;
} Sample;

static Sample *take_sample(const Plan *plan, int64_t resident) {
  g_autoptr(Replay) replay = replay_new(plan);
  Sampler sampler = {.plan = plan,
                     .replay = replay,
                     .resident = resident,
                     .waves = count_divide_up(count_divide_up(plan->tiles, plan->workers), resident),
                     .cores = plan->workers,
                     .enough_work = INT64_MAX,
                     .work_limit = INT64_MAX};
  Sample *sample = g_new(Sample, 1);
  sample->exact = replay_whole_work(replay) <= WHOLE_WORK;
  if (sample->exact)
    run_waves(&sampler, 0, sampler.waves);
  else
    run_windows(&sampler);
  replay_totals(replay, &sample->counts);
  return sample;
}

// All that the counts depend on. No cost is among it.
static GBytes *structure_of(const Plan *plan, int64_t resident) {
  const Scenario *scenario = plan->scenario;
  const Platform *platform = &scenario->platform;
  const Kernel *kernel = &scenario->kernel;
  const int64_t sizes[] = {resident,
                           plan->workers,
                           scenario->schedule.access,
                           scenario->schedule.allocation,
                           scenario->schedule.row_alignment,
                           platform->lanes.count,
                           platform->lanes.resident_items,
                           platform->memory.transaction,
                           platform->memory.least_transaction,
                           platform->memory.partitions,
                           platform->memory.interleave,
                           platform->cache.size,
                           platform->cache.shared_size,
                           platform->scratchpad.banks,
                           platform->scratchpad.bank_width,
                           platform->scratchpad.bank_rule};
  GByteArray *bytes = g_byte_array_new();
  g_byte_array_append(bytes, (const guint8 *)sizes, sizeof sizes);
  g_byte_array_append(bytes, (const guint8 *)scenario->schedule.tile, sizeof scenario->schedule.tile);
  g_byte_array_append(bytes, (const guint8 *)scenario->schedule.order, sizeof scenario->schedule.order);
  g_byte_array_append(bytes, (const guint8 *)kernel->loops, (guint)(kernel->loop_count * sizeof(Loop)));
  g_byte_array_append(bytes, (const guint8 *)kernel->arrays, (guint)(kernel->array_count * sizeof(Array)));
  g_byte_array_append(bytes, (const guint8 *)kernel->references, (guint)(kernel->reference_indices * sizeof(Index)));
  return g_byte_array_free_to_bytes(bytes);
}

static void *samples_new(void) {
  return g_hash_table_new_full(g_bytes_hash, g_bytes_equal, (GDestroyNotify)g_bytes_unref, g_free);
}

static void samples_free(void *samples) { g_hash_table_unref(samples); }

// A replay takes milliseconds, and a fit or a sweep over costs asks for the same one thousands of times.
bool sample_count(const Plan *plan, int64_t resident, EventCounts *counts) {
  static const CacheKind SAMPLES = {samples_new, samples_free};
  GHashTable *samples = cache_set_get(&SAMPLES);
  g_autoptr(GBytes) structure = structure_of(plan, resident);
  Sample *sample = g_hash_table_lookup(samples, structure);
  if (sample == NULL) {
    if (g_hash_table_size(samples) == REMEMBERED) g_hash_table_remove_all(samples);
    sample = take_sample(plan, resident);
    g_hash_table_insert(samples, g_bytes_ref(structure), sample);
  }
  *counts = sample->counts;
  return sample->exact;
}
