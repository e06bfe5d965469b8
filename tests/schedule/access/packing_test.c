#include "support/evaluate.h"
#include "support/program.h"

// Pattern 407 with a group of 8 and a radius of 1. Its box is 10 × 10, and its rows have 3, 4, 5, ..., 5, 4 and 3
// elements, 44 in all. A lane group is a row of work-items, and each element is a transaction of its own.
static const char DIAGONAL[] = "platform:\n"
                               "  {cores: 1, scratchpad: {size: 800, banks: 11}, bus: {per_byte: 1},\n"
                               "   lanes: {count: 8, copy: 0, barrier: 0}}\n"
                               "kernel:\n"
                               "  loops: {ty: 8, tx: 8, k: 1}\n"
                               "  arrays:\n"
                               "    X: {element: 4, read: [tx-1..tx+1, tx-1..tx+1]}\n"
                               "    Y: {element: 4, write: [ty, tx]}\n"
                               "  compute: 0\n"
                               "schedule: {access: staged, tile: {ty: 8, tx: 8}}\n";

#define PACKED "schedule.allocation=min"

START_TEST(packed_rows_take_less_room) {
  ck_assert_int_eq(evaluate_yaml(DIAGONAL).scratchpad_bytes, 400);
  ck_assert_int_eq(evaluate_yaml(DIAGONAL, PACKED, "platform.scratchpad.size=200").scratchpad_bytes, 200);
  assert_cannot_run(ERROR_INFEASIBLE, "need 200 bytes", DIAGONAL, PACKED, "platform.scratchpad.size=199");
  ck_assert_int_eq(evaluate_yaml(DIAGONAL, PACKED, "schedule.row_alignment=8").scratchpad_bytes, 240);
}
END_TEST

START_TEST(a_core_holds_more_packed_tiles) {
  static const char ROOM[] = "platform.lanes={resident_tiles: 8, resident_items: 512}";
  ck_assert_int_eq(evaluate_yaml(DIAGONAL, ROOM, "kernel.loops.ty=64").lanes.resident_tiles, 2);
  ck_assert_int_eq(evaluate_yaml(DIAGONAL, ROOM, "kernel.loops.ty=64", PACKED).lanes.resident_tiles, 4);
}
END_TEST

START_TEST(only_the_packed_rows_are_copied) {
  const Result box = evaluate_yaml(DIAGONAL), packed = evaluate_yaml(DIAGONAL, PACKED);
  ck_assert_int_eq(box.moved_bytes[DIRECTION_GET], 400);
  ck_assert_int_eq(packed.moved_bytes[DIRECTION_GET], 176);
  // The 8 groups cover 10 × 10 in four rounds, and 10 × 5 in two.
  assert_close(box.lanes.events[EVENT_COPY], 32);
  assert_close(packed.lanes.events[EVENT_COPY], 16);
  assert_close(evaluate_yaml(DIAGONAL, PACKED, "platform.lanes.copy=7").simulation.makespan_cycles, 176 + 16 * 7 + 256);
  // A last tile of 3 columns has rows of 3, 4, 5, 4 and 3 elements.
  ck_assert_int_eq(evaluate_yaml(DIAGONAL, PACKED, "kernel.loops.tx=11").moved_bytes[DIRECTION_GET], 176 + 76);
}
END_TEST

START_TEST(the_copy_reads_where_the_elements_lie_off_chip) {
  // The rows cover the words 0-2, 10-13, 20-24, 31-35, 42-46, 53-57, 64-68, 75-79, 86-89 and 97-99. Four of them cross
  // a multiple of 8 words. Each row of work-items writes one such segment.
  const Result result = evaluate_yaml(DIAGONAL, PACKED, "platform.memory.transaction=32");
  assert_close(result.lanes.events[EVENT_TRANSACTION], 14 + 8);
}
END_TEST

START_TEST(banks_conflict_at_the_packed_addresses) {
  // In the box the lanes are 11 words apart, so each of 8 groups takes 8 passes for each of 9 reads. 20 more store.
  assert_close(evaluate_yaml(DIAGONAL).lanes.events[EVENT_PASS], 8 * 9 * 8 + 20);
  // Packed, the diagonal lies at the words 0, 6, 12, 17, 22, 27, 32, 37, 42 and 47, in the banks 0, 6, 1, 6, 0, 5, 10,
  // 4, 9 and 3. Eight in a row take 2, 2 and 1 passes, and each of those is read three times. 10 more store.
  assert_close(evaluate_yaml(DIAGONAL, PACKED).lanes.events[EVENT_PASS], 8 * 3 * (2 + 2 + 1) + 10);
}
END_TEST

START_TEST(a_reduction_moves_over_the_packed_rows) {
  // The same nine reads, with the three rows as a loop. A row of the box then has the same elements.
  const Result result =
      evaluate_yaml(DIAGONAL, PACKED, "kernel.loops.k=3", "kernel.arrays.X.read=[tx+1-k, tx-1..tx+1]");
  ck_assert_int_eq(result.scratchpad_bytes, 200);
  assert_close(result.lanes.events[EVENT_PASS], 8 * 3 * (2 + 2 + 1) + 10);
}
END_TEST

static const struct {
  const char *read;
  int bytes, moved;
} FOOTPRINTS[] = {{"[7-tx, tx]", 8 * 4, 8 * 4},        {"[ty, 2*tx]", 64 * 4, 64 * 4},
                  {"[2*ty, tx]", 15 * 8 * 4, 64 * 4},  {"[3*tx]", 8 * 4, 8 * 4},
                  {"[ty, tx, tx+ty]", 64 * 4, 64 * 4}, {"[[ty-1, tx], [ty, tx-1..tx+1], [ty+1, tx]]", 100 * 4, 96 * 4}};

START_TEST(a_footprint_takes_its_rows_times_the_fullest) {
  g_autofree char *read = g_strconcat("kernel.arrays.X.read=", FOOTPRINTS[_i].read, NULL);
  const Result result = evaluate_yaml(DIAGONAL, PACKED, read);
  ck_assert_int_eq(result.scratchpad_bytes, FOOTPRINTS[_i].bytes);
  ck_assert_int_eq(result.moved_bytes[DIRECTION_GET], FOOTPRINTS[_i].moved);
}
END_TEST

static const char *const UNCHANGED[] = {"scenarios/localmem/transpose.yaml", "scenarios/localmem/convolution.yaml",
                                        "scenarios/localmem/nbody.yaml"};

START_TEST(a_full_box_is_not_changed) {
  g_autofree char *box = program_output(NULL, "dmatile sweep %s", UNCHANGED[_i]);
  g_autofree char *packed = program_output(NULL, "dmatile sweep %s --set " PACKED, UNCHANGED[_i]);
  for (int row = 0; row < 2; row++)
    ck_assert_double_eq(csv_text_number(packed, row, "makespan_cycles"), csv_text_number(box, row, "makespan_cycles"));
}
END_TEST

START_TEST(dma_moves_the_box) {
  const Result result = evaluate_yaml(DIAGONAL, PACKED, "schedule.access=dma", "platform.dma.setup=1");
  ck_assert_int_eq(result.moved_bytes[DIRECTION_GET], 400);
}
END_TEST

START_TEST(a_vast_box_is_refused) {
  assert_cannot_run(ERROR_INFEASIBLE, "packs boxes of at most 16777216 elements", DIAGONAL, PACKED,
                    "kernel.arrays.X.read=[1000*tx, 1000*ty]");
}
END_TEST

// The box of pattern 416 is 37 × 37, which is over 4 KiB. No pattern has more than 37 packed rows of 22 elements.
START_TEST(a_database_can_be_built_with_packed_rows) {
  static const char BUILD[] = "dmatile localmem build --analytic --sizes 64 --set platform.preset=tesla-c1060 "
                              "--set platform.scratchpad.size=4KiB";
  g_auto(Ran) box = program_run(NULL, "%s", BUILD);
  assert_fails(box, 2, "pattern 416");
  g_auto(Ran) packed = program_run(NULL, "%s --set " PACKED, BUILD);
  ck_assert_msg(packed.status == 0, "%s", packed.err);
}
END_TEST

Suite *packing_suite(void) {
  TCase *tests = tcase_create("packing");
  tcase_add_test(tests, packed_rows_take_less_room);
  tcase_add_test(tests, a_core_holds_more_packed_tiles);
  tcase_add_test(tests, only_the_packed_rows_are_copied);
  tcase_add_test(tests, the_copy_reads_where_the_elements_lie_off_chip);
  tcase_add_test(tests, banks_conflict_at_the_packed_addresses);
  tcase_add_test(tests, a_reduction_moves_over_the_packed_rows);
  tcase_add_loop_test(tests, a_footprint_takes_its_rows_times_the_fullest, 0, G_N_ELEMENTS(FOOTPRINTS));
  tcase_add_loop_test(tests, a_full_box_is_not_changed, 0, G_N_ELEMENTS(UNCHANGED));
  tcase_add_test(tests, dma_moves_the_box);
  tcase_add_test(tests, a_vast_box_is_refused);
  tcase_add_test(tests, a_database_can_be_built_with_packed_rows);
  Suite *suite = suite_create("packing");
  suite_add_tcase(suite, tests);
  return suite;
}
