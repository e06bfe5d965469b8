// How a relation is stored. Private to this folder.
#pragma once

#include "period.h"

#include <string.h>

#define ALWAYS_INLINE static inline __attribute__((always_inline))

// An entry of AABLK, whose `pair` holds addresses, or of DMRLE, where it holds steps after the first entry.
typedef struct {
  RelationPair pair;
  int64_t count;
} Triple;

struct dmatile_relation {
  RelationEncoding encoding;
  size_t element;
  RelationSize size;
  RelationPair runs;               // how many contiguous runs the pairs make at each end
  int64_t *sources, *destinations; // of AAPAIR; apart, since a message needs only one of them
  Triple *triples;                 // the entries of AABLK and DMRLE, or the table of DMRLEC
  uint64_t *indices;               // of DMRLEC, lowest bits first, with a spare word at the end
  int index_bits;
  UnrolledPeriod *unrolled_periods; // by Ends, and then their rests; or NULL
};

ALWAYS_INLINE uint64_t packed_get(const uint64_t *words, int bits, int64_t index) {
  const uint64_t bit = (uint64_t)index * bits, offset = bit % 64;
  const uint64_t *word = words + bit / 64;
  return (word[0] >> offset | word[1] << 1 << (63 - offset)) & ((UINT64_C(1) << bits) - 1);
}

static inline void packed_set(uint64_t *words, int bits, int64_t index, uint64_t value) {
  const uint64_t bit = (uint64_t)index * bits, offset = bit % 64, mask = (UINT64_C(1) << bits) - 1;
  uint64_t *word = words + bit / 64;
  word[0] = (word[0] & ~(mask << offset)) | value << offset;
  if (offset + bits > 64) word[1] = (word[1] & ~(mask >> 1 >> (63 - offset))) | value >> 1 >> (63 - offset);
}

// An entry of any encoding but AAPAIR.
ALWAYS_INLINE const Triple *encoded_triple(const Relation *relation, bool indexed, int64_t entry) {
  return relation->triples + (indexed ? (int64_t)packed_get(relation->indices, relation->index_bits, entry) : entry);
}

ALWAYS_INLINE RelationPair pair_advance(RelationPair pair, RelationPair step, int64_t times) {
  return (RelationPair){pair.source + step.source * times, pair.destination + step.destination * times};
}

ALWAYS_INLINE bool pair_equal(RelationPair a, RelationPair b) {
  return a.source == b.source && a.destination == b.destination;
}

// A step of the relation, as the two buffers of a replay see it.
ALWAYS_INLINE RelationPair ends_step(Ends ends, RelationPair step) {
  return (RelationPair){ends == ENDS_DESTINATION ? 1 : step.source, ends == ENDS_SOURCE ? 1 : step.destination};
}

// The fewest contiguous runs that a copy between these ends can take.
static inline int64_t encoded_least_runs(const Relation *relation, Ends ends) {
  const RelationPair runs = ends_step(ends, relation->runs);
  return runs.source > runs.destination ? runs.source : runs.destination;
}

// Whole triples, which merge with neither of their neighbours.
typedef struct {
  int64_t pairs, blocks, triples;
  RelationPair advance, last_step;
} TripleSpan;

// Counts, without interning them, triples that a counting inspector has seen before.
void inspector_recount(RelationInspector *inspector, const TripleSpan *span);
