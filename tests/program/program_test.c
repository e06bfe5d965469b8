// Programs whose times follow by hand. Every transfer takes 100 cycles. A tile computes for 100 in the first stage, and
// for 200 in the second.
#include "scenario/program_write.h"
#include "support/evaluate.h"

static const char TWO[] = "platform: {cores: 4, scratchpad: {size: 1MiB}, dma: {setup: 100}, bus: {per_byte: 0}}\n"
                          "program: {params: {n: 400}}\n"
                          "stages:\n"
                          "  a: {kernel: {loops: {i: n}, arrays: {X: {element: 4, read: [i]}, T: {element: 4, write: "
                          "[i]}}, compute: 1}, schedule: {tile: {i: 100}}}\n"
                          "  b: {kernel: {loops: {i: n}, arrays: {T: {element: 4, read: [i]}, Y: {element: 4, write: "
                          "[i]}}, compute: 2}, schedule: {tile: {i: 100}}}\n";

#define PIPELINED "program.mode=pipelined", "stages.a.schedule.cores=1", "stages.b.schedule.cores=1"

static void assert_totals(Result total, double cycles, int64_t read, int64_t written) {
  assert_close(total.simulation.makespan_cycles, cycles);
  assert_close(total.predicted_cycles, cycles);
  ck_assert_int_eq(total.moved_bytes[DIRECTION_GET], read);
  ck_assert_int_eq(total.moved_bytes[DIRECTION_PUT], written);
}

START_TEST(stages_in_sequence_and_repeats_add_up) {
  Result stages[2];
  assert_totals(evaluate_program(stages, TWO), 300 + 400, 3200, 3200);
  assert_totals(stages[1], 400, 1600, 1600);
  assert_totals(evaluate_program(stages, TWO, "program.repeat=100000"), 7e7, 320000000, 320000000);
  assert_totals(stages[0], 3e7, 160000000, 160000000);
}
END_TEST

START_TEST(a_fused_intermediate_moves_only_if_it_is_kept) {
  assert_totals(evaluate_program(NULL, TWO, "program.mode=fused"), 100 + 300 + 100, 1600, 1600);
  assert_totals(evaluate_program(NULL, TWO, "stages.a.schedule.fuse=true"), 500, 1600, 1600);
  assert_totals(evaluate_program(NULL, TWO, "program.mode=fused", "stages.a.kernel.arrays.T.keep=true"), 600, 1600,
                3200);
}
END_TEST

START_TEST(fusion_computes_halos_again) {
  Result stages[2];
  const Result total =
      evaluate_program(stages, TWO, "program.mode=fused", "stages.a.kernel.loops.i=402",
                       "stages.a.kernel.arrays.X.read=[i..i+2]", "stages.b.kernel.arrays.T.read=[i..i+2]");
  assert_totals(total, 100 + 102 + 200 + 100, 4 * 104 * 4, 1600);
  ck_assert_int_eq(stages[0].iterations, 4 * 102);
  ck_assert_int_eq(total.iterations, 400 + 4 * 102);
  // Two buffers for each of X and Y, and one for T.
  ck_assert_int_eq(total.scratchpad_bytes, (2 * 104 + 2 * 100 + 102) * 4);
}
END_TEST

// The first put has completed at 300. From its first get on, the second stage is never idle.
START_TEST(pipelined_stages_overlap) {
  Result stages[2];
  assert_totals(evaluate_program(stages, TWO, PIPELINED), 300 + 100 + 4 * 200 + 100, 3200, 3200);
  assert_close(stages[0].simulation.makespan_cycles, 100 + 4 * 100 + 100);
  assert_close(stages[1].simulation.activity_cycles[ACTIVITY_TILE_WAIT], 300);
}
END_TEST

#define ON_CHIP                                                                                                        \
  "program.params.n=6400", "platform.middle={size: 4KiB, per_byte: 0, setup: 100}",                                    \
      "stages.a.kernel.arrays.T.home=middle"

// T has 64 tiles of 400 bytes, and the middle memory holds ten. So the producer is never more than ten tiles ahead.
START_TEST(an_intermediate_on_chip_needs_room_for_its_live_tiles_and_stalls_its_producer) {
  Result stages[2];
  const Result total = evaluate_program(stages, TWO, PIPELINED, ON_CHIP);
  assert_totals(total, 400 + 64 * 200 + 100, 25600, 25600);
  ck_assert_int_le(total.middle_bytes, 4096);
  ck_assert_double_ge(stages[0].simulation.makespan_cycles, (64 - 10 - 2) * 200);
  assert_program_refused(ERROR_INFEASIBLE, "need 25600 bytes", TWO, ON_CHIP);
  assert_program_refused(ERROR_INFEASIBLE, "platform.middle.size", TWO, PIPELINED,
                         "platform.middle={size: 300, per_byte: 0}", "stages.a.kernel.arrays.T.home=middle");
}
END_TEST

// A distributed array's transfer takes the DMA's setup and the network's synchronisation, and each core holds a
// quarter.
START_TEST(a_distributed_array_moves_over_the_network) {
  const Result total = evaluate_program(NULL, TWO, "platform.network={per_byte: 0.25, synchronisation: 10}",
                                        "stages.a.kernel.arrays.T.home=distributed");
  assert_totals(total, 700 + 2 * (10 + 100), 1600, 1600);
  ck_assert_int_eq(total.scratchpad_bytes, 4 * 400 + 400);
}
END_TEST

START_TEST(an_array_in_the_scratchpads_must_stay_with_its_cores) {
  assert_totals(evaluate_program(NULL, TWO, "stages.a.kernel.arrays.T.home=scratchpad"), 200 + 300, 1600, 1600);
  assert_program_refused(ERROR_INFEASIBLE, "leaves in another scratchpad", TWO,
                         "stages.a.kernel.arrays.T.home=scratchpad", "stages.b.schedule.cores=2");
}
END_TEST

static const struct {
  ErrorKind kind;
  const char *message, *sets[3];
} REFUSALS[] = {
    {ERROR_INFEASIBLE,
     "b would overwrite elements of X that a has yet to read",
     {"program.mode=fused", "stages.a.kernel.arrays.X.read=[i..i+1]",
      "stages.b.kernel.arrays.X={element: 4, write: [i]}"}},
    {ERROR_INFEASIBLE, "cannot be fused", {"program.mode=fused", "stages.a.kernel.arrays.T.read=[i-1]"}},
    {ERROR_INFEASIBLE, "cannot be fused", {"program.mode=fused", "stages.b.kernel.arrays.T.read=[i+1]"}},
    {ERROR_INFEASIBLE,
     "5 in all, and the platform has 4",
     {"program.mode=pipelined", "stages.a.schedule.cores=2", "stages.b.schedule.cores=3"}},
    {ERROR_INPUT, "stages.b.kernel.arrays.T.element", {"stages.b.kernel.arrays.T.element=2"}},
    {ERROR_INPUT, "did you mean a?", {"stages.A.schedule.cores=2"}},
    {ERROR_INPUT, "stages.total", {"stages.total.kernel={preset: fetch, loops: {i: 4}}"}},
    {ERROR_INPUT, "stages", {"kernel.compute=1"}},
    {ERROR_INPUT, "no next stage", {"stages.b.schedule.fuse=true"}},
    {ERROR_INPUT, "64-bit", {"program.repeat=9000000000000000"}},
};

START_TEST(a_bad_program_is_refused) {
  const char *const *sets = REFUSALS[_i].sets;
  assert_program_refused(REFUSALS[_i].kind, REFUSALS[_i].message, TWO, sets[0], sets[1], sets[2]);
}
END_TEST

START_TEST(a_program_that_is_written_loads_back) {
  g_autoptr(Program) program = program_from_yaml(TWO, PIPELINED, ON_CHIP, "program.repeat=2");
  g_autofree char *yaml = program_to_yaml(program);
  assert_totals(evaluate_program(NULL, yaml), 2 * (400 + 64 * 200 + 100), 51200, 51200);
}
END_TEST

START_TEST(a_fused_stage_reads_nothing_beyond_its_input) {
  // The consumer reaches 200 elements into the padding, but the producer touches only 402 elements of X.
  static const char *const READS[] = {"stages.a.kernel.arrays.X.read=[i..i+2]",
                                      "stages.a.kernel.arrays.X.read=[[i], [i+1], [i+2]]",
                                      "stages.a.kernel.arrays.X.read=[i+1..i+3]"};
  for (size_t r = 0; r < G_N_ELEMENTS(READS); r++)
    ck_assert_int_eq(evaluate_program(NULL, TWO, "program.mode=fused", READS[r], "stages.a.kernel.arrays.T.shape=[400]",
                                      "stages.b.kernel.arrays.T.read=[i..i+200]", "stages.b.schedule.tile.i=400")
                         .moved_bytes[DIRECTION_GET],
                     4 * 402);
}
END_TEST

START_TEST(independent_stages_add_their_variances) {
  Result stages[2];
  const Result total =
      evaluate_program(stages, TWO, "platform.variation={compute: 0.3, repetitions: 20}", "program.repeat=100");
  const Result once = evaluate_program(stages, TWO, "platform.variation={compute: 0.3, repetitions: 20}");
  ck_assert_double_gt(stages[0].scatter.deviation, 0);
  assert_close(once.scatter.deviation, hypot(stages[0].scatter.deviation, stages[1].scatter.deviation));
  assert_close(total.scatter.deviation, 10 * once.scatter.deviation);
}
END_TEST

START_TEST(a_put_over_the_network_pays_the_setup_of_puts) {
  // Each core has one tile in each stage: a get, its computation and a put. Both puts take 1,000 cycles.
  const Result total =
      evaluate_program(NULL, TWO, "stages.a.kernel.arrays.T.home=distributed",
                       "platform.network={per_byte: 0, synchronisation: 0}", "platform.dma.put.setup=1000");
  assert_totals(total, 100 + 100 + 1000 + 100 + 200 + 1000, 1600, 1600);
}
END_TEST

START_TEST(stages_that_fetch_together_divide_whole_clusters) {
  // An even split of 3 × 4 cores would need two clusters for each stage.
  const Result total =
      evaluate_program(NULL, TWO, "program.mode=pipelined", "program.params.n=1600",
                       "platform={clusters: 3, cluster: {barrier: 0}, scratchpad: {scope: cluster}}",
                       "stages.a.schedule.fetch=collaborative", "stages.b.schedule.fetch=collaborative");
  ck_assert_int_eq(total.active_cores, 12);
}
END_TEST

Suite *program_suite(void) {
  Suite *suite = suite_create("program");
  TCase *tests = tcase_create("program");
  tcase_add_test(tests, stages_in_sequence_and_repeats_add_up);
  tcase_add_test(tests, a_fused_intermediate_moves_only_if_it_is_kept);
  tcase_add_test(tests, fusion_computes_halos_again);
  tcase_add_test(tests, pipelined_stages_overlap);
  tcase_add_test(tests, an_intermediate_on_chip_needs_room_for_its_live_tiles_and_stalls_its_producer);
  tcase_add_test(tests, a_distributed_array_moves_over_the_network);
  tcase_add_test(tests, an_array_in_the_scratchpads_must_stay_with_its_cores);
  tcase_add_loop_test(tests, a_bad_program_is_refused, 0, G_N_ELEMENTS(REFUSALS));
  tcase_add_test(tests, a_program_that_is_written_loads_back);
  tcase_add_test(tests, a_fused_stage_reads_nothing_beyond_its_input);
  tcase_add_test(tests, independent_stages_add_their_variances);
  tcase_add_test(tests, a_put_over_the_network_pays_the_setup_of_puts);
  tcase_add_test(tests, stages_that_fetch_together_divide_whole_clusters);
  suite_add_tcase(suite, tests);
  return suite;
}
