// The numbered runs whose results stand in tests/cases/frozen.csv. Together they use every feature of the machine.
#pragma once

#include <stdbool.h>
#include <stdint.h>

// The makespan, the six parts of the last core's time, and the bus's busy time in each direction. A dataflow design
// has only the first.
enum { FROZEN_FIGURES = 9 };
#define FROZEN_HEADER "makespan,startup,compute,issue,get_wait,put_wait,sharing,bus_gets,bus_puts"

typedef struct {
  double cycles[FROZEN_FIGURES];
} FrozenFigures;

// `nudge` is a tiny fraction by which some costs are changed, to tell whether the run is chaotic.
FrozenFigures frozen_run(uint32_t number, double nudge, bool every_event);

// The largest difference in any figure, as a fraction of the makespan.
double frozen_difference(const FrozenFigures *a, const FrozenFigures *b);
