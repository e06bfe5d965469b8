// Address relations, through the public header.
#include "library/fixture.h"

G_DEFINE_AUTOPTR_CLEANUP_FUNC(dmatile_inspector, dmatile_inspector_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(dmatile_layout, dmatile_layout_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(dmatile_relation, dmatile_relation_free)

static void list_pairs(dmatile_pairs pairs, void *text) {
  for (int64_t p = 0; p < pairs.count; p++)
    g_string_append_printf(text, "%d>%d ", (int)(pairs.source + p * pairs.source_step),
                           (int)(pairs.destination + p * pairs.destination_step));
}

// The pairs make 2 contiguous blocks. Their triples are the first pair, (1, 1) twice, (3, -4) and (1, 1) once, which
// all differ, so DMRLEC adds to its table a byte for 4 indices of 2 bits.
static const int64_t ENTRIES[] = {5, 2, 4, 4}, BYTES[] = {5 * 16, 2 * 24, 4 * 24, 4 * 24 + 1};

START_TEST(added_pairs_are_encoded_and_replayed) {
  g_autoptr(dmatile_inspector) inspector = dmatile_inspector_new(_i, 1, NULL);
  ck_assert(dmatile_inspector_add(inspector, (dmatile_pairs){0, 2, 1, 1, 3}, NULL));
  ck_assert(dmatile_inspector_add(inspector, (dmatile_pairs){5, 0, 1, 1, 2}, NULL));
  g_autoptr(dmatile_relation) relation = dmatile_inspector_finish(inspector, NULL);
  ck_assert_int_eq(dmatile_relation_pairs(relation), 5);
  ck_assert_int_eq(dmatile_relation_entries(relation), ENTRIES[_i]);
  ck_assert_int_eq(dmatile_relation_bytes(relation), BYTES[_i]);
  g_autoptr(GString) pairs = g_string_new(NULL);
  dmatile_relation_walk(relation, list_pairs, pairs);
  ck_assert_str_eq(pairs->str, "0>2 1>3 2>4 5>0 6>1 ");

  char message[6] = "", received[6] = "", copied[6] = "";
  dmatile_relation_assemble(relation, "abcdefg", message);
  dmatile_relation_disassemble(relation, message, received);
  dmatile_relation_copy(relation, "abcdefg", copied);
  ck_assert_str_eq(message, "abcfg");
  ck_assert_str_eq(received, "fgabc");
  ck_assert_str_eq(copied, "fgabc");

  g_autoptr(dmatile_relation) next = dmatile_inspector_finish(inspector, NULL);
  ck_assert_int_eq(dmatile_relation_pairs(next), 0);
}
END_TEST

// A has the rows abcd and efgh, one on each processor. Its transpose has the rows ae, bf, cg and dh, dealt in turn.
START_TEST(a_distributed_array_is_transposed) {
  g_autoptr(dmatile_layout) from = dmatile_layout_new("BLOCK,*", 2, (int64_t[]){2, 4}, 2, 0, NULL, NULL);
  g_autoptr(dmatile_layout) to = dmatile_layout_new("CYCLIC,*", 2, (int64_t[]){4, 2}, 2, 0, NULL, NULL);
  const char *const sources[] = {"abcd", "efgh"}, *const expected[] = {"aecg", "bfdh"};
  dmatile_relation *relations[2][2];
  char messages[2][2][2];
  for (int s = 0; s < 2; s++) {
    for (int r = 0; r < 2; r++) relations[s][r] = dmatile_relation_from_layouts(from, to, true, s, r, _i, 1, NULL);
    dmatile_relation_assemble_all((const dmatile_relation *[]){relations[s][0], relations[s][1]}, 2, sources[s],
                                  (void *[]){messages[s][0], messages[s][1]});
  }
  for (int r = 0; r < 2; r++) {
    char destination[5] = "";
    dmatile_relation_disassemble_all((const dmatile_relation *[]){relations[0][r], relations[1][r]}, 2,
                                     (void *[]){messages[0][r], messages[1][r]}, destination);
    ck_assert_str_eq(destination, expected[r]);
    for (int s = 0; s < 2; s++) dmatile_relation_free(relations[s][r]);
  }
}
END_TEST

// On a grid of 2 by 3, the 5 rows go in blocks of 3 and the 7 columns in blocks of 3.
START_TEST(a_layout_gives_its_local_arrays) {
  g_autoptr(dmatile_layout) layout =
      dmatile_layout_new("BLOCK,BLOCK", 2, (int64_t[]){5, 7}, 6, 2, (int64_t[]){2, 3}, NULL);
  int64_t extents[2];
  ck_assert_int_eq(dmatile_layout_elements(layout, 0, NULL), 3 * 3);
  ck_assert_int_eq(dmatile_layout_elements(layout, 5, extents), 2 * 1);
  ck_assert(extents[0] == 2 && extents[1] == 1);
  ck_assert_int_eq(dmatile_layout_elements(layout, 6, NULL), 0);
  ck_assert_int_eq(dmatile_layout_elements(layout, -1, NULL), 0);
}
END_TEST

#define assert_refused(call, part) assert_error(!(call), error, DMATILE_ERROR_INPUT, part)

START_TEST(bad_arguments_are_refused) {
  dmatile_error *error = NULL;
  const int64_t extents[] = {2, 4};
  assert_refused(dmatile_layout_new("BLOK,*", 2, extents, 2, 0, NULL, &error), "expected BLOCK");
  assert_refused(dmatile_layout_new("BLOCK,*", 1, extents, 2, 0, NULL, &error), "dimensions");
  assert_refused(dmatile_layout_new("BLOCK,*", 8, extents, 2, 0, NULL, &error), "up to 7");
  assert_refused(dmatile_layout_new("BLOCK,*", 2, NULL, 2, 0, NULL, &error), "`extents`");
  assert_refused(dmatile_layout_new("BLOCK,*", 2, extents, 0, 0, NULL, &error), "processors");

  g_autoptr(dmatile_layout) layout = dmatile_layout_new("BLOCK,*", 2, extents, 2, 0, NULL, NULL);
  const dmatile_encoding encoding = DMATILE_ENCODING_DMRLEC;
  assert_refused(dmatile_relation_from_layouts(layout, layout, true, 0, 0, encoding, 1, &error), "shape");
  assert_refused(dmatile_relation_from_layouts(layout, layout, false, -1, 0, encoding, 1, &error), "from 0");
  assert_refused(dmatile_inspector_new(encoding, 0, &error), "element");
  assert_refused(dmatile_inspector_new(encoding + 1, 1, &error), "encoding");

  g_autoptr(dmatile_inspector) inspector = dmatile_inspector_new(encoding, 1, NULL);
  assert_refused(dmatile_inspector_add(inspector, (dmatile_pairs){1, 0, -1, 1, 3}, &error), "address");
  assert_refused(dmatile_inspector_add(inspector, (dmatile_pairs){0, 0, 1, INT64_MAX, 3}, &error), "address");
  assert_refused(dmatile_inspector_add(inspector, (dmatile_pairs){.count = -1}, &error), "count");
}
END_TEST

Suite *library_relation_suite(void) {
  Suite *suite = suite_create("library_relation");
  TCase *tests = tcase_create("library_relation");
  tcase_add_loop_test(tests, added_pairs_are_encoded_and_replayed, 0, DMATILE_ENCODING_DMRLEC + 1);
  tcase_add_loop_test(tests, a_distributed_array_is_transposed, 0, DMATILE_ENCODING_DMRLEC + 1);
  tcase_add_test(tests, a_layout_gives_its_local_arrays);
  tcase_add_test(tests, bad_arguments_are_refused);
  suite_add_tcase(suite, tests);
  return suite;
}
