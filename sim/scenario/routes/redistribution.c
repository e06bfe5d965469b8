#include "scenario/routes/redistribution.h"

#include "base/count.h"
#include "scenario/routes/pair_file.h"
#include "settings/quantity.h"

#include <string.h>

// Counting takes time in proportion to an array's rows, and to the length of one.
#define MOST_ELEMENTS (INT64_C(1) << 40)
enum { LONGEST_LINE = 1 << 30, LONGEST_SIDE = 1 << 24, MOST_ROWS = 1 << 28 };

const char *const REDISTRIBUTION_TEXTS[] = {"size", "from", "to", "grid", "to_grid", "pairs", NULL};

const char **redistribution_text(RedistributionRequest *request, const char *field) {
  const char **texts[] = {&request->size, &request->from,    &request->to,
                          &request->grid, &request->to_grid, &request->pairs};
  for (size_t i = 0; i < G_N_ELEMENTS(texts); i++)
    if (strcmp(field, REDISTRIBUTION_TEXTS[i]) == 0) return texts[i];
  return NULL;
}

static bool prefix_field(GError **error, const char *prefix, const char *field) {
  g_autofree char *name = g_strdelimit(g_strdup(field), "_", g_str_equal(prefix, "--") ? '-' : '_');
  return error_prefix(error, "%s%s: ", prefix, name);
}

static bool refuse(GError **error, const char *prefix, const char *field, const char *cause) {
  error_format(error, ERROR_INPUT, "%s", cause);
  return prefix_field(error, prefix, field);
}

// "1024" or "100x60". No text gives an empty shape.
static bool parse_shape(const char *text, RelationShape *shape, const char *prefix, const char *field, GError **error) {
  *shape = (RelationShape){0};
  if (!text) return true;
  g_auto(GStrv) sides = g_regex_split_simple("[xX×]", text, 0, 0);
  if (!sides || !sides[0] || g_strv_length(sides) > RELATION_MAX_DIMENSIONS)
    return refuse(error, prefix, field, "expected up to 7 numbers joined by x, such as 4x2");
  for (char **side = sides; *side; side++)
    if (!quantity_parse_integer(g_strstrip(*side), 1, RELATION_MAX_ELEMENTS, &shape->along[shape->count++], error))
      return prefix_field(error, prefix, field);
  return true;
}

static int64_t shape_volume(RelationShape shape) {
  int64_t volume = 1;
  for (int i = 0; i < shape.count; i++) volume = count_multiply(volume, shape.along[i]);
  return volume;
}

static bool parse_layout(RelationLayout *layout, const char *text, RelationShape size, int64_t processors,
                         RelationShape grid, const char *prefix, const char *field, GError **error) {
  RelationError cause;
  if (!text) return refuse(error, prefix, field, "missing; give a distribution such as 'BLOCK,*', or a file of pairs");
  if (relation_layout_parse(layout, text, size, processors, grid, &cause)) return true;
  return refuse(error, prefix, field, cause.message);
}

static bool is_countable(const RelationLayout *layout, int64_t elements) {
  for (int i = 0; i < layout->dimensions; i++)
    if (layout->axes[i].extent > (layout->dimensions == 1 ? LONGEST_LINE : LONGEST_SIDE)) return false;
  return elements <= MOST_ELEMENTS && elements / layout->axes[layout->dimensions - 1].extent <= MOST_ROWS;
}

static bool read_assignment(Redistribution *redistribution, const RedistributionRequest *request, RelationShape size,
                            const char *prefix, GError **error) {
  RelationShape grid, to_grid;
  if (!parse_shape(request->grid, &grid, prefix, "grid", error) ||
      !parse_shape(request->to_grid ? request->to_grid : request->grid, &to_grid, prefix, "to_grid", error))
    return false;
  if (size.count == 0) return refuse(error, prefix, "size", "missing; give the array's size, such as 1024 or 100x60");
  if (request->processors == 0 && grid.count == 0)
    return refuse(error, prefix, "processors", "missing; give their number, or a grid");
  const int64_t processors = redistribution->processors =
      request->processors ? request->processors : shape_volume(grid);
  RelationAssignment *assignment = &redistribution->assignment;
  assignment->transpose = request->transpose;
  if (!parse_layout(&assignment->from, request->from, size, processors, grid, prefix, "from", error)) return false;
  const int dimensions = size.count = assignment->from.dimensions;
  for (int i = 0; i < dimensions; i++)
    size.along[request->transpose ? dimensions - 1 - i : i] = assignment->from.axes[i].extent;
  if (!is_countable(&assignment->from, shape_volume(size)))
    return refuse(error, prefix, "size",
                  "an array has at most 2^40 elements, 2^28 rows and 2^24 along a side (2^30 if it has one)");
  if (dimensions == 1 && request->to && strchr(request->to, ','))
    return refuse(error, prefix, "to", "the array has 1 dimension, but the distribution has more");
  return parse_layout(&assignment->to, request->to, size, processors, to_grid, prefix, "to", error);
}

static bool read_pairs(Redistribution *redistribution, const RedistributionRequest *request, RelationShape size,
                       const char *prefix, GError **error) {
  if (request->from || request->to || request->grid || request->to_grid || request->transpose)
    return refuse(error, prefix, "pairs", "a file of pairs takes no distribution, grid or transpose");
  const int64_t elements = size.count ? MIN(shape_volume(size), RELATION_MAX_ELEMENTS) : RELATION_MAX_ELEMENTS;
  GArray *rows = pair_file_read(request->pairs, elements,
                                request->processors ? request->processors : RELATION_MAX_PROCESSORS, error);
  if (!rows) return prefix_field(error, prefix, "pairs");
  redistribution->rows = rows;
  redistribution->processors = request->processors;
  for (guint i = 0; i < rows->len; i++) {
    const PairRow *row = &g_array_index(rows, PairRow, i);
    redistribution->processors = MAX(redistribution->processors, MAX(row->sender, row->receiver) + 1);
  }
  return true;
}

Redistribution *redistribution_new(const RedistributionRequest *request, const char *prefix, GError **error) {
  g_autoptr(Redistribution) redistribution = g_new0(Redistribution, 1);
  RelationShape size;
  if (!parse_shape(request->size, &size, prefix, "size", error) ||
      !(request->pairs ? read_pairs : read_assignment)(redistribution, request, size, prefix, error))
    return NULL;
  return g_steal_pointer(&redistribution);
}

void redistribution_free(Redistribution *redistribution) {
  if (redistribution && redistribution->rows) g_array_unref(redistribution->rows);
  g_free(redistribution);
}

static void need_memory(bool granted) {
  if (!granted) g_error("out of memory for an address relation");
}

static void walk_rows(const GArray *rows, const PairRow *message, RelationVisitor *visit, void *context) {
  const PairRow *row = (const PairRow *)rows->data, *end = row + rows->len;
  for (const PairRow *after = end; row < after;) {
    const PairRow *middle = row + (after - row) / 2;
    if (pair_row_compare_message(middle, message) < 0)
      row = middle + 1;
    else
      after = middle;
  }
  for (; row < end && pair_row_compare_message(row, message) == 0; row++)
    visit(&(RelationRun){.first = row->pair, .count = 1}, context);
}

void redistribution_walk(const Redistribution *redistribution, int64_t sender, int64_t receiver, RelationVisitor *visit,
                         void *context) {
  if (redistribution->rows)
    walk_rows(redistribution->rows, &(PairRow){.sender = (int32_t)sender, .receiver = (int32_t)receiver}, visit,
              context);
  else
    need_memory(relation_assignment_walk(&redistribution->assignment, sender, receiver, visit, context));
}

Relation *redistribution_inspect(const Redistribution *redistribution, int64_t sender, int64_t receiver,
                                 RelationEncoding encoding, size_t element) {
  RelationInspector *inspector = relation_inspector_new(encoding);
  redistribution_walk(redistribution, sender, receiver, relation_inspector_add, inspector);
  Relation *relation = relation_inspector_finish(inspector, element);
  need_memory(relation != NULL);
  return relation;
}

void redistribution_message_sizes(const Redistribution *redistribution, int64_t sender, int64_t receiver,
                                  RelationSize sizes[RELATION_ENCODINGS]) {
  if (!redistribution->rows) {
    need_memory(relation_assignment_sizes(&redistribution->assignment, sender, receiver, sizes));
    return;
  }
  RelationInspector *inspector = relation_inspector_new_counting();
  redistribution_walk(redistribution, sender, receiver, relation_inspector_add, inspector);
  need_memory(relation_inspector_sizes(inspector, sizes));
}

void redistribution_sizes(const Redistribution *redistribution, RelationSize sizes[RELATION_ENCODINGS]) {
  memset(sizes, 0, RELATION_ENCODINGS * sizeof *sizes);
  for (int64_t sender = 0; sender < redistribution->processors; sender++) {
    for (int64_t receiver = 0; receiver < redistribution->processors; receiver++) {
      RelationSize message[RELATION_ENCODINGS];
      redistribution_message_sizes(redistribution, sender, receiver, message);
      for (int encoding = 0; encoding < RELATION_ENCODINGS; encoding++) {
        sizes[encoding].pairs += message[encoding].pairs;
        sizes[encoding].entries += message[encoding].entries;
        sizes[encoding].table_entries += message[encoding].table_entries;
        sizes[encoding].bytes += message[encoding].bytes;
      }
    }
  }
}

Holding *redistribution_holdings(const Redistribution *redistribution) {
  Holding *holdings = g_new0(Holding, redistribution->processors);
  const GArray *rows = redistribution->rows;
  for (guint i = 0; rows && i < rows->len; i++) {
    const PairRow *row = &g_array_index(rows, PairRow, i);
    holdings[row->sender].sent++;
    holdings[row->sender].source = MAX(holdings[row->sender].source, row->pair.source + 1);
    holdings[row->receiver].destination = MAX(holdings[row->receiver].destination, row->pair.destination + 1);
  }
  for (int64_t p = 0; !rows && p < redistribution->processors; p++) {
    holdings[p].sent = holdings[p].source = relation_layout_elements(&redistribution->assignment.from, p);
    holdings[p].destination = relation_layout_elements(&redistribution->assignment.to, p);
  }
  return holdings;
}
