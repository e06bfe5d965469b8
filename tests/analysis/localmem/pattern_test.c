#include "analysis/localmem/benchmark.h"
#include "analysis/localmem/recognise.h"
#include "analysis/localmem/work_group.h"
#include "support/evaluate.h"

static Pattern pattern_of(const char *number) {
  Pattern pattern;
  ck_assert(pattern_parse(number, &pattern, NULL));
  return pattern;
}

START_TEST(the_rule_gives_the_authors_list) {
  g_autoptr(GString) list = g_string_new(NULL);
  for (Pattern pattern = {0}; pattern_next(&pattern);) g_string_append_printf(list, "%d ", pattern.number);
  ck_assert_str_eq(list->str, "107 108 109 110 112 113 114 115 116 204 205 211 302 303 306 "
                              "401 407 408 409 410 412 413 414 415 416 507 508 509 510 512 513 514 515 516 ");
}
END_TEST

// Whether the work-item based at (row, column) reads the element at (y, x).
static bool is_read(const Pattern *pattern, const Geometry *geometry, int row, int column, int y, int x) {
  switch (pattern->shape) {
  case SHAPE_ROW:
    return y == row && x >= 0 && x < geometry->size;
  case SHAPE_COLUMN:
    return x == column && y >= 0 && y < geometry->size;
  case SHAPE_BLOCK:
    return abs(y - row) <= geometry->radius && abs(x - column) <= geometry->radius;
  default:
    return abs(y - row) + abs(x - column) <= (pattern->shape == SHAPE_CROSS);
  }
}

static int count_readers(const Pattern *pattern, const Geometry *geometry, int y, int x) {
  int readers = 0;
  for (int ty = 0; ty < geometry->group; ty++)
    for (int tx = 0; tx < geometry->group; tx++)
      readers += is_read(pattern, geometry, pattern->row.tx * tx + pattern->row.ty * ty,
                         pattern->column.tx * tx + pattern->column.ty * ty, y, x);
  return readers;
}

static WorkGroup count_group(const Pattern *pattern, const Geometry *geometry) {
  enum { LOW = -5, END = 45 };
  WorkGroup group = {0};
  int left = END, right = LOW;
  for (int y = LOW; y < END; y++) {
    int in_row = 0;
    for (int x = LOW; x < END; x++) {
      const int readers = count_readers(pattern, geometry, y, x);
      if (readers == 0) continue;
      group.reads += readers;
      in_row++;
      left = MIN(left, x);
      right = MAX(right, x);
    }
    group.footprint += in_row;
    group.rows += in_row > 0;
    group.packed_columns = MAX(group.packed_columns, in_row);
  }
  group.columns = right - left + 1;
  return group;
}

static const Geometry GEOMETRIES[] = {{40, 16, 3}, {9, 8, 1}, {1, 5, 4}, {3, 1, 0}};

START_TEST(groups_equal_a_brute_force_count) {
  for (Pattern pattern = {0}; pattern_next(&pattern);) {
    const WorkGroup group = work_group_measure(&pattern, &GEOMETRIES[_i]),
                    counted = count_group(&pattern, &GEOMETRIES[_i]);
    ck_assert_int_eq(group.reads, counted.reads);
    ck_assert_int_eq(group.footprint, counted.footprint);
    ck_assert_int_eq(group.rows, counted.rows);
    ck_assert_int_eq(group.columns, counted.columns);
    ck_assert_int_eq(group.packed_columns, counted.packed_columns);
  }
}
END_TEST

START_TEST(the_decks_figure) {
  // MAP-407 on 8 × 8 work-items with a radius of 1: a band five wide across a box of 10 × 10.
  const Pattern pattern = pattern_of("MAP-407");
  const WorkGroup group = work_group_measure(&pattern, &(Geometry){8, 8, 1});
  ck_assert(group.rows == 10 && group.columns == 10 && group.packed_columns == 5);
  ck_assert_int_eq(group.footprint, 3 + 4 + 6 * 5 + 4 + 3);
}
END_TEST

START_TEST(staging_reorders_what_runs_down_the_columns) {
  const char *const reordered[] = {"110", "112", "113", "115", "204", "211", "410", NULL};
  const char *const kept[] = {"108", "114", "205", "302", "401", "408", "508", NULL};
  for (int place = 0; reordered[place] != NULL; place++) {
    const Pattern down = pattern_of(reordered[place]), along = pattern_of(kept[place]);
    ck_assert(work_group_measure(&down, &GEOMETRIES[0]).reorders);
    ck_assert(!work_group_measure(&along, &GEOMETRIES[0]).reorders);
  }
}
END_TEST

static const char PLATFORM[] = "platform: {preset: cell}\n";

START_TEST(each_benchmark_is_recognised_as_its_pattern) {
  for (Pattern pattern = {0}; pattern_next(&pattern);) {
    g_auto(GStrv) values = benchmark_values(&pattern, 64, ACCESS_DIRECT);
    g_autoptr(GPtrArray) list = g_ptr_array_new_with_free_func(g_free);
    g_ptr_array_add(list, g_strdup(PLATFORM));
    for (int key = 0; key < BENCHMARK_KEYS; key++)
      g_ptr_array_add(list, g_strconcat(BENCHMARK_KEY_NAMES[key], "=", values[key], NULL));
    g_ptr_array_add(list, NULL);
    const Scenario scenario = scenario_from_list((const char *const *)list->pdata);
    g_autoptr(GPtrArray) notes = g_ptr_array_new_with_free_func(g_free);
    Workload workload;
    ck_assert(recognise_kernel(&scenario, &workload, notes, NULL));
    ck_assert(workload.count == 1 && workload.size == 64 && notes->len == 0);
    ck_assert_int_eq(workload.uses[0].pattern.number, pattern.number);
    // With one lane and no cache, every read crosses the bus.
    const double reads = (double[]){1, 64, 64, 49, 5}[pattern.number / 100 - 1];
    ck_assert_double_eq(workload.uses[0].reads, reads);
    assert_close((double)evaluate_both_ways(&scenario).moved_bytes[DIRECTION_GET], 64 * 64 * 4 * reads);
  }
}
END_TEST

#define ARRAYS(reads) "arrays: {" reads ", Y: {element: 4, write: [i, j]}}"

static const struct {
  const char *kernel, *found;
} KERNELS[] = {
    {"preset: gemm, loops: {i: 8, j: 8, k: 8}", "205 302 "},
    {"preset: stencil, loops: {i: 8, j: 8}", "108 "},
    {"preset: stencil, loops: {i: 8, j: 8}, params: {k: 2}", "408 "},
    {"preset: fetch2d, loops: {i: 8, j: 8}", "108 "},
    {"loops: {i: 8, j: 8}, " ARRAYS("X: {element: 4, read: [j, i]}"), "110 "},
    {"loops: {j: 8, i: 8}, " ARRAYS("X: {element: 4, read: [j, i]}"), "110 "},
    {"loops: {i: 8, j: 8}, " ARRAYS("X: {element: 4, read: [i, 7-j]}"), "108 "},
    {"loops: {i: 8, j: 8, r: 3, s: 3}, " ARRAYS("X: {element: 4, read: [i+r, j+s]}, F: {element: 4, read: [r, s]}"),
     "408 401 "},
    {"loops: {i: 8, j: 8, k: 8}, arrays: {A: {element: 4, read: [j, k]}, Y: {element: 4, read: [i, j], write: [i, j]}}",
     "204 "},
    {"loops: {i: 8, j: 8}, " ARRAYS("X: {element: 4, read: [[j-1..j+1, i], [j, i-1..i+1]]}"), "510 "},
    {"loops: {i: 8, j: 8}, " ARRAYS("X: {element: 4, read: [[i-1, j-1..j+1], [i+1, j-1..j+1]]}"), "408 "},
    {"loops: {i: 8, j: 8}, " ARRAYS("X: {element: 4, read: [[i, j], [j, i]]}"), "kernel.arrays.X.read: "},
    {"loops: {i: 8, j: 8}, " ARRAYS("X: {element: 4, read: [2*i, j]}"), "kernel.arrays.X.read: "},
    {"loops: {i: 8, j: 8}, " ARRAYS("X: {element: 4, read: [i, j..j+4]}"), "kernel.arrays.X.read: "},
    {"loops: {i: 8, j: 8, k: 8}, " ARRAYS("X: {element: 4, read: [k, k]}"), "kernel.arrays.X.read: "},
    {"loops: {i: 8, j: 8}, " ARRAYS("X: {element: 4, read: [0..999, 0..999]}"), "kernel.arrays.X.read: "},
    {"preset: vop, loops: {i: 8}", "two output loops"},
    {"preset: fill2d, loops: {i: 8, j: 8}", "reads nothing"},
};

START_TEST(kernels_are_recognised_or_refused) {
  g_autofree char *yaml = g_strdup_printf("%skernel: {compute: 1, %s}", PLATFORM, KERNELS[_i].kernel);
  const Scenario scenario = scenario_from_yaml(yaml);
  g_autoptr(GPtrArray) notes = g_ptr_array_new_with_free_func(g_free);
  g_autoptr(GError) error = NULL;
  Workload workload;
  if (!recognise_kernel(&scenario, &workload, notes, &error)) {
    assert_contains(error->message, KERNELS[_i].found);
    return;
  }
  g_autoptr(GString) found = g_string_new(NULL);
  for (int use = 0; use < workload.count; use++)
    g_string_append_printf(found, "%d ", workload.uses[use].pattern.number);
  ck_assert_str_eq(found->str, KERNELS[_i].found);
}
END_TEST

Suite *pattern_suite(void) {
  TCase *tests = tcase_create("pattern");
  tcase_add_test(tests, the_rule_gives_the_authors_list);
  tcase_add_loop_test(tests, groups_equal_a_brute_force_count, 0, G_N_ELEMENTS(GEOMETRIES));
  tcase_add_test(tests, the_decks_figure);
  tcase_add_test(tests, staging_reorders_what_runs_down_the_columns);
  tcase_add_test(tests, each_benchmark_is_recognised_as_its_pattern);
  tcase_add_loop_test(tests, kernels_are_recognised_or_refused, 0, G_N_ELEMENTS(KERNELS));
  Suite *suite = suite_create("pattern");
  suite_add_tcase(suite, tests);
  return suite;
}
