#include "library/context.h"

// There is one lock for all contexts, since they share SimGrid and the choice of the current cache set.
static GMutex library_lock;

Call call_begin(const dmatile_context *context, dmatile_error **error) {
  g_mutex_lock(&library_lock);
  cache_set_select(context->caches);
  return (Call){.error = error, .callers_locale = uselocale(newlocale(LC_ALL_MASK, "C", NULL))};
}

void call_end(Call *call) {
  public_error_take(call->error, call->failure);
  freelocale(uselocale(call->callers_locale));
  cache_set_select(NULL);
  g_mutex_unlock(&library_lock);
}

const char *dmatile_version(void) { return DMATILE_VERSION; }

dmatile_context *dmatile_context_new(void) {
  dmatile_context *context = g_atomic_rc_box_new0(dmatile_context);
  context->caches = cache_set_new();
  return context;
}

dmatile_context *context_ref(dmatile_context *context) { return g_atomic_rc_box_acquire(context); }

static void clear_context(void *context) { cache_set_free(((dmatile_context *)context)->caches); }

void dmatile_context_free(dmatile_context *context) {
  if (context != NULL) g_atomic_rc_box_release_full(context, clear_context);
}

bool dmatile_context_set_every_event(dmatile_context *context, bool enabled, dmatile_error **error) {
  if (!require_argument(context, error)) return false;
  g_auto(Call) call G_GNUC_UNUSED = call_begin(context, error);
  context->every_event = enabled;
  return true;
}

bool dmatile_context_set_spread_starts(dmatile_context *context, bool enabled, dmatile_error **error) {
  if (!require_argument(context, error)) return false;
  g_auto(Call) call G_GNUC_UNUSED = call_begin(context, error);
  context->spread_starts = enabled;
  return true;
}

bool dmatile_context_set_tolerance(dmatile_context *context, double tolerance, dmatile_error **error) {
  if (!require_argument(context, error)) return false;
  g_auto(Call) call G_GNUC_UNUSED = call_begin(context, error);
  if (!(tolerance >= 0 && tolerance < 1))
    return refuse_argument(error, "a tolerance is a fraction from 0 to less than 1, and %g is not", tolerance);
  context->tolerance = tolerance;
  return true;
}
