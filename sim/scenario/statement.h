// A kernel's computation as C: assignments to the elements of its arrays. Only `emit` runs it. The text is split into
// tokens, so that nothing but arithmetic on the kernel's own names can reach the emitted code.
#pragma once

#include "scenario/nest.h"

// In a statement, the number of the program's repeats that have ended. It counts as a loop after the kernel's own.
#define REPEAT_COUNTER "repeat"

typedef enum { TOKEN_TEXT, TOKEN_END, TOKEN_ELEMENT, TOKEN_LOOP, TOKEN_SCALAR, TOKEN_FUNCTION } TokenKind;

typedef struct {
  TokenKind kind;
  const char *text; // interned; the name of all but TOKEN_TEXT and TOKEN_END
  bool follows_space;
  bool is_read, is_written; // of an element
  bool is_summed;           // it stands before += or -=
  int dimensions;
  Index index[MAX_DIMENSIONS]; // the first is also the value of a TOKEN_LOOP
} Token;

// An array of Token, in which each assignment ends with a TOKEN_END. NULL with ERROR_INPUT.
GArray *statement_split(const Nest *nest, const char *text, GError **error);

// The same for a resolved kernel's own statement, which cannot fail.
GArray *statement_tokens(const Kernel *kernel);

// The tokens as text, for the kernel's shifted loops. The caller frees it.
char *statement_join(const Kernel *kernel, const GArray *tokens);

// Whether one of the array's references is the element in the first repeat.
bool statement_refers_to(const Kernel *kernel, const Array *array, const Token *element);
