#include "scenario/routes/marks.h"

#include <glib.h>

struct Marks {
  int64_t words;
  uint64_t *bits[MARK_KINDS];
  uint32_t *before[MARK_KINDS]; // marks in all earlier words
  int64_t place, added;         // the next place, and the pairs of this relation so far
  RelationPair last, step;
};

Marks *marks_new(int64_t places) {
  Marks *marks = g_new0(Marks, 1);
  marks->words = places / 64 + 1;
  for (int mark = 0; mark < MARK_KINDS; mark++) {
    marks->bits[mark] = g_new0(uint64_t, marks->words);
    marks->before[mark] = g_new0(uint32_t, marks->words);
  }
  return marks;
}

void marks_free(Marks *marks) {
  for (int mark = 0; marks && mark < MARK_KINDS; mark++) {
    g_free(marks->bits[mark]);
    g_free(marks->before[mark]);
  }
  g_free(marks);
}

void marks_seek(Marks *marks, int64_t place) { marks->place = place; }

void marks_begin(Marks *marks) { marks->added = 0; }

static uint64_t bits_below(int64_t place) { return (UINT64_C(1) << place % 64) - 1; }

static void set_bit_range(uint64_t *bits, int64_t first, int64_t end) {
  for (int64_t word = first / 64; word <= end / 64; word++)
    bits[word] |=
        (word == first / 64 ? ~bits_below(first) : UINT64_MAX) & (word == end / 64 ? bits_below(end) : UINT64_MAX);
}

static void add_steps(Marks *marks, RelationPair step, int64_t count) {
  const bool opens = marks->added == 0;
  const bool source_jumps = opens || step.source != 1, destination_jumps = opens || step.destination != 1;
  const int64_t first = marks->place, end = first + count;
  set_bit_range(marks->bits[MARK_PAIR], first, end);
  if (source_jumps) set_bit_range(marks->bits[MARK_SOURCE_RUN], first, end);
  if (destination_jumps) set_bit_range(marks->bits[MARK_DESTINATION_RUN], first, end);
  if (source_jumps || destination_jumps) set_bit_range(marks->bits[MARK_BLOCK], first, end);
  if (marks->added < 2 || step.source != marks->step.source || step.destination != marks->step.destination)
    set_bit_range(marks->bits[MARK_TRIPLE], first, first + 1);
  marks->step = step;
  marks->place = end;
  marks->added += count;
}

void marks_add(const RelationRun *run, void *context) {
  Marks *marks = context;
  add_steps(marks,
            (RelationPair){run->first.source - marks->last.source, run->first.destination - marks->last.destination},
            1);
  if (run->count > 1) add_steps(marks, run->step, run->count - 1);
  marks->last = (RelationPair){run->first.source + run->step.source * (run->count - 1),
                               run->first.destination + run->step.destination * (run->count - 1)};
}

void marks_finish(Marks *marks) {
  for (int mark = 0; mark < MARK_KINDS; mark++)
    for (int64_t word = 1; word < marks->words; word++)
      marks->before[mark][word] = marks->before[mark][word - 1] + __builtin_popcountll(marks->bits[mark][word - 1]);
}

static int64_t count_below(const Marks *marks, MarkKind mark, int64_t place) {
  return marks->before[mark][place / 64] + __builtin_popcountll(marks->bits[mark][place / 64] & bits_below(place));
}

int64_t marks_overlapping(const Marks *marks, MarkKind mark, int64_t first, int64_t end) {
  if (first >= end) return 0;
  const int64_t holds_first = (int64_t)(marks->bits[MARK_PAIR][first / 64] >> first % 64 & 1);
  return holds_first + count_below(marks, mark, end) - count_below(marks, mark, first + 1);
}

int64_t marks_next(const Marks *marks, MarkKind mark, int64_t place, int64_t end) {
  for (int64_t from = place + 1; from < end; from = (from / 64 + 1) * 64) {
    const uint64_t ahead = marks->bits[mark][from / 64] >> from % 64;
    if (ahead) return MIN(end, from + __builtin_ctzll(ahead));
  }
  return end;
}
