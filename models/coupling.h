// Cores that share gets or split a reduction wait for each other, so a late start of one delays its whole group.
#pragma once

#include "models/steady_state.h"
#include "models/worker_classes.h"

// When a worker is taken to start, if it leads a group.
typedef struct {
  int64_t worker; // the core of its group whose start matters
  double cycles;
  double queued; // the part of that for which only its own gets wait, in a shared engine
} GroupStart;

// Of the class's last worker.
GroupStart coupling_start(const Channels *channels, const WorkClass *work_class, double period);

// The start of the last core that shares the channel's gets with this worker.
double coupling_last_receiver(const Channels *channels, int channel, int64_t worker);

// Moves each class's starts to when its groups have started, and could be sent their first gets.
void coupling_delay_starts(const Channels *channels, double period, WorkClasses *classes);

// Whether the first multicast reaches the last core after all that core's other first gets, so that all go on together.
bool coupling_aligns_starts(const MeanWorker *mean, const SteadyState *together, const Demand *first);

// Gives the first step's multicasts the starts of their senders and receivers.
void coupling_time_first_step(const Channels *channels, const GroupStart *start, Demand *first);
