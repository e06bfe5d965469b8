// The examples in scenarios/programs, through the commands that take a program.
#include "support/evaluate.h"
#include "support/program.h"
#include "support/scratch.h"

#define PROGRAMS "scenarios/programs/"

static double last(const char *csv, const char *column) { return csv_text_number(csv, csv_text_rows(csv) - 1, column); }

// A step has 32 × 8 tiles over 1,022 × 1,022 points, and each tile reads two more rows and columns.
START_TEST(jacobi_repeats_its_two_steps) {
  g_autofree char *csv = program_output(NULL, "dmatile run " PROGRAMS "jacobi.yaml --format csv");
  g_autofree char *once =
      program_output(NULL, "dmatile run " PROGRAMS "jacobi.yaml --set program.repeat=1 --every-event --format csv");
  assert_csv_cell(csv, 0, "stage", "forth");
  assert_csv_cell(csv, 2, "stage", "total");
  assert_close(last(csv, "read_bytes"), 1e5 * 4 * (1022 + 2 * 32) * (1022 + 2 * 8));
  assert_close(last(csv, "makespan_cycles"), 50000 * last(once, "makespan_cycles"));
  ck_assert_double_eq_tol(last(csv, "makespan_cycles") / (1e5 * 1022 * 1022 * 10 / 8), 1.03, 0.03);
}
END_TEST

START_TEST(gauss_seidel_keeps_eight_cores_at_work) {
  g_autofree char *csv = program_output(NULL, "dmatile run " PROGRAMS "gauss-seidel.yaml --format csv");
  ck_assert_double_lt(last(csv, "makespan_cycles"), 4.0 * 1022 * 1022 * 10 / 5);
  ck_assert_double_gt(last(csv, "tile_wait_cycles"), 0);
  assert_close(last(csv, "written_bytes"), 4.0 * 1022 * 1022 * 4);
}
END_TEST

START_TEST(each_mode_wins_somewhere_in_edge_detection) {
  static const int WINNERS[] = {MODE_FUSED, MODE_PIPELINED, MODE_SEQUENCE};
  g_autofree char *csv = program_output(NULL, "dmatile sweep " PROGRAMS "edge-detection.yaml");
  for (int row = 0; row < 9; row++)
    if (row % 3 != WINNERS[row / 3])
      ck_assert_double_gt(csv_text_number(csv, row, "makespan_cycles"),
                          1.05 * csv_text_number(csv, row / 3 * 3 + WINNERS[row / 3], "makespan_cycles"));
  // Fused, only the edges are written.
  assert_close(csv_text_number(csv, MODE_FUSED, "written_bytes"), 1080 * 1920);
}
END_TEST

// Each of 64 cores gets its queries, and its head's keys and values once.
START_TEST(fused_attention_never_writes_its_scores) {
  const double operand = 1024 * 64 * 2, scores = 8.0 * 1024 * 1024 * 2;
  g_autofree char *fused = program_output(NULL, "dmatile run " PROGRAMS "attention.yaml --format csv");
  g_autofree char *apart =
      program_output(NULL, "dmatile run " PROGRAMS "attention.yaml --set program.mode=sequence --format csv");
  assert_close(last(fused, "read_bytes"), (8 + 2 * 64) * operand);
  assert_close(last(fused, "written_bytes"), 8 * operand);
  assert_close(last(apart, "written_bytes"), 8 * operand + 2 * scores);
  ck_assert_double_lt(last(fused, "makespan_cycles"), last(apart, "makespan_cycles") / 2);
}
END_TEST

// The stages move 2 MiB each way in sequence, and at 0.22 cycles a byte that takes longer than their computation.
static const char STREAMS[] = "platform: {preset: cell, dma: {per_line: 50}}\nstages:\n"
                              "  a: {kernel: {loops: {i: 256, j: 1024}, arrays: {X: {element: 4, read: [i, j]}, T: "
                              "{element: 4, write: [i, j]}}, compute: 1}}\n"
                              "  b: {kernel: {loops: {i: 256, j: 1024}, arrays: {T: {element: 4, read: [i, j]}, Y: "
                              "{element: 4, write: [i, j]}}, compute: 1}}\n";

START_TEST(tune_fuses_what_the_bus_limits_and_run_reproduces_it) {
  g_autoptr(Scratch) folder = scratch_new();
  scratch_write(folder, "s.yaml", STREAMS);
  g_autofree char *tuned = program_output(folder, "dmatile tune s.yaml -o t.yaml --format csv");
  assert_csv_cell(tuned, 0, "program.mode", "fused");
  ck_assert_double_lt(csv_text_number(tuned, 0, "makespan_cycles"), 2 * 1048576 * 0.22);
  g_autofree char *run = program_output(folder, "dmatile run t.yaml --format csv");
  assert_close(last(run, "makespan_cycles"), csv_text_number(tuned, 0, "makespan_cycles"));
  g_autofree char *automatic = program_output(folder, "dmatile run s.yaml --set program.mode=auto --format csv");
  assert_csv_cell(automatic, 2, "program.mode", "fused");
}
END_TEST

START_TEST(tune_divides_the_cores_by_the_work_and_keeps_the_intermediate_on_chip) {
  g_autoptr(Scratch) folder = scratch_new();
  scratch_write(folder, "s.yaml", STREAMS);
  g_autofree char *cores =
      program_output(folder, "dmatile tune s.yaml --set program.mode=pipelined --set stages.a.kernel.compute=300 --set "
                             "stages.b.kernel.compute=100 --format csv");
  assert_csv_cell(cores, 0, "stages.a.schedule.cores", "6");
  assert_csv_cell(cores, 0, "stages.b.schedule.cores", "2");
  g_autofree char *placed = program_output(folder, "dmatile tune s.yaml --set program.mode=pipelined --set "
                                                   "'platform.middle={size: 256KiB, per_byte: 0.02}' --format csv");
  assert_csv_cell(placed, 0, "stages.a.kernel.arrays.T.home", "middle");
  assert_close(csv_text_number(placed, 0, "written_bytes"), 1048576);
}
END_TEST

START_TEST(explain_validate_and_the_timeline_take_a_program) {
  g_autoptr(Scratch) folder = scratch_new();
  g_autofree char *yaml = g_strconcat(STREAMS, "stages.a.schedule.tile.i: 4\nstages.b.schedule.tile.i: 4\n", NULL);
  scratch_write(folder, "s.yaml", yaml);
  g_autofree char *text = program_output(folder, "dmatile explain s.yaml --set program.mode=pipelined");
  assert_contains(text, "With the same tiles, `fused` would take");
  assert_contains(text, "b: One step");
  assert_prints(folder,
                "dmatile validate s.yaml --vary program.mode=sequence,fused,pipelined --format csv | grep -c ,ok,",
                "3\n");
  assert_prints(folder,
                "dmatile run s.yaml --set program.repeat=2 --trace t.json --trace t.svg >/dev/null && "
                "python3 -c \"import json; print(sum(e.get('cat') == 'compute' for e in "
                "json.load(open('t.json'))['traceEvents']))\"",
                "256\n");
}
END_TEST

Suite *programs_suite(void) {
  Suite *suite = suite_create("programs");
  TCase *tests = tcase_create("programs");
  tcase_add_test(tests, jacobi_repeats_its_two_steps);
  tcase_add_test(tests, gauss_seidel_keeps_eight_cores_at_work);
  tcase_add_test(tests, each_mode_wins_somewhere_in_edge_detection);
  tcase_add_test(tests, fused_attention_never_writes_its_scores);
  tcase_add_test(tests, tune_fuses_what_the_bus_limits_and_run_reproduces_it);
  tcase_add_test(tests, tune_divides_the_cores_by_the_work_and_keeps_the_intermediate_on_chip);
  tcase_add_test(tests, explain_validate_and_the_timeline_take_a_program);
  suite_add_tcase(suite, tests);
  return suite;
}
