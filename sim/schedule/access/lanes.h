// What happens when the lanes of a group access memory at once: off chip their accesses merge into transactions, and
// in the scratchpad they may conflict on a bank.
#pragma once

#include "scenario/scenario.h"

// Each lane's address in bytes, in rising order and without repeats.
typedef struct {
  int count;
  int64_t at[MAX_LANES];
} Addresses;

void addresses_add(Addresses *addresses, int64_t address);

typedef struct {
  int64_t address, bytes;
} Transaction;

// The transactions of one access, in which each lane takes `element` bytes at `shift` past its address.
typedef struct {
  const Memory *memory;
  const Addresses *addresses;
  int64_t shift, element;
  int lane;       // the first that is not wholly served
  int64_t served; // every byte below this address is
} Merger;

// One transaction for each aligned segment that is touched, halved while the bytes in use lie in one half.
bool merger_next(Merger *merger, Transaction *transaction);

// The passes over the banks that one access takes. Lanes that read one word share it, and each word of a wide element
// is an access of its own.
int64_t lanes_bank_passes(const Platform *platform, const Addresses *addresses, int64_t element);
