// The nodes of clang's syntax tree. Each function takes NULL too, and a missing text is "".
#pragma once

#include <jansson.h>
#include <stdbool.h>
#include <stdint.h>

const char *syntax_text(const json_t *node, const char *field);
bool syntax_is(const json_t *node, const char *kind);

// Whether it is an operator with that sign, of any kind.
bool syntax_is_operator(const json_t *node, const char *sign);

int syntax_children(const json_t *node);
const json_t *syntax_child(const json_t *node, int number);

// Without a typedef at its top.
const char *syntax_type(const json_t *node);

// The place of its type among C_TYPES, without `const`. It is 0 for any other type.
int syntax_arithmetic_type(const json_t *node);

// Passes through parentheses and implicit conversions.
const json_t *syntax_strip(const json_t *node);

// The identity of the variable that the stripped node names, or "".
const char *syntax_variable(const json_t *node);

// The offsets of its first and its last token.
int64_t syntax_begin(const json_t *node);
int64_t syntax_end(const json_t *node);
