#include "machine/failure.h"

#define MOST_LAUNCH_BYTES ((size_t)3 << 29)

void machine_fail(Machine *machine, ErrorKind kind, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  if (machine->error == NULL) machine->error = g_error_new_valist(DMATILE_ERROR, (int)kind, format, arguments);
  va_end(arguments);
  runtime_stop();
}

void launch_check_size(const Launch *launch, size_t more_bytes) {
  if (launch->arena.taken + more_bytes > MOST_LAUNCH_BYTES)
    machine_fail(launch->machine, ERROR_INPUT,
                 "too many buffers and commands are in flight to simulate; lower schedule.buffers or the tile, "
                 "allow larger commands, or try --analytic");
}
