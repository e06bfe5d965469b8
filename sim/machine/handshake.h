// Tokens that pass straight from one core to another.
#pragma once

#include "machine/activity.h"

// Returns false if the core is blocked.
static inline bool handshake_await(Core *core, Tokens *tokens) {
  if (!tokens_any(tokens)) return core_block(core, tokens);
  core_spend_until(core, SPAN_NEIGHBOUR_WAIT, NO_ARRAY, tokens_free_at(tokens, core->time));
  tokens_take(tokens, core->time);
  return true;
}

static inline void handshake_give(const Core *core, Tokens *tokens, Core *other) {
  tokens_give(tokens, &core->launch->arena, core->time);
  core_notify(other, tokens, core->time);
}
