// Random changes to a schedule, drawn so that they often land on the few sizes that deal the work out evenly.
#pragma once

#include "search/space.h"

// Each keeps the held keys and shrinks a free tile where the point would not fit, which can still leave it too large.
Point move_anywhere(Space *space, GRand *random);
Point move_nearby(Space *space, GRand *random, const Point *from);
