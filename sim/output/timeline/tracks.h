// Puts recorded spans on the tracks of their cores and channels.
#pragma once

#include "output/timeline/timeline.h"
#include "topology/topology.h"

typedef struct Tracks Tracks;

Tracks *tracks_new(void);
void tracks_free(Tracks *tracks);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Tracks, tracks_free)

// `recorded` is the span as the machine gave it for a launch of these stages, and the slice is what the timeline shows.
void tracks_add(Tracks *tracks, const Stage *stages, const Span *recorded, const Slice *slice);

guint tracks_slice_count(const Tracks *tracks);

// Fills in the timeline's tracks and slices.
void tracks_lay_out(Tracks *tracks, Timeline *timeline);
