#include "analysis/layers/nest.h"

#include "base/count.h"
#include "scenario/choices.h"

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

// The base's keys that name no loop and no array hold for every layer, and so does a `none` for all of those.
static void adopt_base(Scenario *scenario, const Scenario *base) {
  Schedule *schedule = &scenario->schedule;
  const Schedule *given = &base->schedule;
  scenario->platform = base->platform;
  schedule->cores = given->cores;
  schedule->buffers = given->buffers;
  schedule->middle_buffers = given->middle_buffers;
  schedule->sharing = given->sharing;
  schedule->fetch = given->fetch;
  schedule->multicast = given->multicast;
  schedule->partial_sums = given->partial_sums;
  Choices *open = &schedule->omitted;
  *open = choices_open(base);
  open->access = open->allocation = false;
  for (int loop = 1; loop < scenario->kernel.loop_count; loop++) {
    open->tile[loop] = true;
    open->grid[loop] = open->grid[0];
    open->middle_tile[loop] = open->middle_tile[0];
  }
  for (int a = 1; a < scenario->kernel.array_count; a++) open->array_buffers[a] = open->array_buffers[0];
}

bool layer_scenario(const Shape *shape, const LayerSetting *setting, Scenario *scenario, GError **error) {
  if (!shape_check(shape, error)) return false;
  if (shape_macs(shape) == COUNT_OVERFLOW)
    return error_set(error, ERROR_INPUT, "the layer has too many multiply-accumulates for a 64-bit count");
  // Only the kernel is wanted from this text, but a scenario does not load without a platform.
  g_autoptr(GString) yaml = g_string_new("platform: {preset: cell}\nkernel:\n  compute: 1\n");
  (shape->form == FORM_PRODUCT ? write_product : write_convolution)(yaml, shape);
  if (!scenario_load_text(scenario, yaml->str, NULL, error)) return false;
  adopt_base(scenario, setting->base);
  scenario->kernel.compute = setting->mac_cycles;
  for (int a = 0; a < scenario->kernel.array_count; a++) scenario->kernel.arrays[a].element = setting->element;
  return true;
}
