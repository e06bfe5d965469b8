// Runs the examples of every command's --help, beside the user's files that they name.
#include "support/evaluate.h"
#include "support/program.h"
#include "support/scratch.h"

#define DATABASE                                                                                                       \
  "platform,map,size,direct_gb_per_s,local_gb_per_s\n"                                                                 \
  "c2050,110,1024,40,80\nc2050,110,4096,40,80\nc2050,205,4096,100,150\nc2050,302,4096,90,70\n"

static Scratch *folder_with_inputs(void) {
  Scratch *folder = scratch_new();
  scratch_write(folder, "chip.yaml",
                "platform: {preset: cell}\nkernel: {preset: fetch, loops: {i: 4096}}\nschedule: {tile: {i: 64}}");
  // Steps × (400 + 0.22 × cores × 4 × tile), as on the Cell.
  scratch_write(folder, "measured.csv",
                "schedule.cores,schedule.tile.i,measured_cycles\n"
                "1,64,29204\n1,256,10004\n2,64,16404\n4,128,6804\n8,64,6804\n8,256,4404\n");
  scratch_write(folder, "c2050.csv", DATABASE);
  scratch_write(folder, "bandwidths.csv", DATABASE);
  g_free(program_output(
      folder, "sweep='dmatile sweep chip.yaml --vary schedule.cores=4,8 --vary schedule.tile.i=64,128' && "
              "$sweep --shard 1/2 -o shard-1.csv && $sweep --shard 2/2 -o shard-2.csv && $sweep >results.csv"));
  return folder;
}

START_TEST(every_command_has_examples_that_run) {
  g_autofree char *names = program_output(NULL, "dmatile --help | sed -En '1,/^Example/s/^  (\\w+( \\w+)?)  .*/\\1/p'");
  assert_contains(names, "run\n");
  g_autofree char *manual = program_output(NULL, "dmatile --man-page");
  g_auto(GStrv) commands = g_strsplit(g_strchomp(names), "\n", -1);
  for (char **name = commands; *name != NULL; name++) {
    g_autofree char *examples = program_output(NULL, "dmatile %s --help | sed '1,/^Example:/d'", *name);
    g_autofree char *call = g_strconcat("dmatile ", *name, NULL);
    assert_contains(examples, call);
    assert_contains(manual, call);
    // `probes` starts measured.csv, and will not replace it.
    g_autoptr(Scratch) folder = g_str_equal(*name, "probes") ? scratch_new() : folder_with_inputs();
    g_free(program_output(folder, "set -eo pipefail\n%s", examples));
  }
}
END_TEST

START_TEST(help_says_where_an_installed_program_has_the_scenarios) {
  g_autoptr(Scratch) folder = scratch_new();
  g_autofree char *line = program_output(folder, "mkdir -p bin share/dmatile/scenarios; cp " DMATILE_PROGRAM " bin; "
                                                 "bin/dmatile run --help | tail -1 | sed \"s|$(pwd -P)|PREFIX|\"");
  ck_assert_str_eq(line, "  # scenarios/ is PREFIX/share/dmatile/scenarios\n");
}
END_TEST

Suite *help_examples_suite(void) {
  Suite *suite = suite_create("help_examples");
  TCase *cases = tcase_create("help_examples");
  tcase_set_timeout(cases, 600);
  tcase_add_test(cases, every_command_has_examples_that_run);
  tcase_add_test(cases, help_says_where_an_installed_program_has_the_scenarios);
  suite_add_tcase(suite, cases);
  return suite;
}
