// Gathers, scatters and redistributions on the machine.
#include "scenario/keys.h"
#include "scenario/write.h"
#include "support/evaluate.h"
#include "support/scratch.h"

#define PLATFORM "platform: {cores: 2, scratchpad: {size: 1MiB}, dma: {setup: 10}, bus: {per_byte: 1}}\n"

// Each of two senders has one step of 8 pairs, in two messages of two blocks. A message is four triples: its start,
// (1,1,1), (3,1,1) and (1,1,1), so its table has three rows. The cores run in lockstep, and a byte takes 2 cycles. With
// R bytes of relation and D cycles of decoding at each end, three gets and a put take 4·10 + 2·(2R + 2·64) + 2D.
static const char ROWS_TO_COLUMNS[] =
    PLATFORM "kernel: {redistribution: {size: 4, processors: 2, from: 'BLOCK,*', to: '*,BLOCK'}, compute: 0}\n"
             "schedule: {tile: {sender: 1}}";

static const struct {
  const char *encoding, *change;
  double cycles;
  int64_t read_bytes;
} DERIVED[] = {
    {"schedule.encoding=aapair", NULL, 840, 640},                                 // R = 8·16, D = 8·2
    {"schedule.encoding=aablk", NULL, 712, 512},                                  // R = 4·24, D = 4·4
    {"schedule.encoding=dmrle", NULL, 1128, 896},                                 // R = 8·24, D = 8·4
    {"schedule.encoding=dmrlec", NULL, 720, 424},                                 // R = 3·24 + 8·2/8, D = 8·8
    {"schedule.encoding=dmrlec", "platform.decoder.plateau=6", 624, 424},         // D = 64 - 6·8
    {"schedule.encoding=dmrlec", "platform.decoder.plateau=9", 592, 424},         // D = 0
    {"schedule.encoding=dmrlec", "platform.decoder.per_instruction=2", 848, 424}, // D = 128
    {"schedule.encoding=dmrlec", "platform.decoder.dmrlec=1", 608, 424},          // D = 8
    {"schedule.encoding=dmrlec", "platform.dma.max_command=40", 760, 424},        // each transfer is two commands
    // The source is four runs of 16 bytes, padded to 128 in all; the destination is two of 32; R is padded to 96.
    {"schedule.encoding=dmrlec", "platform.dma.alignment=32", 40 + 2 * (2 * 96 + 128 + 64) + 128, 640},
    {"schedule.encoding=commands", NULL, 8 * (10 + 2 * 16), 128}, // four gets and four puts of 16 bytes
    {"schedule.encoding=commands", "platform.dma.max_command=8", 16 * (10 + 2 * 8), 128},
};

START_TEST(a_redistribution_takes_what_was_derived) {
  const Result result = evaluate_yaml(ROWS_TO_COLUMNS, DERIVED[_i].encoding, DERIVED[_i].change);
  assert_close(result.simulation.makespan_cycles, DERIVED[_i].cycles);
  assert_close(result.predicted_cycles, DERIVED[_i].cycles);
  ck_assert_int_eq(result.moved_bytes[DIRECTION_GET], DERIVED[_i].read_bytes);
}
END_TEST

START_TEST(a_sender_with_less_to_send_stops_early) {
  // BLOCK gives the senders 3 and 2 of 5 elements, and CYCLIC makes each a command of 8 bytes. In tiles of two, both
  // cores get two (2·26) and put two. During those puts the first core alone gets its third; its put takes 10 + 8.
  const Result result =
      evaluate_yaml(PLATFORM "kernel: {redistribution: {size: 5, processors: 2, from: BLOCK, to: CYCLIC}, compute: 0}\n"
                             "schedule: {tile: {sender: 1, pair: 2}, encoding: commands}");
  assert_close(result.simulation.makespan_cycles, 4 * 26 + 18);
  ck_assert_int_eq(result.moved_bytes[DIRECTION_PUT], 5 * 8);
}
END_TEST

START_TEST(only_pairs_that_exist_are_computed_on) {
  // The second of two senders has all three pairs, so it alone runs: a get of 10 + 24, 3·100, and a put of 10 + 24.
  g_autoptr(Scratch) folder = scratch_new();
  scratch_write(folder, "pairs.csv", "sender,source,destination\n1,0,0\n1,1,1\n1,2,2\n");
  g_autofree char *pairs = g_strdup_printf("kernel.redistribution.pairs=%s/pairs.csv", folder);
  const Result result =
      evaluate_yaml(PLATFORM "kernel: {compute: 100}\nschedule: {tile: {sender: 1}, encoding: commands}", pairs);
  assert_close(result.simulation.makespan_cycles, 34 + 300 + 34);
  ck_assert_int_eq(result.iterations, 3);
  ck_assert_double_eq_tol(result.predicted_cycles, 368, 36.8);
}
END_TEST

START_TEST(shortcuts_and_bounds_hold_for_random_redistributions) {
  static const char *const FORMATS[] = {"*", "BLOCK", "CYCLIC", "CYCLIC(3)"};
  static const char *const ENCODINGS[] = {"aapair", "aablk", "dmrle", "dmrlec", "commands"};
  g_autoptr(GRand) random = g_rand_new_with_seed(_i);
#define PICK(list) (list)[g_rand_int_range(random, 0, G_N_ELEMENTS(list))]
  const int side = _i % 2 ? 32 : g_rand_int_range(random, 5, 40),
            processors = _i % 2 ? 4 : g_rand_int_range(random, 1, 7);
  const char *formats[4];
  for (int i = 0; i < 4; i++) formats[i] = PICK(FORMATS);
  const char *encoding = PICK(ENCODINGS);
  g_autofree char *yaml = g_strdup_printf(
      PLATFORM "kernel: {redistribution: {size: %d, processors: %d, from: '%s,%s', to: '%s,%s', transpose: %s}, "
               "compute: 0}\nschedule: {tile: {sender: 1, pair: %d}, encoding: %s}",
      side, processors, formats[0], formats[1], formats[2], formats[3], _i % 3 ? "false" : "true", _i % 4 < 2 ? 16 : 11,
      encoding);
  const Result result = evaluate_yaml(yaml);
  ck_assert_int_eq(result.moved_bytes[DIRECTION_PUT], side * side * 8);
  ck_assert_double_le(result.bound_cycles, result.simulation.makespan_cycles * (1 + 1e-9));
}
END_TEST

START_TEST(equal_tiles_are_folded_and_skipped) {
  Scenario scenario;
  ck_assert(scenario_load_file(&scenario, "scenarios/relations/rows-to-columns-1024.yaml", NULL, NULL));
  const Result result = evaluate_once(&scenario);
  ck_assert_int_lt(result.simulation.simulated_steps, result.steps / 10);
}
END_TEST

static char *kernel_with(const Scratch *folder, const char *pairs, const char *kernel) {
  scratch_write(folder, "pairs.csv", pairs);
  g_autofree char *yaml = g_strconcat(PLATFORM "kernel: {compute: 0, ", kernel, "}\n", NULL);
  scratch_write(folder, "kernel.yaml", yaml);
  return scratch_path(folder, "kernel.yaml");
}

static Scenario load(const char *path, const char *const *sets) {
  Scenario scenario;
  GError *error = NULL;
  ck_assert_msg(scenario_load_file(&scenario, path, sets, &error), "%s", error->message);
  return scenario;
}

START_TEST(a_scatter_fetches_its_relation_and_puts_its_data) {
  // The tiles hold one block and two, so one core gets 24 and 48 bytes of AABLK, and puts 8 bytes twice after decoding
  // for 4 and 8 cycles. The second get ends at 34 + 58, after the first put, and the second put takes 10 + 8 + 8.
  g_autoptr(Scratch) folder = scratch_new();
  g_autofree char *path = kernel_with(folder, "source,destination\n3,0\n0,70\n1,71\n2,9\n",
                                      "loops: {i: 4}, arrays: {Y: {element: 4, write: [i], scatter: pairs.csv}}");
  const Scenario scenario = load(path, (const char *[]){"schedule={cores: 1, tile: {i: 2}, encoding: aablk}", NULL});
  const Result result = evaluate_both_ways(&scenario);
  assert_close(result.simulation.makespan_cycles, 34 + 58 + 26);
  ck_assert_int_eq(result.scratchpad_bytes, 2 * (48 + 8));
}
END_TEST

enum { ROWS = 9, COLUMNS = 14 };

START_TEST(a_gather_has_a_command_for_each_run_of_a_tile) {
  g_autoptr(GRand) random = g_rand_new_with_seed(_i);
  g_autoptr(GString) pairs = g_string_new("source,destination\n");
  int sources[ROWS * COLUMNS];
  for (int n = 0; n < ROWS * COLUMNS; n++) {
    sources[n] = n > 0 && g_rand_int_range(random, 0, 4) ? sources[n - 1] + 1 : g_rand_int_range(random, 0, 5000);
    g_string_append_printf(pairs, "%d,%d\n", sources[n], n);
  }
  const int height = g_rand_int_range(random, 1, ROWS), width = _i % 3 ? g_rand_int_range(random, 1, 12) : COLUMNS - 2;
  int64_t runs = 0, elements = 0;
  for (int top = 0; top < ROWS; top += height)
    for (int left = 0; left < COLUMNS - 2; left += width)
      for (int i = top, previous = -2; i < MIN(top + height, ROWS); i++)
        for (int j = left; j < MIN(left + width + 2, COLUMNS); previous = i * COLUMNS + j++, elements++)
          runs += i * COLUMNS + j != previous + 1 || sources[previous + 1] != sources[previous] + 1;
  g_autoptr(Scratch) folder = scratch_new();
  g_autofree char *path = kernel_with(
      folder, pairs->str, "loops: {i: 9, j: 12}, arrays: {X: {element: 4, read: [i+5, j-1..j+1], gather: pairs.csv}}");
  g_autofree char *schedule = g_strdup_printf("schedule={tile: {i: %d, j: %d}, encoding: commands}", height, width);
  const Scenario scenario = load(path, (const char *[]){schedule, NULL});
  const Result result = evaluate_both_ways(&scenario);
  ck_assert_int_eq(result.arrays[1].commands, runs);
  ck_assert_int_eq(result.moved_bytes[DIRECTION_GET], 4 * elements);
}
END_TEST

static const struct {
  const char *pairs, *array, *message;
} REFUSED[] = {
    {"5,0\n5,3\n7,1\n", "read: [i], gather: pairs.csv", "pairs.csv:3: destination 3 is out of range (0 to 2)"},
    {"5,0\n7,2\n", "read: [i], gather: pairs.csv", "no pair has the destination 1"},
    {"0,4\n1,4\n2,5\n", "write: [i], scatter: pairs.csv",
     "pairs.csv:3: destination 4 is written twice, first in row 2"},
    {"0,4\n1,5\n0,6\n", "write: [i], scatter: pairs.csv", "pairs.csv:4: source 0 is in row 2 too"},
    {"0,0\n", "read: [i], scatter: pairs.csv", "kernel.arrays.X.scatter: the kernel writes no array 'X'"},
    {"0,0\n", "read: [i], gather: absent.csv", "absent.csv"},
};

START_TEST(a_route_that_does_not_match_its_array_is_refused) {
  g_autoptr(Scratch) folder = scratch_new();
  g_autofree char *pairs = g_strconcat("source,destination\n", REFUSED[_i].pairs, NULL);
  g_autofree char *kernel = g_strdup_printf("loops: {i: 3}, arrays: {X: {element: 4, %s}}", REFUSED[_i].array);
  g_autofree char *path = kernel_with(folder, pairs, kernel);
  g_autoptr(GError) error = NULL;
  Scenario scenario;
  double cycles;
  ck_assert(!scenario_load_file(&scenario, path, NULL, &error) || !result_predict(&scenario, &cycles, &error));
  ck_assert_int_eq(error->code, ERROR_INPUT);
  assert_contains(error->message, REFUSED[_i].message);
}
END_TEST

START_TEST(a_written_scenario_reads_back) {
  g_autoptr(Scratch) folder = scratch_new();
  g_autofree char *path = kernel_with(
      folder, "source,destination\n1,0\n0,1\n",
      _i ? "redistribution: {size: 6x4, grid: 2x1, from: 'BLOCK,BLOCK', to: '*,CYCLIC', transpose: true, element: 4}"
         : "loops: {i: 2}, arrays: {X: {element: 4, read: [i], write: [i], gather: pairs.csv, scatter: pairs.csv}}");
  const Scenario scenario = load(path, NULL);
  g_autofree char *yaml = scenario_to_yaml(&scenario, NULL);
  assert_close(evaluate_yaml(yaml).simulation.makespan_cycles,
               evaluate_both_ways(&scenario).simulation.makespan_cycles);
}
END_TEST

Suite *routed_suite(void) {
  Suite *suite = suite_create("routed");
  TCase *tests = tcase_create("routed");
  tcase_add_loop_test(tests, a_redistribution_takes_what_was_derived, 0, G_N_ELEMENTS(DERIVED));
  tcase_add_test(tests, a_sender_with_less_to_send_stops_early);
  tcase_add_loop_test(tests, shortcuts_and_bounds_hold_for_random_redistributions, 0, 60);
  tcase_add_test(tests, only_pairs_that_exist_are_computed_on);
  tcase_add_test(tests, equal_tiles_are_folded_and_skipped);
  tcase_add_test(tests, a_scatter_fetches_its_relation_and_puts_its_data);
  tcase_add_loop_test(tests, a_gather_has_a_command_for_each_run_of_a_tile, 0, 12);
  tcase_add_loop_test(tests, a_route_that_does_not_match_its_array_is_refused, 0, G_N_ELEMENTS(REFUSED));
  tcase_add_loop_test(tests, a_written_scenario_reads_back, 0, 2);
  suite_add_tcase(suite, tests);
  return suite;
}
