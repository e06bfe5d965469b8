// Numbers as text, whatever the locale.
#pragma once

#include <stddef.h>
#include <stdint.h>

enum { NUMBER_TEXT_SIZE = 32 };

// Each writes into NUMBER_TEXT_SIZE bytes, ends the text with a NUL, and returns its length.
size_t number_format_count(int64_t count, char *text);

// 12 significant digits, or all of the whole part up to 10^18, without trailing zeros. `number` is finite.
size_t number_format(double number, char *text);

// For people: 6 significant digits, or all of the whole part, with thousands set apart: `1,234,567`, `0.22`.
// Returned by value, so `number_brief(x).text` can stand in a printf.
typedef struct {
  char text[NUMBER_TEXT_SIZE];
} NumberText;
NumberText number_brief(double number);

// For people: `512 B`, `1.5 KiB`; `250 ns`, `3.1 ms`, `2.5 h`; `40 pJ`, `1.2 mJ`.
NumberText number_bytes(double bytes);
NumberText number_seconds(double seconds);
NumberText number_joules(double joules);

// With the fewest digits that read back as the same double.
NumberText number_exact(double value);
