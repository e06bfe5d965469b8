// What is known of a tensor before the network runs.
#pragma once

#include "base/error.h"

#include <onnx.pb-c.h>

enum { MAX_RANK = 8, MAX_VALUES = 64 };

// ONNX's numbers for those types of element that are told apart here.
typedef enum { TYPE_FLOAT = 1, TYPE_UINT8 = 2, TYPE_INT32 = 6, TYPE_INT64 = 7, TYPE_BOOL = 9 } ElementType;

typedef struct {
  int rank;
  int64_t at[MAX_RANK];
} Dims;

typedef struct Tensor {
  const char *name;
  bool shaped; // or else `dims` is unknown
  Dims dims;
  int type;
  int64_t element; // bytes, as it is stored
  bool constant;   // it does not depend on the data in the network's inputs
  bool has_values; // those of a small constant, which may be the shape of another tensor
  double values[MAX_VALUES];
  int uses;              // by the network's outputs, and by nodes other than those fused into its own
  int layer;             // after which it is complete, or -1
  bool in_nest;          // that layer's nest writes it as it is
  struct Tensor *viewed; // whose data it is, in another shape; or NULL
  bool stays_off_chip;   // as in a LayerTensor
} Tensor;

// The one that holds its data.
static inline Tensor *tensor_storage(const Tensor *tensor) {
  return tensor->viewed != NULL ? tensor->viewed : (Tensor *)tensor;
}

// COUNT_OVERFLOW if there are too many.
int64_t dims_elements(const Dims *dims);

bool dims_equal(const Dims *a, const Dims *b);

// The shape of both together, by NumPy's rule. `dims` is one of them, and takes the result.
bool dims_broadcast(Dims *dims, const Dims *other, GError **error);

// As "1x3x224x224". The caller frees it.
char *dims_text(const Dims *dims);

// Refuses a negative size, and sizes so large that arithmetic on them could overflow.
bool tensor_set_shape(Tensor *tensor, const Dims *dims, int type, GError **error);

// The same from a list of any length.
bool tensor_set_sizes(Tensor *tensor, const int64_t *sizes, size_t count, int type, GError **error);

// A constant, with its values if they are few and present.
bool tensor_load(Tensor *tensor, const Onnx__Tensor *stored, GError **error);

bool tensor_is_integral(const Tensor *tensor);
