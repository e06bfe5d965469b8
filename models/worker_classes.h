// Sorts a plan's workers into classes.
#pragma once

#include "models/work_class.h"

void worker_classes_find(const Plan *plan, WorkClasses *classes);

// The one that holds the first worker.
const WorkClass *worker_classes_earliest(const WorkClasses *classes);

// Of any worker.
double worker_classes_first_start(const WorkClasses *classes);
double worker_classes_last_start(const WorkClasses *classes);
