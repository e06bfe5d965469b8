// The first stage of a search, in which the analytic model ranks.
#pragma once

#include "search/allowance.h"

// Predicts an expert's starts, and climbs from the best of each family of them.
void search_by_model(Trials *trials, Allowance allowance);
