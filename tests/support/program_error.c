#include "support/program_error.h"

#include "base/statistics.h"
#include "result/program_result.h"
#include "scenario/program_write.h"

#include <math.h>

Errors program_error_measure(ProgramFamily family, bool further_features, uint32_t first_seed, int count,
                             int *bounds_broken) {
  g_autofree double *errors = g_new(double, count);
  *bounds_broken = 0;
  for (int number = 0; number < count; number++) {
    g_autoptr(Program) program = random_program(family, first_seed + number, further_features);
    g_auto(ProgramResult) result;
    g_autoptr(GError) error = NULL;
    if (!program_evaluate(program, &(ResultOptions){0}, NULL, &result, &error))
      g_error("%s\n%s", error->message, program_to_yaml(program));
    const Result *total = result.total;
    errors[number] = 100 * fabs(total->predicted_cycles / total->simulation.makespan_cycles - 1);
    *bounds_broken += total->bound_cycles > total->simulation.makespan_cycles;
  }
  return (Errors){statistics_percentile(errors, count, 50), statistics_percentile(errors, count, 90),
                  statistics_percentile(errors, count, 99), statistics_percentile(errors, count, 100)};
}
