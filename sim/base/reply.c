#include "base/reply.h"

#include <string.h>

// The last byte is this after a reply, or an ErrorKind after an error's message.
static const guint8 SUCCEEDED = 0xFF;

GByteArray *reply_encode(bool (*job)(void *data, GByteArray *reply, GError **error), void *data) {
  GByteArray *bytes = g_byte_array_new();
  g_autoptr(GError) error = NULL;
  if (job(data, bytes, &error)) return g_byte_array_append(bytes, &SUCCEEDED, 1);
  g_byte_array_set_size(bytes, 0);
  g_byte_array_append(bytes, (const guint8 *)error->message, (guint)strlen(error->message));
  return g_byte_array_append(bytes, &(guint8){(guint8)error->code}, 1);
}

bool reply_decode(const void *bytes, size_t *length, GError **error) {
  const guint8 last = ((const guint8 *)bytes)[--*length];
  return last == SUCCEEDED || error_set(error, (ErrorKind)last, "%.*s", (int)*length, (const char *)bytes);
}
