// Runs the stages of a search in order, and divides the work among them.
#pragma once

#include "search/trials.h"

// All the stages. NULL if nothing runs. A schedule without any competitor is not measured.
Trial *search_run(Trials *trials);
