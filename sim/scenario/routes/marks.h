// Bit vectors that mark the elements of an array at which its relation's runs and entries begin. Counting any range
// takes constant time, so a tile costs the same to plan whatever its size.
#pragma once

#include "relation/relation.h"

typedef enum {
  MARK_PAIR,            // the place holds a pair at all
  MARK_SOURCE_RUN,      // the source address does not follow the one before
  MARK_DESTINATION_RUN, // nor does the destination's
  MARK_BLOCK,           // either of those: an AABLK entry begins
  MARK_TRIPLE,          // a DMRLE entry begins
} MarkKind;
enum { MARK_KINDS = MARK_TRIPLE + 1, MARKS_MOST_PLACES = 1 << 29 };

typedef struct Marks Marks;

Marks *marks_new(int64_t places);
void marks_free(Marks *marks);

// A relation's pairs take consecutive places from here on. marks_seek sets the place; marks_begin starts a relation.
void marks_seek(Marks *marks, int64_t place);
void marks_begin(Marks *marks);

// A RelationVisitor, whose context is the marks.
void marks_add(const RelationRun *run, void *context);

// Builds the prefix counts. Call it once, after the last pair and before any query.
void marks_finish(Marks *marks);

// How many pairs, runs or entries overlap the places first .. end-1. Empty places may come last, but not first.
int64_t marks_overlapping(const Marks *marks, MarkKind mark, int64_t first, int64_t end);

// The first marked place after `place`, or `end`.
int64_t marks_next(const Marks *marks, MarkKind mark, int64_t place, int64_t end);
