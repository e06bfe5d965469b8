#include "unrolled_replay.h"

#include "copy.h"

enum { UNROLLED = 8, MOVES_AHEAD = 4 };

typedef enum {
  LOOP_LIST,    // each move says where it goes from and to
  LOOP_GATHER,  // the moves fill a message in order
  LOOP_SCATTER, // or empty one
  LOOP_STRIDED, // they are evenly spaced
  LOOP_BLOCKED, // each serves several repeats before the next
} Loop;
enum { LOOPS = LOOP_BLOCKED + 1 };

ALWAYS_INLINE RelationPair move_between(const Move *first, const Move *second) {
  return (RelationPair){second->from - first->from, second->to - first->to};
}

// Moves number `i` and the next.
ALWAYS_INLINE void replay_two(const Move *moves, int64_t i, const char *from, char *to, Loop loop, size_t width) {
  if (loop == LOOP_GATHER) {
    copy_joining(to + i * width, from + moves[i].from, from + moves[i + 1].from, width);
    return;
  }
  memcpy(to + moves[i].to, from + (loop == LOOP_SCATTER ? i * (int64_t)width : moves[i].from), width);
  memcpy(to + moves[i + 1].to, from + (loop == LOOP_SCATTER ? (i + 1) * (int64_t)width : moves[i + 1].from), width);
}

ALWAYS_INLINE void replay_list(const Move *moves, int64_t count, const char *from, char *to, Loop loop, size_t width) {
  const char *first_from = loop == LOOP_SCATTER ? from + moves->from : from;
  char *first_to = loop == LOOP_GATHER ? to + moves->to : to;
  int64_t i = 0;
  for (; i + UNROLLED <= count; i += UNROLLED) {
#pragma GCC unroll 4
    for (int n = 0; n < UNROLLED; n += 2) replay_two(moves, i + n, first_from, first_to, loop, width);
  }
  for (; i < count; i++) memcpy(to + moves[i].to, from + moves[i].from, width);
}

// Each move writes to another page, where the processor's own prefetching does not follow.
ALWAYS_INLINE void replay_blocked(const UnrolledPeriod *unrolled, int64_t repeats, const char *from, char *to,
                                  size_t width) {
  const Move *moves = unrolled->moves;
  const RelationPair stride = unrolled->stride;
  const int64_t count = unrolled->count, written = stride.destination <= NEAR_BYTES ? repeats * stride.destination : 0;
  for (int64_t i = 0; i < count; i++) {
    if (i + MOVES_AHEAD < count) copy_prefetch(to + moves[i + MOVES_AHEAD].to, written);
    copy_strided(to + moves[i].to, from + moves[i].from, stride, repeats, width);
  }
}

ALWAYS_INLINE void replay_moves(const UnrolledPeriod *unrolled, int64_t repeats, const char *from, char *to, Loop loop,
                                size_t width) {
  const Move *moves = unrolled->moves;
  const RelationPair stride = unrolled->stride;
  const int64_t count = unrolled->count, block_repeats = loop == LOOP_BLOCKED ? unrolled->block_repeats : 1;
  const RelationPair step = loop == LOOP_STRIDED ? move_between(moves, moves + 1) : stride;
  if (loop == LOOP_STRIDED && pair_equal(pair_advance((RelationPair){0, 0}, step, count), stride)) {
    copy_strided(to + moves->to, from + moves->from, step, count * repeats, width);
    return;
  }
  for (int64_t done = 0; done < repeats; done += block_repeats) {
    const char *next_from = from + done * stride.source;
    char *next_to = to + done * stride.destination;
    if (loop == LOOP_BLOCKED)
      replay_blocked(unrolled, block_repeats < repeats - done ? block_repeats : repeats - done, next_from, next_to,
                     width);
    else if (loop == LOOP_STRIDED)
      copy_strided(next_to + moves->to, next_from + moves->from, step, count, width);
    else
      replay_list(moves, count, next_from, next_to, loop, width);
  }
}

// For runs that were not cut to one width.
static void replay_runs(const UnrolledPeriod *unrolled, int64_t repeats, const char *from, char *to) {
  for (int64_t done = 0; done < repeats; done++)
    for (const Move *run = unrolled->moves; run < unrolled->moves + unrolled->count; run++)
      copy_bytes(to + done * unrolled->stride.destination + run->to, from + done * unrolled->stride.source + run->from,
                 run->bytes);
}

// A function for each loop and width.
#define EACH_WIDTH(DO, loop) DO(loop, 1) DO(loop, 2) DO(loop, 4) DO(loop, 8) DO(loop, 16) DO(loop, 32)
#define EACH_REPLAY(DO)                                                                                                \
  EACH_WIDTH(DO, LIST) EACH_WIDTH(DO, GATHER) EACH_WIDTH(DO, SCATTER) EACH_WIDTH(DO, STRIDED) EACH_WIDTH(DO, BLOCKED)
#define DEFINE_REPLAY(loop, width)                                                                                     \
  static void replay_##loop##_##width(const UnrolledPeriod *unrolled, int64_t repeats, const char *from, char *to) {   \
    replay_moves(unrolled, repeats, from, to, LOOP_##loop, width);                                                     \
  }
#define LIST_REPLAY(loop, width) [LOOP_##loop][width] = replay_##loop##_##width,

EACH_REPLAY(DEFINE_REPLAY)

static UnrolledReplay *const REPLAYS[LOOPS][WIDEST_MOVE + 1] = {EACH_REPLAY(LIST_REPLAY)};

static bool is_evenly_spaced(const UnrolledPeriod *unrolled) {
  if (unrolled->count < 2) return false;
  const RelationPair step = move_between(unrolled->moves, unrolled->moves + 1);
  for (const Move *move = unrolled->moves + 2; move < unrolled->moves + unrolled->count; move++)
    if (!pair_equal(move_between(move - 1, move), step)) return false;
  return true;
}

static Loop choose_loop(const UnrolledPeriod *unrolled, Ends ends) {
  if (unrolled->block_repeats > 1) return LOOP_BLOCKED;
  if (is_evenly_spaced(unrolled)) return LOOP_STRIDED;
  return ends == ENDS_SOURCE ? LOOP_GATHER : ends == ENDS_DESTINATION ? LOOP_SCATTER : LOOP_LIST;
}

UnrolledReplay *unrolled_choose_replay(const UnrolledPeriod *unrolled, Ends ends, bool cut) {
  return cut ? REPLAYS[choose_loop(unrolled, ends)][unrolled->moves->bytes] : replay_runs;
}
