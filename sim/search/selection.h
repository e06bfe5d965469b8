// The last stage of a search, which picks the winner among near ties. A `limit` is on trials_work, and may be overrun.
#pragma once

#include "search/trials.h"

// Looks for plainer ties, simulates the finalists more fully and with other costs, and returns the winner.
Trial *search_select(Trials *trials, double limit);

// The winner among the trials that have been measured already.
Trial *search_winner(const Trials *trials);
