// What `dmatile layers` prints.
#pragma once

#include "analysis/layers/network.h"
#include "output/table.h"

// The layers as they were read.
void layers_list(FILE *stream, Format format, const GArray *layers);

// A row for each layer that was run, and then their total.
typedef struct LayersTable LayersTable;

LayersTable *layers_table_new(FILE *stream, Format format, const NetworkJob *job);
void layers_table_free(LayersTable *table);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LayersTable, layers_table_free)

// Fits NetworkJob.report, with the table as the context.
void layers_table_add(const Layer *layer, const LayerRun *run, void *context);

// Adds the total. Fails with ERROR_FAILURE if that is incomplete.
bool layers_table_end(LayersTable *table, GError **error);
