#include "support/evaluate.h"
#include "support/program.h"
#include "support/scratch.h"

#define HEADER "map,size,direct_gb_per_s,local_gb_per_s\n"

// Made up to have the four ratios that the deck prints. For 205 and 302 that is (200 + 280) / 2 / min(125, 100).
static const char DECK[] = HEADER "110,2048,50,59\n508,2048,100,96\n205,2048,125,200\n302,2048,100,280\n"
                                  "408,2048,200,366\n";

static const char TWO_CARDS[] = "platform," HEADER "a,108,1024,10,10\na,108,4096,40,160\na,110,1024,1,3\n"
                                "a,110,4096,1,2\na,205,4096,2,1\nb,108,1024,10,5\n";

static Scratch *folder_with(const char *database) {
  Scratch *folder = scratch_new();
  scratch_write(folder, "db.csv", database);
  return folder;
}

#define KERNEL "--set platform.preset=cell --set kernel.compute=1 --set 'kernel.loops={i: 2048, j: 2048"
#define ARRAYS "}' --set 'kernel.arrays={Y: {element: 4, write: [i, j]}, X: {element: 4, read: "

// The deck's table: transpose, SOR, matrix product and convolution.
static const struct {
  const char *maps, *scenario;
  double ms, ratio, predicted_ms;
  const char *verdict;
} PREDICTIONS[] = {
    {"110", KERNEL ARRAYS "[j, i]}}'", 10.63, 1.18, 9.01, "gains"},
    {"508", KERNEL ARRAYS "[[i, j], [i-1, j], [i+1, j], [i, j-1], [i, j+1]]}}'", 14.06, 0.96, 14.64, "loses"},
    {"205,302", KERNEL ", k: 2048}' --set kernel.preset=gemm", 1897.95, 2.40, 790.81, "gains"},
    {"408,401", KERNEL ", r: 7, s: 7" ARRAYS "[i+r, j+s]}, F: {element: 4, read: [r, s]}}'", 145.56, 1.83, 79.54,
     "gains"},
};

START_TEST(the_decks_four_predictions) {
  g_autoptr(Scratch) folder = folder_with(DECK);
  g_autofree char *named = program_output(folder, "dmatile localmem predict db.csv --maps %s --time %gms --format csv",
                                          PREDICTIONS[_i].maps, PREDICTIONS[_i].ms);
  assert_close(csv_text_number(named, 0, "bandwidth_ratio"), PREDICTIONS[_i].ratio);
  ck_assert_double_eq_tol(1e3 * csv_text_number(named, 0, "predicted_seconds"), PREDICTIONS[_i].predicted_ms, 0.01);
  assert_csv_cell(named, 0, "verdict", PREDICTIONS[_i].verdict);
  g_autofree char *recognised = program_output(folder, "dmatile localmem predict db.csv %s --time %gms --format csv",
                                               PREDICTIONS[_i].scenario, PREDICTIONS[_i].ms);
  ck_assert_str_eq(recognised, named);
}
END_TEST

START_TEST(two_patterns_are_weighted_by_their_reads) {
  g_autoptr(Scratch) folder = folder_with(DECK);
  g_autofree char *csv = program_output(folder, "dmatile localmem predict db.csv --maps 110,508 --format csv");
  assert_close(csv_text_number(csv, 0, "bandwidth_ratio"), (1 * 59 + 5 * 96) / 6.0 / 50);
  assert_close(csv_text_number(csv, 0, "direct_seconds"), 2048.0 * 2048 * 4 * 7 / 50e9);
}
END_TEST

START_TEST(an_interpolation_says_so) {
  g_autoptr(Scratch) folder = folder_with(TWO_CARDS);
  g_autofree char *csv =
      program_output(folder, "dmatile localmem predict db.csv --platform A --maps 108 --size 2048 --format csv");
  assert_close(csv_text_number(csv, 0, "bandwidth_ratio"), 40.0 / 20); // √(10 × 160) over √(10 × 40)
  assert_csv_cell(csv, 0, "note", "pattern 108 is interpolated between sizes 1024 and 4096");
}
END_TEST

START_TEST(the_summary_sorts_patterns_by_trend) {
  g_autoptr(Scratch) folder = folder_with(TWO_CARDS);
  g_autofree char *csv = program_output(folder, "dmatile localmem summary db.csv --platform a --format csv");
  ck_assert_str_eq(csv, "verdict,patterns,maps\nalways gains,1,110\nalways loses,1,205\nvaries,1,108\n");
}
END_TEST

START_TEST(databases_are_compared_by_their_gains) {
  // Measured gains 0.5, 1.05, 2, 4 against 2, 0.5, 3, 4: two ranks are swapped, so 1 - 6 × 2 / (4 × 15).
  g_autoptr(Scratch) folder = folder_with(HEADER "107,8,2,1\n108,8,20,21\n109,8,1,2\n110,8,1,4\n112,8,1,9\n");
  scratch_write(folder, "ours.csv", HEADER "107,8,1,2\n108,8,2,1\n109,8,1,3\n110,8,1,4\n110,16,1,1\n");
  g_autofree char *csv = program_output(folder, "dmatile localmem compare ours.csv db.csv --format csv");
  ck_assert_int_eq(csv_text_rows(csv), 1);
  assert_close(csv_text_number(csv, 0, "rank_correlation"), 0.8);
  assert_csv_cell(csv, 0, "clear_verdicts", "3");
  assert_csv_cell(csv, 0, "wrong_maps", "107");
}
END_TEST

static const struct {
  const char *database, *arguments, *message;
} REFUSALS[] = {
    {TWO_CARDS, "--maps 108 --size 1024", "with --platform: a, b"},
    {TWO_CARDS, "--maps 108 --size 1024 --platform c", "no platform `c`"},
    {TWO_CARDS, "--maps 108 --platform a", "--size"},
    {TWO_CARDS, "--maps 109 --size 1024 --platform a", "lacks pattern 109"},
    {TWO_CARDS, "--maps 108 --size 8192 --platform a", "largest size is 4096"},
    {TWO_CARDS, "--maps 205 --size 1024 --platform a", "smallest size is 4096"},
    {DECK, "--maps 110 --platform a", "column `platform`"},
    {DECK, "--maps 111", "`111` is not"},
    {DECK, "--maps 110 --time 10", "with its unit"},
    {DECK, "", "either as a scenario"},
    {DECK, KERNEL "}' --set 'kernel.arrays={X: {element: 4, read: [i-1, j], write: [i, j]}}'",
     "kernel.arrays.X: work-items run at once, which breaks a dependence along the loop i"},
    {HEADER, "--maps 108", "no row"},
    {HEADER "108,8,1,0\n", "--maps 108", "db.csv:2: local_gb_per_s"},
    {HEADER "108,0,1,1\n", "--maps 108", "db.csv:2: size"},
    {HEADER "108,8,1,1\n999,8,1,1\n", "--maps 108", "db.csv:3: map"},
    {HEADER "108,8,1,1\n108,8,1,2\n", "--maps 108", "db.csv:3: pattern 108 at size 8 has a row"},
    {"map,size,direct_gb_per_s\n108,8,1\n", "--maps 108", "local_gb_per_s"},
};

START_TEST(bad_questions_are_refused) {
  g_autoptr(Scratch) folder = folder_with(REFUSALS[_i].database);
  g_auto(Ran) ran = program_run(folder, "dmatile localmem predict db.csv %s", REFUSALS[_i].arguments);
  assert_fails(ran, 2, REFUSALS[_i].message);
}
END_TEST

#define SMALL_CARD                                                                                                     \
  "--set 'platform={clock: 1GHz, cores: 1, scratchpad: {size: 8KiB}, bus: {per_byte: 1}, "                             \
  "lanes: {count: 16, copy: 0, barrier: 0}, memory: {transaction: 64, least_transaction: 32}}'"

START_TEST(a_built_database_has_the_derived_bandwidths) {
  g_autoptr(Scratch) folder = scratch_new();
  g_autofree char *summary = program_output(folder, "dmatile localmem build " SMALL_CARD " --sizes 32,16 -o db.csv");
  assert_contains(summary, "always gains");
  g_autofree char *csv = scratch_read(folder, "db.csv");
  ck_assert(g_str_has_prefix(csv, HEADER));
  ck_assert_int_eq(csv_text_rows(csv), 34 * 2);
  // The transpose counts 8 bytes a work-item. Directly it moves 32 + 4 at 1 GB/s, and staged 4 + 4.
  assert_csv_cell(csv, 7, "map", "110");
  assert_csv_cell(csv, 7, "size", "32");
  assert_close(csv_text_number(csv, 7, "direct_gb_per_s"), 8.0 / 36);
  assert_close(csv_text_number(csv, 7, "local_gb_per_s"), 1);
  // The points that it stands for take the times that it holds.
  g_auto(Ran) ran = program_run(folder, "dmatile localmem points db.csv -o points.csv && dmatile validate "
                                        "points.csv " SMALL_CARD " --max-error 0.001%%");
  ck_assert_msg(ran.status == 0, "%s", ran.err);
}
END_TEST

START_TEST(lanes_that_cannot_copy_use_dma) {
  g_autofree char *csv = program_output(NULL, "dmatile localmem build --sizes 16 --set platform.preset=cell "
                                              "--set platform.clock=1GHz --set platform.dma.per_line=0");
  // One tile of 108: 256 reads of 400 cycles, or a get and a put of 400 each. 1024 bytes take 0.22 each.
  assert_close(csv_text_number(csv, 1, "direct_gb_per_s"), 2048 / (256 * 400 + 225.28));
  assert_close(csv_text_number(csv, 1, "local_gb_per_s"), 2048 / (2 * (400 + 225.28)));
}
END_TEST

START_TEST(a_run_that_never_settles_is_predicted_and_says_so) {
  // Random times never recur, and a row or column has 26³ steps. With 26², the other patterns are simulated.
  g_auto(Ran) ran =
      program_run(NULL, "dmatile localmem build " SMALL_CARD " --sizes 416 --set platform.variation.transfer=1%%");
  assert_fails(ran, 0, "12 of 68 runs had no steady state");
  // 205, staged: a step of 4096 reads copies 1024 bytes, and a tile of 26 steps writes 1024.
  assert_close(csv_text_number(ran.out, 10, "local_gb_per_s"), 1024.0 * 417 / (27 * 1024));
}
END_TEST

static const struct {
  const char *arguments, *message;
} BAD_BUILDS[] = {
    {"--set platform.preset=cell", "platform.clock"},
    {"--set platform.preset=cell --set platform.clock=1GHz --sizes 64", "platform.dma.per_line"},
    {"--set platform.preset=tesla-c2050 --set schedule.tile.tx=8", "the patterns fix this"},
    {"--set platform.preset=tesla-c2050 --set platform.scratchpad.size=1KiB --sizes 64", "pattern 112 at size 64"},
    {"--set platform.preset=tesla-c2050 --sizes 0", "--sizes"},
};

START_TEST(a_refused_build_keeps_the_old_file) {
  g_autoptr(Scratch) folder = folder_with(DECK);
  g_auto(Ran) ran = program_run(folder, "dmatile localmem build %s -o db.csv", BAD_BUILDS[_i].arguments);
  assert_fails(ran, 2, BAD_BUILDS[_i].message);
  g_autofree char *kept = scratch_read(folder, "db.csv");
  ck_assert_str_eq(kept, DECK);
}
END_TEST

START_TEST(points_do_not_replace_their_database) {
  g_autoptr(Scratch) folder = folder_with(DECK);
  g_auto(Ran) ran = program_run(folder, "dmatile localmem points db.csv -o ./db.csv");
  assert_fails(ran, 2, "overwrite the input");
  g_autofree char *kept = scratch_read(folder, "db.csv");
  ck_assert_str_eq(kept, DECK);
}
END_TEST

// The time of a lesson's scenario without local memory, over that with it.
static double lesson_gain(const char *name, const char *sets, double *traffic_ratio) {
  g_autofree char *csv = program_output(NULL, "dmatile sweep scenarios/localmem/%s.yaml %s", name, sets);
  assert_csv_cell(csv, 0, "schedule.access", "direct");
  assert_csv_cell(csv, 1, "schedule.access", "staged");
  *traffic_ratio = csv_text_number(csv, 0, "read_bytes") / csv_text_number(csv, 1, "read_bytes");
  return csv_text_number(csv, 0, "makespan_cycles") / csv_text_number(csv, 1, "makespan_cycles");
}

START_TEST(reuse_does_not_guarantee_a_gain) {
  double traffic_ratio;
  ck_assert_double_lt(lesson_gain("nbody", "", &traffic_ratio), 0.95);
  ck_assert_double_lt(traffic_ratio, 1.5);
  // The older card has no cache.
  ck_assert_double_gt(lesson_gain("nbody", "--set platform.preset=tesla-c1060", &traffic_ratio), 1.1);
}
END_TEST

START_TEST(a_gain_needs_no_reuse) {
  double traffic_ratio;
  ck_assert_double_gt(lesson_gain("transpose", "", &traffic_ratio), 2);
  assert_close(traffic_ratio, 32.0 / 4);
  // A plain copy has as little reuse, and no order to change.
  ck_assert_double_le(lesson_gain("transpose", "--set 'kernel.arrays.X.read=[i, j]'", &traffic_ratio), 1);
}
END_TEST

START_TEST(a_cached_cpu_can_still_gain) {
  double traffic_ratio;
  ck_assert_double_gt(lesson_gain("convolution", "", &traffic_ratio), 1.5);
  ck_assert_double_lt(traffic_ratio, 1.1); // the cache already catches the reuse
  ck_assert_double_lt(lesson_gain("convolution", "--set kernel.params.r=0", &traffic_ratio), 1);
}
END_TEST

START_TEST(explain_says_what_dma_gains) {
  static const char COMMAND[] =
      "dmatile explain <(echo '{platform: {cores: 1, scratchpad: {size: 1KiB}, dma: {setup: 400}, "
      "bus: {per_byte: 0.25}}, kernel: {preset: vop, loops: {i: 160}, compute: 3}, "
      "schedule: {tile: {i: 16}, buffers: 1}}') --format csv";
  g_autofree char *without_direct_access = program_output(NULL, "%s", COMMAND);
  ck_assert_ptr_null(strstr(without_direct_access, "direct"));
  g_autofree char *text = program_output(NULL, "%s --set platform.memory.latency=400", COMMAND);
  // A tile takes 16 × 400 + 48 + 16 directly, and 416 + 48 + 416 by DMA.
  assert_contains(text, "direct_makespan_cycles,64640,");
  assert_contains(text, "DMA is 7.35 times as fast");
}
END_TEST

START_TEST(named_patterns_are_drawn) {
  // On 2 × 2 work-items, 114 reads columns 0 and 1 of the first row, and 1 and 2 of the second.
  g_autofree char *text = program_output(NULL, "dmatile localmem patterns 114 --group 2 | tr -s ' '");
  assert_contains(text, "114 single 4 1 no 24 16 [ty, ty+tx]\n\nmax: 2 x 3 min: 2 x 2\n11. 11\n.11 11\n");
}
END_TEST

Suite *localmem_suite(void) {
  TCase *tests = tcase_create("localmem");
  tcase_add_loop_test(tests, the_decks_four_predictions, 0, G_N_ELEMENTS(PREDICTIONS));
  tcase_add_test(tests, two_patterns_are_weighted_by_their_reads);
  tcase_add_test(tests, an_interpolation_says_so);
  tcase_add_test(tests, the_summary_sorts_patterns_by_trend);
  tcase_add_test(tests, databases_are_compared_by_their_gains);
  tcase_add_loop_test(tests, bad_questions_are_refused, 0, G_N_ELEMENTS(REFUSALS));
  tcase_add_test(tests, a_built_database_has_the_derived_bandwidths);
  tcase_add_test(tests, a_run_that_never_settles_is_predicted_and_says_so);
  tcase_add_test(tests, lanes_that_cannot_copy_use_dma);
  tcase_add_test(tests, points_do_not_replace_their_database);
  tcase_add_loop_test(tests, a_refused_build_keeps_the_old_file, 0, G_N_ELEMENTS(BAD_BUILDS));
  tcase_add_test(tests, reuse_does_not_guarantee_a_gain);
  tcase_add_test(tests, a_gain_needs_no_reuse);
  tcase_add_test(tests, a_cached_cpu_can_still_gain);
  tcase_add_test(tests, explain_says_what_dma_gains);
  tcase_add_test(tests, named_patterns_are_drawn);
  Suite *suite = suite_create("localmem");
  suite_add_tcase(suite, tests);
  return suite;
}
