// Address relations, after Dinda and O'Hallaron: a transfer as a sequence of (source, destination) pairs, which an
// inspector encodes once and an executor replays many times. An address is an element's index in its array.
//
// This folder needs nothing but the C library, and has no global state.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { RELATION_MAX_DIMENSIONS = 7, RELATION_MAX_PROCESSORS = 4096 };
#define RELATION_MAX_ELEMENTS (INT64_C(1) << 48)

typedef enum {
  RELATION_AAPAIR, // (source, destination) for each element
  RELATION_AABLK,  // (source, destination, length) for each run that is contiguous on both sides
  RELATION_DMRLE,  // the first pair, then (source step, destination step, count)
  RELATION_DMRLEC, // a table of the distinct DMRLE triples, and packed indices into it
} RelationEncoding;
enum { RELATION_ENCODINGS = RELATION_DMRLEC + 1 };

// In capitals, as above.
const char *relation_encoding_name(RelationEncoding encoding);

typedef struct {
  int64_t source, destination;
} RelationPair;

// `count` pairs in arithmetic progression.
typedef struct {
  RelationPair first, step;
  int64_t count;
} RelationRun;

typedef void RelationVisitor(const RelationRun *run, void *context);

typedef struct {
  char message[256];
} RelationError;

// ---- The inspector ----

typedef struct dmatile_relation Relation; // the public header hands it out as it is
typedef struct RelationInspector RelationInspector;

typedef struct {
  int64_t pairs;
  int64_t entries;       // pairs, blocks, triples or indices
  int64_t table_entries; // of DMRLEC
  int64_t bytes;         // an address, a step and a count take 8 each
} RelationSize;

// An inspector holds the encoding so far, and no more. NULL if memory runs out; the calls below accept that.
RelationInspector *relation_inspector_new(RelationEncoding encoding);

// Holds only DMRLEC's table, and ends in relation_inspector_sizes.
RelationInspector *relation_inspector_new_counting(void);

// Appends pairs. It is a RelationVisitor, whose context is the inspector.
void relation_inspector_add(const RelationRun *run, void *context);

// Each frees the inspector, and gives NULL or false if memory ran out at any point. `element` is in bytes.
Relation *relation_inspector_finish(RelationInspector *inspector, size_t element);
bool relation_inspector_sizes(RelationInspector *inspector, RelationSize sizes[RELATION_ENCODINGS]);

// Discards an inspector that was not finished.
void relation_inspector_free(RelationInspector *inspector);

void relation_free(Relation *relation);
RelationSize relation_size(const Relation *relation);

// What the executor keeps beside the encoding: one period of a DMRLEC relation that repeats, expanded in line.
int64_t relation_expanded_bytes(const Relation *relation);

// Decodes the pairs, in the order in which they were added.
void relation_walk(const Relation *relation, RelationVisitor *visit, void *context);

// Bits for each index into a DMRLEC table, and the bytes of so many entries in an encoding.
int relation_index_bits(int64_t table_entries);
int64_t relation_bytes(RelationEncoding encoding, int64_t entries, int64_t table_entries);

// ---- The executor ----
// A message holds an element for each pair, in order. No two buffers may overlap.

void relation_assemble(const Relation *relation, const void *source, void *message);
void relation_disassemble(const Relation *relation, const void *message, void *destination);

// With no message between: a put when the sender calls it, a get when the receiver does.
void relation_copy(const Relation *relation, const void *source, void *destination);

// All the messages of one sender, or of one receiver. Where they interleave in the array, this is faster than one call
// for each, since every part of the array passes through the cache once.
void relation_assemble_all(const Relation *const relations[], size_t count, const void *source, void *const messages[]);
void relation_disassemble_all(const Relation *const relations[], size_t count, void *const messages[],
                              void *destination);

// ---- Relations from distributed arrays ----

// One dimension, dealt round-robin in blocks. BLOCK, CYCLIC and * are all special cases.
typedef struct {
  int64_t extent, block, processors;
} RelationAxis;

// Processors are numbered row-major over the grid. Local arrays are row-major and unpadded.
typedef struct {
  int dimensions;
  RelationAxis axes[RELATION_MAX_DIMENSIONS];
} RelationLayout;

// B = A, or B = TRANSPOSE(A), which reverses the order of the dimensions. `to` is in B's order.
typedef struct {
  RelationLayout from, to;
  bool transpose;
} RelationAssignment;

typedef struct {
  int count;
  int64_t along[RELATION_MAX_DIMENSIONS];
} RelationShape;

// Reads an HPF distribution such as "BLOCK,*" or "(CYCLIC(4), BLOCK)". A `size` of one number serves every dimension.
// A single distributed dimension takes all the processors, and with none the first processor holds the array. Several
// take the sides of `grid` in order, or if that is empty of the squarest grid.
bool relation_layout_parse(RelationLayout *layout, const char *distribution, RelationShape size, int64_t processors,
                           RelationShape grid, RelationError *error);

int64_t relation_layout_processors(const RelationLayout *layout);

// The extents of a processor's local array, and their product.
RelationShape relation_layout_shape(const RelationLayout *layout, int64_t processor);
int64_t relation_layout_elements(const RelationLayout *layout, int64_t processor);

// Visits what one processor sends to another, in order of source address. False if memory runs out, or if the
// two arrays differ in their dimensions.
bool relation_assignment_walk(const RelationAssignment *assignment, int64_t sender, int64_t receiver,
                              RelationVisitor *visit, void *context);

// Its size in every encoding, in time that grows with the array's rows and not with its elements.
bool relation_assignment_sizes(const RelationAssignment *assignment, int64_t sender, int64_t receiver,
                               RelationSize sizes[RELATION_ENCODINGS]);

// NULL if memory runs out.
Relation *relation_from_assignment(const RelationAssignment *assignment, int64_t sender, int64_t receiver,
                                   RelationEncoding encoding, size_t element);
