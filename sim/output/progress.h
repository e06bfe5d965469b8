// A progress bar with rate and time left, on standard error. It shows only on a terminal, once the job proves slow.
#pragma once

#include <stdbool.h>
#include <stdint.h>

typedef struct {
  const char *unit; // plural: "points"
  double first, total;
  int64_t started, drawn; // µs
  bool enabled, visible;
} Progress;

// `first` of the `total` were done before this process started.
Progress progress_start(const char *unit, double first, double total);

// Cheap enough to call for each batch of work.
void progress_update(Progress *progress, double done);

// Whether it is time to draw again. For a job of unknown length, which then shows a line of its own with progress_show.
bool progress_is_due(const Progress *progress);
void progress_show(Progress *progress, const char *line);

// Wipes the bar: at the end, or before other output. A later update draws it again.
void progress_clear(Progress *progress);
