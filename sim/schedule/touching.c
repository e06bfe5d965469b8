#include "schedule/touching.h"

#include "base/count.h"
#include "schedule/domain.h"
#include "schedule/grid.h"

// Narrows the loops' ranges to the values at which sign × (affine − limit) can be at most 0.
static bool narrow(Range *values, int loops, const Affine *affine, int sign, int64_t limit) {
  __int128 slack = sign * ((__int128)limit - affine->constant);
  for (int loop = 0; loop < loops; loop++) {
    const int64_t slope = sign * affine->per_loop[loop];
    slack -= (__int128)slope * (slope > 0 ? values[loop].low : values[loop].high);
  }
  for (int loop = 0; loop < loops && slack >= 0; loop++) {
    const int64_t slope = sign * affine->per_loop[loop];
    if (slope == 0) continue;
    const int64_t reach = MIN((int64_t)MIN(slack, INT64_MAX) / ABS(slope), values[loop].high - values[loop].low);
    if (slope > 0)
      values[loop].high = values[loop].low + reach;
    else
      values[loop].low = values[loop].high - reach;
  }
  return slack >= 0;
}

bool touching_tiles(const Plan *plan, const Index *reference, int dimensions, const Box *box, TileBlock *block) {
  const Kernel *kernel = &plan->scenario->kernel;
  Range values[MAX_LOOPS];
  for (int loop = 0; loop < kernel->loop_count; loop++) values[loop] = (Range){0, kernel->loops[loop].trips - 1};
  for (int d = 0; d < dimensions; d++)
    if (!narrow(values, kernel->loop_count, &reference[d].low, 1, box->low[d] + box->extent[d] - 1) ||
        !narrow(values, kernel->loop_count, &reference[d].high, -1, box->low[d]))
      return false;
  for (const Level *level = plan->levels; level < plan->levels + plan->level_count; level++) {
    const int64_t size = plan->scenario->schedule.tile[level->loop];
    block->at[level->number] = (Range){values[level->loop].low / size, values[level->loop].high / size};
  }
  return true;
}

typedef struct {
  const Plan *plan;
  const Share *shares;
  const TileBlock *block;
  LastStepVisitor *visit;
  void *context;
  Digits digits;
} Search;

static void visit_grid(Search *search, int level, int64_t worker) {
  const Plan *plan = search->plan;
  if (level == plan->level_count) {
    search->visit(worker, locate_index(plan, &search->shares[worker], &search->digits), search->context);
    return;
  }
  const int loop = plan->levels[level].loop;
  const int64_t count = plan->levels[level].count, cores = plan->grid[loop];
  const Range range = search->block->at[level];
  for (int64_t digit = range.high, position; digit >= range.low;
       digit = count_chunk_start(count, cores, position) - 1) {
    position = count_chunk_of(count, cores, digit);
    search->digits.at[level] = digit;
    visit_grid(search, level + 1, worker + position * grid_stride(plan, loop));
  }
}

// Moves the digits back to the block's last output tile that is not after them. Returns false if there is none.
static bool step_back(Search *search) {
  const Plan *plan = search->plan;
  const Range *ranges = search->block->at;
  int64_t *digits = search->digits.at;
  int level = 0;
  while (level < plan->output_levels && digits[level] >= ranges[level].low && digits[level] <= ranges[level].high)
    level++;
  if (level < plan->output_levels && digits[level] < ranges[level].low) {
    do level--;
    while (level >= 0 && digits[level] == ranges[level].low);
    if (level < 0) return false;
    digits[level++]--;
  }
  for (; level < plan->level_count; level++) digits[level] = ranges[level].high;
  return true;
}

static int64_t cell_of(const Plan *plan, const Digits *digits) {
  int64_t cell = 0;
  for (int level = 0; level < plan->level_count; level++) cell += digits->at[level] * plan->levels[level].span;
  return cell;
}

// The cells of the grid in one output tile.
static int64_t tile_span(const Plan *plan) {
  if (plan->output_levels == plan->level_count) return 1;
  return plan->levels[plan->output_levels].span * plan->levels[plan->output_levels].count;
}

// Each of these two visits the step at the digits, and returns the cell below which the search goes on.
static int64_t visit_in_rectangle(const Search *search) {
  const Plan *plan = search->plan;
  const int64_t span = tile_span(plan), tile = cell_of(plan, &search->digits) / span;
  const bool round_robin = search->shares->stride > 1;
  const int64_t worker = round_robin ? tile % plan->workers : count_chunk_of(plan->tiles, plan->workers, tile);
  search->visit(worker, locate_index(plan, &search->shares[worker], &search->digits), search->context);
  return span * (round_robin ? tile : count_chunk_start(plan->tiles, plan->workers, worker));
}

// The tile may be empty, and then the last step before it stands for it.
static int64_t visit_in_domain(const Search *search) {
  const Plan *plan = search->plan;
  const int64_t cell = cell_of(plan, &search->digits), span = tile_span(plan);
  int64_t position = -1;
  for (int64_t most = plan->steps - 1; position < most;) {
    const int64_t middle = most - (most - position) / 2;
    if (domain_site(plan->domain, middle).cell <= cell)
      position = middle;
    else
      most = middle - 1;
  }
  const int64_t found = position < 0 ? -1 : domain_site(plan->domain, position).cell;
  if (position < 0 || found / span != cell / span) return position < 0 ? 0 : found - found % span + span;
  const Share *share = search->shares;
  if (share->stride > 1) share += position % plan->workers;
  for (int64_t count = share->stride > 1 ? 1 : plan->workers; count > 1; count -= count / 2)
    if (share[count / 2].first <= position) share += count / 2;
  search->visit(share - search->shares, (position - share->first) / share->stride, search->context);
  return share->stride > 1 ? found : domain_site(plan->domain, share->first).cell / span * span;
}

void touching_last_steps(const Plan *plan, const Share *shares, const TileBlock *block, LastStepVisitor *visit,
                         void *context) {
  Search search = {plan, shares, block, visit, context, {{0}}};
  if (schedule_has_grid(&plan->scenario->schedule)) {
    visit_grid(&search, 0, 0);
    return;
  }
  const Share whole = plan_whole(plan, 1);
  for (int level = 0; level < plan->level_count; level++) search.digits.at[level] = block->at[level].high;
  while (step_back(&search)) {
    const int64_t end = (plan->domain != NULL ? visit_in_domain : visit_in_rectangle)(&search);
    if (end == 0) return;
    digits_of(&whole, end - 1, &search.digits);
  }
}
