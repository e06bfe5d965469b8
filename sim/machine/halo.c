#include "machine/halo.h"

#include "machine/handshake.h"
#include "machine/step_cache.h"

static bool take(Core *core, const CostedStep *step) {
  if (!step->has_halo) return true;
  Core *lender = core->lender;
  if (lender != NULL && !handshake_await(core, &lender->halo.full)) return false;
  core_spend_until(core, SPAN_HALO, NO_ARRAY, core->time + step->halo);
  if (lender != NULL) handshake_give(core, &lender->halo.empty, lender);
  return true;
}

static bool takes_early(const Core *core) { return core->lender != NULL && core->workers.worker == 0; }

static void lend(Core *core) {
  Core *taker = core->taker;
  if (taker == NULL || core->lent) return;
  core->lent = true;
  const int64_t index = core->index + takes_early(taker);
  core->owed = index < taker->share.steps && step_at(taker, &core->taker_cursor, index)->has_halo;
  if (core->owed) handshake_give(core, &core->halo.full, taker);
}

bool halo_take_early(Core *core, const CostedStep *step) { return !takes_early(core) || take(core, step); }

bool halo_reclaim(Core *core) {
  if (core->owed && !handshake_await(core, &core->halo.empty)) return false;
  core->lent = core->owed = false;
  return true;
}

bool halo_share(Core *core, const CostedStep *step) {
  // A halo that is wider than a tile includes some of what this core must first take.
  if (!core->plan->relays) lend(core);
  if (!takes_early(core) && !take(core, step)) return false;
  lend(core);
  return true;
}
