// The pairs of an assignment between distributed arrays. What a sender and a receiver share is the product of what
// they share along each dimension, and each of those is itself a short relation.
#include "encoded.h"

// A processor's part of one dimension.
typedef struct {
  RelationAxis axis;
  int64_t coordinate;
  int64_t stride; // in its local array
} Part;

typedef struct {
  int dimensions;
  const Relation *overlaps[RELATION_MAX_DIMENSIONS];
  RelationVisitor *visit;
  void *context;
  bool counts;       // the context is a counting inspector
  TripleSpan middle; // of a row, once that inspector has seen one
} Product;

// A row's first two triples may merge with the jump to it, and its last with the jump from it.
enum { ROW_HEAD = 2, ROW_TAIL = 1 };

// False if the processor holds nothing.
static bool find_parts(const RelationLayout *layout, int64_t processor, Part parts[]) {
  const RelationShape shape = relation_layout_shape(layout, processor);
  int64_t stride = 1;
  for (int i = layout->dimensions; i-- > 0; processor /= layout->axes[i].processors) {
    parts[i] = (Part){layout->axes[i], processor % layout->axes[i].processors, stride};
    stride *= shape.along[i];
  }
  return stride > 0;
}

static int64_t round_length(const Part *part) { return part->axis.block * part->axis.processors; }

// The first index that the part holds, from `index` on.
static int64_t next_held(const Part *part, int64_t index) {
  const int64_t start = index - index % round_length(part) + part->coordinate * part->axis.block;
  return index < start ? start : index < start + part->axis.block ? index : start + round_length(part);
}

static int64_t block_end(const Part *part, int64_t index) {
  const int64_t end = index - index % part->axis.block + part->axis.block;
  return end < part->axis.extent ? end : part->axis.extent;
}

static int64_t local_offset(const Part *part, int64_t index) {
  return (index / round_length(part) * part->axis.block + index % part->axis.block) * part->stride;
}

// The offsets, at each end, of the indices that both parts hold.
static void walk_overlap(const Part *from, const Part *to, RelationVisitor *visit, void *context) {
  for (int64_t index = next_held(from, 0); index < from->axis.extent; index = next_held(from, index)) {
    const int64_t shared = next_held(to, index);
    if (shared > index) {
      index = shared;
      continue;
    }
    const int64_t from_end = block_end(from, index), to_end = block_end(to, index);
    const RelationRun run = {{local_offset(from, index), local_offset(to, index)},
                             {from->stride, to->stride},
                             (from_end < to_end ? from_end : to_end) - index};
    visit(&run, context);
    index += run.count;
  }
}

static Relation *overlap(const Part *from, const Part *to) {
  RelationInspector *inspector = relation_inspector_new(RELATION_DMRLE);
  walk_overlap(from, to, relation_inspector_add, inspector);
  return relation_inspector_finish(inspector, 1);
}

static TripleSpan middle_of(const Relation *row) {
  TripleSpan middle = {0};
  for (int64_t entry = ROW_HEAD; entry < row->size.entries - ROW_TAIL; entry++) {
    const Triple triple = row->triples[entry];
    middle.pairs += triple.count;
    middle.blocks += pair_equal(triple.pair, (RelationPair){1, 1}) ? 0 : triple.count;
    middle.triples++;
    middle.advance = pair_advance(middle.advance, triple.pair, triple.count);
    middle.last_step = triple.pair;
  }
  return middle;
}

static void walk_row(Product *product, const Relation *row, RelationPair last) {
  for (int64_t entry = 0; entry < row->size.entries; entry++) {
    if (entry == ROW_HEAD && product->middle.triples > 0) {
      inspector_recount(product->context, &product->middle);
      last = pair_advance(last, product->middle.advance, 1);
      entry += product->middle.triples;
    }
    const Triple triple = row->triples[entry];
    product->visit(&(RelationRun){pair_advance(last, triple.pair, 1), triple.pair, triple.count}, product->context);
    last = pair_advance(last, triple.pair, triple.count);
  }
  if (product->counts && product->middle.triples == 0) product->middle = middle_of(row);
}

static void walk_product(Product *product, int dimension, RelationPair last) {
  const Relation *shared = product->overlaps[dimension];
  if (dimension == product->dimensions - 1) {
    walk_row(product, shared, last);
    return;
  }
  for (const Triple *triple = shared->triples; triple < shared->triples + shared->size.entries; triple++) {
    for (int64_t i = 0; i < triple->count; i++) {
      last = pair_advance(last, triple->pair, 1);
      walk_product(product, dimension + 1, last);
    }
  }
}

static bool walk_message(const RelationAssignment *assignment, int64_t sender, int64_t receiver, Product product) {
  Part from[RELATION_MAX_DIMENSIONS] = {0}, to[RELATION_MAX_DIMENSIONS] = {0};
  const int dimensions = product.dimensions = assignment->from.dimensions;
  if (assignment->to.dimensions != dimensions) return false;
  if (!find_parts(&assignment->from, sender, from) || !find_parts(&assignment->to, receiver, to)) return true;
  // With one dimension, the overlap is the whole relation, and must not be held.
  if (dimensions == 1) walk_overlap(from, to, product.visit, product.context);
  if (dimensions <= 1) return true;
  Relation *overlaps[RELATION_MAX_DIMENSIONS] = {0};
  bool complete = true, shares = true;
  for (int i = 0; i < dimensions && shares; i++) {
    product.overlaps[i] = overlaps[i] = overlap(&from[i], &to[assignment->transpose ? dimensions - 1 - i : i]);
    complete = overlaps[i] != NULL;
    shares = complete && overlaps[i]->size.pairs > 0;
  }
  if (shares) walk_product(&product, 0, (RelationPair){0, 0});
  for (int i = 0; i < dimensions; i++) relation_free(overlaps[i]);
  return complete;
}

bool relation_assignment_walk(const RelationAssignment *assignment, int64_t sender, int64_t receiver,
                              RelationVisitor *visit, void *context) {
  return walk_message(assignment, sender, receiver, (Product){.visit = visit, .context = context});
}

bool relation_assignment_sizes(const RelationAssignment *assignment, int64_t sender, int64_t receiver,
                               RelationSize sizes[RELATION_ENCODINGS]) {
  RelationInspector *counter = relation_inspector_new_counting();
  const Product product = {.visit = relation_inspector_add, .context = counter, .counts = true};
  const bool complete = counter && walk_message(assignment, sender, receiver, product);
  return relation_inspector_sizes(counter, sizes) && complete;
}

Relation *relation_from_assignment(const RelationAssignment *assignment, int64_t sender, int64_t receiver,
                                   RelationEncoding encoding, size_t element) {
  RelationInspector *inspector = relation_inspector_new(encoding);
  const bool complete = relation_assignment_walk(assignment, sender, receiver, relation_inspector_add, inspector);
  Relation *relation = relation_inspector_finish(inspector, element);
  if (complete) return relation;
  relation_free(relation);
  return NULL;
}
