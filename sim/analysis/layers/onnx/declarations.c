#include "analysis/layers/onnx/declarations.h"

#include <string.h>

struct Declarations {
  const GArray *sizes;
  GPtrArray *tensors;
  GHashTable *by_name, *uses, *recorded; // to a Tensor, a count and an Onnx__ValueInfo
  GHashTable *symbols;                   // the names of the dimensions that were looked up
};

void declarations_free(Declarations *declarations) {
  g_ptr_array_unref(declarations->tensors);
  g_hash_table_unref(declarations->by_name);
  g_hash_table_unref(declarations->uses);
  g_hash_table_unref(declarations->recorded);
  g_hash_table_unref(declarations->symbols);
  g_free(declarations);
}

Tensor *declarations_find(const Declarations *declarations, const char *name) {
  return g_hash_table_lookup(declarations->by_name, name);
}

Tensor *declarations_add(Declarations *declarations, const char *name) {
  Tensor *tensor = g_new(Tensor, 1);
  *tensor = (Tensor){.name = name, .uses = GPOINTER_TO_INT(g_hash_table_lookup(declarations->uses, name)), .layer = -1};
  g_ptr_array_add(declarations->tensors, tensor);
  g_hash_table_insert(declarations->by_name, (char *)name, tensor);
  return tensor;
}

static void count_use(Declarations *declarations, char *name) {
  g_hash_table_insert(declarations->uses, name,
                      GINT_TO_POINTER(GPOINTER_TO_INT(g_hash_table_lookup(declarations->uses, name)) + 1));
}

// A dimension without a size or a name goes by its tensor and its axis, as in `image.0`.
static bool find_size(const Declarations *declarations, const char *tensor, size_t axis,
                      const Onnx__Dimension *dimension, int64_t *size, GError **error) {
  *size = dimension->dim_value;
  if (dimension->has_dim_value && *size >= 0) return true;
  const bool named = *dimension->dim_param != '\0' && strcmp(dimension->dim_param, "?") != 0;
  g_autofree char *symbol = named ? g_strdup(dimension->dim_param) : g_strdup_printf("%s.%zu", tensor, axis);
  g_hash_table_add(declarations->symbols, g_strdup(symbol));
  for (guint given = declarations->sizes->len; given-- > 0;) {
    *size = g_array_index(declarations->sizes, NamedSize, given).size;
    if (strcmp(g_array_index(declarations->sizes, NamedSize, given).name, symbol) == 0) return true;
  }
  return error_set(error, ERROR_INPUT,
                   "the dimension '%s' of the input '%s' has no size; give it one, as in --dim '%s=1'", symbol, tensor,
                   symbol);
}

static bool take_shape(const Declarations *declarations, const Onnx__ValueInfo *info, Tensor *tensor, GError **error) {
  const Onnx__TensorType *type = info->type != NULL ? info->type->tensor_type : NULL;
  if (type == NULL || type->shape == NULL)
    return error_set(error, ERROR_INPUT, "the input '%s' is no tensor, or has no shape", info->name);
  g_autofree int64_t *sizes = g_new(int64_t, type->shape->n_dim);
  for (size_t axis = 0; axis < type->shape->n_dim; axis++)
    if (!find_size(declarations, info->name, axis, type->shape->dim[axis], &sizes[axis], error)) return false;
  return tensor_set_sizes(tensor, sizes, type->shape->n_dim, type->elem_type, error);
}

void declarations_recall(const Declarations *declarations, Tensor *tensor) {
  const Onnx__ValueInfo *info = g_hash_table_lookup(declarations->recorded, tensor->name);
  if (info != NULL) take_shape(declarations, info, tensor, NULL);
}

// Older files list their weights among the inputs too.
static bool add_inputs(Declarations *declarations, const Onnx__Graph *graph, GError **error) {
  for (size_t number = 0; number < graph->n_initializer; number++)
    if (!tensor_load(declarations_add(declarations, graph->initializer[number]->name), graph->initializer[number],
                     error))
      return false;
  for (size_t number = 0; number < graph->n_input; number++) {
    const Onnx__ValueInfo *input = graph->input[number];
    if (declarations_find(declarations, input->name) == NULL &&
        !take_shape(declarations, input, declarations_add(declarations, input->name), error))
      return false;
  }
  for (guint given = 0; given < declarations->sizes->len; given++) {
    const char *name = g_array_index(declarations->sizes, NamedSize, given).name;
    if (!g_hash_table_contains(declarations->symbols, name))
      return error_set(error, ERROR_INPUT, "--dim: no input has a symbolic dimension '%s'", name);
  }
  return true;
}

Declarations *declarations_new(const Onnx__Graph *graph, const GArray *sizes, GError **error) {
  g_autoptr(Declarations) declarations = g_new(Declarations, 1);
  *declarations = (Declarations){.sizes = sizes,
                                 .tensors = g_ptr_array_new_with_free_func(g_free),
                                 .by_name = g_hash_table_new(g_str_hash, g_str_equal),
                                 .uses = g_hash_table_new(g_str_hash, g_str_equal),
                                 .recorded = g_hash_table_new(g_str_hash, g_str_equal),
                                 .symbols = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL)};
  for (size_t number = 0; number < graph->n_node; number++)
    for (size_t input = 0; input < graph->node[number]->n_input; input++)
      count_use(declarations, graph->node[number]->input[input]);
  for (size_t number = 0; number < graph->n_value_info; number++)
    g_hash_table_insert(declarations->recorded, graph->value_info[number]->name, graph->value_info[number]);
  for (size_t number = 0; number < graph->n_output; number++) {
    count_use(declarations, graph->output[number]->name);
    g_hash_table_insert(declarations->recorded, graph->output[number]->name, graph->output[number]);
  }
  return add_inputs(declarations, graph, error) ? g_steal_pointer(&declarations) : NULL;
}
