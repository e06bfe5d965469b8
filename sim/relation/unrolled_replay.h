// The loops that replay an unrolled period, each compiled for every width of move. Private to this folder.
#pragma once

#include "period.h"

// The loop that suits the moves, which all have one width if they were `cut`.
UnrolledReplay *unrolled_choose_replay(const UnrolledPeriod *unrolled, Ends ends, bool cut);
