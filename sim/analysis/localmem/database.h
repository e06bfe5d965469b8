// The bandwidth of each pattern at each size on one platform, without local memory and with it.
#pragma once

#include "analysis/localmem/pattern.h"
#include "output/table.h"

#define BYTES_PER_GB 1e9

typedef struct {
  Pattern pattern;
  int64_t size;
  double direct, local; // GB/s
} Entry;

// Entries, in order of pattern and then of size.
typedef GArray Database;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Database, g_array_unref)

Database *database_new(void);

static inline const Entry *database_entry(const Database *database, guint place) {
  return &g_array_index(database, Entry, place);
}

// A file with a `platform` column may hold several platforms, of which `platform` chooses one. Otherwise it is NULL.
Database *database_read(const char *path, const char *platform, GError **error);

void database_write(const Database *database, FILE *stream, Format format);

// NULL if there is no such entry.
const Entry *database_find(const Database *database, int pattern, int64_t size);

// The entry, or one between the two nearest sizes, on logarithmic scales; a string added to `notes` then says so. Fails
// on a pattern that the database lacks, and on a size outside its range.
bool database_look_up(const Database *database, int pattern, int64_t size, Entry *entry, GPtrArray *notes,
                      GError **error);

static inline double entry_gain(const Entry *entry) { return entry->local / entry->direct; }
