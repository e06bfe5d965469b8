// The options of `run` that ask for a timeline.
#pragma once

#include "cli/command.h"
#include "output/timeline/timeline.h"
#include "scenario/program.h"

extern const GOptionEntry RUN_TIMELINE_OPTIONS[];

// Refuses what is wrong with these options and declares their files as outputs, before anything is read.
bool run_timeline_check(const Invocation *invocation, guint scenarios, GError **error);

// Leaves `*timeline` alone if none was asked for.
bool run_timeline_make(const Program *program, const MachineOptions *options, Timeline **timeline, GError **error);

// Prints the chart and writes the files.
bool run_timeline_show(const Timeline *timeline, const char *title, GError **error);
