// A topology file. Whatever is accepted has layers, and each either becomes a nest of as many iterations as it has
// multiply-accumulates or is refused with a message.
#include "fuzz.h"

#include "analysis/layers/layer_scenario.h"
#include "analysis/layers/topology.h"
#include "analysis/layers/topology_nest.h"
#include "scenario/keys.h"
#include "schedule/plan.h"

#include <sys/mman.h>
#include <unistd.h>

enum { MOST_NESTS = 3 };

static void check_nest(Layer *layer) {
  static Scenario base, nest;
  static const char BASE[] = "platform: {preset: cell}\nkernel: {preset: fetch, loops: {i: 1}}";
  if (base.kernel.loop_count == 0) g_assert(scenario_load_text(&base, BASE, NULL, NULL));
  g_autoptr(GError) error = NULL;
  g_auto(Plan) plan = {0};
  topology_lower(layer, &(LayerCosts){.element = 2, .mac_cycles = 1, .depthwise_cycles = 1});
  if (layer->fault != NULL) return;
  const bool planned = layer_scenario(layer->kernel, &base, &nest, &error) && plan_init(&plan, &nest, &error);
  g_assert(planned ? plan.iterations == shape_macs(&layer->shape) : error != NULL);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  const int file = memfd_create("topology", 0);
  g_assert(file >= 0 && write(file, data, size) == (ssize_t)size);
  g_autofree char *path = g_strdup_printf("/proc/self/fd/%d", file);
  g_autoptr(GError) error = NULL;
  g_autoptr(GArray) layers = topology_read(path, NULL, &error);
  close(file);
  g_assert(layers != NULL ? layers->len > 0 && error == NULL : error->code == ERROR_INPUT);
  for (guint layer = 0; layers != NULL && layer < MIN(layers->len, MOST_NESTS); layer++)
    check_nest(&g_array_index(layers, Layer, layer));
  return 0;
}
