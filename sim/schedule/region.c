#include "schedule/region.h"

#include "base/count.h"
#include "base/mix.h"

#include <string.h>

enum { MOST_CROSSED_SLICES = 4000000 };

typedef struct {
  const Plan *plan;
  Regions *regions;
  Level levels[MAX_LOOPS];
  bool bound[MAX_LOOPS]; // some bound mentions the level's loop
  Tile tile;             // of the region in question
  GArray *runs;          // of the regions that are being built, the outermost first
  int64_t crossed;       // the slices that have been looked at one by one
  bool too_complex, has_boxes;
  Box boxes[MAX_ARRAYS]; // of the first slice that was built
} Builder;

static guint hash_region(const void *key) {
  const Region *region = key;
  return (guint)mix(((uintptr_t)region->clip * MIX_STEP + (uintptr_t)region->output) * MIX_STEP +
                    (uint64_t)region->kinds);
}

static gboolean same_region(const void *one, const void *other) {
  const Region *a = one, *b = other;
  return a->clip == b->clip && a->output == b->output && a->kinds == b->kinds && a->level == b->level;
}

static void move_to_slice(Builder *builder, const Level *cut, int64_t digit) {
  const Scenario *scenario = builder->plan->scenario;
  const int64_t size = scenario->schedule.tile[cut->loop];
  builder->tile.first[cut->loop] = digit * size;
  builder->tile.size[cut->loop] = MIN(size, scenario->kernel.loops[cut->loop].trips - digit * size);
}

// A box is the same in every step if it is so in the first and the last slice of every run.
static void compare_boxes(Builder *builder, const Clip *clip) {
  const Kernel *kernel = &builder->plan->scenario->kernel;
  for (int a = 0; a < kernel->array_count; a++) {
    if ((builder->regions->changing >> a & 1U) != 0) continue;
    Box box;
    box_of_clipped(kernel, a, &builder->tile, clip, builder->has_boxes ? &box : &builder->boxes[a]);
    if (builder->has_boxes && !box_equal(&kernel->arrays[a], &box, &builder->boxes[a]))
      builder->regions->changing |= 1U << a;
  }
  builder->has_boxes = true;
}

static Region *find_region(Builder *builder, int level, int64_t kinds, const Clip *output);

static Region *find_slice(Builder *builder, const Region *region, int64_t digit, const Clip *output) {
  const Level *cut = &builder->levels[region->level];
  move_to_slice(builder, cut, digit);
  return find_region(builder, region->level + 1, region->kinds * (cut->head + cut->tail + 1) + level_kind(cut, digit),
                     output);
}

static uint32_t find_joint(Regions *regions, const Run *before, const Run *run) {
  if (before->digit + before->count < run->digit) return regions->joints++;
  if (run->slice->latest_before != before->slice) run->slice->latest_joint = regions->joints++;
  run->slice->latest_before = before->slice;
  return run->slice->latest_joint;
}

// The builder's tile is the run's first slice.
static void add_run(Builder *builder, Region *region, Run run) {
  const Level *cut = &builder->levels[region->level];
  Run *before = region->run_count > 0 ? &g_array_index(builder->runs, Run, builder->runs->len - 1) : NULL;
  if (before != NULL && before->slice == run.slice && before->digit + before->count == run.digit) {
    before->count += run.count;
  } else {
    run.steps = region->steps;
    run.tiles = region->tiles;
    run.iterations = region->clip->iterations;
    if (before != NULL) run.joint = find_joint(builder->regions, before, &run);
    g_array_append_val(builder->runs, run);
    region->run_count++;
  }
  clipper_add_slices(builder->regions->clipper, region->clip, cut->loop, &builder->tile, run.slice->clip, run.count);
  region->steps += run.count * run.slice->steps;
  region->tiles += run.count * run.slice->tiles;
  if (run.slice->whole) region->whole_end = region->steps;
  compare_boxes(builder, run.slice->clip);
  if (run.count == 1) return;
  move_to_slice(builder, cut, run.digit + run.count - 1);
  compare_boxes(builder, run.slice->clip);
}

// Finds the digits that may have iterations, and those that are equal but for their kind.
static void find_digits(Builder *builder, int level, Range *possible, Range *equal) {
  const Scenario *scenario = builder->plan->scenario;
  const Level *cut = &builder->levels[level];
  const int64_t size = scenario->schedule.tile[cut->loop], trips = scenario->kernel.loops[cut->loop].trips;
  const Slices slices = clip_slices(&scenario->kernel, &builder->tile, cut->loop);
  const bool any = slices.possible.low <= slices.possible.high;
  *possible = *equal = any ? (Range){slices.possible.low / size, slices.possible.high / size} : (Range){0, -1};
  if (!builder->bound[level]) return;
  *equal = (Range){count_divide_up(slices.whole.low, size),
                   slices.whole.high == trips - 1 ? cut->count - 1 : (slices.whole.high + 1) / size - 1};
  builder->crossed += possible->high - possible->low + 1 - MAX(equal->high - equal->low + 1, 0);
  builder->too_complex |= builder->crossed > MOST_CROSSED_SLICES;
}

static void add_slices(Builder *builder, Region *region) {
  const Level *cut = &builder->levels[region->level];
  region->clip->iterations = 0;
  const Clip *output = region->level == builder->plan->output_levels ? region->clip : region->output;
  Range digits, equal;
  find_digits(builder, region->level, &digits, &equal);
  // The last step of an output tile has its puts, so the slice that holds it stands apart.
  while (output != NULL && digits.high > digits.low && !builder->too_complex &&
         find_slice(builder, region, digits.high, output)->steps == 0)
    digits.high--;
  equal.high = MIN(equal.high, digits.high - (output != NULL));
  for (int64_t digit = digits.low, end; digit <= digits.high && !builder->too_complex; digit = end) {
    end = equal.low <= digit && digit <= equal.high ? MIN(level_run_end(cut, digit), equal.high + 1) : digit + 1;
    Region *slice = find_slice(builder, region, digit, digit == digits.high ? output : NULL);
    if (slice->steps > 0) add_run(builder, region, (Run){.slice = slice, .digit = digit, .count = end - digit});
  }
  builder->tile.first[cut->loop] = 0;
  builder->tile.size[cut->loop] = builder->plan->scenario->kernel.loops[cut->loop].trips;
}

// The region at the builder's tile. It has no steps if the bounds leave nothing of it.
static Region *find_region(Builder *builder, int level, int64_t kinds, const Clip *output) {
  const Plan *plan = builder->plan;
  Regions *regions = builder->regions;
  Region region = {
      .clip = clipper_find(regions->clipper, &builder->tile), .output = output, .kinds = kinds, .level = level};
  Region *known = g_hash_table_lookup(regions->all, &region);
  if (known != NULL) return known;
  if (level < plan->level_count)
    add_slices(builder, &region);
  else if (clipper_clip(regions->clipper, &builder->tile) != NULL)
    region.steps = region.clip->iterations > 0;
  else
    builder->too_complex = true;
  int64_t points = 1;
  for (int loop = 0; loop < plan->scenario->kernel.loop_count; loop++) points *= builder->tile.size[loop];
  region.whole = region.clip->iterations == points;
  if (level == plan->output_levels) region.tiles = 1;
  region.own_joint = regions->joints++;
  const guint outer_runs = builder->runs->len - (guint)region.run_count;
  known = g_malloc(sizeof region + (size_t)region.run_count * sizeof(Run));
  *known = region;
  for (int r = 0; r < region.run_count; r++) known->runs[r] = g_array_index(builder->runs, Run, outer_runs + r);
  g_array_set_size(builder->runs, outer_runs);
  g_hash_table_add(regions->all, known);
  return known;
}

bool regions_init(Regions *regions, const Plan *plan, GError **error) {
  const Kernel *kernel = &plan->scenario->kernel;
  *regions = (Regions){.clipper = clipper_new(kernel),
                       .all = g_hash_table_new_full(hash_region, same_region, g_free, NULL),
                       .joints = 1};
  g_autoptr(GArray) runs = g_array_new(FALSE, FALSE, sizeof(Run));
  Builder builder = {.plan = plan, .regions = regions, .tile = tile_of_nest(kernel), .runs = runs};
  for (int level = 0; level < plan->level_count; level++) {
    Level *cut = &builder.levels[level];
    *cut = plan->levels[level];
    builder.bound[level] = kernel->loops[cut->loop].bounded || kernel_bounds_others(kernel, cut->loop);
    if (plan->uniform) continue;
    // No steps are taken to be equal then, and there may be too many kinds.
    cut->head = 0;
    cut->tail = cut->ragged;
  }
  regions->root = find_region(&builder, 0, 0, NULL);
  return !builder.too_complex ||
         error_set(
             error, ERROR_INPUT,
             "kernel.loops: the domain's boundary crosses too many tiles, or too many rows of them, to be planned");
}

void regions_clear(Regions *regions) {
  clipper_free(regions->clipper);
  g_hash_table_unref(regions->all);
}
