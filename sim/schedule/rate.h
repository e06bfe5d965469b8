// The one rule for how fast a transfer's data move. The machine, the models and the reports all use it.
#pragma once

#include "scenario/scenario.h"

// A transfer on one link of its path.
typedef struct {
  double bytes;     // that the link carries for it
  double per_byte;  // the cycles for each of those, at the transfer's share of the link
  double least;     // the link's least time for the transfer's commands
  double transfers; // that share the link, this one included
} LinkUse;

// Data move at the pace of the slowest of the channel, which needs `channel` cycles, and the links of the path.
static inline double transfer_data_cycles(double channel, const LinkUse *path, int links) {
  double cycles = channel;
  for (const LinkUse *use = path; use < path + links; use++) {
    const double by_bytes = use->bytes * use->per_byte, by_commands = use->least * use->transfers;
    cycles = cycles > by_bytes ? cycles : by_bytes;
    cycles = cycles > by_commands ? cycles : by_commands;
  }
  return cycles;
}

// What a link carries for so many commands of `bytes` each.
static inline double link_bytes(const BusCosts *link, double bytes, double commands) {
  return commands * (bytes + link->header) * (1 + link->blocking * bytes / 1024);
}

// α(q): the cycles for each byte while `transfers` share one direction of a link.
static inline double link_per_byte(const BusCosts *link, double transfers, bool other_direction_busy) {
  const double shared = curve_shared(&link->per_byte, transfers);
  if (!other_direction_busy || link->concurrent_per_byte == 0) return shared;
  return shared / curve_shared(&link->per_byte, 1) * link->concurrent_per_byte;
}

// Whether transfers in one direction of a link change the rates in the other.
static inline bool link_couples_directions(const Bus *link) {
  return link->duplex == DUPLEX_HALF || link->costs[DIRECTION_GET].concurrent_per_byte > 0 ||
         link->costs[DIRECTION_PUT].concurrent_per_byte > 0;
}
