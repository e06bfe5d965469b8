#include "result/energy.h"

#include "result/energy_parts.h"

bool energy_is_given(const Platform *platform) {
  const Energy *energy = &platform->energy;
  return energy->per_iteration > 0 || energy->off_chip_per_byte > 0 || energy->on_chip_per_byte > 0 ||
         energy->per_command > 0 || energy->static_watts > 0;
}

double energy_dynamic(const Plans *plans) {
  const EnergyParts parts = energy_parts(plans);
  return energy_parts_sum(&parts);
}

double energy_static_per_cycle(const Platform *platform) {
  return platform->energy.static_watts > 0 ? platform->energy.static_watts / platform->clock : 0;
}
