// The load on the first core's channels that multicast an array.
#pragma once

#include "schedule/plan.h"

// Over the whole run, in cycles, and as if nothing else were on the bus.
typedef struct {
  double multicasts;
  double setup, data, latency; // of the gets
  double network;
} SenderLoad;

static inline double sender_cycles(const SenderLoad *load) {
  return load->setup + load->data + load->latency + load->network;
}

// Fills in one for each array of the plan. Those that are not multicast get zeros.
void senders_tally(const Plan *plan, SenderLoad *loads);

// The one that takes longest.
SenderLoad senders_busiest(const Plan *plan);
