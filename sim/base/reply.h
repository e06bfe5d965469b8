// The outcome of a job, which is its reply or its error, as bytes that can go to another process.
#pragma once

#include "base/error.h"

// Runs a ProcessJob (process.h) in this process, and returns its outcome. The caller frees it.
GByteArray *reply_encode(bool (*job)(void *data, GByteArray *reply, GError **error), void *data);

// Fails with the job's error. Otherwise it reduces `*length` to that of the reply, with which the bytes start.
bool reply_decode(const void *bytes, size_t *length, GError **error);
