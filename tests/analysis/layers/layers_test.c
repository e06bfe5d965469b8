#include "support/evaluate.h"
#include "support/program.h"
#include "support/scratch.h"

#define HEADER "name,h,w,r,s,c,f,stride,batch\n"

// One blocking core with free commands, a byte a cycle on the bus and room for all: no schedule beats moving each
// array once, so a layer takes its bytes + 3 × its multiply-accumulates.
#define PLAIN                                                                                                          \
  "platform: {cores: 1, scratchpad: {size: 1MiB}, bus: {per_byte: 1}}\n"                                               \
  "schedule: {buffers: 1}\n"
#define LAYERS "dmatile layers net.csv plain.yaml --element 2 --mac-cycles 3 --format csv"

static Scratch *folder_with(const char *network) {
  Scratch *folder = scratch_new();
  scratch_write(folder, "plain.yaml", PLAIN);
  scratch_write(folder, "net.csv", network);
  return folder;
}

static void assert_layer(const char *csv, int row, double read, double written, double macs) {
  assert_close(csv_text_number(csv, row, "macs"), macs);
  assert_close(csv_text_number(csv, row, "read_bytes"), 2 * read);
  assert_close(csv_text_number(csv, row, "written_bytes"), 2 * written);
  assert_close(csv_text_number(csv, row, "makespan_cycles"), 2 * (read + written) + 3 * macs);
}

START_TEST(convolutions_become_nests) {
  g_autoptr(Scratch) folder = folder_with(HEADER "plain,5,7,3,3,2,4,2\nx_DP,4,4,3,3,3,1,1\nbatched,3,3,3,3,2,2,1,3\n"
                                                 "plain,5,7,3,3,2,4,2\n");
  g_autofree char *csv = program_output(folder, LAYERS);
  ck_assert_int_eq(csv_text_rows(csv), 5);
  assert_layer(csv, 0, 5 * 7 * 2 + 4 * 9 * 2, 2 * 3 * 4, 2 * 3 * 4 * 9 * 2); // 2 × 3 outputs for each of 4 filters
  assert_layer(csv, 1, 16 * 3 + 9 * 3, 4 * 3, 4 * 3 * 9);                    // 2 × 2 outputs for each channel
  assert_layer(csv, 2, 3 * 18 + 2 * 18, 3 * 2, 3 * 2 * 18);                  // the images share the 2 filters
  assert_layer(csv, 3, 142, 24, 432);
  assert_csv_cell(csv, 4, "layer", "total");
  assert_layer(csv, 4, 142 + 75 + 90 + 142, 24 + 12 + 6 + 24, 432 + 108 + 108 + 432);
}
END_TEST

START_TEST(depthwise_work_and_sums_have_costs_of_their_own) {
  g_autoptr(Scratch) folder = folder_with(HEADER "x_DP,4,4,3,3,3,1,1\nplain,3,3,3,3,2,2,1\n");
  g_autofree char *csv = program_output(folder, LAYERS " --depthwise-cycles 10");
  assert_close(csv_text_number(csv, 0, "makespan_cycles"), 2 * (75 + 12) + 10 * 108);
  assert_layer(csv, 1, 18 + 36, 2, 36);
  g_auto(Ran) ran = program_run(folder, LAYERS " --accumulator 8 --set platform.scratchpad.size=11");
  assert_contains(ran.out, "would do is 12 bytes");
}
END_TEST

START_TEST(products_become_nests) {
  g_autoptr(Scratch) folder = folder_with("Layer,M,N,K,Batch,Sparsity\none,3,5,7\nheads,3,5,7,2,2:4\n");
  g_auto(Ran) ran = program_run(folder, LAYERS);
  ck_assert_int_eq(ran.status, 0);
  assert_layer(ran.out, 0, 21 + 35, 15, 105);
  assert_layer(ran.out, 1, 2 * (21 + 35), 2 * 15, 2 * 105);
  assert_csv_cell(ran.out, 1, "not_modelled", "Sparsity 2:4");
  assert_contains(ran.err, "net.csv:3: not modelled: Sparsity 2:4");
}
END_TEST

START_TEST(groups_padding_and_dilation_become_nests) {
  g_autoptr(Scratch) folder = folder_with("name,h,w,r,s,c,f,stride,groups,padding,dilation,batch\n"
                                          "grouped,4,4,3,3,4,6,1,2,0,1,2\npadded,4,4,3,3,2,3,1,1,1,1,1\n"
                                          "dilated,7,5,3,3,2,3,1,1,0,2x1,1\n");
  g_autofree char *csv = program_output(folder, LAYERS);
  assert_layer(csv, 0, 2 * 16 * 4 + 6 * 9 * 2, 2 * 4 * 6, 2 * 4 * 6 * 9 * 2); // a filter sees 2 of the 4 channels
  assert_layer(csv, 1, 36 * 2 + 3 * 18, 16 * 3, 16 * 3 * 18);                 // the zeros are fetched too
  assert_layer(csv, 2, 35 * 2 + 3 * 18, 9 * 3, 9 * 3 * 18);                   // a span of 5 × 3 leaves 3 × 3
  g_autofree char *list = program_output(folder, "dmatile layers net.csv --list --format csv");
  assert_csv_cell(list, 0, "groups", "2");
  assert_csv_cell(list, 1, "padding_rows", "2");
  assert_csv_cell(list, 2, "dilation_height", "2");
}
END_TEST

static const struct {
  const char *file;
  int written, macs;
} MEANINGS[] = {{"headings-out-of-order", 4 * 16, 4 * 64 * 16},
                {"depthwise-name", 8 * 8 * 16, 8 * 8 * 16 * 9},
                {"depthwise-column", 8 * 8 * 16, 8 * 8 * 16 * 9}};

START_TEST(headings_and_names_decide_the_work) {
  g_autofree char *csv = program_output(NULL,
                                        "dmatile layers tests/cases/faults/%s.csv --element 1 --mac-cycles 0.25 "
                                        "--set platform.preset=cell --set platform.dma.per_line=50 --format csv",
                                        MEANINGS[_i].file);
  assert_close(csv_text_number(csv, 0, "written_bytes"), MEANINGS[_i].written);
  assert_close(csv_text_number(csv, 0, "macs"), MEANINGS[_i].macs);
}
END_TEST

START_TEST(an_unknown_cost_of_lines_is_reported) {
  g_autoptr(Scratch) folder = folder_with("Layer,M,N,K\none,3,5,7\n");
  g_auto(Ran) ran = program_run(folder, LAYERS " --set platform.dma.per_line=unknown --every-event");
  assert_fails(ran, 0, "since platform.dma.per_line is unknown");
  assert_layer(ran.out, 0, 21 + 35, 15, 105); // a whole array is one line
}
END_TEST

START_TEST(a_layer_that_cannot_run_leaves_the_total_incomplete) {
  g_autoptr(Scratch) folder = folder_with(HEADER "wide,2,2,3,3,1,1,1\ngood,1,1,1,1,4,2,1\nstill,2,2,1,1,1,1,0\n"
                                                 "vast,1e9,1e9,1,1,1e9,1,1\n");
  g_auto(Ran) ran = program_run(folder, LAYERS);
  assert_fails(ran, 1, "incomplete: 3 of 4 layers");
  for (int row = 0; row < 5; row++) assert_csv_cell(ran.out, row, "status", row == 1 ? "ok" : "error");
  assert_csv_cell(ran.out, 0, "message", "the filter (3 × 3) is larger than the input (2 × 2)");
  assert_csv_cell(ran.out, 4, "message", "incomplete: 3 of 4 layers could not be run");
  assert_layer(ran.out, 4, 4 + 8, 2, 8);
}
END_TEST

START_TEST(a_bad_size_gives_no_rows) {
  g_autoptr(Scratch) folder = folder_with(HEADER "good,1,1,1,1,4,2,1\nbad,1,B,1,1,1,1,1\n");
  g_auto(Ran) ran = program_run(folder, "%s%s", LAYERS, _i == 0 ? "" : " --list");
  assert_fails(ran, 2, "row 3 (bad), column 3 (w)");
  ck_assert_str_eq(ran.out, "");
}
END_TEST

START_TEST(the_list_needs_no_scenario) {
  g_autoptr(Scratch) folder = folder_with(HEADER "Title\n=first,224,224,7,7,3,64,2\n");
  g_autofree char *csv = program_output(folder, "dmatile layers net.csv --list --format csv");
  ck_assert_int_eq(csv_text_rows(csv), 1);
  assert_contains(csv, "\n'=first,");
  assert_csv_cell(csv, 0, "ofmap_height", "110");
}
END_TEST

START_TEST(the_costs_are_the_users_to_give) {
  g_autoptr(Scratch) folder = folder_with("L,M,N,K\na,1,1,1\n");
  g_auto(Ran) ran = program_run(folder, "dmatile layers net.csv plain.yaml --element 2");
  assert_fails(ran, 2, "--mac-cycles");
}
END_TEST

START_TEST(a_scenarios_own_kernel_is_set_aside) {
  g_autoptr(Scratch) folder = folder_with("L,M,N,K\na,3,5,7\n");
  scratch_write(folder, "plain.yaml", PLAIN "kernel: {preset: fir, loops: {i: 9}, compute: 99}\n");
  g_auto(Ran) ran = program_run(folder, LAYERS " --set schedule.tile.i=2");
  assert_layer(ran.out, 0, 21 + 35, 15, 105);
  assert_contains(ran.err, "ignores kernel");
}
END_TEST

START_TEST(the_number_of_workers_changes_nothing) {
  g_autoptr(Scratch) folder = folder_with("L,M,N,K\na,9,20,7\nb,31,5,11\na,9,20,7\n");
  const char *const command = LAYERS " --set platform.cores=3 --set platform.dma.setup=50";
  g_autofree char *one = program_output(folder, "%s -j 1", command), *two = program_output(folder, "%s -j 2", command);
  ck_assert_str_eq(one, two);
}
END_TEST

START_TEST(a_row_of_sums_is_not_taken_for_a_layer) {
  g_autoptr(Scratch) folder = scratch_new();
  scratch_write(folder, "sums.csv", "Layer,M,N,K\na,8,8,8\nb,4,4,4\nTotal,12,12,12\n");
  scratch_write(folder, "named.csv", "Layer,M,N,K\na,8,8,8\nb,4,4,4\nTotal,16,12,12\n");
  g_auto(Ran) ran = program_run(folder, "dmatile layers sums.csv --list");
  assert_fails(ran, 2, "sums.csv:4: row 4 (Total) holds the sums");
  g_autofree char *listed = program_output(folder, "dmatile layers named.csv --list");
  assert_contains(listed, "Total");
}
END_TEST

Suite *layers_suite(void) {
  Suite *suite = suite_create("layers");
  TCase *cases = tcase_create("command");
  tcase_add_test(cases, convolutions_become_nests);
  tcase_add_test(cases, products_become_nests);
  tcase_add_test(cases, depthwise_work_and_sums_have_costs_of_their_own);
  tcase_add_test(cases, groups_padding_and_dilation_become_nests);
  tcase_add_loop_test(cases, headings_and_names_decide_the_work, 0, G_N_ELEMENTS(MEANINGS));
  tcase_add_test(cases, an_unknown_cost_of_lines_is_reported);
  tcase_add_test(cases, a_layer_that_cannot_run_leaves_the_total_incomplete);
  tcase_add_loop_test(cases, a_bad_size_gives_no_rows, 0, 2);
  tcase_add_test(cases, the_list_needs_no_scenario);
  tcase_add_test(cases, the_costs_are_the_users_to_give);
  tcase_add_test(cases, a_scenarios_own_kernel_is_set_aside);
  tcase_add_test(cases, the_number_of_workers_changes_nothing);
  tcase_add_test(cases, a_row_of_sums_is_not_taken_for_a_layer);
  suite_add_tcase(suite, cases);
  return suite;
}
