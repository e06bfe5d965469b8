#include "schedule/locate.h"

#include "schedule/domain.h"

void digits_of(const Share *share, int64_t cell, Digits *digits) {
  for (int level = 0; level < share->level_count; level++) {
    digits->at[level] = cell / share->levels[level].span;
    cell %= share->levels[level].span;
  }
}

// For an `output` tile, the reduction loops stay whole.
static void place_work(const Plan *plan, const Share *share, const Digits *digits, bool output, const Clip *clip,
                       Work *work) {
  const Kernel *kernel = &plan->scenario->kernel;
  const Part *part = share->part;
  Tile *tile = &work->tile;
  for (int loop = 0; loop < kernel->loop_count; loop++) {
    tile->first[loop] = part != NULL ? part->first[loop] : 0;
    tile->size[loop] = part != NULL ? part->trips[loop] : kernel->loops[loop].trips;
  }
  for (int level = 0; level < share->level_count; level++) {
    const int loop = share->levels[level].loop;
    if (output && plan->reduces[loop]) continue;
    const int64_t size = plan->scenario->schedule.tile[loop], passed = digits->at[level] * size;
    tile->first[loop] += passed;
    tile->size[loop] = MIN(size, tile->size[loop] - passed);
  }
  work->clip = clip;
}

static void place_whole_tiles(const Plan *plan, const Share *share, const Digits *before, Location *at) {
  place_work(plan, share, &at->digits, false, NULL, &at->work);
  place_work(plan, share, before, false, NULL, &at->before);
  place_work(plan, share, &at->digits, true, NULL, &at->output);
}

void locate_on_grid(const Plan *plan, const Share *share, Location *at) {
  Digits before;
  bool within_tile = true; // no output level has been met, going outwards
  at->follows = false;
  at->begins_tile = at->ends_tile = true;
  for (int level = share->level_count; level-- > 0;) {
    const int64_t digit = at->digits.at[level], count = share->levels[level].count;
    before.at[level] = at->follows ? digit : (digit > 0 ? digit : count) - 1;
    at->follows = at->follows || digit > 0;
    within_tile = within_tile && plan_stays_on_tile(plan, share->levels[level].loop);
    if (!within_tile) continue;
    at->begins_tile = !at->follows;
    at->ends_tile = at->ends_tile && digit == count - 1;
  }
  place_whole_tiles(plan, share, &before, at);
}

static void locate_in_domain(const Plan *plan, const Share *share, int64_t position, Location *at) {
  const Site before = domain_site(plan->domain, MAX(position - 1, 0)), site = domain_site(plan->domain, position);
  at->digits = (Digits){0};
  digits_of(share, before.cell, &at->digits);
  place_work(plan, share, &at->digits, false, before.clip, &at->before);
  digits_of(share, site.cell, &at->digits);
  place_work(plan, share, &at->digits, false, site.clip, &at->work);
  place_work(plan, share, &at->digits, true, site.output, &at->output);
  at->follows = position > 0;
  at->begins_tile = site.begins_tile;
  at->ends_tile = site.ends_tile;
}

// The digits of a step in an irregular part. Returns the number of its output tile. If the step advances a level to a
// slice that the chunk holds whole, `repeat` gets that slice and those like it.
static int64_t digits_in_chunk(const Plan *plan, const Part *part, int64_t position, Digits *digits, Repeat *repeat) {
  int64_t first = part->first_tile, end = first + part->tiles; // the tiles that have the digits so far
  int64_t tile_span = plan->tiles, steps_of_tile = part->steps / part->tiles;
  for (int level = 0; level < part->level_count; level++) {
    const Level *cut = &part->levels[level];
    const bool advances = repeat != NULL && position > 0;
    Repeat slices;
    if (plan->reduces[cut->loop]) {
      steps_of_tile /= cut->count;
      slices = (Repeat){steps_of_tile * (end - first), cut->count};
      digits->at[level] = position / slices.steps;
      position %= slices.steps;
    } else {
      tile_span /= cut->count;
      const int64_t row = (first + position / steps_of_tile) / tile_span, row_first = MAX(first, row * tile_span);
      slices = (Repeat){steps_of_tile * tile_span, advances ? (end - row_first) / tile_span : 0};
      digits->at[level] = row % cut->count;
      position -= (row_first - first) * steps_of_tile;
      first = row_first;
      end = MIN(end, (row + 1) * tile_span);
    }
    if (advances && position == 0)
      *repeat = (Repeat){slices.steps, MIN(slices.count, level_run_end(cut, digits->at[level]) - digits->at[level])};
  }
  return first;
}

Repeat plan_repeat_in_chunk(const Plan *plan, const Part *part, int64_t first, int64_t end) {
  Digits digits;
  Repeat repeat = {1, 1};
  if (plan->repeats_in_chunks) digits_in_chunk(plan, part, first, &digits, &repeat);
  repeat.count = MIN(repeat.count, (end - first) / repeat.steps);
  return repeat.count > 1 ? repeat : (Repeat){1, 1};
}

static bool differ_in_outer_loops(const Plan *plan, const Share *share, const Digits *one, const Digits *other) {
  for (int level = 0; level < share->level_count; level++)
    if ((plan->outer_loops >> share->levels[level].loop & 1U) != 0 && one->at[level] != other->at[level]) return true;
  return false;
}

static void locate_in_chunk(const Plan *plan, const Share *share, int64_t position, Location *at) {
  Digits before = {0}, after = {0};
  const int64_t tile = digits_in_chunk(plan, share->part, position, &at->digits, NULL);
  at->follows = position > 0;
  at->begins_tile = !at->follows || digits_in_chunk(plan, share->part, position - 1, &before, NULL) != tile ||
                    differ_in_outer_loops(plan, share, &at->digits, &before);
  at->ends_tile = position + 1 == share->steps ||
                  digits_in_chunk(plan, share->part, position + 1, &after, NULL) != tile ||
                  differ_in_outer_loops(plan, share, &at->digits, &after);
  place_whole_tiles(plan, share, &before, at);
}

void locate(const Plan *plan, const Share *share, int64_t position, Location *at) {
  if (plan->domain != NULL) {
    locate_in_domain(plan, share, position, at);
  } else if (!locate_is_on_grid(plan, share)) {
    locate_in_chunk(plan, share, position, at);
  } else {
    digits_of(share, position, &at->digits);
    locate_on_grid(plan, share, at);
  }
}

// The inverse of digits_in_chunk.
static int64_t index_in_chunk(const Plan *plan, const Part *part, const Digits *digits) {
  int64_t first = part->first_tile, end = first + part->tiles, index = 0, row = 0;
  int64_t tile_span = plan->tiles, steps_of_tile = part->steps / part->tiles;
  for (const Level *cut = part->levels; cut < part->levels + part->level_count; cut++) {
    if (plan->reduces[cut->loop]) {
      steps_of_tile /= cut->count;
      index += digits->at[cut->number] * steps_of_tile * (end - first);
      continue;
    }
    tile_span /= cut->count;
    row = row * cut->count + digits->at[cut->number];
    index += (MAX(first, row * tile_span) - first) * steps_of_tile;
    first = MAX(first, row * tile_span);
    end = MIN(end, (row + 1) * tile_span);
  }
  return index;
}

int64_t locate_index(const Plan *plan, const Share *share, const Digits *digits) {
  const Part *part = share->part;
  if (part != NULL && part->irregular) return index_in_chunk(plan, part, digits);
  int64_t position = 0;
  for (const Level *cut = share->levels; cut < share->levels + share->level_count; cut++) {
    const int64_t first = part != NULL ? part->first[cut->loop] / plan->scenario->schedule.tile[cut->loop] : 0;
    position += (digits->at[cut->number] - first) * cut->span;
  }
  return (position - share->first) / share->stride;
}

void plan_tile(const Plan *plan, int64_t position, Tile *tile) {
  const Share whole = plan_whole(plan, 1);
  Location at;
  locate(plan, &whole, position, &at);
  *tile = at.work.tile;
}

void plan_box(const Plan *plan, int64_t position, int a, Box *box) {
  const Share whole = plan_whole(plan, 1);
  Location at;
  locate(plan, &whole, position, &at);
  box_of_clipped(&plan->scenario->kernel, a, &at.work.tile, at.work.clip, box);
}
