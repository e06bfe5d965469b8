#include "search/starts.h"

#include "base/count.h"
#include "search/editor.h"

static void draw_options(Editor *editor) {
  const Offers *offers = &editor->space->offers;
  const int first = editor_pick(editor, OPTIONS);
  for (int turn = 0; turn < OPTIONS; turn++) {
    const Option option = (Option)((first + turn) % OPTIONS);
    const int value = editor_pick(editor, 1 + g_bit_nth_msf(offers->values[option], -1));
    if (offers_include(offers, option, value)) offers_select(offers, &editor->point, option, value);
  }
}

static void draw_order(Editor *editor) {
  uint8_t *order = editor->point.order;
  for (int place = editor->space->scenario.kernel.loop_count - 1; place > 0; place--) {
    const int other = editor_pick(editor, place + 1);
    const uint8_t loop = order[place];
    order[place] = order[other];
    order[other] = loop;
  }
}

// An array that stays for many steps loses little with a single buffer, and leaves room for a larger tile.
static void draw_buffers(Editor *editor) {
  const Space *space = editor->space;
  if (editor_toss(editor)) return;
  if (space->free.buffers && (editor->plain || space->buffered.count == 0 || editor_pick(editor, 3) == 0)) {
    editor->point.buffers[TIER_SCRATCHPAD] = 1 + editor_pick(editor, 3);
    return;
  }
  for (const int *a = space->buffered.at; a < space->buffered.at + space->buffered.count && !editor->plain; a++)
    editor->point.array_buffers[*a] = editor_pick(editor, 2);
}

static bool keeps_cores_busy(const Editor *editor, Tier tier, int loop) {
  const Space *space = editor->space;
  const Point *point = &editor->point;
  if (tier == TIER_MIDDLE) return true;
  if (point->option[OPTION_GRID]) return space_count(space, point, tier, loop) >= point->grid[loop];
  return space->reduces[loop] || space_tiles(space, point) >= space_workers(space, point);
}

// A side that has just grown is likely to grow again, which gives long tiles as well as square ones.
static void grow(Editor *editor, Tier tier) {
  Space *space = editor->space;
  Subset growing = space->tiled[tier];
  for (int free = 0; free < growing.count; free++) editor_set_size(editor, tier, growing.at[free], 1);
  space_round(space, &editor->point);
  const int most_doublings = 1 + editor_pick(editor, 8);
  while (growing.count > 0) {
    const int free = editor_pick(editor, growing.count), loop = growing.at[free];
    bool grew = true;
    for (int doublings = 1 + editor_pick(editor, most_doublings); grew && doublings > 0; doublings--) {
      const int64_t size = editor->point.tile[tier][loop];
      editor_set_size(editor, tier, loop, count_multiply(size, 2));
      grew = editor->point.tile[tier][loop] > size && keeps_cores_busy(editor, tier, loop) &&
             space_fits(space, &editor->point, tier);
      if (!grew) editor_set_size(editor, tier, loop, size);
    }
    if (!grew) growing.at[free] = growing.at[--growing.count];
  }
}

// Half of the starts stay as large as they can be. The others leave steps to overlap.
static void settle_sizes(Editor *editor, Tier tier) {
  const Subset *tiled = &editor->space->tiled[tier];
  while (tiled->count > 0 && editor_toss(editor)) {
    const int loop = editor_pick_loop(editor, tiled);
    editor_set_size(editor, tier, loop, editor->point.tile[tier][loop] / (2 << editor_pick(editor, 3)));
  }
  const bool even = editor_toss(editor);
  for (int free = 0; free < tiled->count && even; free++)
    if (editor->point.option[OPTION_GRID] || editor_toss(editor)) editor_make_even(editor, tier, tiled->at[free], -1);
}

bool start_draw(Space *space, GRand *random, bool plain, Point *point) {
  Editor editor = {.space = space, .random = random, .plain = plain, .point = space->given, .last_loop = -1};
  Point *drawn = &editor.point;
  draw_options(&editor);
  if (space->free.order) draw_order(&editor);
  draw_buffers(&editor);
  if (drawn->option[OPTION_MIDDLE]) {
    grow(&editor, TIER_MIDDLE);
    settle_sizes(&editor, TIER_MIDDLE);
  }
  if (drawn->option[OPTION_GRID])
    editor_draw_grid(&editor);
  else if (space->free.cores && editor_pick(&editor, 3) == 0)
    drawn->cores = (int32_t)editor_pick_size(&editor, space->most_cores);
  grow(&editor, TIER_SCRATCHPAD);
  settle_sizes(&editor, TIER_SCRATCHPAD);
  const bool fits = editor_finish(&editor);
  *point = *drawn;
  return fits;
}
