#include "search/moves.h"

#include "base/count.h"
#include "search/editor.h"

#include <math.h>

static void scale(Editor *editor, Tier tier, int loop, double factor) {
  const int64_t extent = space_extent(editor->space, &editor->point, tier, loop), unit = editor->space->unit[loop];
  const double units = (double)editor->point.tile[tier][loop] * factor / (double)unit + g_rand_double(editor->random);
  editor_set_size(editor, tier, loop, units * (double)unit >= (double)extent ? extent : (int64_t)units * unit);
  editor_snap(editor, tier, loop, editor_pick_sign(editor));
}

// Changes one side: by a few units, by a few tiles, by a factor, or to any size at all.
static void resize(Editor *editor, Tier tier, int loop) {
  const Space *space = editor->space;
  const int64_t size = editor->point.tile[tier][loop], extent = space_extent(space, &editor->point, tier, loop);
  const int sign = editor_pick_sign(editor);
  const int64_t few = sign * editor_pick_size(editor, 3);
  switch (editor_pick(editor, 6)) {
  case 0:
    editor_set_size(editor, tier, loop, count_add(size, few * space->unit[loop]));
    break;
  case 1:
    editor_set_count(editor, tier, loop, count_add(space_count(space, &editor->point, tier, loop), few));
    break;
  case 2:
    editor_set_count(
        editor, tier, loop,
        count_add(space_count(space, &editor->point, tier, loop), few * editor_deal_period(editor, tier, loop)));
    editor_make_even(editor, tier, loop, -1);
    break;
  case 3:
    editor_set_size(editor, tier, loop, sign > 0 ? count_multiply(size, 2) : count_divide_up(size, 2));
    break;
  case 4:
    scale(editor, tier, loop, exp2(sign * g_rand_double(editor->random)));
    break;
  default:
    editor_set_size(editor, tier, loop, sign > 0 ? editor_pick_size(editor, extent) : editor_toss(editor) ? extent : 1);
    editor_snap(editor, tier, loop, editor_pick_sign(editor));
  }
}

// Another side may then keep the tile's volume, or fill the memory, or deal the tiles out evenly.
static void move_tile(Editor *editor, Tier tier, int loop) {
  Space *space = editor->space;
  const int64_t before = editor->point.tile[tier][loop];
  resize(editor, tier, loop);
  const double shrunk = (double)before / (double)editor->point.tile[tier][loop];
  const int other = editor_pick_loop(editor, &space->tiled[tier]), way = editor_pick(editor, 5);
  if (way == 0 && other != loop) scale(editor, tier, other, shrunk);
  if (way == 1) editor_make_even(editor, tier, other, editor_pick_sign(editor));
  if (way == 2 && shrunk > 1) {
    const int64_t size = editor->point.tile[tier][other];
    space_fit_loop(space, &editor->point, tier, other, size, space_extent(space, &editor->point, tier, other));
    editor_snap(editor, tier, other, -1);
  }
  // The cores' tile follows a middle tile that has changed.
  if (tier == TIER_MIDDLE && space->free.tile[loop] && editor_toss(editor)) {
    space_round(space, &editor->point);
    editor_make_even(editor, TIER_SCRATCHPAD, loop, editor_pick_sign(editor));
  }
}

static void even_out_grid(Editor *editor, const Point *before) {
  for (int loop = 0; loop < editor->space->scenario.kernel.loop_count; loop++) {
    const int32_t cores = editor->point.grid[loop];
    if (cores == before->grid[loop] || !editor->space->free.tile[loop]) continue;
    // Either the tile or each core's number of tiles stays much the same.
    const int64_t each = count_divide_up(space_count(editor->space, before, TIER_SCRATCHPAD, loop), before->grid[loop]);
    if (before->option[OPTION_GRID] && editor_toss(editor))
      editor_set_count(editor, TIER_SCRATCHPAD, loop, count_multiply(each, cores));
    else
      editor_make_even(editor, TIER_SCRATCHPAD, loop, editor_pick_sign(editor));
  }
}

// One loop gets another number of cores, and a second loop may take those that are left.
static void move_grid(Editor *editor, int loop) {
  const Space *space = editor->space;
  const Point before = editor->point;
  int32_t *grid = editor->point.grid;
  editor->last_loop = loop;
  const int other = editor_pick_loop(editor, &space->gridded);
  int64_t room = space->most_cores;
  for (int l = 0; l < space->scenario.kernel.loop_count; l++)
    if (l != loop && l != other) room /= grid[l];
  const int64_t cores =
      editor_toss(editor) ? grid[loop] + editor_pick_sign(editor) : editor_pick_size(editor, MAX(room, 1));
  grid[loop] = (int32_t)CLAMP(cores, 1, MAX(room, 1));
  while (!space->grid_sets_cores && room % grid[loop] != 0) grid[loop]--;
  const int32_t left = (int32_t)MAX(room / grid[loop], 1);
  if (other != loop && (grid[other] > left || !space->grid_sets_cores || editor_toss(editor))) grid[other] = left;
  even_out_grid(editor, &before);
}

static void move_cores(Editor *editor) {
  const Space *space = editor->space;
  const int64_t now = editor->point.cores, tiles = space_tiles(space, &editor->point);
  const int sign = editor_pick_sign(editor);
  const int64_t each = count_divide_up(tiles, now) + editor_pick(editor, 3) - 1;
  const int64_t choices[] = {space->most_cores, now + sign, now + sign * editor_pick_size(editor, now),
                             count_divide_up(tiles, MAX(1, each))};
  const int64_t cores = choices[editor_pick(editor, G_N_ELEMENTS(choices))];
  editor->point.cores = (int32_t)CLAMP(cores, 1, space->most_cores);
  const Subset *tiled = &space->tiled[TIER_SCRATCHPAD];
  if (tiled->count > 0 && editor_toss(editor))
    editor_make_even(editor, TIER_SCRATCHPAD, editor_pick_loop(editor, tiled), editor_pick_sign(editor));
}

// A side may take the room that the buffers free.
static void move_buffers(Editor *editor, Tier tier, int32_t *buffers) {
  const int32_t before = *buffers > 0 ? *buffers : editor->point.buffers[tier];
  const int64_t choices[] = {before + 1, before - 1, 2,
                             editor_pick_size(editor, editor_toss(editor) ? 4 : MOST_TUNED_BUFFERS)};
  const int64_t chosen = choices[editor_pick(editor, G_N_ELEMENTS(choices))];
  *buffers = (int32_t)CLAMP(chosen, 1, MOST_TUNED_BUFFERS);
  // Deep buffers take only the room that is left.
  while (*buffers > before + 1 && !space_fits(editor->space, &editor->point, tier))
    *buffers -= (*buffers - before + 2) / 3;
  const Subset *tiled = &editor->space->tiled[tier];
  if (tiled->count > 0 && editor_toss(editor))
    scale(editor, tier, editor_pick_loop(editor, tiled), (double)before / *buffers);
}

// Takes one loop out of the order, and puts it back elsewhere.
static void move_order(Editor *editor) {
  const int loops = editor->space->scenario.kernel.loop_count;
  const int from = editor_pick(editor, loops), to = editor_pick(editor, loops), sign = from < to ? 1 : -1;
  uint8_t *order = editor->point.order;
  const uint8_t loop = order[from];
  for (int place = from; place != to; place += sign) order[place] = order[place + sign];
  order[to] = loop;
}

// Two loops trade their sizes, their cores and their places, which leads to the mirror image of a schedule.
static void swap_loops(Editor *editor) {
  const Space *space = editor->space;
  const Point before = editor->point;
  Point *point = &editor->point;
  const int first = editor->last_loop = editor_pick_loop(editor, &space->tiled[TIER_SCRATCHPAD]);
  const int second = editor_pick_loop(editor, &space->tiled[TIER_SCRATCHPAD]);
  editor_set_size(editor, TIER_SCRATCHPAD, first, before.tile[TIER_SCRATCHPAD][second]);
  editor_set_size(editor, TIER_SCRATCHPAD, second, before.tile[TIER_SCRATCHPAD][first]);
  if (space->free.grid[first] && space->free.grid[second] &&
      (space->offers.grid_loops >> first & space->offers.grid_loops >> second & 1U) != 0) {
    point->grid[first] = before.grid[second];
    point->grid[second] = before.grid[first];
  }
  for (uint8_t *loop = point->order; loop < point->order + space->scenario.kernel.loop_count && space->free.order;
       loop++)
    if (*loop == first || *loop == second) *loop = (uint8_t)(first + second - *loop);
}

static void move_option(Editor *editor, Option option) {
  Space *space = editor->space;
  const Point before = editor->point;
  int value = before.option[option];
  while (value == before.option[option] || !offers_include(&space->offers, option, value))
    value = editor_pick(editor, MOST_OPTION_VALUES);
  offers_select(&space->offers, &editor->point, option, value);
  if (option == OPTION_PARTIAL_SUMS && space->free.order) move_order(editor);
  if (editor->point.option[OPTION_GRID] > before.option[OPTION_GRID]) {
    editor_draw_grid(editor);
    even_out_grid(editor, &before);
  }
  if (editor->point.option[OPTION_MIDDLE] > before.option[OPTION_MIDDLE])
    editor->point = space_square(space, editor->point, TIER_MIDDLE);
}

// Counts `*number` down by so many choices, and says whether it was among them. It is then their number.
static bool is_among(int *number, int count) {
  if (*number < count) return true;
  *number -= count;
  return false;
}

// Changes the choice with this number, and returns -1. If there are fewer, it changes nothing and returns what is left.
static int move_choice(Editor *editor, int number) {
  // A side has far more values than any other choice, so it counts several times.
  enum { SHARES_OF_A_SIDE = 3 };
  const Space *space = editor->space;
  Point *point = &editor->point;
  const bool on_grid = point->option[OPTION_GRID], in_middle = point->option[OPTION_MIDDLE];
  const int sides = space->tiled[TIER_SCRATCHPAD].count, middle_sides = in_middle ? space->tiled[TIER_MIDDLE].count : 0;
  Subset options = {0};
  for (Option option = 0; option < (Option)OPTIONS; option++)
    if (offers_choice(&space->offers, option)) options.at[options.count++] = (int)option;
  if (is_among(&number, sides * SHARES_OF_A_SIDE))
    move_tile(editor, TIER_SCRATCHPAD, space->tiled[TIER_SCRATCHPAD].at[number % sides]);
  else if (is_among(&number, middle_sides * SHARES_OF_A_SIDE))
    move_tile(editor, TIER_MIDDLE, space->tiled[TIER_MIDDLE].at[number % middle_sides]);
  else if (is_among(&number, sides + middle_sides > 0))
    editor_round_all(editor);
  else if (is_among(&number, sides > 1))
    swap_loops(editor);
  else if (is_among(&number, on_grid ? space->gridded.count : 0))
    move_grid(editor, space->gridded.at[number]);
  else if (is_among(&number, !on_grid && space->free.cores ? 2 : 0))
    move_cores(editor);
  else if (is_among(&number, space->free.buffers))
    move_buffers(editor, TIER_SCRATCHPAD, &point->buffers[TIER_SCRATCHPAD]);
  else if (is_among(&number, in_middle && space->free.middle_buffers))
    move_buffers(editor, TIER_MIDDLE, &point->buffers[TIER_MIDDLE]);
  else if (is_among(&number, space->buffered.count > 0))
    move_buffers(editor, TIER_SCRATCHPAD,
                 &point->array_buffers[space->buffered.at[editor_pick(editor, space->buffered.count)]]);
  else if (is_among(&number, space->free.order ? space->scenario.kernel.loop_count / 2 : 0))
    move_order(editor);
  else if (is_among(&number, (options.count + 1) / 2))
    move_option(editor, (Option)options.at[editor_pick(editor, options.count)]);
  else
    return number;
  return -1;
}

bool move_draw(Space *space, GRand *random, bool plain, const Point *from, Point *point) {
  Editor editor = {.space = space, .random = random, .plain = plain, .point = *from, .last_loop = -1};
  // Buffers that had no use while each core had one step are wanted again as soon as it has more.
  if (space->free.buffers && space_steps(space, from) <= from->cores) editor.point.buffers[TIER_SCRATCHPAD] = 2;
  do {
    const int choices = INT_MAX - move_choice(&editor, INT_MAX);
    if (choices > 0) move_choice(&editor, editor_pick(&editor, choices));
    space_round(space, &editor.point);
  } while (g_rand_int_range(random, 0, 3) == 0);
  const bool fits = editor_finish(&editor);
  *point = editor.point;
  return fits;
}
