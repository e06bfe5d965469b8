#include "analysis/layers/topology_nest.h"

#include "base/count.h"

#include <inttypes.h>

// A product's batch is a set of independent products, such as attention heads.
static void write_product(GString *yaml, const Shape *shape) {
  g_string_append_printf(yaml, "  preset: gemm\n  loops: {i: %" PRId64 ", j: %" PRId64 ", k: %" PRId64, shape->m,
                         shape->n, shape->k);
  if (shape->batch > 1)
    g_string_append_printf(yaml,
                           ", n: %" PRId64 "}\n"
                           "  arrays: {A: {read: [n, i, k]}, B: {read: [n, k, j]}, C: {write: [n, i, j]}",
                           shape->batch);
  g_string_append(yaml, "}\n");
}

// The images of a batch share the filters. Each group has channels, filters and outputs of its own, and in a depthwise
// layer each channel is a group.
static void write_convolution(GString *yaml, const Shape *shape) {
  const bool depthwise = shape->form == FORM_DEPTHWISE, grouped = shape->form == FORM_GROUPED;
  const int64_t groups = grouped ? shape->groups : 1;
  const char *image = shape->batch > 1 ? "n, " : "", *group = grouped ? "g, " : "";
  g_string_append_printf(yaml,
                         "  preset: conv2d\n  loops: {i: %" PRId64 ", j: %" PRId64 ", f: %" PRId64 ", r: %" PRId64
                         ", s: %" PRId64 ", c: %" PRId64,
                         shape_output_height(shape), shape_output_width(shape), shape->filters / groups,
                         shape->filter_height, shape->filter_width, shape->channels / groups);
  if (grouped) g_string_append_printf(yaml, ", g: %" PRId64, groups);
  if (shape->batch > 1) g_string_append_printf(yaml, ", n: %" PRId64, shape->batch);
  g_string_append_printf(
      yaml, "}\n  arrays:\n    X: {read: [%s%" PRId64 "*i+%" PRId64 "*r, %" PRId64 "*j+%" PRId64 "*s, %sc]}\n", image,
      shape->stride_height, shape->down.gap + 1, shape->stride_width, shape->across.gap + 1, group);
  g_string_append_printf(yaml, "    Y: {write: [%si, j, %sf]}\n", image, depthwise ? "c, " : group);
  if (depthwise) g_string_append(yaml, "    W: {read: [c, f, r, s]}\n");
  if (grouped) g_string_append(yaml, "    W: {read: [g, f, r, s, c]}\n");
}

void topology_lower(Layer *layer, const LayerCosts *costs) {
  const Shape *shape = &layer->shape;
  g_autoptr(GError) fault = NULL;
  if (shape_check(shape, &fault) && shape_macs(shape) == COUNT_OVERFLOW)
    error_format(&fault, ERROR_INPUT, "the layer has too many multiply-accumulates for a 64-bit count");
  if (fault != NULL) {
    layer->fault = g_strdup(fault->message);
    return;
  }
  const char *const arrays = shape->form == FORM_PRODUCT ? "ABC" : "XWY";
  GString *yaml = g_string_new(NULL);
  g_string_printf(yaml, "kernel:\n  compute: %.17g\n",
                  shape->form == FORM_DEPTHWISE ? costs->depthwise_cycles : costs->mac_cycles);
  (shape->form == FORM_PRODUCT ? write_product : write_convolution)(yaml, shape);
  for (const char *array = arrays; *array != '\0'; array++)
    g_string_append_printf(yaml, "  arrays.%c.element: %" PRId64 "\n", *array, costs->element);
  if (costs->accumulator > costs->element)
    g_string_append_printf(yaml, "  arrays.%c.local_element: %" PRId64 "\n", arrays[2], costs->accumulator);
  layer->kernel = g_string_free(yaml, FALSE);
  layer->macs = shape_macs(shape);
}

static int64_t output_elements(const Shape *shape) {
  if (shape->form == FORM_PRODUCT) return shape->batch * shape->m * shape->n;
  const int64_t planes = shape->form == FORM_DEPTHWISE ? shape->channels * shape->filters : shape->filters;
  return shape->batch * shape_output_height(shape) * shape_output_width(shape) * planes;
}

static bool is_padded_from(int64_t input, int64_t filter, const ShapeAxis *axis, int64_t size) {
  return size <= input && input - size <= (filter - 1) * (axis->gap + 1);
}

// Gives a convolution's input the height and width of the output before it.
static bool takes_output(Layer *layer, const Shape *before) {
  const Shape *shape = &layer->shape;
  if (shape->form == FORM_PRODUCT) return shape->batch * shape->m * shape->k == output_elements(before);
  if (before->form == FORM_PRODUCT || shape->batch != before->batch) return false;
  const int64_t height = shape_output_height(before), width = shape_output_width(before);
  const int64_t channels = output_elements(before) / (shape->batch * height * width);
  // A fully connected layer is written as a convolution of one pixel.
  if (shape->height == 1 && shape->width == 1 && shape->down.padding + shape->across.padding == 0)
    return shape->channels == height * width * channels;
  if (shape->channels != channels || !is_padded_from(shape->height, shape->filter_height, &shape->down, height) ||
      !is_padded_from(shape->width, shape->filter_width, &shape->across, width))
    return false;
  GString *yaml = g_string_append(g_string_new(layer->kernel), "  arrays.X.shape: [");
  if (shape->batch > 1) g_string_append_printf(yaml, "%" PRId64 ", ", shape->batch);
  g_string_append_printf(yaml, "%" PRId64 ", %" PRId64 ", ", height, width);
  if (shape->form == FORM_GROUPED) g_string_append_printf(yaml, "%" PRId64 ", ", shape->groups);
  g_string_append_printf(yaml, "%" PRId64 "]\n", shape->form == FORM_GROUPED ? channels / shape->groups : channels);
  g_free(layer->kernel);
  layer->kernel = g_string_free(yaml, FALSE);
  return true;
}

void topology_link(GArray *layers) {
  for (guint number = 1; number < layers->len; number++) {
    Layer *layer = &g_array_index(layers, Layer, number), *before = layer - 1;
    if (layer->kernel == NULL || before->kernel == NULL || !takes_output(layer, &before->shape)) continue;
    g_autofree char *tensor = g_strdup_printf("output_%u", number);
    layer_add_tensor(before, before->shape.form == FORM_PRODUCT ? "C" : "Y", tensor, false);
    layer_add_tensor(layer, layer->shape.form == FORM_PRODUCT ? "A" : "X", tensor, false);
  }
}
