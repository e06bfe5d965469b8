#pragma once

#include "machine/parts.h"

// Ends the run from within any actor.
_Noreturn void machine_fail(Machine *machine, ErrorKind kind, const char *format, ...) G_GNUC_PRINTF(3, 4);

// Fails the run if the launch has taken more memory than a simulation should.
void launch_check_size(const Launch *launch, size_t more_bytes);
