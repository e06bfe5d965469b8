#include "analysis/layers/shape.h"

#include "base/count.h"

#include <inttypes.h>

// The sliding window of a filter along one axis.
typedef struct {
  int64_t input; // with its padding
  int64_t span;  // of the filter, with its gaps
  int64_t stride, stated_output;
  bool padded;
} FilterWindow;

static FilterWindow window_along(const Shape *shape, const ShapeAxis *axis, int64_t input, int64_t filter,
                                 int64_t stride) {
  return (FilterWindow){count_add(input, axis->padding), count_add(filter, count_multiply(filter - 1, axis->gap)),
                        stride, axis->output, shape->padded};
}

static FilterWindow window_down(const Shape *shape) {
  return window_along(shape, &shape->down, shape->height, shape->filter_height, shape->stride_height);
}

static FilterWindow window_across(const Shape *shape) {
  return window_along(shape, &shape->across, shape->width, shape->filter_width, shape->stride_width);
}

static int64_t windows_within(const FilterWindow *window) {
  return window->input < window->span ? 0 : (window->input - window->span) / window->stride + 1;
}

static int64_t windows_to_cover(const FilterWindow *window) {
  return count_divide_up(MAX(window->input - window->span, 0), window->stride) + 1;
}

// SCALE-Sim has no padding, and lets the last window reach past the input. The frameworks, which have padding, do not.
static int64_t output_size(FilterWindow window) {
  if (window.stated_output > 0) return window.stated_output;
  return window.padded ? windows_within(&window) : windows_to_cover(&window);
}

// A stated output implies the padding that the file leaves out, up to the most at which every window meets the input.
static bool check_stated_output(FilterWindow window, const char *axis, GError **error) {
  const int64_t least = MAX(windows_within(&window), 1);
  if (!window.padded) window.input = count_add(window.input, count_multiply(window.span - 1, 2));
  const int64_t most = windows_to_cover(&window);
  if (window.stated_output == 0 || (window.stated_output >= least && window.stated_output <= most)) return true;
  return error_set(error, ERROR_INPUT,
                   "the output's %s is given as %" PRId64 ", but the other sizes allow only %" PRId64 " to %" PRId64,
                   axis, window.stated_output, least, most);
}

static bool filter_fits(FilterWindow window) {
  return window.span <= window.input || (window.stated_output > 0 && !window.padded);
}

static bool check_convolution(const Shape *shape, GError **error) {
  const FilterWindow down = window_down(shape), across = window_across(shape);
  if (MAX(MAX(down.input, down.span), MAX(across.input, across.span)) == COUNT_OVERFLOW)
    return error_set(error, ERROR_INPUT, "the input or the filter is too large for a 64-bit count");
  if (!filter_fits(down) || !filter_fits(across))
    return error_set(error, ERROR_INPUT,
                     "the filter (%" PRId64 " × %" PRId64 ") is larger than the input (%" PRId64 " × %" PRId64 ")",
                     down.span, across.span, down.input, across.input);
  if (shape->form == FORM_GROUPED && (shape->channels % shape->groups != 0 || shape->filters % shape->groups != 0))
    return error_set(error, ERROR_INPUT,
                     "%" PRId64 " groups cannot share %" PRId64 " channels and %" PRId64 " filters evenly",
                     shape->groups, shape->channels, shape->filters);
  return check_stated_output(down, "height", error) && check_stated_output(across, "width", error);
}

static bool has_zero(const Shape *shape) {
  if (shape->form == FORM_PRODUCT) return MIN(MIN(shape->m, shape->n), MIN(shape->k, shape->batch)) == 0;
  const int64_t sizes[] = {shape->height,        shape->width,        shape->filter_height,
                           shape->filter_width,  shape->channels,     shape->filters,
                           shape->stride_height, shape->stride_width, shape->batch};
  for (size_t size = 0; size < G_N_ELEMENTS(sizes); size++)
    if (sizes[size] == 0) return true;
  return false;
}

bool shape_check(const Shape *shape, GError **error) {
  if (has_zero(shape)) return error_set(error, ERROR_INPUT, "one of the layer's sizes is 0");
  return shape->form == FORM_PRODUCT || check_convolution(shape, error);
}

int64_t shape_output_height(const Shape *shape) { return output_size(window_down(shape)); }

int64_t shape_output_width(const Shape *shape) { return output_size(window_across(shape)); }

int64_t shape_macs(const Shape *shape) {
  if (shape->form == FORM_PRODUCT)
    return count_multiply(count_multiply(shape->m, shape->n), count_multiply(shape->k, shape->batch));
  const int64_t outputs = count_multiply(shape_output_height(shape), shape_output_width(shape));
  const int64_t channels = shape->form == FORM_GROUPED ? shape->channels / shape->groups : shape->channels;
  const int64_t window = count_multiply(count_multiply(shape->filter_height, shape->filter_width), channels);
  return count_multiply(count_multiply(outputs, window), count_multiply(shape->filters, shape->batch));
}
