// What can be asked of a finished relation.
#include "encoded.h"

#include <stdlib.h>

const char *relation_encoding_name(RelationEncoding encoding) {
  static const char *const names[RELATION_ENCODINGS] = {"AAPAIR", "AABLK", "DMRLE", "DMRLEC"};
  return names[encoding];
}

int relation_index_bits(int64_t table_entries) {
  return table_entries <= 1 ? 0 : 64 - __builtin_clzll((uint64_t)table_entries - 1);
}

int64_t relation_bytes(RelationEncoding encoding, int64_t entries, int64_t table_entries) {
  if (encoding == RELATION_AAPAIR) return entries * (int64_t)sizeof(RelationPair);
  if (encoding != RELATION_DMRLEC) return entries * (int64_t)sizeof(Triple);
  return table_entries * (int64_t)sizeof(Triple) + (entries * relation_index_bits(table_entries) + 7) / 8;
}

RelationSize relation_size(const Relation *relation) { return relation->size; }

int64_t relation_expanded_bytes(const Relation *relation) {
  int64_t bytes = 0;
  for (int i = 0; relation->unrolled_periods && i < UNROLLED_PERIODS; i++)
    bytes += (int64_t)(sizeof(UnrolledPeriod) + relation->unrolled_periods[i].count * sizeof(Move));
  return bytes;
}

void relation_free(Relation *relation) {
  if (!relation) return;
  free(relation->sources);
  free(relation->destinations);
  free(relation->triples);
  free(relation->indices);
  for (int i = 0; relation->unrolled_periods && i < UNROLLED_PERIODS; i++) free(relation->unrolled_periods[i].moves);
  free(relation->unrolled_periods);
  free(relation);
}

void relation_walk(const Relation *relation, RelationVisitor *visit, void *context) {
  RelationPair last = {0, 0};
  for (int64_t entry = 0; entry < relation->size.entries; entry++) {
    RelationRun run = {.step = {1, 1}, .count = 1};
    if (relation->encoding == RELATION_AAPAIR) {
      run.first = (RelationPair){relation->sources[entry], relation->destinations[entry]};
    } else if (relation->encoding == RELATION_AABLK) {
      run.first = relation->triples[entry].pair;
      run.count = relation->triples[entry].count;
    } else {
      const Triple *triple = encoded_triple(relation, relation->encoding == RELATION_DMRLEC, entry);
      run = (RelationRun){pair_advance(last, triple->pair, 1), triple->pair, triple->count};
      last = pair_advance(last, triple->pair, triple->count);
    }
    visit(&run, context);
  }
}
