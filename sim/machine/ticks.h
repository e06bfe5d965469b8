// Simulated time is counted in whole ticks.
#pragma once

#include <stdint.h>

typedef int64_t Ticks;

// For times that include what the shortcuts have skipped.
__extension__ typedef __int128 LongTicks;

#define TICKS_NEVER INT64_MAX
