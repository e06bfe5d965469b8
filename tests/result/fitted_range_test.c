// A run outside the range that its platform was fitted on says so, and any other is silent.
#include "result/fitted_range.h"
#include "support/evaluate.h"
#include "support/program.h"
#include "support/scratch.h"

// Four cores get commands of 1,024 bytes and put commands of 256.
static const char CHIP[] = "platform:\n"
                           "  cores: 8\n"
                           "  scratchpad: {size: 64KiB}\n"
                           "  bus: {per_byte: 0.5}\n"
                           "  fitted: {cores: {least: 2, most: 4}, command: {least: 256, most: 1KiB}}\n"
                           "kernel:\n"
                           "  loops: {i: 8192}\n"
                           "  arrays: {X: {element: 4, read: [i]}, Y: {element: 1, write: [i]}}\n"
                           "  compute: 1\n"
                           "schedule: {cores: 4, tile: {i: 256}}\n";

static const struct {
  const char *sets[2], *name, *text;
} CASES[] = {
    {{"schedule.cores=4"}, NULL, NULL},
    {{"schedule.cores=2"}, NULL, NULL},
    {{"schedule.cores=5"}, "cores", "5 cores (fitted on 2 to 4)"},
    {{"schedule.cores=1"}, "cores", "1 core (fitted on 2 to 4)"},
    // Only three of the cores get a tile.
    {{"schedule.cores=8", "kernel.loops.i=768"}, NULL, NULL},
    {{"schedule.tile.i=512"}, "command size", "gets of 2 KiB a command (fitted on 256 B to 1 KiB)"},
    {{"schedule.tile.i=512", "platform.dma.max_command=1KiB"}, NULL, NULL},
    // The last tile has one element, and so is far below the range, but the mean commands are within it.
    {{"kernel.loops.i=8193", "kernel.arrays.Y.element=2"}, NULL, NULL},
    {{"schedule.tile.i=128", "schedule.cores=8"},
     "cores and command size",
     "8 cores (fitted on 2 to 4); puts of 128 B a command (fitted on 256 B to 1 KiB)"},
    {{"schedule.cores=8", "platform.fitted.cores.most=0"}, NULL, NULL},
    {{"schedule.cores=1", "platform.fitted.cores.most=0"}, "cores", "1 core (fitted on 2 or more)"},
    {{"schedule.cores=8", "platform.fitted.cores.least=0"}, "cores", "8 cores (fitted on up to 4)"},
    {{"schedule.cores=8", "platform.fitted.cores.least=4"}, "cores", "8 cores (fitted on 4)"},
    // The lanes issue no commands.
    {{"schedule.tile.i=16", "schedule.access=direct"}, NULL, NULL},
};

START_TEST(it_names_what_lies_outside) {
  const Scenario scenario = scenario_from_yaml(CHIP, CASES[_i].sets[0], CASES[_i].sets[1]);
  const Result result = evaluate_once(&scenario);
  g_autofree char *text = fitted_range_describe(&scenario, &result);
  ck_assert_pstr_eq(fitted_range_name(result.outside_fit), CASES[_i].name);
  ck_assert_pstr_eq(text, CASES[_i].text);
}
END_TEST

START_TEST(each_report_says_so) {
  static const char *const COMMANDS[] = {"run", "run --analytic", "tune", "explain", "explain --format csv"};
  g_autoptr(Scratch) folder = scratch_new();
  scratch_write(folder, "chip.yaml", CHIP);
  g_autofree char *inside = program_output(folder, "dmatile %s chip.yaml", COMMANDS[_i]);
  g_autofree char *outside = program_output(folder, "dmatile %s chip.yaml --set schedule.cores=8", COMMANDS[_i]);
  ck_assert_ptr_null(strstr(inside, "fitted on"));
  assert_contains(outside, "8 cores (fitted on 2 to 4)");
}
END_TEST

START_TEST(a_sweep_marks_each_row) {
  g_autoptr(Scratch) folder = scratch_new();
  scratch_write(folder, "chip.yaml", CHIP);
  g_autofree char *csv = program_output(folder, "dmatile sweep chip.yaml --vary schedule.cores=4,8");
  assert_csv_cell(csv, 0, "outside_fit", "");
  assert_csv_cell(csv, 1, "outside_fit", "cores");
}
END_TEST

// The rows take 100 cycles a command and half a cycle a byte. The last one's tiles are cut into commands of 512 bytes.
START_TEST(calibrate_writes_the_range_of_its_rows) {
  g_autoptr(Scratch) folder = scratch_new();
  scratch_write(folder, "chip.yaml",
                "platform: {cores: 8, scratchpad: {size: 64KiB}, dma: {max_command: 512}, bus: {per_byte: 0.5},\n"
                "           fitted: {cores: {most: 7}}}\n"
                "kernel: {preset: fetch}\n");
  scratch_write(folder, "m.csv",
                "kernel.loops.i,schedule.tile.i,schedule.cores,measured_cycles\n"
                "32,16,2,164\n96,32,3,292\n512,256,2,1224\n");
  g_autofree char *platform = program_output(folder, "dmatile calibrate m.csv chip.yaml --fit platform.dma.setup -o -");
  assert_contains(platform, "cores: {least: 2, most: 3}");
  assert_contains(platform, "command: {least: 64, most: 512}");
  g_autofree char *kernel = program_output(folder, "dmatile calibrate m.csv chip.yaml --fit kernel.compute -o -");
  assert_contains(kernel, "cores: {most: 7}");
}
END_TEST

Suite *fitted_range_suite(void) {
  TCase *tests = tcase_create("fitted_range");
  tcase_add_loop_test(tests, it_names_what_lies_outside, 0, G_N_ELEMENTS(CASES));
  tcase_add_loop_test(tests, each_report_says_so, 0, 5);
  tcase_add_test(tests, a_sweep_marks_each_row);
  tcase_add_test(tests, calibrate_writes_the_range_of_its_rows);
  Suite *suite = suite_create("fitted_range");
  suite_add_tcase(suite, tests);
  return suite;
}
