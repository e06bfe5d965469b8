// Contention among channels of several kinds, which differ in their number and in the size of their transfers.
#pragma once

#include "models/contention.h"

// The time for which each channel moves the step's data.
void mixed_traffic_data(const Channels *channels, const Demand *demand, const Rate rates[DIRECTIONS], double *data);

// The same for one channel, if no other kind of channel is in phase with it.
double mixed_traffic_alone(const Channels *channels, const Demand *demand, const Rate *rate, int channel);

// How many other transfers of the step one of them meets on that side of a link, if their phases are independent and
// each channel moves data for the fraction `busy` of the time.
double mixed_traffic_others(const Channels *channels, const Demand *demand, Home link, Direction direction,
                            const Mix *mix, const double *busy);

// How the workers run beside each other.
typedef struct {
  double workers, in_phase; // that are running, and in each group that is in lockstep
  double concurrency;       // the fraction of the gets and puts that can be in flight together
  bool opposes_itself;      // also those of one group
} Phases;

// The rate in one direction, if each channel moves data for the fraction `busy` of the time.
Rate mixed_traffic_rate(const Channels *channels, Direction direction, const Phases *phases, const double *busy);

// The rate while so many of the `running` workers move a step's data in one direction, and nothing else moves.
Rate mixed_traffic_burst(const Channels *channels, Direction direction, double workers, double running);

// The rate of a transfer on the link, if all channels there had transfers of one size.
Rate mixed_traffic_mean(const Channels *channels, Home link, Direction direction, const Mix *mix);

// The channel's rate while all others that go its way move data and, if `opposed`, those that go the other way. One
// with less to move counts for the time that it lasts.
Rate mixed_traffic_full(const Channels *channels, int channel, bool opposed);

// mix = weight × mix + (1 − weight) × other.
void mixed_traffic_blend(double weight, const Mix *other, Mix *mix);
