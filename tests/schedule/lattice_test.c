// Skewed boxes, against marking every element that each box holds.
#include "schedule/box.h"
#include "schedule/lattice.h"
#include "support/evaluate.h"

#include <check.h>

static int64_t count_by_marking(const Plan *plan) {
  g_autoptr(GHashTable) marked = g_hash_table_new(NULL, NULL);
  for (int64_t position = 0; position < plan->steps; position++) {
    Box box;
    plan_box(plan, position, 0, &box);
    for (int64_t row = box.low[0]; row < box.low[0] + box.extent[0]; row++)
      for (int64_t column = box.low[1]; column < box.low[1] + box.extent[1]; column++)
        g_hash_table_add(marked, GINT_TO_POINTER((row + 1000) * 2000 + column + 1000));
  }
  return g_hash_table_size(marked);
}

static char *random_index(GRand *random) {
  g_autofree char *start = g_strdup_printf("%d*i%+d*j%+d*k", g_rand_int_range(random, -2, 3),
                                           g_rand_int_range(random, -1, 3), g_rand_int_range(random, 0, 3) / 2);
  return g_strdup_printf("%s..%s+%d", start, start, g_rand_int_range(random, 0, 5));
}

START_TEST(random_skews_match_the_marks) {
  g_autoptr(GRand) random = g_rand_new_with_seed(9);
  for (int trial = 0; trial < 400; trial++) {
    g_autofree char *rows = random_index(random), *columns = random_index(random);
    int sizes[6];
    for (int n = 0; n < 6; n++) sizes[n] = g_rand_int_range(random, 1, n < 2 ? 45 : n == 2 ? 12 : 6);
    g_autofree char *yaml =
        g_strdup_printf("platform: {preset: cell}\nkernel: {loops: {i: %d, j: %d, k: %d}, compute: 1,\n"
                        "  arrays: {X: {element: 4, read: [%s, %s]}}}\nschedule: {tile: {i: %d, j: %d, k: %d}}",
                        sizes[0], sizes[1], sizes[2], rows, columns, sizes[3], sizes[4], sizes[5]);
    const Scenario scenario = scenario_from_yaml(yaml);
    g_auto(Plan) plan;
    ck_assert(plan_init(&plan, &scenario, NULL));
    ck_assert_msg(lattice_count(&plan, scenario.kernel.arrays) == count_by_marking(&plan), "%s", yaml);
  }
}
END_TEST

START_TEST(a_huge_skew_is_counted) {
  const Scenario scenario =
      scenario_from_yaml("platform: {preset: cell}\nkernel: {loops: {i: 1e6, j: 1e6}, compute: 1,\n"
                         "  arrays: {X: {element: 4, read: [i+j, j]}}}\nschedule: {tile: {i: 10, j: 10}}");
  g_auto(Plan) plan;
  ck_assert(plan_init(&plan, &scenario, NULL));
  // Each of the 10^6 columns lies in one column of tiles, whose boxes span 10^6 + 9 rows.
  ck_assert_int_eq(lattice_count(&plan, scenario.kernel.arrays), INT64_C(1000000) * 1000009);
}
END_TEST

Suite *lattice_suite(void) {
  Suite *suite = suite_create("lattice");
  TCase *tests = tcase_create("lattice");
  tcase_add_test(tests, random_skews_match_the_marks);
  tcase_add_test(tests, a_huge_skew_is_counted);
  suite_add_tcase(suite, tests);
  return suite;
}
