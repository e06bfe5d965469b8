// How the two Gantt charts draw a timeline.
#pragma once

#include "output/terminal.h"
#include "output/timeline/timeline.h"

// The kinds of span, and then a command's setup.
enum { LOOK_SETUP = SPAN_KINDS, LOOKS };

typedef struct {
  const char *marks[2]; // in the terminal, for even and for odd steps
  Style style;
  const char *fill, *ink;
  bool thin; // a core is waiting
} Look;

const Look *look_at(int look);
const char *look_name(int look);

// The tracks that a chart shows are the first so many.
guint look_tracks(const Timeline *timeline);

// The length of the longest of their names.
int look_label_length(const Timeline *timeline);

// Whether those tracks have anything with that look.
bool look_is_used(const Timeline *timeline, int look);
