// Changes a schedule as an expert would: to sizes that are round, deal out evenly or fill the memory. Starts and moves
// are made of these edits, and draw their choices from one seeded generator.
#pragma once

#include "search/space.h"

typedef struct {
  Space *space;
  GRand *random;
  bool plain; // keeps to round sizes, and to at most three buffers for all arrays
  Point point;
  int last_loop; // whose tile was changed last, or -1
} Editor;

static inline int editor_pick(Editor *editor, int count) { return g_rand_int_range(editor->random, 0, count); }
static inline bool editor_toss(Editor *editor) { return g_rand_boolean(editor->random); }
static inline int editor_pick_sign(Editor *editor) { return editor_toss(editor) ? 1 : -1; }

// From 1 to `most`, with every order of magnitude as likely.
int64_t editor_pick_size(Editor *editor, int64_t most);

// One of the subset, and another than the last loop if there is another.
int editor_pick_loop(Editor *editor, const Subset *loops);

void editor_set_size(Editor *editor, Tier tier, int loop, int64_t size);

// The smallest size that cuts the loop into at most so many tiles.
void editor_set_count(Editor *editor, Tier tier, int loop, int64_t count);

// The loop's tiles deal out evenly if their number is a multiple of this.
int64_t editor_deal_period(const Editor *editor, Tier tier, int loop);

// Moves the loop's size, down or up by the sign, to the nearest that divides evenly among the cores.
void editor_make_even(Editor *editor, Tier tier, int loop, int sign);

// The same for every side, each up or down.
void editor_round_all(Editor *editor);

// One of those two, or the smallest size that gives as many tiles, or no change.
void editor_snap(Editor *editor, Tier tier, int loop, int sign);

// Spreads the cores over the loops of the grid afresh.
void editor_draw_grid(Editor *editor);

// Shrinks sides other than the last one changed until the tiles fit, and normalises. Returns false if they do not fit.
bool editor_finish(Editor *editor);
