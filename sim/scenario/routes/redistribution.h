// What every processor sends to every other: an assignment between distributed arrays, or a file of pairs.
#pragma once

#include "base/error.h"
#include "relation/relation.h"

enum { REDISTRIBUTION_ELEMENT = 8, REDISTRIBUTION_LARGEST_ELEMENT = 1 << 20 }; // bytes: a double by default

// As the user wrote it. NULL and 0 stand for what was left out.
typedef struct {
  const char *size, *from, *to, *grid, *to_grid, *pairs;
  int64_t processors;
  bool transpose;
} RedistributionRequest;

// The names of its fields that are text, up to a NULL.
extern const char *const REDISTRIBUTION_TEXTS[];

// The text of that name, or NULL if there is no such field.
const char **redistribution_text(RedistributionRequest *request, const char *field);

typedef struct {
  int64_t processors;
  RelationAssignment assignment; // unless there are `rows`
  GArray *rows;                  // of PairRow
} Redistribution;

// Errors name a field of the request, after `prefix`: "--" for options, or a group of keys and its dot.
Redistribution *redistribution_new(const RedistributionRequest *request, const char *prefix, GError **error);
void redistribution_free(Redistribution *redistribution);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Redistribution, redistribution_free)

// One message, in order of source address. Like GLib, these abort if memory runs out.
void redistribution_walk(const Redistribution *redistribution, int64_t sender, int64_t receiver, RelationVisitor *visit,
                         void *context);
Relation *redistribution_inspect(const Redistribution *redistribution, int64_t sender, int64_t receiver,
                                 RelationEncoding encoding, size_t element);
void redistribution_message_sizes(const Redistribution *redistribution, int64_t sender, int64_t receiver,
                                  RelationSize sizes[RELATION_ENCODINGS]);

// Summed over all messages.
void redistribution_sizes(const Redistribution *redistribution, RelationSize sizes[RELATION_ENCODINGS]);

typedef struct {
  int64_t sent;                // pairs
  int64_t source, destination; // elements of its two arrays
} Holding;

// One for each processor. The caller frees them.
Holding *redistribution_holdings(const Redistribution *redistribution);
