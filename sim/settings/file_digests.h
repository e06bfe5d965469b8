// The contents of the data files that a config names, such as gathers, each as a digest. A file is looked at once for a
// config, so that all points of a sweep see one version of it, and the next config sees the file as it is then.
#pragma once

#include <glib.h>

typedef struct FileDigests FileDigests;

FileDigests *file_digests_new(void);
void file_digests_free(FileDigests *digests);

// Borrowed. It is "" for a file that cannot be read, and for a pipe, which reading here would drain.
const char *file_digests_get(FileDigests *digests, const char *path);

// How many files have been asked for. Truncating forgets all but the first `count`, so that they are read again.
guint file_digests_count(const FileDigests *digests);
void file_digests_truncate(FileDigests *digests, guint count);

// Adds the digest of each file that was asked for, in that order.
void file_digests_add_all(const FileDigests *digests, GChecksum *checksum);
