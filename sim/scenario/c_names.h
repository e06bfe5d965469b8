// The types and functions of C that a kernel's statement may use.
#pragma once

#include <stdbool.h>

// The first is "none", and a NULL comes last.
extern const char *const C_TYPES[];

// Its place among C_TYPES, or 0.
int c_type_find(const char *name);

bool c_type_is_integer(int type);

bool c_is_identifier(const char *name);

// Whether it is one of the words that the types are made of.
bool c_is_type_word(const char *name);

// The declaration of a function of the C library that only computes a value, or NULL. The caller frees it.
char *c_function_declaration(const char *name);
