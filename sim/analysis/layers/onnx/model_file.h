// An ONNX file's graph, without its weights.
#pragma once

#include "base/error.h"

#include <onnx.pb-c.h>

// The model has a graph and an operator set. Fails with ERROR_INPUT.
Onnx__Model *model_file_read(const char *path, GError **error);

void model_file_free(Onnx__Model *model);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Onnx__Model, model_file_free)
