#include "library/public_error.h"

struct dmatile_error {
  dmatile_error_kind kind;
  char *message;
};

void public_error_set(dmatile_error **error, dmatile_error_kind kind, const char *format, ...) {
  if (error == NULL || *error != NULL) return;
  va_list arguments;
  va_start(arguments, format);
  *error = g_new(dmatile_error, 1);
  **error = (dmatile_error){kind, g_strdup_vprintf(format, arguments)};
  va_end(arguments);
}

static dmatile_error_kind public_kind(const GError *failure) {
  if (g_error_matches(failure, DMATILE_ERROR, ERROR_INPUT)) return DMATILE_ERROR_INPUT;
  return g_error_matches(failure, DMATILE_ERROR, ERROR_INFEASIBLE) ? DMATILE_ERROR_INFEASIBLE : DMATILE_ERROR_FAILURE;
}

void public_error_take(dmatile_error **error, GError *failure) {
  if (failure == NULL) return;
  public_error_set(error, public_kind(failure), "%s", failure->message);
  g_error_free(failure);
}

dmatile_error_kind dmatile_error_get_kind(const dmatile_error *error) { return error->kind; }

const char *dmatile_error_get_message(const dmatile_error *error) { return error->message; }

void dmatile_error_free(dmatile_error *error) {
  if (error != NULL) g_free(error->message);
  g_free(error);
}
