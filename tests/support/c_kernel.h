// C files around a marked region, and what they print when they are built and run.
#pragma once

#include "support/scratch.h"

// Flags under which the emitted code must build without a word, and run without a report.
#define STRICT_CC                                                                                                      \
  "cc -std=c99 -pedantic -Wall -Wextra -Werror -Wno-unknown-pragmas -O1 -fsanitize=address,undefined "                 \
  "-fno-sanitize-recover=all"

// Writes k.c. The region can use, of the given type, the arrays A, B and C of 40 × 40, x, y and z of 80, and V of
// 8 × 9 × 10, and besides `alpha`, the size n, which is 13, and the counters t, i, j and k. The file prints a hash of
// the arrays.
void c_kernel_write(const char *folder, const char *type, const char *region);

// The caller frees it.
char *c_kernel_expected(const char *folder);

// Emits the scenario into k.c, and asserts that this prints the same, and moves the bytes that the simulator counts.
void c_kernel_assert_emits(const char *folder, const char *scenario, const char *expected);
