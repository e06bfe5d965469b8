// Keeps a simulated run's T, and so its regime, in agreement with where its time went.
#pragma once

#include "result/result_record.h"

// A core that waits for less of its time than this is not held back by transfers.
#define REGIME_NOTABLE_WAIT 0.01

// The model's T is a channel's time under full contention. Cores that are out of phase meet less contention, and
// latency or the host's staging can hold a core up for longer than any channel is busy. Where the last core's times
// rule the model's T out, this gives the nearest that they allow.
Balance regime_observed(const Scenario *scenario, const Result *result);
