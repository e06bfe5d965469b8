#include "scenario/special_keys.h"

#include "base/cache_set.h"

static const Key *row(const char *name) {
  KeyMatch match;
  if (!key_lookup(&SCENARIO_KEYS, name, &match)) g_error("the key table lacks %s", name);
  return match.key;
}

static void *find_special_keys(void) {
  const SpecialKeys keys = {
      .clock = row("platform.clock"),
      .params = row("kernel.params.NAME"),
      .loops = row("kernel.loops.LOOP"),
      .element = row("kernel.arrays.NAME.element"),
      .read = row("kernel.arrays.NAME.read"),
      .write = row("kernel.arrays.NAME.write"),
      .scratch = row("kernel.arrays.NAME.scratch"),
      .local_element = row("kernel.arrays.NAME.local_element"),
      .shape = row("kernel.arrays.NAME.shape"),
      .block = row("kernel.arrays.NAME.block"),
      .home = row("kernel.arrays.NAME.home"),
      .keep = row("kernel.arrays.NAME.keep"),
      .type = row("kernel.arrays.NAME.type"),
      .statement = row("kernel.statement"),
      .scalars = row("kernel.scalars.NAME"),
      .source_digest = row("program.source.digest"),
      .source_variables = row("program.source.variables"),
      .mode = row("program.mode"),
      .repeat = row("program.repeat"),
      .program_params = row("program.params.NAME"),
      .compute = row("kernel.compute"),
      .compute_per_step = row("kernel.compute_per_step"),
      .multiple = row("kernel.multiple.LOOP"),
      .grid = row("schedule.grid.LOOP"),
      .cores = row("schedule.cores"),
      .tile = row("schedule.tile.LOOP"),
      .buffers = row("schedule.buffers"),
      .array_buffers = row("schedule.array_buffers.NAME"),
      .order = row("schedule.order"),
      .sharing = row("schedule.sharing"),
      .fetch = row("schedule.fetch"),
      .multicast = row("schedule.multicast"),
      .partial_sums = row("schedule.partial_sums"),
      .access = row("schedule.access"),
      .allocation = row("schedule.allocation"),
      .middle_buffers = row("schedule.middle.buffers"),
      .middle_tile = row("schedule.middle.tile.LOOP"),
  };
  return g_memdup2(&keys, sizeof keys);
}

const SpecialKeys *special_keys(void) {
  static const CacheKind KIND = {find_special_keys, g_free};
  return cache_set_get(&KIND);
}

bool key_is_of_storage(const Key *key) {
  const SpecialKeys *keys = special_keys();
  return key == keys->local_element || key == keys->shape || key == keys->block || key == keys->home ||
         key == keys->keep || key == keys->type;
}
