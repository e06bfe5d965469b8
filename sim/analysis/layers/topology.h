// A network's layers, from a topology file in either of SCALE-Sim's forms.
#pragma once

#include "base/error.h"

#include <stdint.h>

typedef enum { FORM_CONVOLUTION, FORM_DEPTHWISE, FORM_PRODUCT } Form;

// All that decides a layer's work. It has no padding, so equal shapes have equal bytes.
typedef struct {
  int64_t form;                                                          // a Form
  int64_t height, width, filter_height, filter_width, channels, filters; // of a convolution
  int64_t stride_height, stride_width;
  int64_t m, n, k; // of a product
  int64_t batch;
} Shape;

typedef struct {
  char *name;
  int64_t row; // its line in the file
  Shape shape;
  char *not_modelled; // its further cells that are not honoured, as "Sparsity 2:4; ...", or NULL
} Layer;

// An array of Layer that frees their text, and is never empty. Fails with ERROR_INPUT.
GArray *topology_read(const char *path, GError **error);

// Refuses a size of 0, and a filter that is larger than its input. The functions below need a shape that passes.
bool shape_check(const Shape *shape, GError **error);

int64_t shape_output_height(const Shape *shape);
int64_t shape_output_width(const Shape *shape);

// Multiply-accumulates, or COUNT_OVERFLOW.
int64_t shape_macs(const Shape *shape);
