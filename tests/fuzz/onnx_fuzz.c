// An ONNX file. Whatever is accepted has layers, and each has a kernel, a fault or a remark.
#include "fuzz.h"

#include "analysis/layers/layer_scenario.h"
#include "analysis/layers/onnx/graph.h"
#include "scenario/keys.h"

#include <sys/mman.h>
#include <unistd.h>

enum { MOST_NESTS = 3 };

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  static Scenario base, nest;
  static const char BASE[] = "platform: {preset: cell}\nkernel: {preset: fetch, loops: {i: 1}}";
  if (base.kernel.loop_count == 0) g_assert(scenario_load_text(&base, BASE, NULL, NULL));
  const int file = memfd_create("model", 0);
  g_assert(file >= 0 && write(file, data, size) == (ssize_t)size);
  g_autofree char *path = g_strdup_printf("/proc/self/fd/%d", file);
  g_autoptr(GError) error = NULL;
  g_autoptr(GArray) sizes = g_array_new(FALSE, FALSE, sizeof(NamedSize));
  g_autoptr(GArray) layers = graph_read(path, sizes, &(LayerCosts){.mac_cycles = 1, .core_bytes = 1000}, &error);
  close(file);
  g_assert(layers != NULL ? layers->len > 0 && error == NULL : error->code == ERROR_INPUT);
  for (guint number = 0; layers != NULL && number < layers->len; number++) {
    const Layer *layer = &g_array_index(layers, Layer, number);
    g_assert((layer->kernel != NULL) + (layer->fault != NULL) + (layer->remark != NULL) == 1);
    if (layer->kernel != NULL && number < MOST_NESTS) layer_scenario(layer->kernel, &base, &nest, NULL);
  }
  return 0;
}
