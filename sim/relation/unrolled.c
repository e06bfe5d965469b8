#include "unrolled.h"

#include "copy.h"
#include "unrolled_replay.h"

#include <stdlib.h>

enum {
  MOST_RUNS = 1 << 14,
  LEAST_REPEATS = 8,
  IRREGULAR_ENDS = 2,   // entries
  LEAST_PAIRS = 32,     // a shorter period is taken several times, to spread the cost of starting a list
  MOVES_FOR_A_CALL = 8, // about what a call of memcpy costs
  CACHE_WAYS = 8,
  CACHE_WAY_BYTES = 4096,
  BLOCK_BYTES = 512,
};

// The first entry from `entry` on that differs from the one `lag` before it, or `end`.
static int64_t first_mismatch(const Relation *relation, int64_t entry, int64_t end, int64_t lag) {
  while (entry < end && encoded_triple(relation, true, entry) == encoded_triple(relation, true, entry - lag)) entry++;
  return entry;
}

// The shortest period of the indices, ignoring IRREGULAR_ENDS entries at each end.
static Period find_period(const Relation *relation) {
  const int64_t first = IRREGULAR_ENDS, end = relation->size.entries - IRREGULAR_ENDS;
  for (int64_t lag = 2; lag <= MOST_RUNS && lag * LEAST_REPEATS <= end - first;) {
    const int64_t mismatch = first_mismatch(relation, first + lag, end, lag);
    if (mismatch == end) return (Period){first, lag, (end - first) / lag};
    // By the theorem of Fine and Wilf, no period is shorter than the stretch that matched, so the search is linear.
    const int64_t matched = mismatch - first - lag;
    lag = (matched > lag ? matched : lag) + 1;
  }
  return (Period){0};
}

// Adds up one repeat. Returns how many contiguous runs it may hold, or 0 if its offsets outgrow a Move.
static int64_t measure_period(UnrolledPeriod *unrolled, const Relation *relation, Ends ends) {
  const int64_t element = (int64_t)relation->element;
  const int64_t farthest = INT32_MAX / 2 / element;
  int64_t runs = 1;
  unrolled->pairs = 0;
  unrolled->advance = (RelationPair){0, 0};
  for (int64_t entry = 0; entry < unrolled->period.entries; entry++) {
    const Triple *triple = encoded_triple(relation, true, unrolled->period.first + entry);
    const RelationPair step = ends_step(ends, triple->pair);
    unrolled->pairs += triple->count;
    unrolled->advance = pair_advance(unrolled->advance, step, triple->count);
    runs += pair_equal(step, (RelationPair){1, 1}) ? 0 : triple->count;
    if (llabs(unrolled->advance.source) + llabs(unrolled->advance.destination) > farthest) return 0;
  }
  unrolled->stride = pair_advance((RelationPair){0, 0}, unrolled->advance, element);
  return runs;
}

static int64_t list_runs(const UnrolledPeriod *unrolled, const Relation *relation, Ends ends, Move runs[]) {
  const int64_t element = (int64_t)relation->element;
  int64_t count = 0;
  RelationPair at = {0, 0};
  for (int64_t entry = 0; entry < unrolled->period.entries; entry++) {
    const Triple *triple = encoded_triple(relation, true, unrolled->period.first + entry);
    const RelationPair step = ends_step(ends, triple->pair);
    const bool contiguous = pair_equal(step, (RelationPair){1, 1});
    const int64_t length = contiguous ? triple->count : 1;
    for (int64_t done = 0; done < triple->count; done += length) {
      const RelationPair first = pair_advance(at, step, 1);
      if (!contiguous || count == 0)
        runs[count++] = (Move){(int32_t)(first.source * element), (int32_t)(first.destination * element), 0};
      runs[count - 1].bytes += (int32_t)(length * element);
      at = pair_advance(at, step, length);
    }
  }
  return count;
}

// Cuts the runs into moves of the widest width that divides them all. False if memcpy would be faster.
static bool cut_runs(UnrolledPeriod *unrolled) {
  Move *runs = unrolled->moves;
  int32_t lengths = WIDEST_MOVE;
  int64_t bytes = 0;
  for (int64_t i = 0; i < unrolled->count; i++) {
    lengths |= runs[i].bytes;
    bytes += runs[i].bytes;
  }
  const int32_t width = lengths & -lengths;
  const int64_t count = bytes / width;
  if (count == unrolled->count) return true;
  Move *moves = count <= MOVES_FOR_A_CALL * unrolled->count ? calloc(count + 1, sizeof *moves) : NULL, *move = moves;
  if (!moves) return false;
  for (const Move *run = runs; run < runs + unrolled->count; run++)
    for (int32_t at = 0; at < run->bytes; at += width) *move++ = (Move){run->from + at, run->to + at, width};
  free(runs);
  unrolled->moves = moves;
  unrolled->count = count;
  return true;
}

// Whether this many lines, `apart` bytes from each other, exceed the ways of the L1 sets that they map to.
static bool exceeds_associativity(int64_t lines, int64_t apart) {
  const int64_t alignment = (apart | CACHE_WAY_BYTES) & -(apart | CACHE_WAY_BYTES);
  return lines > CACHE_WAYS * CACHE_WAY_BYTES / (alignment > LINE_BYTES ? alignment : LINE_BYTES);
}

// In a transpose, successive repeats are neighbours at one end. Where the cache cannot keep a repeat's lines for the
// next, taking several repeats at once fills each line while it is there.
static int64_t choose_block_repeats(const UnrolledPeriod *unrolled) {
  const bool source_is_nearer = llabs(unrolled->stride.source) < llabs(unrolled->stride.destination);
  const int64_t nearer = llabs(source_is_nearer ? unrolled->stride.source : unrolled->stride.destination);
  if (nearer == 0 || nearer > NEAR_BYTES || unrolled->count < 2) return 1;
  const Move *moves = unrolled->moves;
  const int64_t apart = source_is_nearer ? moves[1].from - moves[0].from : moves[1].to - moves[0].to;
  return exceeds_associativity(unrolled->count, llabs(apart)) ? BLOCK_BYTES / nearer : 1;
}

// A period that began inside a run would cut every such run in two.
static Period start_at_jump(const Relation *relation, Period period, Ends ends) {
  for (int64_t entry = period.first; entry < period.first + period.entries; entry++)
    if (!pair_equal(ends_step(ends, encoded_triple(relation, true, entry)->pair), (RelationPair){1, 1}))
      return (Period){entry, period.entries, (relation->size.entries - IRREGULAR_ENDS - entry) / period.entries};
  return period;
}

static UnrolledPeriod expand(const Relation *relation, Period period, Ends ends) {
  UnrolledPeriod unrolled = {.period = period};
  int64_t runs = measure_period(&unrolled, relation, ends);
  const int64_t together = runs > 0 && unrolled.pairs > 0 ? (LEAST_PAIRS - 1) / unrolled.pairs + 1 : 1;
  if (together > 1 && together <= unrolled.period.repeats) {
    unrolled.period = (Period){unrolled.period.first, period.entries * together, unrolled.period.repeats / together};
    runs = measure_period(&unrolled, relation, ends);
  }
  unrolled.moves = runs > 0 && runs <= MOST_RUNS ? calloc(runs, sizeof(Move)) : NULL;
  if (!unrolled.moves) return (UnrolledPeriod){0};
  unrolled.count = list_runs(&unrolled, relation, ends, unrolled.moves);
  const bool cut = cut_runs(&unrolled);
  unrolled.block_repeats = cut ? choose_block_repeats(&unrolled) : 1;
  unrolled.replay = unrolled_choose_replay(&unrolled, ends, cut);
  return unrolled;
}

static void expand_ends(Relation *relation, Period period, Ends ends) {
  UnrolledPeriod *unrolled = &relation->unrolled_periods[ends], *rest = unrolled + ENDS_CHOICES;
  *unrolled = expand(relation, start_at_jump(relation, period, ends), ends);
  if (!unrolled->moves) return;
  const int64_t end = unrolled->period.first + unrolled->period.entries * unrolled->period.repeats;
  *rest = expand(relation, (Period){end, relation->size.entries - end, 1}, ends);
  unrolled->rest = rest->moves ? rest : NULL;
}

void unrolled_build_all(Relation *relation) {
  const Period period = find_period(relation);
  relation->unrolled_periods = period.repeats > 0 ? calloc(UNROLLED_PERIODS, sizeof(UnrolledPeriod)) : NULL;
  for (int ends = 0; relation->unrolled_periods && ends < ENDS_CHOICES; ends++)
    if (encoded_least_runs(relation, ends) > 1) expand_ends(relation, period, ends);
}
