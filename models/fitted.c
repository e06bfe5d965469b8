// Written by scripts/fit-model.
#include "models/fitted.h"

const FittedConstants FITTED_CONSTANTS = {
    .near_shift = 0.3,
    .drift_steps = 3,
    .channel_overlap = 0.6,
    .end_burst[DIRECTION_GET] = 0.8,
    .end_burst[DIRECTION_PUT] = 0.5,
    .held_in_phase = 0.2,
};
