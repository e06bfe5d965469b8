#include "search/moves.h"

#include "base/count.h"

#include <math.h>

typedef struct {
  Space *space;
  GRand *random;
  Point point;
  int moved_loop; // the last whose tile was changed, or -1
} Mover;

static int pick(Mover *mover, int count) { return g_rand_int_range(mover->random, 0, count); }

static bool chance(Mover *mover, double probability) { return g_rand_double(mover->random) < probability; }

static int pick_sign(Mover *mover) { return 2 * pick(mover, 2) - 1; }

// From 1 to `most`, with every order of magnitude as likely.
static int64_t pick_size(Mover *mover, int64_t most) {
  const double size = pow((double)most + 1, g_rand_double(mover->random));
  return size >= (double)most ? most : (int64_t)size;
}

static double pick_factor(Mover *mover) {
  static const double REACH[] = {0.03, 0.2, 0.7, 2};
  const double reach = REACH[pick(mover, G_N_ELEMENTS(REACH))];
  return exp(g_rand_double_range(mover->random, -reach, reach));
}

static int pick_loop(Mover *mover) { return mover->space->loops[pick(mover, mover->space->loop_count)]; }

// Another than the one just moved, if there is another.
static int pick_other_loop(Mover *mover) {
  int loop = pick_loop(mover);
  while (loop == mover->moved_loop && mover->space->loop_count > 1) loop = pick_loop(mover);
  return loop;
}

static int64_t tile_count(const Mover *mover, int loop) {
  return count_divide_up(space_trips(mover->space, loop), mover->point.tile[loop]);
}

static void set_tile(Mover *mover, int loop, int64_t size) {
  mover->point.tile[loop] = CLAMP(size, 1, space_trips(mover->space, loop));
  mover->moved_loop = loop;
}

// The smallest tile that cuts the loop into at most so many.
static void set_tile_count(Mover *mover, int loop, int64_t count) {
  set_tile(mover, loop, count_divide_up(space_trips(mover->space, loop), MAX(count, 1)));
}

static void scale_tile(Mover *mover, int loop, double factor) {
  const int64_t trips = space_trips(mover->space, loop);
  const double size = (double)mover->point.tile[loop] * factor + g_rand_double(mover->random);
  set_tile(mover, loop, size >= (double)trips ? trips : (int64_t)size);
  if (chance(mover, 0.6)) set_tile_count(mover, loop, tile_count(mover, loop));
}

static void move_scale(Mover *mover) {
  const int loop = pick_loop(mover);
  scale_tile(mover, loop, pick_factor(mover));
}

static void move_nudge(Mover *mover) {
  const int loop = pick_loop(mover), sign = pick_sign(mover);
  const int64_t by = sign * pick_size(mover, 3);
  if (chance(mover, 0.5))
    set_tile(mover, loop, count_add(mover->point.tile[loop], by * mover->space->unit[loop]));
  else
    set_tile_count(mover, loop, count_add(tile_count(mover, loop), by));
}

static void move_to_end(Mover *mover) {
  const int loop = pick_loop(mover);
  set_tile(mover, loop, chance(mover, 0.5) ? 1 : space_trips(mover->space, loop));
}

static void move_fill(Mover *mover) {
  const int loop = pick_other_loop(mover);
  space_fit_loop(mover->space, &mover->point, loop, 1, space_trips(mover->space, loop));
  mover->moved_loop = loop;
  if (chance(mover, 0.5)) set_tile_count(mover, loop, tile_count(mover, loop));
}

// Changes the tile's shape and keeps its volume.
static void move_trade(Mover *mover) {
  const int loop = pick_loop(mover);
  const int64_t before = mover->point.tile[loop];
  if (chance(mover, 0.75))
    scale_tile(mover, loop, pick_factor(mover));
  else
    set_tile(mover, loop, chance(mover, 0.5) ? 1 : space_trips(mover->space, loop));
  scale_tile(mover, pick_other_loop(mover), (double)before / (double)mover->point.tile[loop]);
}

// Cuts one loop so that every worker gets as many tiles.
static void move_even_out(Mover *mover) {
  const int loop = pick_other_loop(mover);
  const int64_t along = mover->space->nest.schedule.grid[loop];
  if (along > 0) set_tile_count(mover, loop, MAX(tile_count(mover, loop) / along + pick(mover, 2), 1) * along);
  if (along > 0 || mover->space->reduces[loop]) return;
  const int64_t count = tile_count(mover, loop), workers = space_workers(mover->space, &mover->point);
  const int64_t unit = workers / count_common_divisor(space_tiles(mover->space, &mover->point) / count, workers);
  set_tile_count(mover, loop, count_multiply(MAX(count / unit + pick(mover, 2), 1), unit));
}

// Moves each tile to the nearest size, up or down, that divides its loop, if there is one close by.
static void move_to_divisors(Mover *mover) {
  enum { FURTHEST = 200 };
  for (int free = 0; free < mover->space->loop_count; free++) {
    const int loop = mover->space->loops[free], sign = pick_sign(mover);
    int64_t size = mover->point.tile[loop];
    for (int step = 0; step < FURTHEST && space_trips(mover->space, loop) % size != 0; step++) size += sign;
    if (space_trips(mover->space, loop) % size == 0) set_tile(mover, loop, size);
  }
}

static void move_cores(Mover *mover) {
  const int64_t most = mover->space->most_cores;
  int64_t cores = most;
  switch (pick(mover, 4)) {
  case 0:
    cores = 1 + pick(mover, (int)most);
    break;
  case 1:
    cores = mover->point.cores + pick_sign(mover);
    break;
  case 2:
    cores = llround(mover->point.cores * pick_factor(mover));
    break;
  default:
    break;
  }
  mover->point.cores = (int32_t)CLAMP(cores, 1, most);
}

static void move_buffers(Mover *mover) {
  const int32_t before = mover->point.buffers;
  const int64_t buffers =
      chance(mover, 0.6) ? before + pick_sign(mover) : pick_size(mover, chance(mover, 0.7) ? 4 : MOST_TUNED_BUFFERS);
  mover->point.buffers = (int32_t)CLAMP(buffers, 1, MOST_TUNED_BUFFERS);
  if (mover->space->loop_count > 0 && chance(mover, 0.5))
    scale_tile(mover, pick_loop(mover), (double)before / mover->point.buffers);
}

static void move_order(Mover *mover) {
  uint8_t *order = mover->point.order;
  int places[MAX_LOOPS], count = 0;
  for (int place = 0; place < mover->space->nest.kernel.loop_count; place++)
    if (mover->space->obeys_order[order[place]] &&
        (space_trips(mover->space, order[place]) > 1 || mover->space->has_middle))
      places[count++] = place;
  if (count < 2) return;
  const int first = pick(mover, count), second = (first + 1 + pick(mover, count - 1)) % count;
  const uint8_t loop = order[places[first]];
  order[places[first]] = order[places[second]];
  order[places[second]] = loop;
}

static void move_strategy(Mover *mover) {
  const Space *space = mover->space;
  if (chance(mover, 0.7)) mover->point.sharing = (uint16_t)space->sharings[pick(mover, space->sharing_count)];
  if (chance(mover, 0.7)) mover->point.fetch = (uint16_t)space->fetches[pick(mover, space->fetch_count)];
}

static void move_once(Mover *mover) {
  const Space *space = mover->space;
  const int tiles = space->loop_count > 0, shapes = space->loop_count > 1;
  const struct {
    void (*move)(Mover *mover);
    int weight;
  } moves[] = {
      {move_scale, 6 * tiles},
      {move_nudge, 6 * tiles},
      {move_to_end, tiles},
      {move_fill, tiles},
      {move_trade, 6 * shapes},
      {move_even_out, 2 * tiles},
      {move_to_divisors, 2 * tiles},
      {move_cores, 3 * space->free.cores},
      {move_buffers, 3 * space->free.buffers},
      {move_order, 2 * (space->free.order && space->nest.kernel.loop_count > 1)},
      {move_strategy, 2 * (space->sharing_count * space->fetch_count > 1)},
  };
  int total = 0;
  for (size_t move = 0; move < G_N_ELEMENTS(moves); move++) total += moves[move].weight;
  int drawn = pick(mover, MAX(total, 1));
  for (size_t move = 0; move < G_N_ELEMENTS(moves) && drawn >= 0; move++) {
    drawn -= moves[move].weight;
    if (drawn < 0) moves[move].move(mover);
  }
}

static Point finish(Mover *mover) {
  space_normalise(mover->space, &mover->point);
  for (int attempt = 0; attempt < 2 * mover->space->loop_count && !space_fits(mover->space, &mover->point); attempt++) {
    const int loop = pick_other_loop(mover);
    mover->moved_loop = loop;
    if (space_fit_loop(mover->space, &mover->point, loop, 1, mover->point.tile[loop]) && chance(mover, 0.5))
      set_tile_count(mover, loop, tile_count(mover, loop));
    space_normalise(mover->space, &mover->point);
  }
  return mover->point;
}

Point move_anywhere(Space *space, GRand *random) {
  Mover mover = {.space = space, .random = random, .point = space->given, .moved_loop = -1};
  for (int free = 0; free < space->loop_count; free++) {
    const int loop = space->loops[free];
    const int64_t trips = space_trips(space, loop);
    set_tile(&mover, loop, chance(&mover, 0.2) ? trips : pick_size(&mover, trips));
    if (space->free.order) move_order(&mover);
  }
  if (space->free.cores && chance(&mover, 0.5)) mover.point.cores = 1 + pick(&mover, (int)space->most_cores);
  if (space->free.buffers) mover.point.buffers = 1 + pick(&mover, 3);
  move_strategy(&mover);
  return finish(&mover);
}

Point move_nearby(Space *space, GRand *random, const Point *from) {
  Mover mover = {.space = space, .random = random, .point = *from, .moved_loop = -1};
  // Buffers that had no use while each core had one step are wanted again as soon as it has more.
  if (space->free.buffers && space_steps(space, from) <= from->cores) mover.point.buffers = 2;
  do move_once(&mover);
  while (chance(&mover, 0.4));
  if (space->loop_count > 0 && chance(&mover, 0.15)) move_even_out(&mover);
  return finish(&mover);
}
