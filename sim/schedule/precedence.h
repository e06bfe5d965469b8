// Which transfers wait for which, within one plan and among the stages of a pipeline. A get waits for the puts of what
// it reads, and a put for the gets of the old values. The answers come from the boxes, so nothing is stored for a step.
#pragma once

#include "schedule/plan.h"

// One array's transfer in one step. As a prerequisite, it is met once the worker's transfers of that array have
// completed up to that step. A get that is left out completes when it would have been issued.
typedef struct {
  int stage, array;
  int64_t worker, index;
} TransferId;

// It borrows the plans, which are in the order of their stages.
Precedence *precedence_new(const Plan *const *plans, int count);
void precedence_free(Precedence *precedence);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Precedence, precedence_free)

int precedence_stages(const Precedence *precedence);
const Plan *precedence_plan(const Precedence *precedence, int stage);
const Share *precedence_share(const Precedence *precedence, int stage, int64_t worker);

// Whether the array's transfers may have to wait, and whether others may wait for them.
bool precedence_waits(const Precedence *precedence, int stage, int a);
bool precedence_is_awaited(const Precedence *precedence, int stage, int a);

// Appends to an array of TransferId what the transfer waits for. Some may be repeated.
void precedence_list(const Precedence *precedence, TransferId transfer, GArray *prerequisites);

// Whether a later stage reads what the array's puts write.
bool precedence_has_readers(const Precedence *precedence, int stage, int a);

// Appends the last gets, by later stages, of what the put writes.
void precedence_list_readers(const Precedence *precedence, TransferId put, GArray *readers);

enum { NO_TILE = -1 };

// Makes each put of the array also wait for the readers of the tile whose room it takes. `replaced` has that tile's
// index, or NO_TILE, for each step of each worker in turn. The precedence takes it over.
void precedence_reuse_room(Precedence *precedence, int stage, int a, int64_t *replaced);

int64_t precedence_replaced(const Precedence *precedence, TransferId put);

// The steps of the stage's workers before this one.
int64_t precedence_steps_before(const Precedence *precedence, int stage, int64_t worker);
