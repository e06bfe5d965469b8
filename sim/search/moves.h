// The neighbours of a schedule.
#pragma once

#include "search/space.h"

// Changes one choice or a few, each as likely as any other, and shrinks the tile if it then does not fit. Returns false
// if that does not help. For `plain`, see editor.h.
bool move_draw(Space *space, GRand *random, bool plain, const Point *from, Point *point);
