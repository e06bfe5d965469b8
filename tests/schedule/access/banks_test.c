#include "schedule/access/banks.h"
#include "support/evaluate.h"

static const Platform CUDA1 = {.scratchpad = {.banks = 16, .bank_width = 4, .bank_rule = BANK_RULE_CUDA1},
                               .lanes = {.count = 16}};
static const Platform CUDA2 = {.scratchpad = {.banks = 32, .bank_width = 4, .bank_rule = BANK_RULE_CUDA2},
                               .lanes = {.count = 32}};

// Lane l takes the element at (l / sharing % period) × stride.
static int64_t pattern_passes(const Platform *platform, int64_t element, int64_t stride, int sharing, int period) {
  int64_t addresses[MAX_LANES];
  for (int lane = 0; lane < platform->lanes.count; lane++) addresses[lane] = lane / sharing % period * stride;
  return banks_passes(platform, addresses, (int)platform->lanes.count, element);
}

static int64_t strided_passes(const Platform *platform, int64_t element, int64_t stride) {
  return pattern_passes(platform, element, stride, 1, MAX_LANES);
}

static int64_t word_passes(int64_t banks, int64_t element, int64_t stride) {
  return strided_passes(&(Platform){.scratchpad = {.banks = banks, .bank_width = 4}, .lanes = {.count = 16}}, element,
                        stride);
}

START_TEST(lanes_conflict_on_a_bank) {
  ck_assert_int_eq(word_passes(16, 4, 4), 1);
  ck_assert_int_eq(word_passes(16, 4, 8), 2);   // only the even banks
  ck_assert_int_eq(word_passes(16, 4, 64), 16); // a column of a 16-word row
  ck_assert_int_eq(word_passes(16, 4, 68), 1);  // and of a padded one
  ck_assert_int_eq(word_passes(32, 4, 64), 8);
  ck_assert_int_eq(word_passes(16, 4, 0), 1);  // a broadcast
  ck_assert_int_eq(word_passes(16, 1, 1), 1);  // four lanes to a word
  ck_assert_int_eq(word_passes(16, 16, 0), 4); // four words
  ck_assert_int_eq(word_passes(0, 4, 64), 1);
}
END_TEST

START_TEST(capability_1_broadcasts_one_word_in_a_pass) {
  ck_assert_int_eq(strided_passes(&CUDA1, 4, 0), 1);
  ck_assert_int_eq(strided_passes(&CUDA1, 1, 4), 1);        // a word for each lane
  ck_assert_int_eq(pattern_passes(&CUDA1, 4, 4, 8, 2), 2);  // two words in two banks
  ck_assert_int_eq(pattern_passes(&CUDA1, 4, 64, 4, 4), 4); // four words in one bank
}
END_TEST

START_TEST(capability_2_serves_wide_elements_in_parts_of_a_warp) {
  ck_assert_int_eq(pattern_passes(&CUDA2, 4, 4, 8, 4), 1);       // any number of words are broadcast
  ck_assert_int_eq(strided_passes(&CUDA2, 8, 16), 2 * 2);        // each half spans the banks twice
  ck_assert_int_eq(strided_passes(&CUDA2, 8, 128), 2 * 16);      // a column of 16 doubles a row
  ck_assert_int_eq(strided_passes(&CUDA2, 8, 136), 2);           // and of 17
  ck_assert_int_eq(pattern_passes(&CUDA2, 8, 128, 16, 2), 2);    // one bank, but from different halves
  ck_assert_int_eq(pattern_passes(&CUDA2, 8, 128, 1, 2), 2 * 2); // the same addresses, both in each half
  ck_assert_int_eq(strided_passes(&CUDA2, 16, 0), 4);
  ck_assert_int_eq(strided_passes(&CUDA2, 16, 128), 4 * (8 + 1));
  ck_assert_int_eq(banks_passes_in_line(&CUDA2, 16, 8), 1); // an idle half costs nothing
}
END_TEST

// Neighbouring lanes take neighbouring elements. Each product is requests × phases × the passes of a phase.
static const struct {
  int element, c1060, c2050;
} IN_LINE[] = {{1, 4, 1},  {2, 2, 1},          {4, 1, 1},          {8, 2 * 2, 2},
               {12, 3, 3}, {16, 4 * 4, 4 * 2}, {24, 6 * 2, 3 * 2}, {32, 8 * 8, 2 * 4 * 3}};

static double card_passes(const char *card, int element) {
  g_autofree char *preset = g_strdup_printf("platform.preset=tesla-%s", card);
  g_autofree char *size = g_strdup_printf("kernel.arrays.X.element=%d", element);
  return evaluate_yaml(fault_case("doubles-in-banks"), preset, size).lanes.events[EVENT_PASS];
}

// Each lane group stores its elements, and reads them again.
START_TEST(the_cards_follow_their_rules) {
  assert_close(card_passes("c1060", IN_LINE[_i].element), 1048576.0 / 16 * 2 * IN_LINE[_i].c1060);
  assert_close(card_passes("c2050", IN_LINE[_i].element), 1048576.0 / 32 * 2 * IN_LINE[_i].c2050);
}
END_TEST

Suite *banks_suite(void) {
  TCase *tests = tcase_create("banks");
  tcase_add_test(tests, lanes_conflict_on_a_bank);
  tcase_add_test(tests, capability_1_broadcasts_one_word_in_a_pass);
  tcase_add_test(tests, capability_2_serves_wide_elements_in_parts_of_a_warp);
  tcase_add_loop_test(tests, the_cards_follow_their_rules, 0, G_N_ELEMENTS(IN_LINE));
  Suite *suite = suite_create("banks");
  suite_add_tcase(suite, tests);
  return suite;
}
