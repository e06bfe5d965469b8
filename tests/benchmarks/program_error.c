// The analytic model's error against the simulator on programs, as a Markdown table.
//   program_error FIRST_SEED COUNT [FIRST_FAMILY]
#include "support/program_error.h"

#include <stdio.h>
#include <stdlib.h>

int main(int argc, char **argv) {
  const int count = argc == 3 || argc == 4 ? (int)strtol(argv[2], NULL, 10) : 0;
  if (count < 1) {
    fputs("usage: program_error FIRST_SEED COUNT [FIRST_FAMILY]\n", stderr);
    return 2;
  }
  int all_broken = 0;
  puts("| programs | median | 90th | worst | with further mechanisms: median | 90th | worst "
       "|\n|---|--:|--:|--:|--:|--:|--:|");
  for (int family = argc == 4 ? (int)strtol(argv[3], NULL, 10) : 0; family < PROGRAM_FAMILIES; family++) {
    printf("| %s |", random_program_family_name(family));
    for (int further = 0; further < 2; further++) {
      int broken;
      const Errors errors = program_error_measure(family, further, (uint32_t)strtol(argv[1], NULL, 10), count, &broken);
      printf(" %.2f | %.1f | %.0f |", errors.median, errors.p90, errors.worst);
      all_broken += broken;
    }
    putchar('\n');
  }
  return all_broken > 0;
}
