#include "schedule/access/lanes.h"

#include "base/count.h"

#include <glib.h>
#include <string.h>

void addresses_add(Addresses *addresses, int64_t address) {
  int place = addresses->count;
  while (place > 0 && addresses->at[place - 1] > address) place--;
  if (place > 0 && addresses->at[place - 1] == address) return;
  memmove(&addresses->at[place + 1], &addresses->at[place], (size_t)(addresses->count++ - place) * sizeof address);
  addresses->at[place] = address;
}

bool merger_next(Merger *merger, Transaction *transaction) {
  const Addresses *addresses = merger->addresses;
  if (merger->lane == addresses->count) return false;
  const int64_t first = MAX(addresses->at[merger->lane] + merger->shift, merger->served);
  int64_t bytes = merger->memory->transaction;
  if (bytes == 0) {
    merger->lane++;
    *transaction = (Transaction){first, merger->element};
    return true;
  }
  const int64_t segment_end = (first & -bytes) + bytes;
  for (; merger->lane < addresses->count; merger->lane++) {
    const int64_t start = addresses->at[merger->lane] + merger->shift;
    if (start >= segment_end) break;
    merger->served = MIN(start + merger->element, segment_end);
    if (start + merger->element > segment_end) break;
  }
  const int64_t least = merger->memory->least_transaction, differing_bits = first ^ (merger->served - 1);
  while (least > 0 && bytes > least && differing_bits < bytes / 2) bytes /= 2;
  *transaction = (Transaction){first & -bytes, bytes};
  return true;
}

int64_t lanes_bank_passes(const Platform *platform, const Addresses *addresses, int64_t element) {
  const int64_t banks = platform->scratchpad.banks, width = platform->scratchpad.bank_width;
  if (banks == 0) return 1;
  int64_t bank_of[MAX_LANES], worst = 0;
  int words = 0;
  for (int lane = 0; lane < addresses->count; lane++) {
    if (lane > 0 && addresses->at[lane] / width == addresses->at[lane - 1] / width) continue;
    bank_of[words++] = addresses->at[lane] / width % banks;
    int64_t in_bank = 0;
    for (int word = 0; word < words; word++) in_bank += bank_of[word] == bank_of[words - 1];
    worst = MAX(worst, in_bank);
  }
  return worst * count_divide_up(element, width);
}
