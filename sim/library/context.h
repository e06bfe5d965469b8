// The context, and what every public function that uses one does on entry and on return.
#pragma once

#include "base/cache_set.h"
#include "library/public_error.h"

#include <locale.h>

// Reference-counted, since its scenarios and results point into its caches.
struct dmatile_context {
  bool every_event, spread_starts;
  double tolerance;
  CacheSet *caches;
};

// dmatile_context_free drops the reference.
dmatile_context *context_ref(dmatile_context *context);

// While a Call is in scope, the thread holds the library's lock and uses the C locale and the context's caches:
//
//   g_auto(Call) call = call_begin(context, error);
//   return config_update(config, assignments, &call.failure);
typedef struct {
  GError *failure;       // if set, it becomes the caller's error when the call ends
  dmatile_error **error; // the caller's
  locale_t callers_locale;
} Call;

Call call_begin(const dmatile_context *context, dmatile_error **error);
void call_end(Call *call);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Call, call_end)
