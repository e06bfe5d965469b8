// The scenario from which the hand derivations start. A tile is 400 bytes, whose data take 100 cycles on an idle bus,
// so a lone transfer takes T = 100 + 100 = 200.
#pragma once

#include "support/evaluate.h"

#define SMALL_MACHINE "platform: {cores: 1, scratchpad: {size: 1MiB}, dma: {setup: 100}, bus: {per_byte: 0.25}}\n"

#define evaluate_1d(preset, n, ...)                                                                                    \
  evaluate_yaml(SMALL_MACHINE "kernel: {preset: " preset ", loops: {i: " #n "}}\nschedule: {tile: {i: 100}}",          \
                __VA_ARGS__)

// Four rows of 200 bytes, read as two tiles of four 100-byte lines.
#define evaluate_2d(...)                                                                                               \
  evaluate_yaml((SMALL_MACHINE "kernel: {preset: fetch2d, loops: {i: 4, j: 50}}\nschedule: {tile: {j: 25}}"),          \
                __VA_ARGS__)

// Each box is 400 bytes, and a step computes for 100 cycles.
#define evaluate_gemm(loops, ...)                                                                                      \
  evaluate_yaml(SMALL_MACHINE "kernel: {preset: gemm, compute: 0.1, loops: " loops "}\n"                               \
                              "schedule: {tile: {i: 10, j: 10, k: 10}}",                                               \
                __VA_ARGS__)

#define assert_makespan(result, cycles) assert_close((result).simulation.makespan_cycles, cycles)
#define assert_spent(result, activity, cycles) assert_close((result).simulation.activity_cycles[activity], cycles)
