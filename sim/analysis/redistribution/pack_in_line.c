// Redistribution without an inspector. A processor goes through its own elements in the order of the source array,
// works out from the distributions which peer each belongs to, and takes the next place in that peer's message.
#include "analysis/redistribution/pack_benchmark.h"

#include <string.h>

// A dimension of the source array, as one processor sees it.
typedef struct {
  RelationAxis own, peer;
  int64_t coordinate, length, stride; // of this processor, and in its array
  int64_t peer_weight;                // what a step along this side of the peers' grid adds to a peer's number
} Dimension;

typedef struct {
  MessagePhase phase;
  size_t element;
  int count;
  Dimension dimensions[RELATION_MAX_DIMENSIONS];
  char **next; // in each peer's message
} Traversal;

static void describe_dimensions(Traversal *traversal, const RelationAssignment *assignment, int64_t processor) {
  const bool sends = traversal->phase == PHASE_ASSEMBLE;
  const RelationLayout *own = sends ? &assignment->from : &assignment->to;
  const RelationLayout *peer = sends ? &assignment->to : &assignment->from;
  const RelationShape shape = relation_layout_shape(own, processor);
  const int last = own->dimensions - 1;
  traversal->count = own->dimensions;
  int64_t stride = 1, weight = 1;
  for (int i = last; i >= 0; i--) {
    Dimension *mine = &traversal->dimensions[assignment->transpose && !sends ? last - i : i];
    Dimension *theirs = &traversal->dimensions[assignment->transpose && sends ? last - i : i];
    mine->own = own->axes[i];
    mine->coordinate = processor % own->axes[i].processors;
    mine->length = shape.along[i];
    mine->stride = stride;
    theirs->peer = peer->axes[i];
    theirs->peer_weight = weight;
    processor /= own->axes[i].processors;
    stride *= shape.along[i];
    weight *= peer->axes[i].processors;
  }
}

static int64_t peer_share(const Dimension *dimension, int64_t local) {
  const RelationAxis own = dimension->own, peer = dimension->peer;
  if (peer.processors == 1) return 0;
  const int64_t global = (local / own.block * own.processors + dimension->coordinate) * own.block + local % own.block;
  return global / peer.block % peer.processors * dimension->peer_weight;
}

static inline void move_row(const Traversal *traversal, char *array, int64_t peer, size_t element) {
  const Dimension dimension = traversal->dimensions[traversal->count - 1];
  for (int64_t i = 0; i < dimension.length; i++) {
    char **next = &traversal->next[peer + peer_share(&dimension, i)], *own = array + i * dimension.stride * element;
    memcpy(traversal->phase == PHASE_ASSEMBLE ? *next : own, traversal->phase == PHASE_ASSEMBLE ? own : *next, element);
    *next += element;
  }
}

static void move_dimension(const Traversal *traversal, int number, char *array, int64_t peer) {
  const Dimension *dimension = &traversal->dimensions[number];
  if (number < traversal->count - 1) {
    for (int64_t i = 0; i < dimension->length; i++)
      move_dimension(traversal, number + 1, array + i * dimension->stride * traversal->element,
                     peer + peer_share(dimension, i));
  } else if (traversal->element == 8) { // a compiler knows the size of the common types
    move_row(traversal, array, peer, 8);
  } else if (traversal->element == 4) {
    move_row(traversal, array, peer, 4);
  } else {
    move_row(traversal, array, peer, traversal->element);
  }
}

void pack_benchmark_in_line(void *context) {
  const PackJob *job = context;
  const PackBenchmark *benchmark = job->benchmark;
  const int64_t processors = benchmark->redistribution->processors;
  g_autofree char **next = g_new(char *, processors);
  Traversal traversal = {.phase = job->phase, .element = benchmark->element, .next = next};
  for (int64_t p = 0; p < processors; p++) {
    memcpy(next, benchmark->messages[job->phase] + p * processors, processors * sizeof *next);
    describe_dimensions(&traversal, &benchmark->redistribution->assignment, p);
    move_dimension(&traversal, 0, benchmark->arrays[job->phase][p], 0);
  }
}
