#include "search/tune_objective.h"

#include "result/energy.h"

#include <math.h>

const char *const OBJECTIVE_NAMES[] = {"makespan", "energy", "edp", NULL};

// Without static power, very many schedules take the same energy. The makespan to this power decides among them: one
// that takes ten times as long counts as 0.02% dearer.
static const double TIME_EXPONENT = 1e-4;

bool tune_objective_check(TuneObjective objective, const Platform *platform, GError **error) {
  return objective == OBJECTIVE_MAKESPAN || energy_is_given(platform) ||
         error_set(error, ERROR_INPUT,
                   "platform.energy: the objective `%s` needs energy costs, such as platform.energy.off_chip_per_byte",
                   OBJECTIVE_NAMES[objective]);
}

static bool ignores_time(TuneObjective objective, const Platform *platform) {
  return objective == OBJECTIVE_ENERGY && platform->energy.static_watts == 0;
}

double tune_objective_figure(TuneObjective objective, const Platform *platform, double cycles, double dynamic_joules) {
  if (objective == OBJECTIVE_MAKESPAN) return cycles;
  const double joules = dynamic_joules + energy_static_per_cycle(platform) * cycles;
  return objective == OBJECTIVE_ENERGY ? joules : joules * cycles;
}

double tune_objective_value(TuneObjective objective, const Platform *platform, double cycles, double dynamic_joules) {
  const double figure = tune_objective_figure(objective, platform, cycles, dynamic_joules);
  return ignores_time(objective, platform) ? figure * pow(fmax(cycles, 1), TIME_EXPONENT) : figure;
}

double tune_objective_margin(TuneObjective objective, const Platform *platform, double fraction) {
  return 1 + fraction * (ignores_time(objective, platform) ? TIME_EXPONENT : 1);
}
