#include "analysis/layers/network_program.h"

#include "analysis/layers/layer_scenario.h"
#include "base/count.h"
#include "scenario/kernel.h"

#include <string.h>

// A tensor, as the arrays that have stood for it so far.
typedef struct {
  Array *first, *written;
  int last_stage;
  bool is_read_back, stays_off_chip;
} Tensor;

typedef struct {
  GHashTable *tensors;                   // by the names that the file gives them
  GHashTable *stage_names, *array_names; // from each that is taken to the last number that was added to it
} Linker;

// Makes the text fit for a dotted key, and unlike any that is taken.
static void take_name(GHashTable *taken, const char *text, char name[MAX_NAME]) {
  enum { ROOM_FOR_A_NUMBER = 12 };
  g_autofree char *plain = g_strdup(text);
  g_strcanon(plain, G_CSET_A_2_Z G_CSET_a_2_z G_CSET_DIGITS, '_');
  // A long name is mostly a path, whose end says most.
  const char *stem = plain + MAX(strlen(plain), MAX_NAME - ROOM_FOR_A_NUMBER) - (MAX_NAME - ROOM_FOR_A_NUMBER);
  stem += strspn(stem, "_");
  if (*stem == '\0') stem = "unnamed";
  guint number = MAX(GPOINTER_TO_UINT(g_hash_table_lookup(taken, stem)), 1);
  g_strlcpy(name, stem, MAX_NAME);
  while (g_hash_table_contains(taken, name)) g_snprintf(name, MAX_NAME, "%s_%u", stem, ++number);
  g_hash_table_insert(taken, g_strdup(name), NULL);
  g_hash_table_insert(taken, g_strdup(stem), GUINT_TO_POINTER(number));
}

// Layers may see a tensor in different shapes, so each says which.
static void give_shape(const Kernel *kernel, Array *array) {
  if (array_has_shape(array)) return;
  for (int d = 0; d < array->dimensions; d++) {
    int64_t first, count;
    kernel_span(kernel, &array->index[d], &first, &count);
    array->shape[d] = first + count;
  }
}

static int64_t elements_of(const Array *array) {
  int64_t elements = 1;
  for (int d = 0; d < array->dimensions; d++) elements = count_multiply(elements, array->shape[d]);
  return elements;
}

// An array that is only a part of its tensor, or a second view in one stage, has a name of its own.
static void link_array(const Linker *linker, int stage, const Kernel *kernel, const LayerTensor *use, Array *array) {
  Tensor *tensor = g_hash_table_lookup(linker->tensors, use->name);
  give_shape(kernel, array);
  if (tensor == NULL) {
    g_hash_table_insert(linker->tensors, use->name, tensor = g_new(Tensor, 1));
    *tensor = (Tensor){array, array->direction == DIRECTION_PUT ? array : NULL, stage, false, use->stays_off_chip};
    take_name(linker->array_names, use->name, array->name);
  } else if (tensor->last_stage < stage && array->direction == DIRECTION_GET &&
             array->element == tensor->first->element && elements_of(array) == elements_of(tensor->first)) {
    memcpy(array->name, tensor->first->name, MAX_NAME);
    tensor->last_stage = stage;
    tensor->is_read_back = true;
  } else {
    take_name(linker->array_names, use->name, array->name);
    tensor->stays_off_chip = true;
  }
  if (tensor->written != NULL) tensor->written->keep = tensor->is_read_back && tensor->stays_off_chip;
}

static void link_stage(const Linker *linker, const Layer *layer, int stage, Kernel *kernel) {
  for (Array *array = kernel->arrays; array < kernel->arrays + kernel->array_count; array++) {
    const LayerTensor *use = layer_find_tensor(layer, array->name);
    if (use != NULL) {
      link_array(linker, stage, kernel, use, array);
      continue;
    }
    g_autofree char *name = g_strconcat(layer->name, "_", array->name, NULL);
    take_name(linker->array_names, name, array->name);
  }
}

Program *network_program(const GArray *layers, const Scenario *base, int *stages, GError **error) {
  g_autoptr(GHashTable) tensors = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, g_free);
  g_autoptr(GHashTable) stage_names = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
  g_autoptr(GHashTable) array_names = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
  const Linker linker = {tensors, stage_names, array_names};
  g_hash_table_insert(stage_names, g_strdup("total"), NULL);
  int count = 0;
  for (guint number = 0; number < layers->len; number++)
    stages[number] = g_array_index(layers, Layer, number).kernel != NULL ? count++ : NO_LAYER_STAGE;
  if (count == 0 || count > MAX_STAGES) {
    error_format(error, ERROR_INPUT, "%d layers have work, and a program has 1 to %d stages", count, MAX_STAGES);
    return NULL;
  }
  g_autoptr(Program) program = g_new0(Program, 1);
  program->repeat = 1;
  program_resize(program, count);
  for (guint number = 0; number < layers->len; number++) {
    const Layer *layer = &g_array_index(layers, Layer, number);
    if (layer->kernel == NULL) continue;
    ProgramStage *stage = &program->stages[stages[number]];
    if (!layer_scenario(layer->kernel, base, stage->scenario, error)) return NULL;
    take_name(stage_names, layer->name, stage->name);
    link_stage(&linker, layer, stages[number], &stage->scenario->kernel);
  }
  return g_steal_pointer(&program);
}
