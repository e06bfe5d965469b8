#include "analysis/layers/onnx/pointwise.h"

#include <math.h>

// What a node does to small constants, from which exporters work out shapes. The others give no values.
typedef enum {
  FOLD_NONE,
  FOLD_ADD,
  FOLD_SUBTRACT,
  FOLD_MULTIPLY,
  FOLD_DIVIDE,
  FOLD_MODULO,
  FOLD_REMAINDER,
  FOLD_LEAST,
  FOLD_MOST,
  FOLD_EQUAL,
  FOLD_SELECT,
  FOLD_NEGATE,
  FOLD_FLOOR,
  FOLD_CEILING,
  FOLD_ROOT,
  FOLD_COPY,
} Fold;

enum { MOST_FOLDED_INPUTS = 3 };

static double fold(Fold kind, const double *x) {
  switch (kind) {
  case FOLD_ADD:
    return x[0] + x[1];
  case FOLD_SUBTRACT:
    return x[0] - x[1];
  case FOLD_MULTIPLY:
    return x[0] * x[1];
  case FOLD_DIVIDE:
    return x[0] / x[1];
  case FOLD_MODULO:
    return x[0] - floor(x[0] / x[1]) * x[1];
  case FOLD_REMAINDER:
    return fmod(x[0], x[1]);
  case FOLD_LEAST:
    return fmin(fmin(x[0], x[1]), x[2]);
  case FOLD_MOST:
    return fmax(fmax(x[0], x[1]), x[2]);
  case FOLD_EQUAL:
    return x[0] == x[1];
  case FOLD_SELECT:
    return x[0] != 0 ? x[1] : x[2];
  case FOLD_NEGATE:
    return -x[0];
  case FOLD_FLOOR:
    return floor(x[0]);
  case FOLD_CEILING:
    return ceil(x[0]);
  case FOLD_ROOT:
    return sqrt(x[0]);
  case FOLD_COPY:
    return x[0];
  default:
    return NAN;
  }
}

static void fold_values(Node *node) {
  Tensor *output = node->outputs[0];
  const GArray *operands = node->nest.operands;
  const int64_t count = dims_elements(&output->dims);
  const Fold kind =
      node->variant == FOLD_MODULO && node_integer(node, "fmod", 0) != 0 ? FOLD_REMAINDER : (Fold)node->variant;
  output->has_values = count <= MAX_VALUES && operands->len - 1 <= MOST_FOLDED_INPUTS;
  for (guint read = 1; read < operands->len; read++)
    output->has_values &= g_array_index(operands, Operand, read).tensor->has_values;
  for (int64_t at = 0; at < count && output->has_values; at++) {
    double x[MOST_FOLDED_INPUTS] = {NAN, NAN, NAN};
    for (guint read = 1; read < operands->len; read++) x[read - 1] = node_nest_value(&node->nest, read, at);
    const double value = fold(kind, x);
    output->values[at] = tensor_is_integral(output) ? trunc(value) : value;
    output->has_values = isfinite(value);
  }
}

// As in x × x, which gets x once.
static void drop_repeated_inputs(GArray *operands) {
  for (guint read = operands->len - 1; read > 1; read--) {
    guint first = 1;
    while (g_array_index(operands, Operand, first).tensor != g_array_index(operands, Operand, read).tensor) first++;
    if (first < read) g_array_remove_index(operands, read);
  }
}

// The output has the shape of the first `inputs` inputs together.
static bool lower_as(Node *node, size_t inputs, int type, GError **error) {
  Dims dims = {0};
  for (size_t number = 0; number < inputs; number++)
    if (node->inputs[number] != NULL && !dims_broadcast(&dims, &node->inputs[number]->dims, error)) return false;
  if (!tensor_set_shape(node->outputs[0], &dims, type, error)) return false;
  node_nest_cover(&node->nest, node->outputs[0]);
  for (size_t number = 0; number < inputs; number++)
    if (node->inputs[number] != NULL)
      node_nest_add_aligned(&node->nest, node->inputs[number], &node->inputs[number]->dims, false);
  node->nest.operations = (double)dims_elements(&dims);
  node->pointwise = true;
  fold_values(node);
  drop_repeated_inputs(node->nest.operands);
  return true;
}

static bool lower_arithmetic(Node *node, GError **error) {
  return lower_as(node, node->stored->n_input, node->inputs[node->variant == FOLD_SELECT]->type, error);
}

static bool lower_test(Node *node, GError **error) { return lower_as(node, node->stored->n_input, TYPE_BOOL, error); }

static bool lower_cast(Node *node, GError **error) {
  const Tensor *like = node_input(node, 1);
  return lower_as(node, 1, like != NULL ? like->type : (int)node_integer(node, "to", TYPE_FLOAT), error);
}

static bool lower_keeping_type(Node *node, GError **error) { return lower_as(node, 1, node->inputs[0]->type, error); }

static bool lower_quantisation(Node *node, GError **error) {
  const Tensor *zero = node_input(node, 2);
  const int64_t asked = node_integer(node, "output_dtype", 0);
  return lower_as(node, 1, zero != NULL ? zero->type : asked != 0 ? (int)asked : TYPE_UINT8, error);
}

// At inference the statistics fold into the scale and the bias.
static bool lower_batch_normalisation(Node *node, GError **error) {
  return lower_keeping_type(node, error) && node_read_by_channel(node, node->inputs[1], error) &&
         node_read_by_channel(node, node->inputs[2], error);
}

const Operator POINTWISE_OPERATORS[] = {
    {"Abs Acos Acosh Asin Asinh Atan Atanh BitwiseNot Celu Clip Cos Cosh Elu Erf Exp Gelu HardSigmoid HardSwish "
     "LeakyRelu "
     "Log Mean Mish Reciprocal Relu Round Selu Shrink Sigmoid Sign Sin Sinh Softplus Softsign Sum Swish Tan Tanh "
     "ThresholdedRelu",
     lower_arithmetic, 1, FOLD_NONE},
    {"BitShift BitwiseAnd BitwiseOr BitwiseXor PRelu Pow", lower_arithmetic, 2, FOLD_NONE},
    {"Add", lower_arithmetic, 2, FOLD_ADD},
    {"Sub", lower_arithmetic, 2, FOLD_SUBTRACT},
    {"Mul", lower_arithmetic, 2, FOLD_MULTIPLY},
    {"Div", lower_arithmetic, 2, FOLD_DIVIDE},
    {"Mod", lower_arithmetic, 2, FOLD_MODULO},
    {"Min", lower_arithmetic, 1, FOLD_LEAST},
    {"Max", lower_arithmetic, 1, FOLD_MOST},
    {"Where", lower_arithmetic, 3, FOLD_SELECT},
    {"Neg", lower_arithmetic, 1, FOLD_NEGATE},
    {"Floor", lower_arithmetic, 1, FOLD_FLOOR},
    {"Ceil", lower_arithmetic, 1, FOLD_CEILING},
    {"Sqrt", lower_arithmetic, 1, FOLD_ROOT},
    {"Equal", lower_test, 2, FOLD_EQUAL},
    {"And Greater GreaterOrEqual IsInf IsNaN Less LessOrEqual Not Or Xor", lower_test, 1, FOLD_NONE},
    {"Cast CastLike", lower_cast, 1, FOLD_COPY},
    {"Trilu", lower_keeping_type, 1, FOLD_NONE},
    {"QuantizeLinear", lower_quantisation, 2, FOLD_NONE},
    {"BatchNormalization", lower_batch_normalisation, 3, FOLD_NONE},
    {0},
};
