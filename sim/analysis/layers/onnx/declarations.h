// The tensors that a graph declares: its weights, its inputs, and the shapes that it records for others.
#pragma once

#include "analysis/layers/onnx/tensor.h"

// The size that the user gives a symbolic dimension.
typedef struct {
  const char *name;
  int64_t size;
} NamedSize;

typedef struct Declarations Declarations;

// Fails with ERROR_INPUT on an input whose size is not known, and on a NamedSize that no input has. It borrows both
// arguments.
Declarations *declarations_new(const Onnx__Graph *graph, const GArray *sizes, GError **error);
void declarations_free(Declarations *declarations);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Declarations, declarations_free)

// NULL if nothing of that name has been added.
Tensor *declarations_find(const Declarations *declarations, const char *name);

// A new tensor without a shape, whose uses are counted already.
Tensor *declarations_add(Declarations *declarations, const char *name);

// Gives the tensor the shape that the file records for it, if there is one.
void declarations_recall(const Declarations *declarations, Tensor *tensor);
