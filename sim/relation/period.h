// One period of a DMRLEC relation, expanded in line into a list of moves, so that its repeats need no decoding.
// Private to this folder.
#pragma once

#include "relation.h"

// Which ends follow the relation. The other end, if any, is a message.
typedef enum { ENDS_SOURCE, ENDS_DESTINATION, ENDS_BOTH } Ends;
enum { ENDS_CHOICES = ENDS_BOTH + 1, UNROLLED_PERIODS = 2 * ENDS_CHOICES };

enum { WIDEST_MOVE = 32, NEAR_BYTES = 32 }; // repeats this near each other share cache lines

// DMRLEC's indices from `first` on are `repeats` copies of the same `entries`.
typedef struct {
  int64_t first, entries, repeats;
} Period;

// In bytes, from the last element before the repeat.
typedef struct {
  int32_t from, to, bytes;
} Move;

typedef struct UnrolledPeriod UnrolledPeriod;

// `from` and `to` point at the last element before the first repeat.
typedef void UnrolledReplay(const UnrolledPeriod *unrolled, int64_t repeats, const char *from, char *to);

struct UnrolledPeriod {
  Period period;
  int64_t pairs;        // in one repeat
  RelationPair advance; // from one repeat to the next, in elements
  RelationPair stride;  // the same in bytes
  Move *moves;
  int64_t count;
  int64_t block_repeats; // repeats that are best replayed together
  UnrolledReplay *replay;
  const UnrolledPeriod *rest; // what is left after the last repeat, as a period that occurs once; or NULL
};
