// Prints the frozen runs FIRST .. FIRST+COUNT-1 as CSV, in the form of tests/cases/frozen.csv.
// A run counts as chaotic if changing some costs in their ninth digit moves a figure by over 10^-6 of the makespan.
#include "support/frozen.h"

#include <stdio.h>
#include <stdlib.h>

int main(int argc, char **argv) {
  if (argc != 3) return fputs("Usage: freeze FIRST COUNT\n", stderr), 2;
  const uint32_t first = (uint32_t)strtoul(argv[1], NULL, 10), count = (uint32_t)strtoul(argv[2], NULL, 10);
  puts("run,chaotic," FROZEN_HEADER);
  for (uint32_t number = first; number < first + count; number++) {
    const FrozenFigures figures = frozen_run(number, 0, false), nudged = frozen_run(number, 1e-8, false);
    printf("%u,%d", number, frozen_difference(&figures, &nudged) > 1e-6);
    for (int figure = 0; figure < FROZEN_FIGURES; figure++) printf(",%.12g", figures.cycles[figure]);
    putchar('\n');
  }
}
