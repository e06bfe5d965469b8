// The one way to write a file. A regular file is written beside its destination and takes its place only on commit,
// so an existing file outlives any failure. A symbolic link is followed; a device or a pipe is written directly.
#pragma once

#include "base/error.h"
#include "base/outfile_destination.h"

#include <stdio.h>

typedef struct Outfile Outfile;

// A NULL path, or "-", is standard output. One of the command's inputs is refused, as base/file_use.h says. Every other
// failure here is an ERROR_FAILURE that names the path.
Outfile *outfile_open(const char *path, GError **error);

// Write without checking: outfile_commit reports any write that failed.
FILE *outfile_stream(Outfile *file);

bool outfile_commit(Outfile *file, GError **error);

// Discards what was not committed.
void outfile_free(Outfile *file);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Outfile, outfile_free)

// Opens, writes and commits.
bool outfile_write(const char *path, const char *bytes, size_t length, GError **error);

// Flushes a stream, and fails if any write to it has failed. `name` is for the message.
bool outfile_flush(FILE *stream, const char *name, GError **error);
