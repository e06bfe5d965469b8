// Every fallible function returns false or NULL and fills a GError of this domain.
//
// A message about a scenario's value starts with its dotted key and ": ", so that whoever holds the scenario's
// settings can put the file and line in front.
#pragma once

#include <glib.h>
#include <stdbool.h>

#define DMATILE_ERROR (error_domain())

typedef enum {
  ERROR_INPUT,      // the user's input is malformed or refused
  ERROR_INFEASIBLE, // well formed, but the schedule does not fit the platform
  ERROR_STEP_LIMIT, // a sound simulation reached the limit of steps that its caller set
  ERROR_FAILURE,    // anything else, such as a failed write or a deadlock
} ErrorKind;

GQuark error_domain(void);

void error_format(GError **error, ErrorKind kind, const char *format, ...) G_GNUC_PRINTF(3, 4);

// Yields false, so that a caller can `return error_set(...)`. A macro, so that static analysis sees that.
#define error_set(...) (error_format(__VA_ARGS__), error_false())
static inline bool error_false(void) { return false; }

// Puts a place in front of the error's message, and yields false too.
#define error_prefix(...) (g_prefix_error(__VA_ARGS__), error_false())

// Hands a failure on to the caller, if there is one, and says whether all went well.
static inline bool error_pass_on(GError **error, GError *failure) {
  if (failure == NULL) return true;
  g_propagate_error(error, failure);
  return false;
}
