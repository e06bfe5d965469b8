#include "schedule/access/banks.h"

#include "base/count.h"

#include <glib.h>

enum { MOST_WORDS = 4 };

// Those of CUDA are from the appendix on compute capabilities in NVIDIA's CUDA C Programming Guide.
static const struct {
  int widest;              // the words that a lane can take in one request; a wider element takes several
  bool single_broadcast;   // in a pass only one word reaches several lanes
  int widest_extra_passes; // of a phase of the widest request, unless all its lanes take one address
} RULES[] = {[BANK_RULE_WORD] = {.widest = 1},
             [BANK_RULE_CUDA1] = {.widest = 1, .single_broadcast = true},
             [BANK_RULE_CUDA2] = {.widest = MOST_WORDS, .widest_extra_passes = 1}};

typedef struct {
  int64_t number, bank;
  int lanes; // that wait for it
} Word;

// The distinct words of a *phase*: those lanes of a request that the banks serve together.
typedef struct {
  int count;
  bool shared;     // several lanes wait for some word
  int64_t highest; // of the words' numbers
  Word words[MAX_LANES * MOST_WORDS];
} Phase;

static void want_word(Phase *phase, int64_t number, int64_t banks) {
  for (Word *word = phase->words; number <= phase->highest && word < phase->words + phase->count; word++)
    if (word->number == number) {
      word->lanes++;
      phase->shared = true;
      return;
    }
  phase->words[phase->count++] = (Word){number, number % banks, 1};
  phase->highest = MAX(phase->highest, number);
}

static int words_in_busiest_bank(const Phase *phase) {
  // Most phases have no conflict, which shows without comparing every pair.
  uint64_t taken = 0;
  for (int word = 0; word < phase->count; word++) taken |= UINT64_C(1) << (phase->words[word].bank & 63);
  if (__builtin_popcountll(taken) == phase->count) return MIN(phase->count, 1);
  int most = 0;
  for (int first = 0; first + most < phase->count; first++) {
    int in_bank = 0;
    for (int other = first; other < phase->count; other++)
      in_bank += phase->words[other].bank == phase->words[first].bank;
    most = MAX(most, in_bank);
  }
  return most;
}

static int compare_words(const void *first, const void *second) {
  const Word *a = first, *b = second;
  return a->bank != b->bank ? count_compare(a->bank, b->bank) : count_compare(a->lanes, b->lanes);
}

// Each pass broadcasts the word that most lanes wait for, and every other bank serves one lane.
static int passes_with_single_broadcast(Phase *phase) {
  int passes = 0;
  for (; phase->count > 0; passes++) {
    qsort(phase->words, phase->count, sizeof(Word), compare_words);
    Word *broadcast = phase->words, *const end = phase->words + phase->count;
    for (Word *word = phase->words; word < end; word++) broadcast = word->lanes > broadcast->lanes ? word : broadcast;
    broadcast->lanes = 0;
    for (Word *word = phase->words; word < end; word++)
      if (word->bank != broadcast->bank && (word == phase->words || word[-1].bank != word->bank)) word->lanes--;
    phase->count = 0;
    for (const Word *word = phase->words; word < end; word++)
      if (word->lanes > 0) phase->words[phase->count++] = *word;
  }
  return passes;
}

static int phase_passes(const Platform *platform, const int64_t *addresses, int lanes, int words) {
  const BankRule rule = platform->scratchpad.bank_rule;
  Phase phase;
  phase.count = 0;
  phase.shared = false;
  phase.highest = INT64_MIN;
  for (int lane = 0; lane < lanes; lane++)
    for (int word = 0; word < words; word++)
      want_word(&phase, addresses[lane] / platform->scratchpad.bank_width + word, platform->scratchpad.banks);
  const int extra = words == RULES[rule].widest && phase.count > words ? RULES[rule].widest_extra_passes : 0;
  return extra + (RULES[rule].single_broadcast && phase.shared ? passes_with_single_broadcast(&phase)
                                                               : words_in_busiest_bank(&phase));
}

// An element is split into the widest requests that divide it. One of n words a lane runs in n phases.
int64_t banks_passes(const Platform *platform, const int64_t *addresses, int lanes, int64_t element) {
  if (platform->scratchpad.banks == 0) return 1;
  const int64_t width = platform->scratchpad.bank_width;
  int words = RULES[platform->scratchpad.bank_rule].widest;
  while (words > 1 && element % (words * width) != 0) words /= 2;
  const int phase_lanes = (int)count_divide_up(platform->lanes.count, words);
  int64_t passes = 0;
  for (int first = 0; first < lanes; first += phase_lanes)
    passes += phase_passes(platform, addresses + first, MIN(phase_lanes, lanes - first), words);
  return passes * count_divide_up(element, words * width);
}

int64_t banks_passes_in_line(const Platform *platform, int lanes, int64_t element) {
  int64_t addresses[MAX_LANES];
  for (int lane = 0; lane < lanes; lane++) addresses[lane] = lane * element;
  return banks_passes(platform, addresses, lanes, element);
}
