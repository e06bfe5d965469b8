// Seeded random programs of real sizes, for differential and accuracy tests.
#pragma once

#include "scenario/program.h"

typedef enum {
  PROGRAM_SEQUENCE,
  PROGRAM_FUSED,
  PROGRAM_PIPELINED,
  PROGRAM_PIPELINED_ON_CHIP,
  PROGRAM_WAVEFRONT
} ProgramFamily;
enum { PROGRAM_FAMILIES = PROGRAM_WAVEFRONT + 1 };

const char *random_program_family_name(ProgramFamily family);

// Image pipelines and chains of products, or one kernel whose tiles wait for each other, on one of the presets with
// DMA. With `further_features`, the platform has several further mechanisms too. The program can run.
Program *random_program(ProgramFamily family, uint32_t seed, bool further_features);
