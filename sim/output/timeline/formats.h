// The ways to write a timeline. The stream's owner learns of failed writes. `title` may be any bytes.
#pragma once

#include "output/timeline/timeline.h"

#include <stdio.h>

// The Trace Event format, which Perfetto opens. Its microsecond stands for a cycle.
void timeline_write_trace(const Timeline *timeline, const char *title, FILE *stream);

// Gantt charts show this many tracks at most, and say so.
enum { GANTT_TRACKS = 48 };

void timeline_write_gantt(const Timeline *timeline, FILE *stream);

// Refuses more slices than a picture can show, before it writes anything.
bool timeline_write_svg(const Timeline *timeline, const char *title, FILE *stream, GError **error);
