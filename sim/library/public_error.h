// Turns failures into the public dmatile_error.
#pragma once

#include "base/error.h"
#include "dmatile.h"

// Stores a new error, unless `error` is NULL or already holds one.
void public_error_set(dmatile_error **error, dmatile_error_kind kind, const char *format, ...) G_GNUC_PRINTF(3, 4);

// The same for an internal error, which this frees. Does nothing if `failure` is NULL.
void public_error_take(dmatile_error **error, GError *failure);

// Yields false. A macro, so that static analysis sees that.
#define refuse_argument(error, ...) (public_error_set(error, DMATILE_ERROR_INPUT, __VA_ARGS__), error_false())

// Yields whether the argument is not NULL, and otherwise refuses it by name.
#define require_argument(argument, error)                                                                              \
  ((argument) != NULL || refuse_argument(error, "the argument `%s` is NULL", #argument))
