// What --measure times must all be the same transfer.
#include "analysis/redistribution/measure.h"
#include "analysis/redistribution/plateau.h"

#include <check.h>
#include <math.h>
#include <string.h>

// The fifth is copied in bands, and the last three are large enough for their messages to take turns.
static const RedistributionRequest REQUESTS[] = {
    {.size = "13x22", .processors = 3, .from = "BLOCK,*", .to = "*,CYCLIC(2)"},
    {.size = "13x22", .grid = "2x3", .from = "CYCLIC(3),BLOCK", .to = "BLOCK,CYCLIC", .transpose = true},
    {.size = "5x6x7", .processors = 4, .from = "CYCLIC,*,BLOCK", .to = "*,BLOCK,*", .transpose = true},
    {.size = "3", .processors = 5, .from = "BLOCK", .to = "*"},
    {.size = "1024x128", .processors = 2, .from = "*,CYCLIC", .to = "CYCLIC,*", .transpose = true},
    {.size = "500x1201", .processors = 3, .from = "*,CYCLIC(3)", .to = "*,CYCLIC(5)"},
    {.size = "600000", .processors = 3, .from = "CYCLIC", .to = "*"},
    {.size = "100000", .processors = 20, .from = "*", .to = "CYCLIC(2)"},
};

// What a job writes, starting from zeros.
static GBytes *written_by(void (*run)(void *), PackJob job) {
  const PackBenchmark *benchmark = job.benchmark;
  const bool assembles = job.phase == PHASE_ASSEMBLE;
  char *first = assembles ? benchmark->all_messages : benchmark->arrays[PHASE_DISASSEMBLE][0];
  const size_t bytes = assembles ? benchmark->pairs * benchmark->element : (size_t)(benchmark->all_messages - first);
  memset(first, 0, bytes);
  run(&job);
  return g_bytes_new(first, bytes);
}

START_TEST(replaying_moves_what_computing_in_line_does) {
  g_autoptr(Redistribution) redistribution = redistribution_new(&REQUESTS[_i], "", NULL);
  g_autoptr(PackBenchmark) benchmark = pack_benchmark_new(redistribution, _i == 1 ? 3 : 8, NULL);
  for (int phase = 0; phase < PHASES; phase++) {
    g_autoptr(GBytes) expected = written_by(pack_benchmark_in_line, (PackJob){benchmark, phase, NULL});
    for (int encoding = 0; encoding < RELATION_ENCODINGS; encoding++) {
      Inspection inspection = inspection_new(benchmark, encoding);
      g_autoptr(GBytes) together = written_by(pack_benchmark_replay, (PackJob){benchmark, phase, &inspection});
      g_autoptr(GBytes) singly = written_by(pack_benchmark_replay_singly, (PackJob){benchmark, phase, &inspection});
      ck_assert(g_bytes_equal(together, expected) && g_bytes_equal(singly, expected));
      inspection_clear(&inspection);
    }
  }
}
END_TEST

START_TEST(the_inspector_is_paid_for_by_what_each_repeat_saves) {
  // A repeat saves (5 + 4) - (1 + 2) = 6, so 13 is repaid in the third. AABLK saves nothing.
  const Timings timings = {.inspect = {13, 1}, .replay = {{1, 2}, {5, 4}}, .in_line = {5, 4}};
  ck_assert_double_eq(measure_break_even(&timings, RELATION_AAPAIR), 3);
  ck_assert(isnan(measure_break_even(&timings, RELATION_AABLK)));
}
END_TEST

START_TEST(the_plateau_ends_where_a_tenth_is_lost_for_good) {
  const PlateauPoint points[] = {{0, 100}, {2, 85}, {4, 91}, {8, 89}, {16, 40}};
  ck_assert_int_eq(plateau_width(points, 5), 4);
  ck_assert_int_eq(plateau_width(points, 2), 0);
}
END_TEST

Suite *pack_benchmark_suite(void) {
  Suite *suite = suite_create("pack_benchmark");
  TCase *tests = tcase_create("pack_benchmark");
  tcase_add_loop_test(tests, replaying_moves_what_computing_in_line_does, 0, G_N_ELEMENTS(REQUESTS));
  tcase_add_test(tests, the_inspector_is_paid_for_by_what_each_repeat_saves);
  tcase_add_test(tests, the_plateau_ends_where_a_tenth_is_lost_for_good);
  suite_add_tcase(suite, tests);
  return suite;
}
