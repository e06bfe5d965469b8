#include "support/evaluate.h"
#include "support/program.h"
#include "support/scratch.h"

// 2 cores take 5 tiles each. T = 100 + α(2) × 800 bytes = 100 + 0.25 × 800 = 300 and C = 2 × 200 = 400, so the makespan
// is 2T + 5C = 2600. A tile of s has T = 100 + s, which is at most C = 2s from s = 100.
static const char STREAM[] =
    "platform: {cores: 2, scratchpad: {size: 4000}, dma: {setup: 100}, bus: {per_byte: 0.125}}\n"
    "kernel: {preset: vop, loops: {i: 2000}, compute: 2}\n"
    "schedule: {tile: {i: 200}}\n";

static char *explained(const char *options) {
  g_autoptr(Scratch) folder = scratch_new();
  scratch_write(folder, "s.yaml", STREAM);
  return program_output(folder, "dmatile explain s.yaml %s", options);
}

static int row_of(const char *csv, const char *figure) {
  for (int row = 0; row < csv_text_rows(csv); row++) {
    g_autofree char *name = csv_text_cell(csv, row, "figure");
    if (strcmp(name, figure) == 0) return row;
  }
  ck_abort_msg("there is no figure %s", figure);
  return -1;
}

#define assert_figure(csv, figure, expected) assert_close(csv_text_number(csv, row_of(csv, figure), "value"), expected)

START_TEST(the_figures_are_those_derived_by_hand) {
  g_autofree char *csv = explained("--format csv");
  assert_figure(csv, "makespan_cycles", 2600);
  assert_figure(csv, "step_transfer_cycles", 300);
  assert_figure(csv, "step_compute_cycles", 400);
  assert_figure(csv, "flip.i", 99);
  assert_figure(csv, "psi_cycles", 1);
  assert_figure(csv, "X_read_bytes", 1600);
  assert_figure(csv, "compute_cycles", 2000);
  assert_figure(csv, "get_wait_cycles", 300);
  assert_figure(csv, "predicted_cycles", 2600);
}
END_TEST

START_TEST(the_text_puts_the_values_in) {
  g_autofree char *text = explained("");
  assert_contains(text, "gets: 300 = 100 of setup (commands: 1, lines: 1) + 200 of data (800 bytes at α(2) = 0.25)");
  assert_contains(text, "300 + 400 + 300 + 4 × 400 = 2,600 cycles");
  assert_contains(text, "The simulation agrees");
}
END_TEST

START_TEST(the_transfer_regime_flips_at_a_larger_tile) {
  g_autofree char *csv = explained("--format csv --set schedule.tile.i=20");
  assert_figure(csv, "flip.i", 100);
}
END_TEST

// At a tile of 10, T = 110 and the run takes 101T + C. Tiles of 100 take 2400, and half the setup about 6000.
START_TEST(the_best_change_comes_first) {
  g_autofree char *csv = explained("--format csv --set schedule.tile.i=10");
  const int row = row_of(csv, "changed_makespan_cycles");
  g_autofree char *text = csv_text_cell(csv, row, "text");
  assert_contains(text, "schedule.tile.i = 100");
  assert_close(csv_text_number(csv, row, "value"), 2400);
  assert_contains(csv, "6,080 cycles: half of platform.dma.setup"); // 101 × 60 + 20
}
END_TEST

// Two rows of three cores each have one tile of j, and three or two of k. A box is 400 bytes.
START_TEST(a_grid_is_explained) {
  g_autofree char *csv = explained("--format csv --set 'kernel={preset: gemm, loops: {i: 10, j: 30, k: 50}, multiple: "
                                   "{i: 16}, compute_per_step: 7}' "
                                   "--set 'platform={cores: 6, network: {per_byte: 0.1, synchronisation: 30}}' "
                                   "--set 'schedule={tile: {j: 10, k: 10}, grid: {j: 3, k: 2}, multicast: true}' "
                                   "--set 'kernel.arrays.S={element: 3, scratch: [i]}'");
  assert_figure(csv, "most_steps", 3);
  assert_figure(csv, "A_multicast_bytes", 2 * 5 * 400);
  assert_figure(csv, "summing_cycles", 30 + 40);
  assert_figure(csv, "idle_iterations_percent", 100 * 6.0 / 16);
  assert_figure(csv, "S_scratch_bytes", 30);
}
END_TEST

START_TEST(an_infeasible_scenario_is_refused) {
  g_autoptr(Scratch) folder = scratch_new();
  scratch_write(folder, "s.yaml", STREAM);
  g_auto(Ran) ran = program_run(folder, "dmatile explain s.yaml --set schedule.tile.i=251");
  assert_fails(ran, 2, "would fit");
}
END_TEST

Suite *explain_suite(void) {
  Suite *suite = suite_create("explain");
  TCase *cases = tcase_create("command");
  tcase_add_test(cases, the_figures_are_those_derived_by_hand);
  tcase_add_test(cases, the_text_puts_the_values_in);
  tcase_add_test(cases, the_transfer_regime_flips_at_a_larger_tile);
  tcase_add_test(cases, the_best_change_comes_first);
  tcase_add_test(cases, a_grid_is_explained);
  tcase_add_test(cases, an_infeasible_scenario_is_refused);
  suite_add_tcase(suite, cases);
  return suite;
}
