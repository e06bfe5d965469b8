// The fixed parts of the emitted code, whose text stands in runtime/.
#pragma once

#include <glib.h>

// The declarations of what a chip supplies, and the host's version of it.
extern const char EMITTED_CALLS[], EMITTED_HOST[];

// Appends the pipeline's types, and those of its functions that the code needs. An unused one would draw a warning.
void runtime_append_pipeline(GString *text, const char *code);
