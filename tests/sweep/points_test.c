#include "sweep/fixture.h"

START_TEST(axes_make_a_grid_whose_last_runs_fastest) {
  g_autoptr(Scratch) folder = fetch_folder();
  assert_prints(folder,
                "dmatile sweep s.yaml --vary platform.dma.setup=10,20 --vary schedule.tile.i=8..32:x2 | cut -d, -f1-5",
                "platform.dma.setup,schedule.tile.i,status,message,makespan_cycles\n"
                "10,8,ok,,336\n10,16,ok,,296\n10,32,ok,,276\n20,8,ok,,416\n20,16,ok,,336\n20,32,ok,,296\n");
}
END_TEST

START_TEST(vary_replaces_an_axis_of_the_file_and_set_removes_it) {
  g_autoptr(Scratch) folder = scratch_new();
  scratch_write(folder, "s.yaml", FETCH_YAML "sweep: {platform.dma.setup: [10, 20], schedule.tile.i: 8..16:8}\n");
  assert_prints(folder, "dmatile sweep s.yaml --vary platform.dma.setup=30 | cut -d, -f1,2,5",
                "platform.dma.setup,schedule.tile.i,makespan_cycles\n30,8,496\n30,16,376\n");
  assert_prints(folder, "dmatile sweep s.yaml --set platform.dma.setup=30 | cut -d, -f1,4",
                "schedule.tile.i,makespan_cycles\n8,496\n16,376\n");
}
END_TEST

START_TEST(rows_are_crossed_with_axes_and_empty_cells_leave_keys_alone) {
  g_autoptr(Scratch) folder = fetch_folder();
  scratch_write(folder, "p.csv", "Label, Schedule.Tile.i \n=a,8\n,\n\"b\nb\",\n");
  assert_prints(
      folder,
      "dmatile sweep s.yaml --set schedule.tile.i=32 --points p.csv --vary platform.dma.setup=10,20 | cut -d, -f1-6",
      "Label,schedule.tile.i,platform.dma.setup,status,message,makespan_cycles\n"
      "'=a,8,10,ok,,336\n'=a,8,20,ok,,416\n\"b\nb\",,10,ok,,276\n\"b\nb\",,20,ok,,296\n");
}
END_TEST

START_TEST(rows_that_name_their_presets_need_no_scenario) {
  g_autoptr(Scratch) folder = scratch_new();
  scratch_write(folder, "p.csv",
                "platform.preset,kernel.preset,kernel.loops.i,schedule.cores\ncell,fetch,100,1\np2012,fill,100,1\n");
  // One command of 400 bytes: 400 + 0.22 × 400, and 240 + 0.25 × 400.
  assert_prints(folder, "dmatile sweep --points - <p.csv | cut -d, -f7", "makespan_cycles\n488\n340\n");
}
END_TEST

START_TEST(many_rows_keep_their_own_cells_with_any_number_of_workers) {
  g_autoptr(Scratch) folder = fetch_folder();
  assert_prints(
      folder,
      "(echo platform.dma.setup; seq 30000) >p.csv; dmatile sweep s.yaml --points p.csv --analytic -j1 >1.csv;"
      "dmatile sweep s.yaml --points p.csv --analytic -j5 | cmp - 1.csv;"
      "awk -F, '$1 == NR - 1 && $5 == 4 * $1 + 256' 1.csv | wc -l",
      "30000\n");
}
END_TEST

START_TEST(a_result_runs_again_as_points) {
  g_autoptr(Scratch) folder = scratch_new();
  scratch_write(folder, "s.yaml", FETCH_YAML "sweep: {schedule.tile.i: '8,64'}\n");
  scratch_write(folder, "p.csv", "note\n\"=1+1, \"\"é\"\"\"\n");
  assert_prints(
      folder,
      "dmatile sweep s.yaml --points p.csv -o first.csv; dmatile sweep s.yaml --points first.csv | cmp - first.csv;"
      "dmatile run s.yaml --set schedule.tile.i=4 --format csv >run.csv;"
      "dmatile sweep s.yaml --points run.csv | cmp - run.csv",
      "");
}
END_TEST

START_TEST(a_users_column_with_a_results_name_is_kept_under_another) {
  g_autoptr(Scratch) folder = fetch_folder();
  scratch_write(folder, "p.csv", "status,makespan_cycles,schedule.tile.i\ndraft,7,32\n");
  assert_prints(
      folder, "dmatile sweep s.yaml --points p.csv | cut -d, -f1-6",
      "input_status,input_makespan_cycles,schedule.tile.i,status,message,makespan_cycles\ndraft,7,32,ok,,456\n");
}
END_TEST

static const struct {
  const char *points, *arguments, *cause;
} REFUSED[] = {
    {"", "--vary schedule.tile.i", "write KEY=VALUES"},
    {"", "--vary schedule.bufers=1,2", "schedule.buffers"},
    {"", "--vary schedule.tile.q=1,2", "schedule.tile.q"},
    {"", "--vary schedule.buffers=1,2,two", "two"},
    {"", "--vary schedule.buffers=2..1", "--vary: schedule.buffers: in the range"},
    {"", "--vary schedule.buffers=1 --vary schedule.buffers=2", "varied twice"},
    {"", "--vary platform.dma.setup=1..1e6 --vary schedule.buffers=1..2:0.5", "schedule.buffers=1.5"},
    {"", "--vary kernel.loops.i=64,n", "kernel.loops.i=n"},
    {"", "--vary platform.dma.setup=1..1e5 --vary kernel.compute=1..1e5", "the limit is 1,000,000,000"},
    {"", "--vary platform.dma.setup=1..1e18 --vary kernel.compute=1..1e18", "the limit is 1,000,000,000"},
    {"", "-j 0", "-j"},
    {"", "--shard 0/2", "K of --shard"},
    {"", "--shard 3/2", "K of --shard"},
    {"", "--shard 2", "write K/N"},
    {"", "--resume", "-o FILE.csv"},
    {"", "-o s.yaml", "overwrite the input"},
    {"a\n1\n", "--points p.csv -o ./p.csv", "overwrite the input"},
    {"schedule.buffers\n", "--points p.csv", "no point"},
    {"schedule.buffers\n1\n\n2\nmany\n", "--points p.csv", "p.csv:5"},
    {"shedule.buffers\n1\n", "--points p.csv", "schedule.buffers"},
    {"schedule.colour\n1\n", "--points p.csv", "schedule.colour"},
    {"schedule.buffers\n1\n", "--points p.csv --vary schedule.buffers=2", "also a column of p.csv"},
    // Only the last of the four points gives a time with no clock.
    {"platform.clock,n\n1GHz,a\n,b\n", "--points p.csv --vary platform.dma.setup=1,1us", "p.csv:3"},
};

START_TEST(a_malformed_sweep_gives_no_row) {
  g_autoptr(Scratch) folder = fetch_folder();
  g_autofree char *command = g_strconcat("dmatile sweep s.yaml ", REFUSED[_i].arguments, NULL);
  scratch_write(folder, "p.csv", REFUSED[_i].points);
  assert_refused(folder, command, REFUSED[_i].cause);
}
END_TEST

Suite *points_suite(void) {
  Suite *suite = suite_create("points");
  TCase *cases = tcase_create("points");
  tcase_add_test(cases, axes_make_a_grid_whose_last_runs_fastest);
  tcase_add_test(cases, vary_replaces_an_axis_of_the_file_and_set_removes_it);
  tcase_add_test(cases, rows_are_crossed_with_axes_and_empty_cells_leave_keys_alone);
  tcase_add_test(cases, rows_that_name_their_presets_need_no_scenario);
  tcase_add_test(cases, many_rows_keep_their_own_cells_with_any_number_of_workers);
  tcase_add_test(cases, a_result_runs_again_as_points);
  tcase_add_test(cases, a_users_column_with_a_results_name_is_kept_under_another);
  tcase_add_loop_test(cases, a_malformed_sweep_gives_no_row, 0, G_N_ELEMENTS(REFUSED));
  suite_add_tcase(suite, cases);
  return suite;
}
