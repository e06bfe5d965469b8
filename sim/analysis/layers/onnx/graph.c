#include "analysis/layers/onnx/graph.h"

#include "analysis/layers/onnx/copies.h"
#include "analysis/layers/onnx/model_file.h"
#include "analysis/layers/onnx/pointwise.h"
#include "analysis/layers/onnx/products.h"
#include "analysis/layers/onnx/reductions.h"
#include "analysis/layers/onnx/views.h"
#include "base/count.h"
#include "scenario/scenario.h"

#include <string.h>

typedef struct {
  Declarations *declarations;
  const LayerCosts *costs;
  int64_t opset;
  GArray *layers, *nests; // a NodeNest for each Layer
} Walk;

static bool is_standard(const char *domain) { return *domain == '\0' || strcmp(domain, "ai.onnx") == 0; }

static const Operator *find_operator(const Onnx__Node *stored) {
  static const Operator *const TABLES[] = {PRODUCT_OPERATORS, POINTWISE_OPERATORS, REDUCTION_OPERATORS, VIEW_OPERATORS,
                                           COPY_OPERATORS};
  for (size_t table = 0; table < G_N_ELEMENTS(TABLES) && is_standard(stored->domain); table++)
    for (const Operator *known = TABLES[table]; known->names != NULL; known++)
      for (const char *name = known->names; *name != '\0'; name += strspn(name, " ")) {
        const size_t length = strcspn(name, " ");
        if (strncmp(name, stored->op_type, length) == 0 && stored->op_type[length] == '\0') return known;
        name += length;
      }
  return NULL;
}

static bool check_inputs(const Node *node, const Operator *known, GError **error) {
  for (size_t number = 0; number < node->stored->n_input; number++) {
    const char *name = node->stored->input[number];
    if (*name != '\0' && node->inputs[number] == NULL)
      return error_set(error, ERROR_INPUT, "nothing before it makes its input '%s'", name);
    if (*name != '\0' && !node->inputs[number]->shaped)
      return error_set(error, ERROR_INPUT, "the shape of its input '%s' is not known", name);
  }
  for (int number = 0; number < known->inputs; number++)
    if (node_input(node, number) == NULL) return error_set(error, ERROR_INPUT, "it needs %d inputs", known->inputs);
  return (node->stored->n_output > 0 && node->outputs[0] != NULL) || error_set(error, ERROR_INPUT, "it has no output");
}

static bool lower(Node *node, GError **error) {
  const Onnx__Node *stored = node->stored;
  const Operator *known = find_operator(stored);
  if (known == NULL)
    return error_set(error, ERROR_INPUT, "the operator '%s%s%s' is not supported", stored->domain,
                     *stored->domain != '\0' ? "." : "", stored->op_type);
  node->variant = known->variant;
  if (!check_inputs(node, known, error) || !known->lower(node, error)) return false;
  const int64_t iterations = node_nest_iterations(&node->nest);
  if (iterations == 0 || (dims_elements(&node->outputs[0]->dims) == 0 && stored->n_output == 1))
    node_nest_clear(&node->nest);
  return iterations != COUNT_OVERFLOW || error_set(error, ERROR_INPUT, "it has too many iterations for a 64-bit count");
}

// Such a node would be worked out before the network runs. A product stays a layer, so that its work is counted.
static bool only_makes_constants(const Node *node) {
  bool constant = node->nest.macs == 0;
  for (size_t number = 0; number < node->stored->n_input; number++)
    constant &= node->inputs[number] == NULL || node->inputs[number]->constant;
  return constant || node->outputs[0]->constant;
}

static int last_producer(const Node *node) {
  int last = -1;
  for (size_t number = 0; number < node->stored->n_input; number++)
    if (node->inputs[number] != NULL) last = MAX(last, node->inputs[number]->layer);
  return last;
}

// The layer that makes the last of the node's inputs has all the others at hand too.
static bool fuse(Walk *walk, const Node *node, int producer) {
  if (!node->pointwise || producer < 0 || node->nest.operands == NULL || walk->costs->unfused) return false;
  NodeNest *nest = &g_array_index(walk->nests, NodeNest, producer);
  const GArray *own = node->nest.operands;
  const Dims *dims = &node->outputs[0]->dims;
  if (nest->operands == NULL || nest->flat || nest->operands->len + own->len > MAX_ARRAYS ||
      !dims_equal(&g_array_index(nest->operands, Operand, 0).tensor->dims, dims))
    return false;
  for (size_t number = 0; number < node->stored->n_input; number++)
    if (node->inputs[number] != NULL && node->inputs[number]->layer == producer && !node->inputs[number]->in_nest)
      return false;
  for (size_t number = 0; number < node->stored->n_input; number++)
    if (node->inputs[number] != NULL && node->inputs[number]->layer == producer) node->inputs[number]->uses--;
  for (guint number = 0; number < own->len; number++) {
    const Operand *operand = &g_array_index(own, Operand, number);
    if (!operand->written && operand->tensor->layer == producer) continue;
    Dims aligned = *dims;
    for (int axis = 0; axis < aligned.rank; axis++) aligned.at[axis] = 1;
    for (int place = 0; place < operand->rank; place++) aligned.at[operand->at[place].axis] = operand->at[place].size;
    node_nest_add_aligned(nest, operand->tensor, &aligned, operand->written);
  }
  nest->operations += node->nest.operations;
  return true;
}

static bool reads(const NodeNest *nest, const Tensor *tensor) {
  for (guint number = 0; nest->operands != NULL && number < nest->operands->len; number++)
    if (g_array_index(nest->operands, Operand, number).tensor == tensor) return true;
  return false;
}

// A tensor can stay on chip only if all that use it are arrays of nests, or views of the whole of it.
static void follow_data(const Node *node, bool is_lowered) {
  const Tensor *first = node_input(node, 0);
  const bool is_view = is_lowered && node->nest.operands == NULL && first != NULL &&
                       dims_elements(&first->dims) == dims_elements(&node->outputs[0]->dims);
  if (is_view) node->outputs[0]->viewed = tensor_storage(first);
  for (size_t number = is_view; number < node->stored->n_input; number++)
    if (node->inputs[number] != NULL && !(is_lowered && reads(&node->nest, node->inputs[number])))
      tensor_storage(node->inputs[number])->stays_off_chip = true;
}

// Takes the node's nest. `fault` may be NULL.
static void add_layer(Walk *walk, Node *node, const GError *fault) {
  const Onnx__Node *stored = node->stored;
  const Tensor *output = stored->n_output > 0 ? node->outputs[0] : NULL;
  const int producer = last_producer(node);
  const bool fused = fault == NULL && fuse(walk, node, producer), works = fault == NULL && node->nest.operands != NULL;
  Layer layer = {.name = g_strdup(*stored->name != '\0' || output == NULL ? stored->name : output->name),
                 .operation = g_strdup(stored->op_type),
                 .output = output != NULL && output->shaped ? dims_text(&output->dims) : NULL,
                 .macs = works ? node->nest.macs : 0,
                 .fault = fault != NULL ? g_strdup(fault->message) : NULL};
  if (fused) layer.remark = g_strdup_printf("fused into %s", g_array_index(walk->layers, Layer, producer).name);
  if (fault == NULL && !works) layer.remark = g_strdup("moves no data");
  for (size_t number = 0; number < stored->n_output; number++) {
    Tensor *made = node->outputs[number];
    if (made == NULL) continue;
    made->layer = layer.remark != NULL ? producer : (int)walk->layers->len;
    made->in_nest = works && number == 0;
  }
  if (fused || !works) node_nest_clear(&node->nest);
  g_array_append_val(walk->layers, layer);
  g_array_append_val(walk->nests, node->nest);
}

static void visit(Walk *walk, const Onnx__Node *stored) {
  g_autofree Tensor **inputs = g_new0(Tensor *, stored->n_input), **outputs = g_new0(Tensor *, stored->n_output);
  for (size_t number = 0; number < stored->n_input; number++)
    if (*stored->input[number] != '\0') inputs[number] = declarations_find(walk->declarations, stored->input[number]);
  for (size_t number = 0; number < stored->n_output; number++)
    if (*stored->output[number] != '\0') outputs[number] = declarations_add(walk->declarations, stored->output[number]);
  Node node = {.stored = stored, .opset = walk->opset, .costs = walk->costs, .inputs = inputs, .outputs = outputs};
  g_autoptr(GError) fault = NULL;
  const bool constant = lower(&node, &fault) && only_makes_constants(&node);
  for (size_t number = 0; number < stored->n_output; number++) {
    Tensor *made = outputs[number];
    if (made == NULL) continue;
    if (!made->shaped) declarations_recall(walk->declarations, made);
    made->constant = constant;
    made->has_values &= constant;
  }
  if (!constant) {
    follow_data(&node, fault == NULL);
    add_layer(walk, &node, fault);
    return;
  }
  node_nest_clear(&node.nest);
  for (size_t number = 0; number < stored->n_input; number++)
    if (inputs[number] != NULL) inputs[number]->uses--;
}

GArray *graph_read(const char *path, const GArray *sizes, const LayerCosts *costs, GError **error) {
  g_autoptr(Onnx__Model) model = model_file_read(path, error);
  if (model == NULL) return NULL;
  g_autoptr(Declarations) declarations = declarations_new(model->graph, sizes, error);
  if (declarations == NULL) {
    g_prefix_error(error, "%s: ", path);
    return NULL;
  }
  g_autoptr(GArray) layers = layers_new(), nests = g_array_new(FALSE, FALSE, sizeof(NodeNest));
  Walk walk = {.declarations = declarations, .costs = costs, .layers = layers, .nests = nests};
  for (size_t number = 0; number < model->n_opset_import; number++)
    if (is_standard(model->opset_import[number]->domain)) walk.opset = model->opset_import[number]->version;
  for (size_t number = 0; number < model->graph->n_node; number++) visit(&walk, model->graph->node[number]);
  for (size_t number = 0; number < model->graph->n_output; number++) {
    const Tensor *output = declarations_find(declarations, model->graph->output[number]->name);
    if (output != NULL) tensor_storage(output)->stays_off_chip = true;
  }
  // Only now is it known what each nest must write.
  for (guint number = 0; number < nests->len; number++) {
    NodeNest *nest = &g_array_index(nests, NodeNest, number);
    if (nest->operands != NULL) node_nest_lower(nest, costs, &g_array_index(layers, Layer, number));
    node_nest_clear(nest);
  }
  if (layers->len > 0) return g_steal_pointer(&layers);
  error_format(error, ERROR_INPUT, "%s: the graph has no node that works on its inputs", path);
  return NULL;
}
