// What holds a run back.
#pragma once

#include "result/result.h"

// A phrase that follows "limited by", such as "the bus's bandwidth for gets and DMA setup".
typedef struct {
  char text[96];
} LimitText;

LimitText limit_describe(const Scenario *scenario, const Result *result);

// What a core does, or waits for, in ACTIVITY_SHARING.
const char *limit_sharing_phrase(const Scenario *scenario);
