// The results of stages that run at once.
#pragma once

#include "program/stage_groups.h"
#include "result/result.h"

// Fills in one for each group, whose makespan is the time at which it ends, and then one for the whole.
bool pipeline_evaluate(const Groups *groups, const ResultOptions *options, Result *results, GError **error);
