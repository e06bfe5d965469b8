// The finaliser of Steele, Lea and Flood's SplitMix64: each bit of the result depends on every bit given.
#pragma once

#include <stdint.h>

// 2^64 over the golden ratio, by which their generator advances.
#define MIX_STEP UINT64_C(0x9e3779b97f4a7c15)

static inline uint64_t mix(uint64_t bits) {
  bits = (bits ^ (bits >> 30)) * UINT64_C(0xbf58476d1ce4e5b9);
  bits = (bits ^ (bits >> 27)) * UINT64_C(0x94d049bb133111eb);
  return bits ^ (bits >> 31);
}
