#include "machine/scratchpad.h"

#include "base/count.h"
#include "machine/failure.h"

#include <inttypes.h>

// Returns the bytes granted.
static int64_t grant_buffers(Core *core) {
  Launch *launch = core->launch;
  int64_t bytes = 0;
  for (int s = 0; s < core->stage->stream_count; s++) {
    const int64_t buffers = core->stage->streams[s].hops[0].buffers;
    Grant *grant = &core->streams[s].grant;
    *grant = (Grant){.slot_count = MIN(buffers, core->share.steps), .slot_bytes = core->plan->arrays[s].buffer_bytes};
    launch_check_size(launch, (size_t)grant->slot_count * sizeof(Buffer));
    grant->slots = arena_new(&launch->arena, Buffer, grant->slot_count);
    bytes = count_add(bytes, count_multiply(buffers, grant->slot_bytes));
  }
  return bytes;
}

// The workers of the core's stage in its cluster. Those that are folded away need their room too.
static int64_t residents_of(const Core *core) {
  const Plan *plan = core->plan;
  const int64_t first = core->share.cluster * plan->workers_per_cluster - plan->first_worker;
  return MIN(first + plan->workers_per_cluster, plan->workers) - MAX(first, 0);
}

void scratchpad_run(Cluster *cluster) {
  Launch *launch = cluster->launch;
  const Memory *memory = launch->stage->memory;
  int64_t bytes = 0;
  for (Core *core = cluster->cores; core < cluster->cores + cluster->core_count; core++) {
    const int64_t granted = grant_buffers(core);
    if (memory->multiplicity == PER_WORKER)
      bytes = granted;
    else if (core == cluster->cores || core->stage != core[-1].stage)
      bytes = count_add(bytes, count_multiply(granted, residents_of(core)));
    if (bytes > memory->capacity)
      machine_fail(launch->machine, ERROR_INFEASIBLE, "the %s has %" PRId64 " bytes, and was asked for %" PRId64,
                   memory->name, memory->capacity, bytes);
    bus_remind(&launch->bus, &core->reminder, timebase_ticks(&launch->timebase, core->share.start_cycles));
  }
  group_release(&launch->group);
}

void scratchpad_refuse(const Core *core, int stream, const char *fault) {
  machine_fail(core->launch->machine, ERROR_FAILURE, "core %" PRId64 " %s of array %s in step %" PRId64,
               core->workers.worker, fault, core->plan->scenario->kernel.arrays[stream].name, core->index);
}
