#include "analysis/layers/layers_table.h"

#include "base/count.h"
#include "base/number.h"
#include "result/columns.h"

#include <math.h>
#include <string.h>

enum { MOST_FIELDS = 40 };

static const char *const FORM_NAMES[] = {[FORM_CONVOLUTION] = "convolution",
                                         [FORM_DEPTHWISE] = "depthwise",
                                         [FORM_PRODUCT] = "product",
                                         [FORM_GROUPED] = "grouped"};

// A row and the names of its columns, built together so that they cannot drift apart.
typedef struct {
  const char *names[MOST_FIELDS];
  Cell cells[MOST_FIELDS];
  int count;
} Row;

static void put(Row *row, const char *name, Cell cell) {
  row->names[row->count] = name;
  row->cells[row->count++] = cell;
}

static Cell cell_total(int64_t count) { return count == COUNT_OVERFLOW ? cell_empty() : cell_count(count); }

static void put_convolution(Row *row, const Shape *shape, bool sound) {
  put(row, "ifmap_height", cell_count(shape->height));
  put(row, "ifmap_width", cell_count(shape->width));
  put(row, "filter_height", cell_count(shape->filter_height));
  put(row, "filter_width", cell_count(shape->filter_width));
  put(row, "channels", cell_count(shape->channels));
  put(row, "filters", cell_count(shape->filters));
  put(row, "stride_height", cell_count(shape->stride_height));
  put(row, "stride_width", cell_count(shape->stride_width));
  put(row, "ofmap_height", sound ? cell_count(shape_output_height(shape)) : cell_empty());
  put(row, "ofmap_width", sound ? cell_count(shape_output_width(shape)) : cell_empty());
}

static bool exceeds_scale_sim(const Shape *shape) {
  return shape->form == FORM_GROUPED || shape->padded || shape->down.gap > 0 || shape->across.gap > 0;
}

static void put_further_sizes(Row *row, const Shape *shape) {
  put(row, "padding_rows", cell_total(shape->down.padding));
  put(row, "padding_columns", cell_total(shape->across.padding));
  put(row, "dilation_height", cell_count(shape->down.gap + 1));
  put(row, "dilation_width", cell_count(shape->across.gap + 1));
  put(row, "groups", cell_count(shape->form == FORM_DEPTHWISE ? shape->channels : MAX(shape->groups, 1)));
}

static const char *message_of(const Layer *layer) { return layer->fault != NULL ? layer->fault : layer->remark; }

static void list_nodes(FILE *stream, Format format, const GArray *layers) {
  static const char *const NAMES[] = {"layer", "operator", "output", "macs", "status", "message"};
  g_autoptr(Table) table = table_new(stream, format, NAMES, G_N_ELEMENTS(NAMES));
  for (guint number = 0; number < layers->len; number++) {
    const Layer *layer = &g_array_index(layers, Layer, number);
    const Cell cells[] = {cell_text(layer->name),
                          cell_text(layer->operation),
                          cell_text(layer->output),
                          cell_count(layer->macs),
                          cell_text(layer->fault == NULL ? "ok" : "error"),
                          cell_text(message_of(layer))};
    table_add(table, cells, NULL);
  }
  table_end(table);
}

static void list_topology(FILE *stream, Format format, const GArray *layers) {
  g_autoptr(Table) table = NULL;
  bool further = false;
  for (guint number = 0; number < layers->len; number++)
    further = further || exceeds_scale_sim(&g_array_index(layers, Layer, number).shape);
  for (guint number = 0; number < layers->len; number++) {
    const Layer *layer = &g_array_index(layers, Layer, number);
    const Shape *shape = &layer->shape;
    const bool sound = shape_check(shape, NULL);
    Row row = {0};
    put(&row, "layer", cell_text(layer->name));
    put(&row, "form", cell_text(FORM_NAMES[shape->form]));
    if (shape->form == FORM_PRODUCT) {
      put(&row, "m", cell_count(shape->m));
      put(&row, "n", cell_count(shape->n));
      put(&row, "k", cell_count(shape->k));
    } else {
      put_convolution(&row, shape, sound);
      if (further) put_further_sizes(&row, shape);
    }
    put(&row, "batch", cell_count(shape->batch));
    put(&row, "macs", sound ? cell_total(shape_macs(shape)) : cell_empty());
    put(&row, "not_modelled", cell_text(layer->not_modelled));
    if (table == NULL) table = table_new(stream, format, row.names, row.count);
    table_add(table, row.cells, NULL);
  }
  table_end(table);
}

void layers_list(FILE *stream, Format format, const GArray *layers) {
  (g_array_index(layers, Layer, 0).operation != NULL ? list_nodes : list_topology)(stream, format, layers);
}

// The time and the off-chip traffic of running layer by layer.
typedef struct {
  double cycles;
  int64_t bytes;
} Alone;

typedef struct {
  FILE *stream;
  Format format;
  ResultOptions options;
  Table *table;          // NULL until the first row
  Result total, nothing; // the second is that of a layer without work
  Alone alone;
  int64_t macs;
  guint layers, failures, on_chip;
  bool has_clock, has_operators, compares;
} LayersTable;

// `run` is NULL for the total and for a layer without work, and `result` for a layer that failed.
typedef struct {
  const Layer *layer;
  const LayerRun *run;
  const Result *result;
  Alone alone;
  Cell macs;
  bool on_chip;
  const char *fault;
} Entry;

// The result columns that mean something for a whole network too. Text, which must fit a screen, has the first few.
static void put_results(const LayersTable *table, Row *row, const Outcome *outcome) {
  static const char *const SUMMED[] = {"makespan_cycles",   "predicted_cycles", "read_bytes",
                                       "written_bytes",     "error_percent",    "makespan_seconds",
                                       "predicted_seconds", "scratchpad_bytes", "tiles",
                                       "accuracy",          "spread_accuracy",  "spread_makespan_cycles"};
  enum { IN_TEXT = 4, OF_SPREAD_STARTS = 2, COUNT = G_N_ELEMENTS(SUMMED) };
  for (int summed = 0; summed < COUNT - (table->options.spread_starts ? 0 : OF_SPREAD_STARTS); summed++)
    if (table->format != FORMAT_TEXT || summed < IN_TEXT || summed == COUNT - 1)
      put(row, SUMMED[summed], columns_cell(columns_find(SUMMED[summed]), outcome));
}

static Cell choice_cell(const LayerRun *run, LayerChoice choice) {
  return run != NULL && *run->choices[choice] != '\0' ? cell_text(run->choices[choice]) : cell_empty();
}

static void add_row(LayersTable *table, const Entry *entry) {
  const Layer *layer = entry->layer;
  const LayerRun *run = entry->run;
  const Result *result = entry->result;
  const char *fault = entry->fault;
  const bool scheduled = run != NULL && run->error == NULL;
  g_autoptr(GError) no_result = result == NULL ? g_error_new_literal(DMATILE_ERROR, ERROR_FAILURE, "") : NULL;
  const Outcome outcome = {result, no_result};
  Row row = {0};
  put(&row, "layer", cell_text(layer != NULL ? layer->name : "total"));
  put(&row, "status", cell_text(fault == NULL ? "ok" : "error"));
  put(&row, "macs", entry->macs);
  put_results(table, &row, &outcome);
  const NumberText seconds =
      number_seconds(result != NULL && table->has_clock ? result_makespan(result) / result->clock : 0);
  if (table->format == FORMAT_TEXT && table->has_clock)
    put(&row, "time", cell_text(result != NULL ? seconds.text : NULL));
  if (table->format == FORMAT_TEXT)
    put(&row, "limited_by", choice_cell(run, LAYER_LIMIT));
  else
    put(&row, "regime", scheduled ? columns_find("regime")->get(&outcome) : cell_empty());
  put(&row, "cores", scheduled ? cell_count(run->point.cores) : cell_empty());
  put(&row, "buffers", scheduled ? cell_count(run->point.buffers[TIER_SCRATCHPAD]) : cell_empty());
  put(&row, "tile", choice_cell(run, table->format == FORMAT_TEXT ? LAYER_SUMMARY : LAYER_TILE));
  if (table->format != FORMAT_TEXT) {
    put(&row, "order", choice_cell(run, LAYER_ORDER));
    put(&row, "sharing", choice_cell(run, LAYER_SHARING));
    put(&row, "fetch", choice_cell(run, LAYER_FETCH));
    put(&row, "form", cell_text(layer != NULL && !table->has_operators ? FORM_NAMES[layer->shape.form] : NULL));
    put(&row, "not_modelled", cell_text(layer != NULL ? layer->not_modelled : NULL));
  }
  put(&row, "message",
      cell_text(fault != NULL || layer == NULL ? fault
                : entry->on_chip               ? "output stays on chip"
                                               : layer->remark));
  if (table->format != FORMAT_TEXT) {
    put(&row, "grid", choice_cell(run, LAYER_GRID));
    put(&row, "multicast", choice_cell(run, LAYER_MULTICAST));
    put(&row, "partial_sums", choice_cell(run, LAYER_PARTIAL_SUMS));
    put(&row, "array_buffers", choice_cell(run, LAYER_ARRAY_BUFFERS));
    put(&row, "middle_tile", choice_cell(run, LAYER_MIDDLE_TILE));
    put(&row, "middle_buffers", choice_cell(run, LAYER_MIDDLE_BUFFERS));
    put(&row, "middle_bytes", columns_cell(columns_find("middle_bytes"), &outcome));
    put(&row, "energy_joules", columns_cell(columns_find("energy_joules"), &outcome));
    put(&row, "limited_by", choice_cell(run, LAYER_LIMIT));
    if (table->has_operators) put(&row, "operator", cell_text(layer != NULL ? layer->operation : NULL));
    if (table->compares)
      put(&row, "layer_by_layer_cycles",
          result != NULL && !isnan(entry->alone.cycles) ? cell_number(entry->alone.cycles) : cell_empty());
    if (table->compares)
      put(&row, "layer_by_layer_bytes",
          result != NULL && !isnan(entry->alone.cycles) ? cell_total(entry->alone.bytes) : cell_empty());
  }
  if (table->table == NULL) table->table = table_new(table->stream, table->format, row.names, row.count);
  table_add(table->table, row.cells, NULL);
}

// Layers run one after another.
static void add_to_total(Result *total, const Result *result) {
  total->simulation.makespan_cycles += result->simulation.makespan_cycles;
  total->simulation.extrapolated |= result->simulation.extrapolated;
  total->spread_makespan_cycles += result->spread_makespan_cycles;
  total->spread_estimated |= result->spread_estimated;
  total->predicted_cycles += result->predicted_cycles;
  total->dynamic_joules += result->dynamic_joules;
  total->static_joules_per_cycle = result->static_joules_per_cycle;
  total->middle_bytes = MAX(total->middle_bytes, result->middle_bytes);
  total->tiles = count_add(total->tiles, result->tiles);
  total->scratchpad_bytes = MAX(total->scratchpad_bytes, result->scratchpad_bytes);
  for (int direction = 0; direction < DIRECTIONS; direction++)
    total->moved_bytes[direction] = count_add(total->moved_bytes[direction], result->moved_bytes[direction]);
}

static int64_t off_chip_bytes(const Result *result) {
  return count_add(result->moved_bytes[DIRECTION_GET], result->moved_bytes[DIRECTION_PUT]);
}

static void add_layer(LayersTable *table, const Layer *layer, const Network *network, guint number) {
  const LayerRun *run = network->runs[number], *alone = network->alone[number];
  Entry entry = {.layer = layer,
                 .run = run,
                 .macs = cell_empty(),
                 .fault = run != NULL && run->error != NULL ? run->error->message : layer->fault};
  table->layers++;
  table->failures += entry.fault != NULL;
  if (entry.fault == NULL) {
    entry.result = run != NULL ? &run->result : &table->nothing;
    entry.macs = cell_count(layer->macs);
    entry.on_chip = network_keeps_on_chip(network, number);
    if (alone != NULL)
      entry.alone =
          (Alone){alone->error == NULL ? result_makespan(&alone->result) : NAN, off_chip_bytes(&alone->result)};
    if (run != NULL) add_to_total(&table->total, &run->result);
    table->alone = (Alone){table->alone.cycles + entry.alone.cycles, count_add(table->alone.bytes, entry.alone.bytes)};
    table->macs = count_add(table->macs, layer->macs);
    table->on_chip += entry.on_chip;
  }
  add_row(table, &entry);
}

static void print_savings(const LayersTable *table) {
  const Alone *alone = &table->alone;
  if (!(alone->cycles > 0) || alone->bytes == 0) return;
  fprintf(
      table->stream,
      "\nLayer by layer, unfused and through off-chip memory, it takes about %s cycles and moves %s.\n"
      "Fusing nodes, and keeping %u of the outputs on chip, saves %.1f%% of that time and %.1f%% of that traffic.\n",
      number_brief(round(alone->cycles)).text, number_bytes((double)alone->bytes).text, table->on_chip,
      100 * (1 - result_makespan(&table->total) / alone->cycles),
      100 * (1 - (double)off_chip_bytes(&table->total) / (double)alone->bytes));
}

bool layers_print(FILE *stream, Format format, const NetworkJob *job, const Network *network, GError **error) {
  const double clock = job->base->platform.clock;
  g_autofree LayersTable *table = g_new(LayersTable, 1);
  *table = (LayersTable){.stream = stream,
                         .format = format,
                         .options = job->settings.options,
                         .has_clock = clock > 0,
                         .has_operators = g_array_index(job->layers, Layer, 0).operation != NULL,
                         .compares = job->unfused != NULL};
  table->total = table->nothing = (Result){.clock = clock, .simulated = !table->options.analytic};
  for (guint number = 0; number < job->layers->len; number++)
    add_layer(table, &g_array_index(job->layers, Layer, number), network, number);
  g_autofree char *fault = table->failures == 0 ? NULL
                                                : g_strdup_printf("incomplete: %u of %u layers could not be run",
                                                                  table->failures, table->layers);
  add_row(table, &(Entry){.result = table->failures < table->layers ? &table->total : NULL,
                          .alone = table->alone,
                          .macs = cell_total(table->macs),
                          .fault = fault});
  table_end(table->table);
  table_free(table->table);
  if (format == FORMAT_TEXT && table->compares) print_savings(table);
  return fault == NULL || error_set(error, ERROR_FAILURE, "the total is %s", fault);
}
