#include "schedule/access/cache.h"
#include "schedule/access/lanes.h"

#include <check.h>
#include <glib.h>

static const LaneMemory HALVING = {.transaction = 128, .least_transaction = 32};

static Addresses strided(int lanes, int64_t stride) {
  Addresses addresses = {0};
  for (int lane = lanes - 1; lane >= 0; lane--) addresses_add(&addresses, lane * stride);
  return addresses;
}

// As "address+bytes", with spaces between.
static void assert_merges(const LaneMemory *memory, Addresses addresses, int64_t shift, int64_t element,
                          const char *expected) {
  g_autoptr(GString) text = g_string_new(NULL);
  Merger merger = {.memory = memory, .addresses = &addresses, .shift = shift, .element = element};
  for (Transaction next; merger_next(&merger, &next);)
    g_string_append_printf(text, "%s%d+%d", text->len > 0 ? " " : "", (int)next.address, (int)next.bytes);
  ck_assert_str_eq(text->str, expected);
}

START_TEST(neighbouring_lanes_share_a_transaction) {
  assert_merges(&HALVING, strided(16, 4), 64, 4, "64+64");        // bytes 64..127 fill the upper half
  assert_merges(&HALVING, strided(16, 4), 4, 4, "0+128");         // 4..67 lie in both halves
  assert_merges(&HALVING, strided(16, 4), 68, 4, "64+64 128+32"); // 68..127, and 128..131
  assert_merges(&HALVING, strided(16, 0), 40, 4, "32+32");        // all read one word
  assert_merges(&HALVING, strided(3, 4096), 0, 4, "0+32 4096+32 8192+32");
  assert_merges(&(LaneMemory){.transaction = 128}, strided(16, 4), 68, 4, "0+128 128+128");
  assert_merges(&(LaneMemory){0}, strided(2, 12), 5, 12, "5+12 17+12");
}
END_TEST

START_TEST(a_wide_element_spans_segments) {
  assert_merges(&HALVING, strided(1, 0), 100, 300, "96+32 128+128 256+128 384+32"); // bytes 100..399
}
END_TEST

START_TEST(transactions_are_the_segments_touched) {
  g_autoptr(GRand) random = g_rand_new_with_seed((guint32)_i);
  const int element = g_rand_int_range(random, 1, 200);
  bool touched[128] = {0};
  Addresses addresses = {0};
  for (int lane = 0; lane < 32; lane++) {
    const int address = element * g_rand_int_range(random, 0, 64);
    addresses_add(&addresses, address);
    for (int byte = address; byte < address + element; byte++) touched[byte / 128] = true;
  }
  Merger merger = {.memory = &HALVING, .addresses = &addresses, .element = element};
  Transaction next;
  for (int segment = 0; segment < 128; segment++)
    if (touched[segment]) ck_assert(merger_next(&merger, &next) && next.address / 128 == segment);
  ck_assert(!merger_next(&merger, &next));
}
END_TEST

START_TEST(the_cache_evicts_the_least_recently_used) {
  Cache *cache = cache_new(2);
  // Touching 0 again saves it, so 2 takes the place of 1.
  const int64_t lines[] = {0, 1, 0, 2, 0, 1, 2};
  const bool hits[] = {false, false, true, false, true, false, false};
  for (size_t touch = 0; touch < G_N_ELEMENTS(lines); touch++) {
    bool hit;
    cache_touch(cache, lines[touch], &hit);
    ck_assert_int_eq(hit, hits[touch]);
  }
  cache_free(cache);
}
END_TEST

// A line hits if fewer distinct lines than the cache holds were touched since it last was.
START_TEST(hits_follow_the_reuse_distance) {
  enum { LINES = 200, CAPACITY = 70 };
  g_autoptr(GRand) random = g_rand_new_with_seed(1);
  Cache *cache = cache_new(CAPACITY);
  int last_touch[LINES] = {0}, wrong = 0;
  for (int touch = 1; touch <= 5000; touch++) {
    const int line = g_rand_int_range(random, 0, LINES);
    int since = 0;
    for (int other = 0; other < LINES; other++) since += last_touch[other] > last_touch[line];
    bool hit;
    cache_touch(cache, (int64_t)line << 20, &hit);
    wrong += hit != (last_touch[line] > 0 && since < CAPACITY);
    last_touch[line] = touch;
  }
  cache_free(cache);
  ck_assert_int_eq(wrong, 0);
}
END_TEST

Suite *lanes_suite(void) {
  TCase *tests = tcase_create("lanes");
  tcase_add_test(tests, neighbouring_lanes_share_a_transaction);
  tcase_add_test(tests, a_wide_element_spans_segments);
  tcase_add_loop_test(tests, transactions_are_the_segments_touched, 0, 40);
  tcase_add_test(tests, the_cache_evicts_the_least_recently_used);
  tcase_add_test(tests, hits_follow_the_reuse_distance);
  Suite *suite = suite_create("lanes");
  suite_add_tcase(suite, tests);
  return suite;
}
