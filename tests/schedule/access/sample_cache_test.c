#include "schedule/access/sample_cache.h"
#include "support/evaluate.h"

START_TEST(samples_last_as_long_as_the_outermost_cache) {
  g_autoptr(GBytes) key = g_bytes_new_static("a", 1);
  const Sample sample = {.counts.of[0][EVENT_MISS] = 5, .exact = true};
  sample_cache_add(key, &sample);
  ck_assert_ptr_null(sample_cache_find(key));
  SampleCache *outer = sample_cache_open(), *inner = sample_cache_open();
  sample_cache_add(key, &sample);
  sample_cache_close(inner);
  ck_assert_double_eq(sample_cache_find(key)->counts.of[0][EVENT_MISS], 5);
  sample_cache_close(outer);
  ck_assert_ptr_null(sample_cache_find(key));
  G_GNUC_UNUSED g_autoptr(SampleCache) next = sample_cache_open();
  ck_assert_ptr_null(sample_cache_find(key));
}
END_TEST

static void *find(void *key) { return (void *)sample_cache_find(key); }

START_TEST(another_thread_does_not_see_the_cache) {
  g_autoptr(GBytes) key = g_bytes_new_static("a", 1);
  G_GNUC_UNUSED g_autoptr(SampleCache) cache = sample_cache_open();
  sample_cache_add(key, &(Sample){0});
  ck_assert_ptr_nonnull(find(key));
  ck_assert_ptr_null(g_thread_join(g_thread_new("other", find, key)));
}
END_TEST

Suite *sample_cache_suite(void) {
  Suite *suite = suite_create("sample_cache");
  TCase *cases = tcase_create("sample_cache");
  tcase_add_test(cases, samples_last_as_long_as_the_outermost_cache);
  tcase_add_test(cases, another_thread_does_not_see_the_cache);
  suite_add_tcase(suite, cases);
  return suite;
}
