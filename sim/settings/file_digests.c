#include "settings/file_digests.h"

struct FileDigests {
  GHashTable *by_path;
  GPtrArray *paths; // the keys of `by_path`, in the order asked for
};

FileDigests *file_digests_new(void) {
  FileDigests *digests = g_new(FileDigests, 1);
  *digests = (FileDigests){g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free), g_ptr_array_new()};
  return digests;
}

void file_digests_free(FileDigests *digests) {
  g_hash_table_unref(digests->by_path);
  g_ptr_array_unref(digests->paths);
  g_free(digests);
}

static char *digest_of(const char *path) {
  g_autoptr(GMappedFile) file = g_file_test(path, G_FILE_TEST_IS_REGULAR) ? g_mapped_file_new(path, FALSE, NULL) : NULL;
  if (file == NULL) return g_strdup("");
  return g_compute_checksum_for_data(G_CHECKSUM_MD5, (const guchar *)g_mapped_file_get_contents(file),
                                     g_mapped_file_get_length(file));
}

const char *file_digests_get(FileDigests *digests, const char *path) {
  char *digest = g_hash_table_lookup(digests->by_path, path);
  if (digest != NULL) return digest;
  digest = digest_of(path);
  char *key = g_strdup(path);
  g_hash_table_insert(digests->by_path, key, digest);
  g_ptr_array_add(digests->paths, key);
  return digest;
}

guint file_digests_count(const FileDigests *digests) { return digests->paths->len; }

void file_digests_truncate(FileDigests *digests, guint count) {
  while (digests->paths->len > count)
    g_hash_table_remove(digests->by_path, g_ptr_array_steal_index(digests->paths, digests->paths->len - 1));
}

void file_digests_add_all(const FileDigests *digests, GChecksum *checksum) {
  for (guint p = 0; p < digests->paths->len; p++)
    g_checksum_update(checksum, g_hash_table_lookup(digests->by_path, digests->paths->pdata[p]), -1);
}
