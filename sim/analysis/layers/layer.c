#include "analysis/layers/layer.h"

#include "analysis/layers/cells.h"
#include "base/count.h"

#include <inttypes.h>
#include <string.h>

static int64_t stated_or(int64_t size, int64_t otherwise) { return size != UNSTATED ? size : otherwise; }

// `same` pads by the filter's span less 1, which leaves an output for each stride that starts within the input.
static ShapeAxis make_axis(const LayerCells *cells, LayerSide side) {
  const int64_t *padding = &cells->sizes[TRAIT_PADDING][side];
  const int64_t dilation = stated_or(cells->sizes[TRAIT_DILATION][side], 1);
  return (ShapeAxis){.padding = padding[0] == SAME_PADDING || padding[1] == SAME_PADDING
                                    ? count_multiply(cells->sizes[TRAIT_FILTER][side] - 1, dilation)
                                    : count_add(stated_or(padding[0], 0), stated_or(padding[1], 0)),
                     .gap = dilation - 1,
                     .output = stated_or(cells->sizes[TRAIT_OUTPUT][side], 0)};
}

// The number of filters is a total, as in the frameworks. If a depthwise layer has fewer filters than channels, the
// number is for each channel, as in SCALE-Sim.
static void set_groups(Shape *shape, int64_t groups) {
  if (groups <= 1) return;
  if (groups == shape->channels && (shape->filters < groups || shape->filters % groups == 0)) {
    shape->form = FORM_DEPTHWISE;
    if (shape->filters >= groups) shape->filters /= groups;
    return;
  }
  shape->form = FORM_GROUPED;
  shape->groups = groups;
}

// `DP` is SCALE-Sim's own mark. Any other name is only a hint, which counts where the sizes bear it out: a pointwise
// layer is often named after its depthwise block.
static void follow_name(Layer *layer, const char *name) {
  Shape *shape = &layer->shape;
  if (strstr(name, "DP") != NULL) {
    shape->form = FORM_DEPTHWISE;
  } else if (shape->channels > 1 && cells_suggest_depthwise(name)) {
    const bool has_window = shape->filter_height > 1 || shape->filter_width > 1;
    const bool follows = shape->filters == 1 || (shape->filters == shape->channels && has_window);
    layer->hint = follows ? HINT_FOLLOWED : HINT_NOT_FOLLOWED;
    if (follows) set_groups(shape, shape->channels);
  }
}

// A plain type such as `Conv` does not rule groups out, since frameworks have one operator for all.
static bool choose_form(const LayerCells *cells, Layer *layer, GError **error) {
  Shape *shape = &layer->shape;
  const int64_t groups = cells->sizes[TRAIT_GROUPS][0];
  const int64_t depthwise =
      stated_or(cells->sizes[TRAIT_DEPTHWISE][0], cells->sizes[TRAIT_TYPE][0] == true ? true : UNSTATED);
  if (depthwise == true && groups > 1 && groups != shape->channels)
    return cells_refuse(cells, cells->headings->columns[TRAIT_GROUPS][0],
                        "contradicts the layer's being depthwise, which takes a group for each channel", error);
  if (depthwise == UNSTATED && groups == UNSTATED)
    follow_name(layer, cells->name);
  else
    set_groups(shape, depthwise == true ? shape->channels : groups);
  return true;
}

static bool make_shape(const LayerCells *cells, Layer *layer, GError **error) {
  const int64_t(*sizes)[SIDES] = cells->sizes;
  const int64_t batch = stated_or(sizes[TRAIT_BATCH][0], 1);
  if (cells->headings->is_product) {
    layer->shape =
        (Shape){FORM_PRODUCT, .m = sizes[TRAIT_M][0], .n = sizes[TRAIT_N][0], .k = sizes[TRAIT_K][0], .batch = batch};
    return true;
  }
  layer->shape = (Shape){.form = FORM_CONVOLUTION,
                         .height = sizes[TRAIT_INPUT][SIDE_TOP],
                         .width = sizes[TRAIT_INPUT][SIDE_LEFT],
                         .filter_height = sizes[TRAIT_FILTER][SIDE_TOP],
                         .filter_width = sizes[TRAIT_FILTER][SIDE_LEFT],
                         .channels = sizes[TRAIT_CHANNELS][0],
                         .filters = sizes[TRAIT_FILTERS][0],
                         .stride_height = sizes[TRAIT_STRIDE][SIDE_TOP],
                         .stride_width = stated_or(sizes[TRAIT_STRIDE][SIDE_LEFT], sizes[TRAIT_STRIDE][SIDE_TOP]),
                         .batch = batch,
                         .down = make_axis(cells, SIDE_TOP),
                         .across = make_axis(cells, SIDE_LEFT)};
  for (LayerSide side = 0; side < SIDES; side++)
    layer->shape.padded |= cells->headings->columns[TRAIT_PADDING][side] != NO_COLUMN;
  return choose_form(cells, layer, error);
}

bool layer_read(Layer *layer, const CsvReader *csv, const Headings *headings, const CsvRow *row, bool *ignored,
                GError **error) {
  const int name_column = headings->columns[TRAIT_NAME][0];
  g_autofree char *name =
      name_column != NO_COLUMN ? g_strdup(cells_text(row, name_column)) : g_strdup_printf("row %" PRId64, row->line);
  LayerCells cells = {.csv = csv, .headings = headings, .row = row, .name = name};
  *layer = (Layer){.row = row->line};
  if (!cells_read(&cells, error) || !make_shape(&cells, layer, error)) return false;
  layer->not_modelled = cells_not_modelled(&cells, ignored);
  layer->name = g_steal_pointer(&name);
  return true;
}

static void clear_layer(void *data) {
  Layer *layer = data;
  char *const texts[] = {layer->name,      layer->kernel, layer->fault,       layer->remark,
                         layer->operation, layer->output, layer->not_modelled};
  for (size_t text = 0; text < G_N_ELEMENTS(texts); text++) g_free(texts[text]);
  g_clear_pointer(&layer->tensors, g_array_unref);
}

GArray *layers_new(void) {
  GArray *layers = g_array_new(FALSE, FALSE, sizeof(Layer));
  g_array_set_clear_func(layers, clear_layer);
  return layers;
}

static void clear_tensor(void *tensor) { g_free(((LayerTensor *)tensor)->name); }

void layer_add_tensor(Layer *layer, const char *array, const char *name, bool stays_off_chip) {
  if (layer->tensors == NULL) {
    layer->tensors = g_array_new(FALSE, FALSE, sizeof(LayerTensor));
    g_array_set_clear_func(layer->tensors, clear_tensor);
  }
  LayerTensor tensor = {.name = g_strdup(name), .stays_off_chip = stays_off_chip};
  g_strlcpy(tensor.array, array, sizeof tensor.array);
  g_array_append_val(layer->tensors, tensor);
}

const LayerTensor *layer_find_tensor(const Layer *layer, const char *array) {
  for (guint number = 0; layer->tensors != NULL && number < layer->tensors->len; number++)
    if (strcmp(g_array_index(layer->tensors, LayerTensor, number).array, array) == 0)
      return &g_array_index(layer->tensors, LayerTensor, number);
  return NULL;
}
