// Each mechanism that the tuner may choose, on a problem whose best schedule follows from a derivation.
#include "support/evaluate.h"
#include "support/program.h"

static char *tune_csv(const char *yaml, const char *options) {
  return program_output(NULL, "echo '%s' | dmatile tune /dev/stdin --format csv %s", yaml, options);
}

static double winner(const char *csv, const char *column) { return csv_text_number(csv, 0, column); }

// Each of four cores has room for a 16 × 16 tile of C, with a row of A and of B. A byte takes a cycle on the bus, and
// nothing else takes any time.
#define SHARED_OPERANDS                                                                                                \
  "{platform: {cores: 4, scratchpad: {size: 320}, bus: {per_byte: 1}, network: {per_byte: 0, synchronisation: 0}}, "   \
  "kernel: {loops: {i: 32, j: 32, k: 256}, compute: 0, arrays: {A: {element: 1, read: [i, k]}, "                       \
  "B: {element: 1, read: [k, j]}, C: {element: 1, write: [i, j]}}}}"

// With multicast A and B cross the bus once. Without it a core holds less than half of C, so one of them crosses twice.
START_TEST(a_grid_with_multicast_reads_each_operand_once) {
  g_autofree char *csv = tune_csv(SHARED_OPERANDS, "");
  assert_csv_cell(csv, 0, "schedule.multicast", "true");
  assert_close(winner(csv, "read_bytes"), 2 * 32 * 256);
  g_autofree char *held = tune_csv(SHARED_OPERANDS, _i ? "--set schedule.grid=none" : "--set schedule.multicast=false");
  ck_assert_double_ge(winner(held, "read_bytes"), 3 * 32 * 256);
}
END_TEST

START_TEST(a_grid_keeps_the_cores_and_the_loops_that_are_given) {
  g_autofree char *two = tune_csv(SHARED_OPERANDS, "--set schedule.cores=2");
  assert_close(winner(two, "schedule.grid.i") * winner(two, "schedule.grid.j") * winner(two, "schedule.grid.k"), 2);
  g_autofree char *rows = tune_csv(SHARED_OPERANDS, "--set schedule.grid.i=4");
  assert_csv_cell(rows, 0, "schedule.grid.i", "4");
  assert_csv_cell(rows, 0, "schedule.grid.j", "1");
  g_autofree char *half = tune_csv(SHARED_OPERANDS, "--set schedule.grid.i=2 --set schedule.grid.j=auto");
  assert_csv_cell(half, 0, "schedule.grid.j", "2");
}
END_TEST

START_TEST(auto_chooses_a_grid_in_run_and_its_output_runs_again) {
  g_autofree char *csv = program_output(NULL, "echo '" SHARED_OPERANDS "' | dmatile run /dev/stdin --format csv "
                                              "--set 'schedule={grid: auto, multicast: auto, tile: auto, buffers: 1}'");
  assert_close(winner(csv, "read_bytes"), 2 * 32 * 256);
  g_autofree char *again = program_output(NULL, "echo '" SHARED_OPERANDS "' | dmatile tune /dev/stdin -o - | "
                                                "dmatile run /dev/stdin --format csv");
  assert_close(winner(again, "read_bytes"), 2 * 32 * 256);
}
END_TEST

// One sum of 8,000 terms has a single output tile, so only a split reduction uses the eight cores.
START_TEST(a_reduction_is_split) {
  g_autofree char *csv = tune_csv("{platform: {cores: 8, scratchpad: {size: 4KiB}, bus: {per_byte: 0}, network: "
                                  "{per_byte: 0, synchronisation: 5}}, kernel: {loops: {i: 1, k: 8000}, compute: 1, "
                                  "arrays: {A: {element: 1, read: [i, k]}, S: {element: 1, write: [i]}}}}",
                                  "");
  assert_csv_cell(csv, 0, "schedule.grid.k", "8");
  assert_close(winner(csv, "makespan_cycles"), 1000 + 3 * 5);
}
END_TEST

// An element of W is 1,000 bytes, and the scratchpad holds one. Keeping the sums fetches all 8 for each of 50 tiles.
// Spilling fetches each once, and gets 7 × 50 sums of a byte back.
START_TEST(partial_sums_are_spilt) {
  g_autofree char *csv =
      tune_csv("{platform: {cores: 1, scratchpad: {size: 1100}, bus: {per_byte: 1}}, kernel: {loops: "
               "{i: 50, k: 8}, compute: 0, arrays: {W: {element: 1000, read: [k]}, "
               "Y: {element: 1, write: [i]}}}, schedule: {tile: {i: 1}}}",
               "");
  assert_csv_cell(csv, 0, "schedule.partial_sums", "spill");
  assert_close(winner(csv, "read_bytes"), 8000 + 350);
}
END_TEST

// Two buffers of Y do not fit. With two of X alone, each of its 100 gets of 100 cycles hides behind a step, and only
// the first and the two puts of 10 are waited for.
START_TEST(an_array_gets_buffers_of_its_own) {
  g_autofree char *csv = tune_csv("{platform: {cores: 1, scratchpad: {size: 1200}, bus: {get: {per_byte: 1}, put: "
                                  "{per_byte: 0.01}}}, kernel: {loops: {i: 2, k: 50}, compute: 100, arrays: {X: "
                                  "{element: 100, read: [i, k]}, Y: {element: 1000, write: [i]}}}, "
                                  "schedule: {tile: {i: 1, k: 1}}}",
                                  "");
  assert_close(winner(csv, "makespan_cycles"), 100 + 100 * 100 + 2 * 10);
}
END_TEST

#define THREE_LEVELS                                                                                                   \
  "{cores: 2, scratchpad: {size: 256}, bus: {per_byte: 1}, middle: {size: 16KiB, per_byte: 0.001, setup: 0}}"

// Both operands fit the middle memory, and so cross the bus once. A scratchpad holds a sixteenth of C at most.
START_TEST(a_middle_memory_is_used_where_it_helps) {
  static const char PRODUCT[] =
      "{platform: " THREE_LEVELS ", kernel: {preset: gemm, loops: {i: 32, j: 32, k: 32}, compute: 0}}";
  g_autofree char *csv = tune_csv(PRODUCT, "");
  assert_close(winner(csv, "read_bytes"), 2 * 32 * 32 * 4);
  g_autofree char *without = tune_csv(PRODUCT, "--set schedule.middle.tile=none");
  ck_assert_double_ge(winner(without, "read_bytes"), 4 * 2 * 32 * 32 * 4);
  g_autofree char *stream = tune_csv("{platform: " THREE_LEVELS ", kernel: {preset: fetch, loops: {i: 4096}}}", "");
  assert_csv_cell(stream, 0, "schedule.middle.tile.i", "none");
}
END_TEST

START_TEST(layers_use_the_middle_memory) {
  g_autofree char *csv = program_output(NULL,
                                        "printf 'Layer,M,N,K\\nfc,32,32,32\\n' | dmatile layers /dev/stdin --element 4 "
                                        "--mac-cycles 0 --format csv --set 'platform=" THREE_LEVELS "' %s",
                                        _i ? "--set schedule.middle.tile=none" : "");
  ck_assert(_i ? winner(csv, "read_bytes") >= 4 * 2 * 32 * 32 * 4 : winner(csv, "read_bytes") == 2 * 32 * 32 * 4);
}
END_TEST

// Direct reads of a transposed array waste most of each transaction, and the card has no DMA engine.
START_TEST(a_card_stages_a_transpose) {
  g_autofree char *csv =
      tune_csv("{platform: {preset: tesla-c1060}, kernel: {loops: {i: 64, j: 64}, compute: 0, arrays: "
               "{X: {element: 4, read: [j, i]}, Y: {element: 4, write: [i, j]}}}}",
               "");
  assert_csv_cell(csv, 0, "schedule.access", "staged");
}
END_TEST

// The band around the diagonal takes 10 × 10 elements as a box, and 10 × 5 when packed.
START_TEST(the_min_allocation_is_chosen_where_only_it_fits) {
  g_autofree char *csv =
      tune_csv("{platform: {preset: tesla-c1060, scratchpad: {size: 200}}, kernel: {loops: {y: 64, x: 64}, "
               "compute: 0, arrays: {X: {element: 4, read: [x..x+2, x..x+2]}, Y: {element: 4, write: [y, x]}}}, "
               "schedule: {access: staged, tile: {y: 8, x: 8}}}",
               "");
  assert_csv_cell(csv, 0, "schedule.allocation", "min");
}
END_TEST

// In m tiles, 1,200 iterations take 1,200 cycles and the first get of 1,200 / m. Each command costs a joule, and each
// cycle a tenth. So the energy is m + 120 + 120 / m, which is least at 142 for m = 10 or 12, and 141.9 for m = 11 with
// its first get of 110. Its product with the makespan is least for m = 15 to 16.
#define ENERGY                                                                                                         \
  "{platform: {clock: 1, cores: 1, scratchpad: {size: 1MiB}, bus: {per_byte: 0.25}, energy: {per_command: 1, static: " \
  "0.1}}, kernel: {preset: fetch, loops: {i: 1200}, compute: 1}}"

START_TEST(each_objective_has_its_own_winner) {
  g_autofree char *fast = tune_csv(ENERGY, "");
  ck_assert_double_le(winner(fast, "makespan_cycles"), 1201 * 1.003);
  g_autofree char *frugal = tune_csv(ENERGY, "--objective energy");
  ck_assert_double_eq_tol(winner(frugal, "energy_joules"), 142, 0.2);
  g_autofree char *both = tune_csv(ENERGY, "--objective edp");
  ck_assert_double_eq_tol(winner(both, "energy_joules") * winner(both, "makespan_cycles"), 143 * 1280,
                          0.002 * 143 * 1280);
}
END_TEST

// Every schedule reads each byte once, and so takes the same energy.
START_TEST(among_equal_energies_the_fastest_wins) {
  g_autofree char *csv = tune_csv("{platform: {cores: 4, scratchpad: {size: 1MiB}, bus: {per_byte: 0}, energy: "
                                  "{off_chip_per_byte: 1pJ}}, kernel: {preset: fetch, loops: {i: 1000}, compute: 1}}",
                                  "--objective energy");
  assert_close(winner(csv, "energy_joules"), 4000e-12);
  assert_close(winner(csv, "makespan_cycles"), 250);
}
END_TEST

START_TEST(an_energy_objective_needs_energy_costs) {
  g_auto(Ran) ran = program_run(NULL, "echo '" SHARED_OPERANDS "' | dmatile tune /dev/stdin --objective edp");
  assert_fails(ran, 2, "platform.energy: the objective `edp` needs energy costs");
}
END_TEST

// One blocking core takes 4,000 cycles for the data and 4,000 to compute, and any schedule needs one of the two.
START_TEST(the_gap_is_to_a_bound_over_all_schedules) {
  g_autofree char *csv =
      tune_csv("{platform: {cores: 1, scratchpad: {size: 1MiB}, bus: {per_byte: 1}}, kernel: {preset: "
               "fetch, loops: {i: 1000}, compute: 4}, schedule: {buffers: 1}}",
               "");
  ck_assert_double_eq_tol(winner(csv, "any_schedule_bound_cycles"), 4000, 5);
  ck_assert_double_eq_tol(winner(csv, "gap_percent"), 50, 0.1);
}
END_TEST

Suite *tune_choices_suite(void) {
  Suite *suite = suite_create("tune_choices");
  TCase *tests = tcase_create("choices");
  tcase_add_loop_test(tests, a_grid_with_multicast_reads_each_operand_once, 0, 2);
  tcase_add_test(tests, a_grid_keeps_the_cores_and_the_loops_that_are_given);
  tcase_add_test(tests, auto_chooses_a_grid_in_run_and_its_output_runs_again);
  tcase_add_test(tests, a_reduction_is_split);
  tcase_add_test(tests, partial_sums_are_spilt);
  tcase_add_test(tests, an_array_gets_buffers_of_its_own);
  tcase_add_test(tests, a_middle_memory_is_used_where_it_helps);
  tcase_add_loop_test(tests, layers_use_the_middle_memory, 0, 2);
  tcase_add_test(tests, a_card_stages_a_transpose);
  tcase_add_test(tests, the_min_allocation_is_chosen_where_only_it_fits);
  tcase_add_test(tests, each_objective_has_its_own_winner);
  tcase_add_test(tests, among_equal_energies_the_fastest_wins);
  tcase_add_test(tests, an_energy_objective_needs_energy_costs);
  tcase_add_test(tests, the_gap_is_to_a_bound_over_all_schedules);
  suite_add_tcase(suite, tests);
  return suite;
}
