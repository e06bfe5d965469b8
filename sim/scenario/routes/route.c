#include "scenario/routes/route.h"

#include "base/cache_set.h"
#include "base/count.h"
#include "scenario/routes/pair_file.h"

#include <inttypes.h>

struct Route {
  RedistributionRequest request;
  Redistribution *redistribution;
  int64_t row_length;
  bool from_file, gathers;
  Marks *marks; // built when first needed
  int64_t table_entries;
};

RelationEncoding route_stored_as(Encoding encoding) {
  static const RelationEncoding STORED[] = {[ENCODING_DMRLEC] = RELATION_DMRLEC,
                                            [ENCODING_DMRLE] = RELATION_DMRLE,
                                            [ENCODING_AABLK] = RELATION_AABLK,
                                            [ENCODING_AAPAIR] = RELATION_AAPAIR};
  return STORED[encoding];
}

typedef struct {
  GHashTable *by_request;
  GStringChunk *texts;          // of the requests
  Route *latest_redistribution; // the only redistribution that keeps its marks
} RouteCache;

static void route_free(void *data) {
  Route *route = data;
  redistribution_free(route->redistribution);
  marks_free(route->marks);
  g_free(route);
}

static void *route_cache_new(void) {
  RouteCache *cache = g_new0(RouteCache, 1);
  cache->by_request = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, route_free);
  cache->texts = g_string_chunk_new(256);
  return cache;
}

static void route_cache_free(void *data) {
  RouteCache *cache = data;
  g_hash_table_unref(cache->by_request);
  g_string_chunk_free(cache->texts);
  g_free(cache);
}

static RouteCache *route_cache(void) {
  static const CacheKind KIND = {route_cache_new, route_cache_free};
  return cache_set_get(&KIND);
}

// Returns the cached route for the request, or NULL, and sets `name` to its key in the cache. The request's texts are
// replaced by the cache's copies. Equal texts share one copy, so the key can hold their addresses.
static Route *look_up(Route *wanted, const char *digest, char **name) {
  RedistributionRequest *request = &wanted->request;
  GString *text = g_string_new(digest);
  for (const char *const *field = REDISTRIBUTION_TEXTS; *field != NULL; field++) {
    const char **value = redistribution_text(request, *field);
    if (*value != NULL) *value = g_string_chunk_insert_const(route_cache()->texts, *value);
    g_string_append_printf(text, "%p ", (const void *)*value);
  }
  g_string_append_printf(text, "%" PRId64 " %d %d %d", request->processors, request->transpose, wanted->from_file,
                         wanted->gathers);
  *name = g_string_free(text, FALSE);
  return g_hash_table_lookup(route_cache()->by_request, *name);
}

static const Route *insert(const Route *route, const char *name) {
  Route *kept = g_memdup2(route, sizeof *route);
  g_hash_table_insert(route_cache()->by_request, g_strdup(name), kept);
  return kept;
}

static int64_t own_address(const Route *route, const PairRow *row) {
  return route->gathers ? row->pair.destination : row->pair.source;
}

static int by_own_address(const void *left, const void *right, void *route) {
  return count_compare(own_address(route, left), own_address(route, right));
}

const Route *route_of_file(const char *path, const char *digest, bool gathers, GError **error) {
  Route route = {.request.pairs = path, .from_file = true, .gathers = gathers};
  g_autofree char *name = NULL;
  const Route *known = look_up(&route, digest, &name);
  if (known) return known;
  GArray *rows = pair_file_read(path, RELATION_MAX_ELEMENTS, 1, error);
  if (!rows) return NULL;
  g_array_sort_with_data(rows, by_own_address, &route);
  route.redistribution = g_memdup2(&(Redistribution){.processors = 1, .rows = rows}, sizeof(Redistribution));
  route.row_length = rows->len;
  for (const PairRow *row = (PairRow *)rows->data + 1; row < (PairRow *)rows->data + rows->len; row++) {
    if (own_address(&route, row) != own_address(&route, row - 1)) continue;
    error_format(error, ERROR_INPUT,
                 "%s:%" PRId64 ": source %" PRId64 " is in row %" PRId64
                 " too, but a scatter sends an element to one place",
                 path, MAX(row->line, row[-1].line), row->pair.source, MIN(row->line, row[-1].line));
    redistribution_free(route.redistribution);
    return NULL;
  }
  return insert(&route, name);
}

const Route *route_of_redistribution(const RedistributionRequest *request, const char *digest, const char *prefix,
                                     GError **error) {
  Route route = {.request = *request};
  g_autofree char *name = NULL;
  const Route *known = look_up(&route, digest, &name);
  if (known) return known;
  route.redistribution = redistribution_new(request, prefix, error);
  if (!route.redistribution) return NULL;
  g_autofree Holding *holdings = redistribution_holdings(route.redistribution);
  for (int64_t p = 0; p < route.redistribution->processors; p++)
    route.row_length = MAX(route.row_length, holdings[p].sent);
  return insert(&route, name);
}

const Redistribution *route_redistribution(const Route *route) { return route->redistribution; }

const RedistributionRequest *route_request(const Route *route) { return &route->request; }

int64_t route_row_length(const Route *route) { return route->row_length; }

bool route_check(const Route *route, int64_t elements, GError **error) {
  if (elements > MARKS_MOST_PLACES)
    return error_set(error, ERROR_INPUT,
                     "a relation of %" PRId64 " elements is too large to simulate; the most is 2^29", elements);
  if (!route->from_file) return true;
  const PairRow *rows = (const PairRow *)route->redistribution->rows->data, *last = rows + route->row_length - 1;
  const char *const column = route->gathers ? "destination" : "source";
  if (own_address(route, last) >= elements)
    return error_set(error, ERROR_INPUT, "%s:%" PRId64 ": %s %" PRId64 " is out of range (0 to %" PRId64 ")",
                     route->request.pairs, last->line, column, own_address(route, last), elements - 1);
  if (route->row_length == elements) return true;
  int64_t missing = 0;
  while (missing < route->row_length && own_address(route, rows + missing) == missing) missing++;
  return error_set(error, ERROR_INPUT,
                   "%s: no pair has the %s %" PRId64 ", but each of the array's %" PRId64 " elements needs one",
                   route->request.pairs, column, missing, elements);
}

static void build_marks(Route *route) {
  const Redistribution *redistribution = route->redistribution;
  route->marks = marks_new(redistribution->processors * route->row_length);
  for (int64_t sender = 0; sender < redistribution->processors; sender++) {
    marks_seek(route->marks, sender * route->row_length);
    for (int64_t receiver = 0; receiver < redistribution->processors; receiver++) {
      marks_begin(route->marks);
      redistribution_walk(redistribution, sender, receiver, marks_add, route->marks);
      RelationSize sizes[RELATION_ENCODINGS];
      redistribution_message_sizes(redistribution, sender, receiver, sizes);
      route->table_entries = MAX(route->table_entries, sizes[RELATION_DMRLEC].table_entries);
    }
  }
  marks_finish(route->marks);
}

const Marks *route_marks(const Route *route) {
  if (route->marks) return route->marks;
  // A kernel has one redistribution at most, and a sweep over many must not keep the marks of them all.
  if (!route->from_file) {
    RouteCache *cache = route_cache();
    if (cache->latest_redistribution) g_clear_pointer(&cache->latest_redistribution->marks, marks_free);
    cache->latest_redistribution = (Route *)route;
  }
  build_marks((Route *)route);
  return route->marks;
}

int64_t route_table_entries(const Route *route) {
  route_marks(route);
  return route->table_entries;
}
