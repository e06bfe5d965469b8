#include "sweep/row_store.h"

#include <errno.h>
#include <stdio.h>
#include <unistd.h>

enum { BLOCK_BYTES = 1 << 16 };

// A row is its line number and then each cell with its NUL. Whole rows are written and read in blocks.
typedef struct {
  int64_t first_row;
  off_t offset;
} Block;

struct RowStore {
  int columns;
  int64_t count;
  FILE *file;
  GArray *blocks; // the last is `tail`, and is not in the file
  GString *tail, *loaded;
  // Reading on from the last row costs nothing.
  const char *cursor;
  int64_t cursor_row, cursor_end;
};

RowStore *row_store_new(int columns) {
  RowStore *store = g_new(RowStore, 1);
  *store = (RowStore){.columns = columns,
                      .blocks = g_array_new(FALSE, TRUE, sizeof(Block)),
                      .tail = g_string_new(NULL),
                      .loaded = g_string_new(NULL)};
  g_array_set_size(store->blocks, 1);
  return store;
}

void row_store_free(RowStore *store) {
  if (store->file) fclose(store->file);
  g_array_unref(store->blocks);
  g_string_free(store->tail, TRUE);
  g_string_free(store->loaded, TRUE);
  g_free(store);
}

static bool write_tail(RowStore *store, GError **error) {
  if (!store->file) store->file = tmpfile();
  if (!store->file || fwrite(store->tail->str, store->tail->len, 1, store->file) != 1 || fflush(store->file) != 0)
    return error_set(error, ERROR_FAILURE, "cannot keep the points in a temporary file: %s", g_strerror(errno));
  const Block next = {store->count, ftello(store->file)};
  g_array_append_val(store->blocks, next);
  g_string_truncate(store->tail, 0);
  return true;
}

bool row_store_add(RowStore *store, const char *const *cells, int64_t line, GError **error) {
  if (store->tail->len >= BLOCK_BYTES && !write_tail(store, error)) return false;
  g_string_append_len(store->tail, (const char *)&line, sizeof line);
  for (int c = 0; c < store->columns; c++) g_string_append_len(store->tail, cells[c], (gssize)strlen(cells[c]) + 1);
  store->count++;
  return true;
}

int64_t row_store_count(const RowStore *store) { return store->count; }

static bool seek_block(RowStore *store, int64_t row, GError **error) {
  const Block *first = (const Block *)store->blocks->data, *last = first + store->blocks->len - 1, *block = last;
  while (block->first_row > row) block--;
  store->cursor_row = store->cursor_end = block->first_row;
  if (block < last) {
    GString *loaded = g_string_set_size(store->loaded, block[1].offset - block->offset);
    if (pread(fileno(store->file), loaded->str, loaded->len, block->offset) != (ssize_t)loaded->len)
      return error_set(error, ERROR_FAILURE, "cannot read the points from a temporary file: %s", g_strerror(errno));
  }
  store->cursor = block < last ? store->loaded->str : store->tail->str;
  store->cursor_end = block < last ? block[1].first_row : store->count;
  return true;
}

bool row_store_read(RowStore *store, int64_t row, const char **cells, int64_t *line, GError **error) {
  if ((row < store->cursor_row || row >= store->cursor_end) && !seek_block(store, row, error)) return false;
  for (; store->cursor_row <= row; store->cursor_row++) {
    memcpy(line, store->cursor, sizeof *line);
    store->cursor += sizeof *line;
    for (int c = 0; c < store->columns; c++) {
      cells[c] = store->cursor;
      store->cursor += strlen(store->cursor) + 1;
    }
  }
  return true;
}
