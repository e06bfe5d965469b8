// A dataflow design, after Mencer and Gaydadjiev: phases that run in turn or at once on an engine, which streams over
// PCIe and from its on-board DRAM (LMem). Times are in seconds.
#pragma once

#include "settings/config.h"

#include <jansson.h>

enum { MAX_PHASES = 256 };

typedef enum { RESOURCE_LUTS, RESOURCE_FLIP_FLOPS, RESOURCE_DSPS, RESOURCE_BRAMS } Resource;
enum { RESOURCES = RESOURCE_BRAMS + 1 };
extern const char *const RESOURCE_NAMES[RESOURCES];

typedef enum { PATH_PCIE_IN, PATH_PCIE_OUT, PATH_LMEM_READ, PATH_LMEM_WRITE } StreamPath;
enum { STREAM_PATHS = PATH_LMEM_WRITE + 1 };

typedef struct {
  char name[MAX_KEY_NAME];
  double ticks, clock, utilisation;
  int64_t pipes;   // 0: the most that fit
  bool concurrent; // it runs at the same time as the phase before
  double overhead[RESOURCES], pipe[RESOURCES];
  double bits, full_bits, compression, codec;
  double bytes[STREAM_PATHS]; // of its streams together, at full width and uncompressed
} Phase;

typedef struct {
  double original_seconds, remaining_seconds; // on the CPU; the first is 0 if not given
  double clock, pcie_rate, lmem_rate;
  double resources[RESOURCES]; // 0: not given
  int64_t chunks;
  int phase_count;
  Phase phases[MAX_PHASES];
} Design;

// How many phases run at the same time, from this one on.
static inline int design_phases_together(const Design *design, int first) {
  int count = 1;
  while (first + count < design->phase_count && design->phases[first + count].concurrent) count++;
  return count;
}

extern const KeyTable DESIGN_KEYS;
extern const DocumentKind DESIGN_KIND;

// Whether a regular file holds a design and not a scenario.
bool design_is_in(const char *path);

json_t *design_to_json(const Design *design);
