#include "support/evaluate.h"
#include "support/program.h"
#include "support/scratch.h"

// As derived in tune_test.c, the best tile is 100 and takes 2400 cycles.
static const char STREAM[] =
    "platform: {cores: 1, scratchpad: {size: 4000}, dma: {setup: 100}, bus: {per_byte: 0.25}}\n"
    "kernel: {preset: vop, loops: {i: 1000}, compute: 2}\n"
    "schedule: {buffers: 2}\n";

static Scratch *folder_with(const char *scenario) {
  Scratch *folder = scratch_new();
  scratch_write(folder, "s.yaml", scenario);
  return folder;
}

START_TEST(csv_has_the_winner_first_and_notes_beside_it) {
  g_autoptr(Scratch) folder = folder_with(STREAM);
  g_auto(Ran) ran = program_run(folder, "dmatile tune s.yaml --format csv");
  ck_assert_int_eq(ran.status, 0);
  assert_close(csv_text_number(ran.out, 0, "schedule.tile.i"), 100);
  assert_close(csv_text_number(ran.out, 0, "makespan_cycles"), 2400);
  assert_close(csv_text_number(ran.out, 2, "schedule.tile.i"), 250);
  assert_contains(ran.err, "held fixed: schedule.buffers = 2");
}
END_TEST

START_TEST(the_written_scenario_runs_to_the_same_makespan) {
  g_autoptr(Scratch) folder = folder_with("platform: {preset: p2012, dma: {per_line: 9}, scratchpad: {size: 9000}}\n"
                                          "kernel: {preset: gemm, loops: {i: 37, j: 53, k: 29}, compute: 1}\n");
  g_autofree char *tuned = program_output(folder, "dmatile tune s.yaml --format csv -o t.yaml");
  g_autofree char *again = program_output(folder, "dmatile tune s.yaml --format csv");
  g_autofree char *run = program_output(folder, "dmatile run t.yaml --format csv --every-event");
  g_autofree char *written = scratch_read(folder, "t.yaml");
  ck_assert_str_eq(tuned, again);
  ck_assert_ptr_null(strstr(written, "auto"));
  assert_close(csv_text_number(run, 0, "makespan_cycles"), csv_text_number(tuned, 0, "makespan_cycles"));
}
END_TEST

START_TEST(every_event_gives_the_same_answers) {
  g_autoptr(Scratch) folder = folder_with(STREAM);
  g_autofree char *csv = program_output(folder, "dmatile tune s.yaml --format csv --every-event");
  assert_close(csv_text_number(csv, 0, "makespan_cycles"), 2400);
  g_autofree char *text = program_output(folder, "dmatile explain s.yaml --set schedule.tile.i=100 --every-event");
  assert_contains(text, "It takes 2,400 cycles");
}
END_TEST

START_TEST(the_scenario_is_not_overwritten) {
  g_autoptr(Scratch) folder = folder_with(STREAM);
  g_auto(Ran) ran = program_run(folder, "dmatile tune s.yaml -o ./s.yaml");
  g_autofree char *kept = scratch_read(folder, "s.yaml");
  assert_fails(ran, 2, "overwrite the input");
  ck_assert_str_eq(kept, STREAM);
}
END_TEST

// With a setup of 50, the computation regime starts at 50: 2 × 100 + 2000.
START_TEST(auto_tunes_a_run_and_each_point_of_a_sweep) {
  g_autoptr(Scratch) folder = folder_with(STREAM);
  g_autofree char *run = program_output(folder, "dmatile run s.yaml --set schedule.tile.i=auto --format csv");
  assert_close(csv_text_number(run, 0, "schedule.tile.i"), 100);
  g_autofree char *sweep =
      program_output(folder, "dmatile sweep s.yaml --set schedule.tile.i=auto --vary platform.dma.setup=50,100");
  assert_close(csv_text_number(sweep, 0, "makespan_cycles"), 2200);
  assert_close(csv_text_number(sweep, 1, "makespan_cycles"), 2400);
}
END_TEST

// In lockstep the bus idles during every setup, so the largest tile wins by paying fewest. Apart, the cores hide each
// other's setups, and that tile's long first and last transfers cost more than they save.
START_TEST(a_tile_that_is_better_with_spread_starts_is_shown) {
  g_autoptr(Scratch) folder =
      folder_with("platform: {cores: 8, scratchpad: {size: 16KiB}, dma: {setup: 4000}, bus: {per_byte: 0.25}}\n"
                  "kernel: {preset: vop, loops: {i: 32768}, compute: 6}\nschedule: {cores: 8, buffers: 2}\n");
  g_autofree char *csv = program_output(folder, "dmatile tune s.yaml --format csv");
  g_autofree char *second = csv_text_cell(csv, 1, "candidate"), *text = program_output(folder, "dmatile tune s.yaml");
  ck_assert_str_eq(second, "best_spread");
  ck_assert_double_lt(1.01 * csv_text_number(csv, 1, "spread_makespan_cycles"),
                      csv_text_number(csv, 0, "spread_makespan_cycles"));
  assert_contains(text, "Spread starts");
}
END_TEST

// The thesis's tile has millions of steps, on 1,024 cores that are out of step.
START_TEST(a_baseline_that_is_too_long_to_simulate_is_marked) {
  g_autoptr(Scratch) folder =
      folder_with("platform: {preset: p2012, clusters: 64, dma: {per_line: 20}}\n"
                  "kernel: {preset: stencil, params: {k: 8}, loops: {i: 65536, j: 65536}, compute: 2000}\n");
  g_autofree char *text = program_output(folder, "dmatile tune s.yaml");
  assert_contains(text, "(simulated)");
  ck_assert_msg(g_regex_match_simple("optimum.*KiB +~", text, 0, 0), "%s", text);
}
END_TEST

// The Pareto front of this kernel takes several seconds.
START_TEST(ctrl_c_prints_the_best_so_far) {
  g_autoptr(Scratch) folder = folder_with("platform: {preset: cell, dma: {per_line: 50}, host: {launch: 77}}\n"
                                          "kernel: {preset: gemm, loops: {i: 999, j: 997, k: 991}, compute: 0.1}\n");
  g_auto(Ran) ran =
      program_run(folder, "timeout --preserve-status -s INT 1.5 dmatile tune s.yaml --pareto --format csv");
  assert_fails(ran, 1, "best schedule so far");
  ck_assert_double_ge(csv_text_number(ran.out, 0, "makespan_cycles"), 999 * 997 * 991 * 0.1 / 8);
}
END_TEST

START_TEST(a_long_search_shows_progress_on_a_terminal) {
  g_autoptr(Scratch) folder = folder_with("platform: {preset: cell, dma: {per_line: 50}, host: {launch: 77}}\n"
                                          "kernel: {preset: gemm, loops: {i: 999, j: 997, k: 991}, compute: 0.1}\n");
  g_autofree char *line =
      program_output(folder, "coproc { TERM=xterm exec script -qc 'dmatile tune s.yaml --effort 100' /dev/null; }; "
                             "head -c 60 <&${COPROC[0]}; kill $COPROC_PID");
  assert_contains(line, "schedules predicted");
}
END_TEST

Suite *tune_command_suite(void) {
  Suite *suite = suite_create("tune_command");
  TCase *cases = tcase_create("command");
  tcase_add_test(cases, csv_has_the_winner_first_and_notes_beside_it);
  tcase_add_test(cases, the_written_scenario_runs_to_the_same_makespan);
  tcase_add_test(cases, every_event_gives_the_same_answers);
  tcase_add_test(cases, the_scenario_is_not_overwritten);
  tcase_add_test(cases, auto_tunes_a_run_and_each_point_of_a_sweep);
  tcase_add_test(cases, a_tile_that_is_better_with_spread_starts_is_shown);
  tcase_add_test(cases, a_baseline_that_is_too_long_to_simulate_is_marked);
  tcase_add_test(cases, ctrl_c_prints_the_best_so_far);
  tcase_add_test(cases, a_long_search_shows_progress_on_a_terminal);
  suite_add_tcase(suite, cases);
  return suite;
}
