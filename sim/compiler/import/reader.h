// What is known while the region is read into a Scop: the file's declarations, and the loops around the node in hand.
#pragma once

#include "compiler/import/scop.h"
#include "compiler/import/syntax.h"
#include "compiler/import/translation_unit.h"

typedef struct {
  const TranslationUnit *unit;
  Scop *scop;
  GHashTable *declarations; // of variables and types, by their identities
  GHashTable *by_name;      // the last variable, enumerator or type of each name before the region
  GHashTable *enumerators;  // their values, by their identities
  GHashTable *defined;      // the names of functions that have a body
  int depth;
  const ScopLoop *loops[MOST_DEPTH];
} Reader;

void reader_init(Reader *reader, const TranslationUnit *unit, Scop *scop);
void reader_clear(Reader *reader);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Reader, reader_clear)

// Fails with the node's file and line in front of the cause.
#define reader_refuse(reader, node, error, ...)                                                                        \
  (error_format(error, ERROR_INPUT, __VA_ARGS__), reader_locate(reader, node, error), error_false())
void reader_locate(const Reader *reader, const json_t *node, GError **error);

// The loop around the node in hand that has this counter, or NULL.
const ScopLoop *reader_find_loop(const Reader *reader, const char *id);

// Checks that the name suits a scenario, and notes that the region uses the variable. `node` is for the message.
bool reader_note_variable(const Reader *reader, const json_t *node, const json_t *declaration, GError **error);

// The variable's number among the scalars, or -1 with an error.
int reader_add_scalar(const Reader *reader, const json_t *node, const json_t *declaration, GError **error);

// Of one of C_TYPES.
int reader_type_bytes(const Reader *reader, int type);
