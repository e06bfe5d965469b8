// The second stage of a search, in which the simulator decides.
#pragma once

#include "search/allowance.h"

// Simulates what may beat the leader, given how the model has missed so far, and predicts the best ones' neighbours.
void search_by_simulation(Trials *trials, Allowance allowance);
