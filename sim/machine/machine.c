#include "machine/machine.h"

#include "base/process.h"
#include "machine/host.h"
#include "machine/launch.h"

#include <string.h>

// What a process lets its own runs take of SimGrid's clock. The rest is kept for forks, each of which gets all of it.
#define OWN_TICKS (RUNTIME_TICKS / 4)
// No single step gets from here to the clock's end.
#define SPARE_TICKS (RUNTIME_TICKS / 8)

static bool refuse_for_memory(Machine *machine) {
  const GPtrArray *launches = machine->launches;
  const Launch *launch = launches->len > 0 ? launches->pdata[launches->len - 1] : NULL;
  const int64_t cores =
      launch != NULL && launch->core_count > 0 ? launch->core_count : machine->topology->stages->plan->workers;
  return error_set(&machine->error, ERROR_FAILURE,
                   "out of memory to simulate %" G_GINT64_FORMAT " separate cores; raise the process's limit (ulimit "
                   "-v or -d), or use fewer cores or buffers, or --analytic",
                   cores);
}

// The machine has only its topology, options, observer, results and last tick set.
static bool run_here(Machine *machine, GError **error) {
  machine->launches = g_ptr_array_new_with_free_func(launch_free);
  // The host has no clock of its own: it acts as soon as it is asked.
  machine->group = (Group){.to_wake = &machine->to_wake};
  machine->inbox = (Inbox){.group = &machine->group};
  if (!runtime_run(host_run, machine) && machine->error == NULL) refuse_for_memory(machine);
  // SimGrid ends a deadlocked run as it does any other.
  if (machine->error == NULL && !machine->completed)
    error_format(&machine->error, ERROR_FAILURE, "the simulation deadlocked: a core waits for what never comes");
  g_ptr_array_unref(machine->launches);
  return error_pass_on(error, g_steal_pointer(&machine->error));
}

static size_t result_bytes(const Machine *machine) {
  return (size_t)machine->topology->sequence_length * sizeof(Simulation);
}

// The reply has the results, and then the spans of any recording.
static bool run_in_child(void *data, GByteArray *reply, GError **error) {
  Machine *machine = data;
  if (!run_here(machine, error)) return false;
  g_byte_array_append(reply, (const guint8 *)machine->results, (guint)result_bytes(machine));
  const Recording *recording = machine->options->recording;
  if (recording != NULL)
    g_byte_array_append(reply, (const guint8 *)recording->spans->data, recording->spans->len * (guint)sizeof(Span));
  return true;
}

static bool run_forked(Machine *machine, GError **error) {
  Recording *recording = machine->options->recording;
  if (recording != NULL) g_array_set_size(recording->spans, 0);
  g_autoptr(GByteArray) reply = g_byte_array_new();
  if (!process_call(run_in_child, machine, reply, error)) return false;
  const size_t bytes = result_bytes(machine);
  memcpy(machine->results, reply->data, bytes);
  if (recording != NULL)
    g_array_append_vals(recording->spans, reply->data + bytes, (guint)((reply->len - bytes) / sizeof(Span)));
  return true;
}

bool machine_run(const Topology *topology, const MachineOptions *options, const Observer *observer, Simulation *results,
                 GError **error) {
  const Machine fresh = {.topology = topology, .options = options, .observer = observer, .results = results};
  Machine machine = fresh;
  if (!options->every_event) return run_here(&machine, error);
  if (runtime_now() < OWN_TICKS / 2) {
    machine.last_tick = OWN_TICKS;
    if (run_here(&machine, error)) return true;
    if (!machine.out_of_ticks) return false;
    g_clear_error(error);
    machine = fresh;
  }
  machine.last_tick = RUNTIME_TICKS - SPARE_TICKS;
  return run_forked(&machine, error);
}
