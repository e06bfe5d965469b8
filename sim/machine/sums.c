#include "machine/sums.h"

#include "machine/handshake.h"

bool sums_await_room(Core *core) { return handshake_await(core, &core->sums.empty); }

bool sums_pass_on(Core *core, const CostedStep *step) {
  for (Core *summand; (summand = core->summands[core->turn]) != NULL; core->turn++) {
    if (!handshake_await(core, &summand->sums.full)) return false;
    core_spend_until(core, SPAN_SUMS, NO_ARRAY, core->time + step->take_sums);
    handshake_give(core, &summand->sums.empty, summand);
  }
  core->turn = 0;
  if (core->adder != NULL) handshake_give(core, &core->sums.full, core->adder);
  return true;
}
