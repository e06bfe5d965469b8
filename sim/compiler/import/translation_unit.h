// A C file as clang reads it. Clang preprocesses it first and then parses that text, so every node has one plain
// offset.
#pragma once

#include "base/error.h"

#include <jansson.h>

typedef struct {
  const char *path;
  char *text;         // preprocessed
  json_t *root;       // clang's syntax tree
  int64_t begin, end; // the offsets of the two pragmas
  int int_bytes, long_bytes, long_double_bytes;
} TranslationUnit;

// `flags` ends with NULL. The program is `clang`, unless the environment's CLANG names another. Clear the unit in any
// case.
bool translation_unit_read(TranslationUnit *unit, const char *path, const char *const *flags, GError **error);
void translation_unit_clear(TranslationUnit *unit);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(TranslationUnit, translation_unit_clear)

// The line of the original file.
int translation_unit_line(const TranslationUnit *unit, int64_t offset);
