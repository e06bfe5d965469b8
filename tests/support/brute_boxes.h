// What a box holds and how it moves, found by visiting every element.
#pragma once

#include "scenario/scenario.h"

#include <glib.h>

typedef struct {
  int64_t low[MAX_DIMENSIONS], high[MAX_DIMENSIONS];
} BruteBox;

// Counts `at` up through low .. high with the last digit fastest. Returns false after the last value.
bool brute_advance(int64_t *at, const int64_t *low, const int64_t *high, int count);

int64_t brute_volume(const Array *array, const BruteBox *box);

void brute_join(const Array *array, BruteBox *box, const BruteBox *other);

// Takes away what `other` holds too, if the rest is a box, and returns how many elements that is.
int64_t brute_subtract(const Array *array, BruteBox *box, const BruteBox *other);

// Adds the box's elements to a set, without those outside the array's shape. Returns how many there are.
int64_t brute_collect(const Array *array, const BruteBox *box, GHashTable *elements);

// The same, with the rest of each block that it touches.
void brute_collect_stored(const Array *array, const BruteBox *box, GHashTable *elements);

// The elements in each line that moves, as int64_t. `whole` is all that the nest touches of the array.
GArray *brute_lines(const Array *array, const BruteBox *box, const BruteBox *whole);

// The same for the box's buffer, which holds the padding too.
GArray *brute_buffer_lines(const Array *array, const BruteBox *box, const BruteBox *whole);
