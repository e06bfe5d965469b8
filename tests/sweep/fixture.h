// A folder with a scenario whose makespan is easy to derive.
#pragma once

#include "support/evaluate.h"
#include "support/program.h"
#include "support/scratch.h"

// One core fetches 64 elements of 4 bytes in blocking tiles of s: makespan = setup × 64/s + 256 cycles.
#define FETCH_YAML                                                                                                     \
  "platform: {cores: 2, scratchpad: {size: 128}, dma: {setup: 100}, bus: {per_byte: 1}}\n"                             \
  "kernel: {preset: fetch, loops: {i: 64}}\n"                                                                          \
  "schedule: {cores: 1, tile: {i: 16}, buffers: 1}\n"

static inline Scratch *fetch_folder(void) {
  Scratch *folder = scratch_new();
  scratch_write(folder, "s.yaml", FETCH_YAML);
  return folder;
}

static inline void assert_refused(const Scratch *folder, const char *command, const char *cause) {
  g_auto(Ran) ran = program_run(folder, "%s", command);
  assert_fails(ran, 2, cause);
  ck_assert_str_eq(ran.out, "");
}
