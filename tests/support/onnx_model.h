// Small ONNX files, from a short description. The bytes are written here, with no code in common with the reader.
#pragma once

#include <glib.h>

// The description has statements between semicolons:
//
//   input X 1xNx8x8 [TYPE]     a name in place of a size is symbolic; TYPE is ONNX's number, and float by default
//   weight W 4x3x3x3 [TYPE]    with zeros for its data
//   values S 1,-1              a vector of int64
//   record T 1x4               a shape in `value_info`
//   opset 11                   17 by default
//   Conv X,W Y pads=1,1,1,1    a node. A list has a comma, as in `axes=1,`
//   output Y                   by default, the last node's first output
GByteArray *onnx_model(const char *description);
