// The inspector. Runs become DMRLE triples as they arrive, and every encoding is written from those.
#include "encoded.h"
#include "unrolled.h"

#include <stdlib.h>

struct RelationInspector {
  Relation *relation;
  bool counting, failed;
  Triple open;         // the triple that further pairs may still extend
  RelationPair last;   // the latest pair added
  RelationPair closed; // the last pair before the open triple
  int64_t pairs, blocks, triples;
  int64_t source_capacity, destination_capacity, triple_capacity, index_capacity;
  int64_t *slots, slot_count; // a hash table of 1 + each position in DMRLEC's table
};

RelationInspector *relation_inspector_new(RelationEncoding encoding) {
  RelationInspector *inspector = calloc(1, sizeof *inspector);
  Relation *relation = calloc(1, sizeof *relation);
  if (!inspector || !relation) {
    free(inspector);
    free(relation);
    return NULL;
  }
  relation->encoding = encoding;
  inspector->relation = relation;
  return inspector;
}

RelationInspector *relation_inspector_new_counting(void) {
  RelationInspector *inspector = relation_inspector_new(RELATION_DMRLEC);
  if (inspector) inspector->counting = true;
  return inspector;
}

// Returns the array with room for `needed` items, or as it was after marking the inspector as failed.
static void *reserve(RelationInspector *inspector, void *items, int64_t *capacity, int64_t needed, size_t item_size) {
  if (needed <= *capacity) return items;
  const int64_t larger = needed + needed / 2 + 8;
  void *grown = realloc(items, larger * item_size);
  inspector->failed |= !grown;
  if (grown) *capacity = larger;
  return grown ? grown : items;
}

static bool reserve_triples(RelationInspector *inspector, int64_t needed) {
  Relation *relation = inspector->relation;
  relation->triples = reserve(inspector, relation->triples, &inspector->triple_capacity, needed, sizeof(Triple));
  return !inspector->failed;
}

static bool extends_block(const RelationInspector *inspector, Triple triple) {
  return inspector->triples > 0 && pair_equal(triple.pair, (RelationPair){1, 1});
}

static void write_pairs(RelationInspector *inspector, Triple triple) {
  Relation *relation = inspector->relation;
  const int64_t first = inspector->pairs, end = first + triple.count;
  relation->sources = reserve(inspector, relation->sources, &inspector->source_capacity, end, sizeof(int64_t));
  relation->destinations =
      reserve(inspector, relation->destinations, &inspector->destination_capacity, end, sizeof(int64_t));
  if (inspector->failed) return;
  RelationPair pair = inspector->closed;
  for (int64_t i = first; i < end; i++) {
    pair = pair_advance(pair, triple.pair, 1);
    relation->sources[i] = pair.source;
    relation->destinations[i] = pair.destination;
  }
}

static void write_blocks(RelationInspector *inspector, Triple triple) {
  Relation *relation = inspector->relation;
  if (extends_block(inspector, triple)) {
    relation->triples[inspector->blocks - 1].count += triple.count;
  } else if (reserve_triples(inspector, inspector->blocks + triple.count)) {
    for (int64_t i = 0; i < triple.count; i++)
      relation->triples[inspector->blocks + i] = (Triple){pair_advance(inspector->closed, triple.pair, i + 1), 1};
  }
}

// The slot that names this triple, or the empty one where it belongs.
static int64_t *find_slot(const RelationInspector *inspector, Triple triple) {
  const uint64_t odd = 0x9E3779B97F4A7C15;
  const uint64_t hash = (((uint64_t)triple.pair.source * odd + triple.pair.destination) * odd + triple.count) * odd;
  for (uint64_t probe = hash >> 32;; probe++) {
    int64_t *slot = &inspector->slots[probe & (inspector->slot_count - 1)];
    if (*slot == 0) return slot;
    const Triple *held = &inspector->relation->triples[*slot - 1];
    if (pair_equal(held->pair, triple.pair) && held->count == triple.count) return slot;
  }
}

static bool grow_slots(RelationInspector *inspector) {
  const Relation *relation = inspector->relation;
  free(inspector->slots);
  inspector->slot_count = inspector->slot_count ? 4 * inspector->slot_count : 32;
  inspector->slots = calloc(inspector->slot_count, sizeof *inspector->slots);
  inspector->failed |= !inspector->slots;
  if (!inspector->slots) return false;
  for (int64_t i = 0; i < relation->size.table_entries; i++) *find_slot(inspector, relation->triples[i]) = i + 1;
  return true;
}

// The triple's position in DMRLEC's table, which gains it if need be.
static int64_t intern(RelationInspector *inspector, Triple triple) {
  Relation *relation = inspector->relation;
  if (2 * relation->size.table_entries >= inspector->slot_count && !grow_slots(inspector)) return 0;
  int64_t *slot = find_slot(inspector, triple);
  if (*slot == 0 && reserve_triples(inspector, relation->size.table_entries + 1)) {
    relation->triples[relation->size.table_entries++] = triple;
    *slot = relation->size.table_entries;
  }
  return *slot - 1;
}

// Copies the indices so far into a larger array, each with `bits` bits.
static bool repack_indices(RelationInspector *inspector, int bits) {
  Relation *relation = inspector->relation;
  inspector->index_capacity = 2 * inspector->triples + 64;
  uint64_t *indices = calloc(inspector->index_capacity * bits / 64 + 2, sizeof *indices);
  inspector->failed |= !indices;
  if (!indices) return false;
  if (relation->indices && bits == relation->index_bits)
    memcpy(indices, relation->indices, (inspector->triples * bits / 64 + 1) * sizeof *indices);
  for (int64_t i = 0; relation->indices && bits != relation->index_bits && i < inspector->triples; i++)
    packed_set(indices, bits, i, packed_get(relation->indices, relation->index_bits, i));
  free(relation->indices);
  relation->indices = indices;
  return true;
}

static void write_index(RelationInspector *inspector, int64_t index) {
  Relation *relation = inspector->relation;
  const int bits = relation_index_bits(relation->size.table_entries);
  const bool has_room = bits == relation->index_bits && inspector->triples < inspector->index_capacity;
  if (inspector->failed || (!has_room && !repack_indices(inspector, bits))) return;
  relation->index_bits = bits;
  packed_set(relation->indices, bits, inspector->triples, index);
}

static void close_triple(RelationInspector *inspector) {
  const Triple triple = inspector->open;
  if (triple.count == 0 || inspector->failed) return;
  switch (inspector->relation->encoding) {
  case RELATION_AAPAIR:
    write_pairs(inspector, triple);
    break;
  case RELATION_AABLK:
    write_blocks(inspector, triple);
    break;
  case RELATION_DMRLE:
    if (reserve_triples(inspector, inspector->triples + 1)) inspector->relation->triples[inspector->triples] = triple;
    break;
  case RELATION_DMRLEC: {
    const int64_t index = intern(inspector, triple);
    if (!inspector->counting) write_index(inspector, index);
  }
  }
  RelationPair *runs = &inspector->relation->runs;
  runs->source += inspector->triples > 0 && triple.pair.source == 1 ? 0 : triple.count;
  runs->destination += inspector->triples > 0 && triple.pair.destination == 1 ? 0 : triple.count;
  inspector->pairs += triple.count;
  inspector->blocks += extends_block(inspector, triple) ? 0 : triple.count;
  inspector->triples++;
  inspector->closed = pair_advance(inspector->closed, triple.pair, triple.count);
}

static void add_steps(RelationInspector *inspector, RelationPair step, int64_t count) {
  // The first triple holds addresses, so steps that happen to equal them do not join it.
  if (inspector->triples > 0 && pair_equal(step, inspector->open.pair)) {
    inspector->open.count += count;
    return;
  }
  close_triple(inspector);
  inspector->open = (Triple){step, count};
}

void relation_inspector_add(const RelationRun *run, void *context) {
  RelationInspector *inspector = context;
  if (!inspector || run->count <= 0) return;
  add_steps(inspector, pair_advance(run->first, inspector->last, -1), 1);
  if (run->count > 1) add_steps(inspector, run->step, run->count - 1);
  inspector->last = pair_advance(run->first, run->step, run->count - 1);
}

void inspector_recount(RelationInspector *inspector, const TripleSpan *span) {
  close_triple(inspector);
  inspector->open = (Triple){span->last_step, 0};
  inspector->pairs += span->pairs;
  inspector->blocks += span->blocks;
  inspector->triples += span->triples;
  inspector->closed = inspector->last = pair_advance(inspector->last, span->advance, 1);
}

static RelationSize size_so_far(const RelationInspector *inspector, RelationEncoding encoding) {
  const int64_t entries[RELATION_ENCODINGS] = {inspector->pairs, inspector->blocks, inspector->triples,
                                               inspector->triples};
  const int64_t table = encoding == RELATION_DMRLEC ? inspector->relation->size.table_entries : 0;
  return (RelationSize){inspector->pairs, entries[encoding], table, relation_bytes(encoding, entries[encoding], table)};
}

void relation_inspector_free(RelationInspector *inspector) {
  if (!inspector) return;
  relation_free(inspector->relation);
  free(inspector->slots);
  free(inspector);
}

Relation *relation_inspector_finish(RelationInspector *inspector, size_t element) {
  if (!inspector) return NULL;
  close_triple(inspector);
  Relation *relation = inspector->failed ? NULL : inspector->relation;
  if (relation) {
    relation->element = element;
    relation->size = size_so_far(inspector, relation->encoding);
    if (relation->encoding == RELATION_DMRLEC) unrolled_build_all(relation);
    inspector->relation = NULL;
  }
  relation_inspector_free(inspector);
  return relation;
}

bool relation_inspector_sizes(RelationInspector *inspector, RelationSize sizes[RELATION_ENCODINGS]) {
  if (!inspector) return false;
  close_triple(inspector);
  for (int encoding = 0; encoding < RELATION_ENCODINGS; encoding++) sizes[encoding] = size_so_far(inspector, encoding);
  const bool complete = !inspector->failed;
  relation_inspector_free(inspector);
  return complete;
}
