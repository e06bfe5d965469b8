// What it takes to plan and predict a schedule, in the units of result/budgeted_evaluation.h.
#pragma once

#include "search/space.h"

double planning_work(Space *space, const Point *point);
