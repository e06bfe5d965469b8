// The public result.
#pragma once

#include "library/context.h"
#include "result/result.h"

// Copies the scenario that was evaluated, and its row of results. `chosen` are the keys that the tuner chose.
dmatile_result *public_result_new(dmatile_context *context, const Scenario *scenario, const Choices *chosen,
                                  const Result *evaluated);
