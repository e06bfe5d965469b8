#include "support/evaluate.h"
#include "support/program.h"

static char *estimate(const char *name, const char *options) {
  char *csv = program_output(NULL, "dmatile estimate scenarios/dataflow/%s.yaml --format csv %s", name, options);
  g_autofree char *every =
      program_output(NULL, "dmatile estimate scenarios/dataflow/%s.yaml --format csv --every-event %s", name, options);
  ck_assert_str_eq(csv, every);
  return csv;
}

static double total(const char *csv, const char *column) {
  return csv_text_number(csv, csv_text_rows(csv) - 1, column);
}

static const struct {
  const char *name, *bottleneck;
  double seconds;
} LECTURE[] = {
    {"nbody-option-3", "compute", 8.1e9 / (30 * 175e6)},
    {"nbody-option-4", "compute", 8.1e9 / (32 * 175e6) + 0.00045},
    {"exercise-1", "lmem", 53.0 / 30},
    {"exercise-2", "compute", 0.00064 + 0.004 + 0.00064},
    {"exercise-3", "compute", 0.01},
};

START_TEST(the_lectures_designs_take_their_times) {
  g_autofree char *csv = estimate(LECTURE[_i].name, "");
  assert_close(total(csv, "predicted_seconds"), LECTURE[_i].seconds);
  ck_assert_double_eq_tol(total(csv, "simulated_seconds") / LECTURE[_i].seconds, 1, 0.005);
  assert_csv_cell(csv, csv_text_rows(csv) - 1, "bottleneck", LECTURE[_i].bottleneck);
}
END_TEST

START_TEST(the_three_stages_are_speed_ups) {
  g_autofree char *csv = estimate("nbody-option-4", "");
  assert_close(total(csv, "speedup_no_limit"), 85 / 0.00045);
  assert_close(total(csv, "speedup_io_limit"), 85 / 0.00095);
  ck_assert_double_eq_tol(total(csv, "speedup_compute_limit"), 58.7, 0.05);
  ck_assert_double_eq_tol(total(csv, "speedup"), 58.7, 0.05);
}
END_TEST

START_TEST(the_simulation_fills_and_drains_its_pipeline) {
  // Of ten chunks, the first takes 0.4 ms to arrive and the last 0.2 ms to leave. The DRAM works beside PCIe.
  g_autofree char *csv = estimate("exercise-3", "--set engine.chunks=10");
  assert_close(total(csv, "simulated_seconds"), 0.0004 + 0.01 + 0.0002);
}
END_TEST

#define ON_A_CHIP                                                                                                      \
  "--set 'engine.resources={luts: 1000, dsps: 64}' --set phases.loop.pipes=auto "                                      \
  "--set phases.loop.overhead.luts=200 --set 'phases.loop.pipe={luts: 100, dsps: 32}' "

START_TEST(pipes_fill_the_scarcest_resource) {
  // 64 / 32 DSPs. At half the width a pipe has 8 DSPs and 50 LUTs; with the codec, 16 and 100.
  static const struct {
    const char *options;
    int pipes;
    double pcie_seconds;
  } CASES[] = {{ON_A_CHIP, 2, 0.004},
               {ON_A_CHIP "--set phases.loop.bits=16", 8, 0.002},
               {ON_A_CHIP "--set phases.loop.bits=8", 32, 0.001},
               {ON_A_CHIP "--set 'phases.loop={bits: 16, compression: 4, codec: 100%}'", 4, 0.0005}};
  g_autofree char *csv = estimate("exercise-3", CASES[_i].options);
  ck_assert_int_eq(total(csv, "pipes"), CASES[_i].pipes);
  assert_close(total(csv, "pcie_seconds"), CASES[_i].pcie_seconds);
  assert_close(total(csv, "compute_seconds"), 0.01 / CASES[_i].pipes);
}
END_TEST

START_TEST(each_kernel_has_its_own_clock_and_utilisation) {
  g_autofree char *csv = estimate("exercise-2", "--set 'phases.iterate={clock: 200MHz, utilisation: 80%}'");
  assert_close(csv_text_number(csv, 0, "compute_seconds"), 0.0004);
  assert_close(csv_text_number(csv, 1, "compute_seconds"), 0.0025);
}
END_TEST

START_TEST(a_design_is_swept) {
  g_autofree char *csv =
      program_output(NULL, "dmatile sweep scenarios/dataflow/exercise-3.yaml --vary phases.loop.pipes=1..4");
  static const double SECONDS[] = {0.01, 0.005, 0.004, 0.004};
  for (int row = 0; row < 4; row++) assert_close(csv_text_number(csv, row, "predicted_seconds"), SECONDS[row]);
}
END_TEST

static const char *const REFUSALS[][2] = {
    {"phases.iterat.pipes=2", "phases.iterat: needs its ticks; did you mean iterate?"},
    {"streams.a.phase=lod", "streams.a.phase: there is no such phase; did you mean load?"},
    {"streams.c={path: pcie_in, bytes: 1}", "needs its phase"},
    {"streams.c.path=pcie_in", "needs its bytes and its path"},
    {"engine.pcie=none", "exercise-2.yaml:9: streams.a.path: needs engine.pcie"},
    {"engine.clock=none", "needs a clock"},
    {"phases.load.pipe.luts=5", "engine.resources.luts is required"},
    {"phases.load={pipes: 3, pipe: {luts: 5}}' --set 'engine.resources.luts=14",
     "3 pipes need 15 luts, but the chip has 14"},
    {"phases.load.utilisation=120%", "at most 1"},
    {"phases.load.ticks=-1", "negative"},
};

START_TEST(a_bad_design_is_refused) {
  g_auto(Ran) ran =
      program_run(NULL, "dmatile estimate scenarios/dataflow/exercise-2.yaml --set '%s'", REFUSALS[_i][0]);
  assert_fails(ran, 2, REFUSALS[_i][1]);
}
END_TEST

// 40 pipes fit, and the kernels have ticks as 3 to 1. At 0.5 GB/s they share PCIe until each has moved 200 MB.
START_TEST(kernels_at_the_same_time_share_the_chip_and_the_links) {
  g_autofree char *csv = estimate("two-kernels", "");
  assert_csv_cell(csv, 0, "pipes", "30");
  assert_csv_cell(csv, 1, "pipes", "10");
  assert_close(total(csv, "predicted_seconds"), 3e9 / 30 / 200e6);
  g_autofree char *slow = estimate("two-kernels", "--set engine.pcie=0.5GB/s");
  ck_assert_double_eq_tol(csv_text_number(slow, 1, "simulated_seconds"), 0.8, 0.002);
  ck_assert_double_eq_tol(total(slow, "simulated_seconds"), 1.2, 0.002);
  assert_close(total(slow, "predicted_seconds"), 1.2);
  g_auto(Ran) full =
      program_run(NULL, "dmatile estimate scenarios/dataflow/two-kernels.yaml --set phases.filter.pipes=40");
  assert_fails(full, 2, "2050 dsps together with the phases that run at the same time");
}
END_TEST

START_TEST(an_empty_cell_does_not_take_another_rows_value) {
  // The design takes 53/30 s, so 106 s on the CPU are 60 times as long.
  g_autofree char *csv = program_output(NULL, "printf 'label,cpu.original\\na,\\nb,106\\nc,\\n' | dmatile sweep "
                                              "scenarios/dataflow/exercise-1.yaml --points - -j1");
  assert_csv_cell(csv, 0, "speedup", "");
  ck_assert_double_eq_tol(csv_text_number(csv, 1, "speedup"), 60, 0.1);
  assert_csv_cell(csv, 2, "speedup", "");
}
END_TEST

Suite *estimate_suite(void) {
  Suite *suite = suite_create("estimate");
  TCase *tests = tcase_create("estimate");
  tcase_add_loop_test(tests, the_lectures_designs_take_their_times, 0, G_N_ELEMENTS(LECTURE));
  tcase_add_test(tests, the_three_stages_are_speed_ups);
  tcase_add_test(tests, the_simulation_fills_and_drains_its_pipeline);
  tcase_add_loop_test(tests, pipes_fill_the_scarcest_resource, 0, 4);
  tcase_add_test(tests, each_kernel_has_its_own_clock_and_utilisation);
  tcase_add_test(tests, a_design_is_swept);
  tcase_add_loop_test(tests, a_bad_design_is_refused, 0, G_N_ELEMENTS(REFUSALS));
  tcase_add_test(tests, kernels_at_the_same_time_share_the_chip_and_the_links);
  tcase_add_test(tests, an_empty_cell_does_not_take_another_rows_value);
  suite_add_tcase(suite, tests);
  return suite;
}
