// The worked examples for today's accelerators.
#include "scenario/keys.h"
#include "support/evaluate.h"
#include "support/program.h"
#include "support/scratch.h"

static const int64_t KIB = 1 << 10, MIB = 1 << 20;

static Result run_example(const char *name, const char *assignment) {
  g_autofree char *path = g_strdup_printf("scenarios/examples/%s.yaml", name);
  g_autofree Scenario *scenario = g_new(Scenario, 1);
  ck_assert(scenario_load_file(scenario, path, (const char *const[]){assignment, NULL}, NULL));
  return evaluate_both_ways(scenario);
}

static void assert_computes_nearly_always(const Result *result, double cycles) {
  assert_close(result->simulation.activity_cycles[ACTIVITY_COMPUTE], cycles);
  ck_assert_double_lt(result->simulation.makespan_cycles, 1.1 * cycles);
}

START_TEST(the_product_reads_each_matrix_twice) {
  // A matrix is 32 MiB, and a core has two tiles along each side of the output.
  const Result result = run_example("multicast-product", NULL);
  ck_assert_int_eq(result.moved_bytes[DIRECTION_GET], 2 * 2 * 32 * MIB);
  ck_assert_int_eq(result.moved_bytes[DIRECTION_PUT], 32 * MIB);
  ck_assert_int_eq(result.scratchpad_bytes, 2 * (64 + 64 + 256) * KIB);
  assert_computes_nearly_always(&result, 128.0 * 128 * 128 * 64 / 64);
  // Without multicast it reads 1 GiB, from a memory whose published peak is 288 bytes a cycle.
  const Result alone = run_example("multicast-product", "schedule.multicast=false");
  ck_assert_int_eq(alone.moved_bytes[DIRECTION_GET], 1024 * MIB);
  ck_assert_double_gt(alone.simulation.makespan_cycles, 1024.0 * (double)MIB / 288);
}
END_TEST

START_TEST(the_scores_of_attention_never_move) {
  // Q, K, V and O are 8 MiB each. A core has two tiles of queries, and meets all keys and values for each.
  const Result result = run_example("attention", NULL);
  ck_assert_int_eq(result.moved_bytes[DIRECTION_GET], (8 + 2 * 2 * 8) * MIB);
  ck_assert_int_eq(result.moved_bytes[DIRECTION_PUT], 8 * MIB);
  ck_assert_int_eq(result.scratchpad_bytes, (3 * 2 * 64 + 256 + 2 * 128) * KIB);
  assert_computes_nearly_always(&result, 32 * (256 * 256 * 0.625 + 1024));
}
END_TEST

START_TEST(the_convolution_moves_neither_padding_nor_weights) {
  // Seven middle tiles of 8 rows meet at six borders, each of which has two rows fetched again.
  const Result result = run_example("int8-convolution", NULL);
  ck_assert_int_eq(result.moved_bytes[DIRECTION_GET], (56 + 6 * 2) * 56 * 64);
  ck_assert_int_eq(result.moved_bytes[DIRECTION_PUT], 56 * 56 * 64);
  ck_assert_int_eq(result.middle_bytes, 2 * 10 * 58 * 64 + 64 * 9 * 64 + 2 * 8 * 56 * 64);
  ck_assert_int_eq(result.scratchpad_bytes, 8 * 2 * (6 * 9 * 64 + 4 * 9 * 64 + 4 * 7 * 4 * 4));
  assert_computes_nearly_always(&result, 56.0 * 56 * 64 * (9 * 64 * 0.25 + 2) / 8);
}
END_TEST

START_TEST(tune_shows_only_multiples_and_keeps_the_grid) {
  g_autoptr(Scratch) folder = scratch_new();
  g_autofree char *csv =
      program_output(folder, "dmatile tune scenarios/examples/multicast-product.yaml --format csv -o tuned.yaml "
                             "--set kernel.params.n=1000 --set 'schedule.tile={i: auto, j: auto, k: auto}'");
  for (int row = 0; row < csv_text_rows(csv); row++) {
    g_autofree char *status = csv_text_cell(csv, row, "status");
    for (const char *loop = "ijk"; *loop != '\0' && strcmp(status, "ok") == 0; loop++) {
      g_autofree char *column = g_strdup_printf("schedule.tile.%c", *loop);
      const int size = (int)csv_text_number(csv, row, column);
      ck_assert_msg(size % 32 == 0 || size == 1000, "%s is %d", column, size);
    }
  }
  g_autofree char *report = program_output(folder, "dmatile run tuned.yaml");
  assert_contains(report, "i=8 j=8, with multicast");
}
END_TEST

Suite *accelerators_suite(void) {
  Suite *suite = suite_create("accelerators");
  TCase *tests = tcase_create("accelerators");
  tcase_add_test(tests, the_product_reads_each_matrix_twice);
  tcase_add_test(tests, the_scores_of_attention_never_move);
  tcase_add_test(tests, the_convolution_moves_neither_padding_nor_weights);
  tcase_add_test(tests, tune_shows_only_multiples_and_keeps_the_grid);
  suite_add_tcase(suite, tests);
  return suite;
}
