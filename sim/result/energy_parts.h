// What a run's dynamic energy is spent on.
#pragma once

#include "result/plans.h"

typedef enum { ENERGY_COMPUTATION, ENERGY_OFF_CHIP, ENERGY_ON_CHIP, ENERGY_COMMANDS } EnergyPart;
enum { ENERGY_PARTS = ENERGY_COMMANDS + 1 };

typedef struct {
  double joules[ENERGY_PARTS];
} EnergyParts;

EnergyParts energy_parts(const Plans *plans);

double energy_parts_sum(const EnergyParts *parts);

// For people, as in "off-chip traffic".
const char *energy_part_phrase(EnergyPart part);
