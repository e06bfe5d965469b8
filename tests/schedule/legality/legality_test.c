// Dependences at real sizes, and with the features that the test against execution leaves out.
#include "support/evaluate.h"
#include "support/program.h"
#include "support/scratch.h"

#define assert_breaks(message, ...) assert_cannot_run(ERROR_INFEASIBLE, message, __VA_ARGS__)

static double makespan_of(Result result) { return result.simulation.makespan_cycles; }

static double tile_wait_of(Result result) { return result.simulation.activity_cycles[ACTIVITY_TILE_WAIT]; }

START_TEST(a_broken_dependence_is_named_with_a_legal_schedule) {
  // Each tile of these nine points needs new values from its right and old ones from its left.
  assert_breaks("dependence of A along the loop j", fault_case("time-loop"));
  assert_breaks("would run the later one first", fault_case("time-loop"), "schedule={cores: 1, buffers: 1}");
  assert_breaks("a legal schedule is {tile: {t: 1, i: 16, j: 510}}", fault_case("time-loop"));
  // An array that never moves has no transfers that could wait.
  assert_breaks("dependence of A along the loop i", fault_case("prefix-sum"), "kernel.arrays.A.home=scratchpad");
}
END_TEST

START_TEST(one_core_that_blocks_runs_a_recurrence) {
  // 64 gets and 64 puts at 400 + 50, of 65,535 + 64 and 65,535 elements, and 65,535 iterations at 10.
  assert_close(makespan_of(evaluate_yaml(fault_case("prefix-sum"), "schedule={cores: 1, buffers: 1}")),
               128 * 450 + (2 * 65535 + 64) * 4 * 0.22 + 655350);
  // With two buffers each get waits for the put before it, and so takes as long.
  assert_close(makespan_of(evaluate_yaml(fault_case("prefix-sum"), "schedule.cores=1")),
               128 * 450 + (2 * 65535 + 64) * 4 * 0.22 + 655350);
  // A tile that only overwrites what earlier ones read can be fetched early, so only one get and one put are exposed.
  assert_close(
      makespan_of(evaluate_yaml(fault_case("prefix-sum"), "kernel.arrays.A.read=[i..i+1]", "schedule.cores=1")),
      2 * 450 + (1025 + 1023) * 4 * 0.22 + 655350);
}
END_TEST

static const char ROWS[] =
    "platform: {preset: blackhole, dma: {per_line: 10}}\n"
    "kernel: {loops: {b: 1000, i: 1..4095}, arrays: {A: {element: 4, read: [b, i-1..i], write: [b, i]}}, compute: 2}\n"
    "schedule: {cores: 100, tile: {b: 3}}";

START_TEST(independent_chains_run_side_by_side) {
  ck_assert_int_eq(evaluate_yaml(ROWS).active_cores, 100);
  // Each core has two whole rows of tiles, but among 99 cores some rows are split.
  ck_assert_int_eq(evaluate_yaml(ROWS, "schedule={buffers: 1, tile: {b: 5, i: 1000}}").tiles, 1000);
  ck_assert_double_eq(tile_wait_of(evaluate_yaml(ROWS, "schedule={buffers: 1, tile: {b: 5, i: 1000}}")), 0);
  ck_assert_double_gt(tile_wait_of(evaluate_yaml(ROWS, "schedule={buffers: 1, tile: {b: 5, i: 1000}, cores: 99}")), 0);
}
END_TEST

#define ON_A_CLUSTER "platform={preset: p2012, cluster: {barrier: 10}}", "kernel.loops.i=1..255"

START_TEST(a_team_needs_a_chain_for_each_core) {
  ck_assert_int_eq(evaluate_yaml(ROWS, ON_A_CLUSTER, "schedule={cores: 16, fetch: collaborative, tile: {b: 16}}").tiles,
                   63);
  assert_breaks("on different cores at once", ROWS, ON_A_CLUSTER,
                "schedule={cores: 16, fetch: collaborative, tile: {b: 15}}");
}
END_TEST

START_TEST(lanes_run_a_tile_at_once) {
  assert_breaks("the lanes would run them at once", ROWS, "platform.preset=tesla-c2050", "kernel.loops.i=1..15",
                "schedule={cores: all, access: direct}");
  // A core without lanes takes a tile's iterations in turn.
  ck_assert_int_eq(evaluate_yaml(ROWS, "kernel.loops.i=1..15", "schedule.access=direct").tiles, 334);
}
END_TEST

#define MIDDLE "platform.middle={size: 64MiB, per_byte: 0.01}"

START_TEST(both_levels_of_tiles_keep_the_dependences) {
  ck_assert_int_eq(evaluate_yaml(ROWS, MIDDLE, "schedule.middle.tile.b=500").tiles, 334);
  ck_assert_double_gt(
      tile_wait_of(evaluate_yaml(ROWS, MIDDLE, "schedule.middle.tile={b: 500, i: 1000}")) +
          tile_wait_of(evaluate_yaml(ROWS, MIDDLE, "schedule.middle.tile.b=500", "schedule.tile.i=1000")),
      0);
  ck_assert_int_eq(evaluate_yaml(ROWS, MIDDLE, "schedule.middle={buffers: 1, tile: {b: 500, i: 2048}}").tiles, 668);
}
END_TEST

START_TEST(updates_in_place_and_sums_have_no_dependence) {
  const char *const gemm = "{platform: {preset: cell, dma: {per_line: 50}}, schedule: {tile: {i: 16, j: 16, k: 16}}, "
                           "kernel: {preset: gemm, loops: {i: 64, j: 64, k: 64}, compute: 1}}";
  ck_assert_int_eq(scenario_from_yaml(gemm, "kernel.arrays.C.read=[i, j]").kernel.dependence_count, 0);
  ck_assert_int_eq(evaluate_yaml(gemm, "kernel.arrays.C.read=[i, j]").moved_bytes[DIRECTION_GET],
                   (8 + 1) * 64 * 64 * 4);
  // The two halves of an array never meet.
  ck_assert_int_eq(evaluate_yaml(gemm, "kernel.arrays.C.read=[i+64, j]").active_cores, 8);
  ck_assert_int_gt(scenario_from_yaml(gemm, "kernel.arrays.C.read=[i+63, j]").kernel.dependence_count, 0);
}
END_TEST

START_TEST(a_put_overwrites_nothing_that_another_tile_computes) {
  assert_breaks("elements of Y that its tile did not compute", fault_case("skewed-write"));
  assert_breaks("the boxes of output tiles overlap along the loop r", fault_case("upsample"));
  ck_assert_int_eq(evaluate_yaml(fault_case("upsample"), "schedule.tile.r=2").moved_bytes[DIRECTION_PUT], 16);
  ck_assert_int_eq(evaluate_yaml(fault_case("upsample"), "schedule.tile.i=1").moved_bytes[DIRECTION_PUT], 16);
  ck_assert_int_eq(evaluate_yaml(fault_case("upsample"), "schedule.access=direct").moved_bytes[DIRECTION_PUT], 16);
}
END_TEST

START_TEST(a_gather_in_place_depends_on_its_pairs) {
  g_autoptr(Scratch) folder = scratch_new();
  scratch_write(folder, "swap.csv", "source,destination\n3,0\n2,1\n1,2\n0,3\n");
  scratch_write(folder, "far.csv", "source,destination\n7,0\n6,1\n5,2\n4,3\n");
  scratch_write(folder, "s.yaml",
                "{platform: {preset: cell}, schedule: {tile: {i: 2}}, kernel: {loops: {i: 4}, compute: 1, "
                "arrays: {A: {element: 4, read: [i], write: [i], gather: swap.csv}}}}");
  g_auto(Ran) ran = program_run(folder, "dmatile run s.yaml");
  assert_fails(ran, 2, "dependence of A along the loop i");
  // Elements that go back where they came from, or that come from beyond what is written, meet no other iteration.
  assert_prints(folder, "dmatile run s.yaml --set kernel.arrays.A.scatter=swap.csv --format csv | grep -c ,ok,", "1\n");
  assert_prints(folder, "dmatile run s.yaml --set kernel.arrays.A.gather=far.csv --format csv | grep -c ,ok,", "1\n");
}
END_TEST

START_TEST(every_command_refuses) {
  static const char *const COMMANDS[] = {"run", "run --analytic", "explain", "footprint", "tune"};
  for (size_t c = 0; c < G_N_ELEMENTS(COMMANDS); c++) {
    g_auto(Ran) ran = program_run(NULL, "dmatile %s tests/cases/faults/time-loop.yaml", COMMANDS[c]);
    assert_fails(ran, 2, "dependence of A");
  }
  g_autofree char *csv =
      program_output(NULL, "dmatile sweep tests/cases/faults/time-loop.yaml --vary schedule.tile.j=510,64");
  assert_csv_cell(csv, 0, "status", "ok");
  assert_csv_cell(csv, 1, "status", "infeasible");
}
END_TEST

Suite *legality_suite(void) {
  Suite *suite = suite_create("legality");
  TCase *tests = tcase_create("legality");
  tcase_add_test(tests, a_broken_dependence_is_named_with_a_legal_schedule);
  tcase_add_test(tests, one_core_that_blocks_runs_a_recurrence);
  tcase_add_test(tests, independent_chains_run_side_by_side);
  tcase_add_test(tests, a_team_needs_a_chain_for_each_core);
  tcase_add_test(tests, lanes_run_a_tile_at_once);
  tcase_add_test(tests, both_levels_of_tiles_keep_the_dependences);
  tcase_add_test(tests, updates_in_place_and_sums_have_no_dependence);
  tcase_add_test(tests, a_put_overwrites_nothing_that_another_tile_computes);
  tcase_add_test(tests, a_gather_in_place_depends_on_its_pairs);
  tcase_add_test(tests, every_command_refuses);
  suite_add_tcase(suite, tests);
  return suite;
}
