// The time that workers take if they wait for each other: the longest path through a sample of their steps.
#pragma once

#include "schedule/plan.h"

// Fills in when each stage of the precedence ends.
void critical_path_predict(const Precedence *precedence, double *ends);
