// Heat spreads over a square plate, whose top edge is kept hot.
#include <stdio.h>

#ifndef N
#define N 300
#endif
#define STEPS 20

static double plate[N][N], next[N][N];

static void spread(double rate) {
#pragma scop
  for (int t = 0; t < STEPS; t++) {
    for (int i = 1; i < N - 1; i++)
      for (int j = 1; j < N - 1; j++)
        next[i][j] = plate[i - 1][j] + plate[i + 1][j] + plate[i][j - 1] + plate[i][j + 1];
    for (int i = 1; i < N - 1; i++)
      for (int j = 1; j < N - 1; j++) plate[i][j] += rate * (next[i][j] - 4 * plate[i][j]);
  }
#pragma endscop
}

int main(void) {
  for (int j = 0; j < N; j++) plate[0][j] = 100;
  spread(0.2);
  printf("%.6f degrees\n", plate[3][N / 2]);
  return 0;
}
