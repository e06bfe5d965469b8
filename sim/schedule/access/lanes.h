// When the lanes of a group access off-chip memory at once, their accesses merge into transactions.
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
  const LaneMemory *memory;
  const Addresses *addresses;
  int64_t shift, element;
  int lane;       // the first that is not wholly served
  int64_t served; // every byte below this address is
} Merger;

// One transaction for each aligned segment that is touched, halved while the bytes in use lie in one half.
bool merger_next(Merger *merger, Transaction *transaction);
