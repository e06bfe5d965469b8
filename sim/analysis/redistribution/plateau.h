// This machine's superscalar plateau: how many other instructions a copy loop takes on before it slows.
#pragma once

enum { PLATEAU_POINTS = 13 };

typedef struct {
  int instructions; // beside each load and store of an 8-byte word
  double bytes_per_second;
} PlateauPoint;

typedef struct {
  PlateauPoint points[PLATEAU_POINTS];
  int instructions; // the most that keep 90% of the plain loop's rate
} Plateau;

// Takes about a second.
Plateau plateau_measure(void);

// The width of the plateau among points in rising order, the first of which adds no instructions.
int plateau_width(const PlateauPoint points[], int count);
