// The neighbours of a schedule.
#pragma once

#include "search/space.h"

// Changes one choice or a few, each as likely as any other, and shrinks the tile if it then does not fit. Returns false
// if that does not help.
bool move_draw(Space *space, GRand *random, const Point *from, Point *point);
