// C identifiers for the user's names, which may hold any text. None of them is a word that the emitted code uses
// itself.
#pragma once

#include <glib.h>

typedef struct Identifiers Identifiers;

Identifiers *identifiers_new(void);
void identifiers_free(Identifiers *identifiers);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Identifiers, identifiers_free)

// Looks like the name with the suffix. It is the same for the same role, name and suffix, and otherwise another.
const char *identifier_for(Identifiers *identifiers, const char *role, const char *name, const char *suffix);
