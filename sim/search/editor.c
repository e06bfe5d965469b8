#include "search/editor.h"

#include "base/count.h"
#include "search/plainness.h"

#include <math.h>
#include <string.h>

int64_t editor_pick_size(Editor *editor, int64_t most) {
  const double size = pow((double)most + 1, g_rand_double(editor->random));
  return size >= (double)most ? most : (int64_t)size;
}

int editor_pick_loop(Editor *editor, const Subset *loops) {
  int loop;
  do loop = loops->at[editor_pick(editor, loops->count)];
  while (loop == editor->last_loop && loops->count > 1);
  return loop;
}

void editor_set_size(Editor *editor, Tier tier, int loop, int64_t size) {
  const Space *space = editor->space;
  editor->point.tile[tier][loop] =
      MIN(count_round_up(MAX(size, 1), space->unit[loop]), space_extent(space, &editor->point, tier, loop));
  editor->last_loop = loop;
}

void editor_set_count(Editor *editor, Tier tier, int loop, int64_t count) {
  editor_set_size(editor, tier, loop,
                  count_divide_up(space_extent(editor->space, &editor->point, tier, loop), MAX(count, 1)));
}

int64_t editor_deal_period(const Editor *editor, Tier tier, int loop) {
  const Space *space = editor->space;
  const Point *point = &editor->point;
  if (tier == TIER_MIDDLE) return 1;
  if (point->option[OPTION_GRID] || space->reduces[loop]) return point->grid[loop];
  const int64_t workers = space_workers(space, point);
  return workers / count_common_divisor(space_tiles(space, point) / space_count(space, point, tier, loop), workers);
}

void editor_make_even(Editor *editor, Tier tier, int loop, int sign) {
  const int64_t period = editor_deal_period(editor, tier, loop),
                count = space_count(editor->space, &editor->point, tier, loop);
  editor_set_count(editor, tier, loop, sign < 0 ? count_round_up(count, period) : MAX(count / period, 1) * period);
}

static void make_round(Editor *editor, Tier tier, int loop, int sign) {
  // Divisors further away than this are not looked for. A power of two is never far.
  enum { FURTHEST = 64 };
  const Space *space = editor->space;
  const int64_t unit = space->unit[loop], extent = space_extent(space, &editor->point, tier, loop);
  const int64_t size = MIN(editor->point.tile[tier][loop], extent), units = count_divide_up(size, unit);
  editor->last_loop = loop;
  if (plainness_is_round(space, &editor->point, tier, loop, size)) return;
  const int64_t below = unit << (g_bit_storage((gulong)units) - 1);
  const int64_t power = sign < 0 ? below : MIN(count_multiply(below, 2), extent);
  // Large divisors are found through their small cofactors.
  const bool by_count = size > extent / size;
  int64_t at = by_count ? extent / size + (sign < 0) : size + sign * unit;
  for (int tried = 0; tried < FURTHEST && at > 0; tried++, at += by_count ? -sign : sign * unit) {
    const int64_t divisor = by_count ? extent / at : at;
    if (sign * (power - divisor) <= 0) break;
    if (extent % at != 0 || divisor % unit != 0) continue;
    editor_set_size(editor, tier, loop, divisor);
    return;
  }
  editor_set_size(editor, tier, loop, power);
}

void editor_round_all(Editor *editor) {
  const int last_loop = editor->last_loop;
  for (int tier = TIERS - 1; tier >= 0; tier--)
    for (int free = 0; free < editor->space->tiled[tier].count; free++)
      make_round(editor, (Tier)tier, editor->space->tiled[tier].at[free], editor_pick_sign(editor));
  editor->last_loop = last_loop;
}

void editor_snap(Editor *editor, Tier tier, int loop, int sign) {
  const int way = editor->plain ? 1 : editor_pick(editor, 4);
  if (way == 0) editor_make_even(editor, tier, loop, sign);
  if (way == 1) make_round(editor, tier, loop, sign);
  if (way == 2) editor_set_count(editor, tier, loop, space_count(editor->space, &editor->point, tier, loop));
}

void editor_draw_grid(Editor *editor) {
  const Space *space = editor->space;
  Point *point = &editor->point;
  Subset loops = space->gridded;
  int64_t left = space->most_cores;
  for (int loop = 0; loop < space->scenario.kernel.loop_count; loop++)
    left /= point->grid[loop] = space->given.grid[loop];
  // Half of the grids split no reduction.
  const bool splits = editor_toss(editor);
  for (int at = loops.count - 1; at >= 0 && !splits && loops.count > 1; at--)
    if (space->reduces[loops.at[at]]) loops.at[at] = loops.at[--loops.count];
  // The first round gives each loop a divisor of the cores that are left, and the second hands out the rest.
  const int first = editor_pick(editor, MAX(loops.count, 1)), stride = editor_toss(editor) ? 1 : loops.count - 1;
  for (int turn = 0; turn < 2 * loops.count && left > 1; turn++) {
    const int loop = loops.at[(first + turn * stride) % loops.count];
    const int64_t units = count_divide_up(space_extent(space, point, TIER_SCRATCHPAD, loop), space->unit[loop]);
    const bool takes_rest = turn >= loops.count - 1;
    int64_t cores = MAX(1, MIN(left, units / point->grid[loop]));
    if (!takes_rest) cores = editor_pick_size(editor, cores);
    if (!space->grid_sets_cores || (!takes_rest && editor_toss(editor)))
      while (left % cores != 0) cores--;
    point->grid[loop] *= (int32_t)cores;
    left /= cores;
  }
}

static bool shrink_to_fit(Editor *editor, Tier tier) {
  Space *space = editor->space;
  const Subset *loops = &space->tiled[tier];
  if (space_fits(space, &editor->point, tier)) return true;
  for (int attempt = 0; attempt < 2 * loops->count; attempt++) {
    const int loop = editor->last_loop = editor_pick_loop(editor, loops);
    const int64_t size = editor->point.tile[tier][loop];
    // No side gives up more than it must, or than half, until each has had its turn.
    if (size <= space->unit[loop] ||
        !space_fit_loop(space, &editor->point, tier, loop, attempt < loops->count - 1 ? size / 2 : 1, size))
      continue;
    editor_snap(editor, tier, loop, -1);
    return true;
  }
  return false;
}

static void make_plain(Editor *editor) {
  const Space *space = editor->space;
  int32_t *buffers = editor->point.buffers;
  editor_round_all(editor);
  memcpy(editor->point.array_buffers, space->given.array_buffers, sizeof editor->point.array_buffers);
  if (space->free.buffers) buffers[TIER_SCRATCHPAD] = MIN(buffers[TIER_SCRATCHPAD], 3);
  if (space->free.middle_buffers) buffers[TIER_MIDDLE] = MIN(buffers[TIER_MIDDLE], 3);
}

// A diagonal wastes least, and cuts the tiles in fewest ways, if one side of a tile is a multiple of the other.
static void align_with_boundary(Editor *editor) {
  const Space *space = editor->space;
  const Kernel *kernel = &space->scenario.kernel;
  const Subset *tiled = &space->tiled[TIER_SCRATCHPAD];
  int64_t *tile = editor->point.tile[TIER_SCRATCHPAD];
  int small = -1, large = -1;
  for (const int *loop = tiled->at; loop < tiled->at + tiled->count; loop++) {
    if (!kernel->loops[*loop].bounded && !kernel_bounds_others(kernel, *loop)) continue;
    if (small < 0 || tile[*loop] < tile[small]) small = *loop;
    if (large < 0 || tile[*loop] >= tile[large]) large = *loop;
  }
  if (small == large || tile[large] == kernel->loops[large].trips || editor_toss(editor)) return;
  if (editor_toss(editor))
    editor_set_size(editor, TIER_SCRATCHPAD, small, tile[large] / count_divide_up(tile[large], tile[small]));
  editor_set_size(editor, TIER_SCRATCHPAD, large, tile[large] / tile[small] * tile[small]);
}

bool editor_finish(Editor *editor) {
  if (editor->plain) make_plain(editor);
  space_round(editor->space, &editor->point);
  if (!shrink_to_fit(editor, TIER_MIDDLE)) return false;
  space_normalise(editor->space, &editor->point);
  const Point before = editor->point;
  if (!shrink_to_fit(editor, TIER_SCRATCHPAD)) return false;
  if (!editor->plain) align_with_boundary(editor);
  if (!point_equal(&before, &editor->point)) space_normalise(editor->space, &editor->point);
  return true;
}
