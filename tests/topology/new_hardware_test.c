// Hardware that no key describes runs on the same actors, once it is added to a topology.
#include "machine/small_machine.h"
#include "shortcuts/simulate.h"
#include "topology/chip.h"
#include "topology/dataflow_board.h"

static double makespan_both_ways(const Topology *topology) {
  Simulation ahead, on_clock;
  ck_assert(simulate_topology(topology, &(MachineOptions){0}, &ahead, NULL));
  ck_assert(simulate_topology(topology, &(MachineOptions){.every_event = true}, &on_clock, NULL));
  ck_assert_double_eq(ahead.makespan_cycles, on_clock.makespan_cycles);
  return ahead.makespan_cycles;
}

START_TEST(a_further_link_slows_the_stream_that_crosses_it) {
  const Scenario scenario =
      scenario_from_yaml(SMALL_MACHINE "kernel: {preset: vop, loops: {i: 400}, compute: 0}\nschedule: {tile: {i: 100}}",
                         "platform.cores=2");
  g_auto(Plan) plan;
  ck_assert(plan_init(&plan, &scenario, NULL));
  g_autofree Topology *topology = chip_topology(&plan, NULL, 0);
  // Two cores share the bus, so each get and put takes 100 + 200.
  assert_close(makespan_both_ways(topology), 3 * 300);
  Hop *gets = topology->stages->streams[0].hops;
  gets->path[gets->path_length++] = topology_add_plain_link(topology, PER_CHIP, 1, DUPLEX_FULL);
  // Now each get takes 100 + 2 × 400, and the last put follows the second.
  assert_close(makespan_both_ways(topology), 2 * 900 + 300);
}
END_TEST

START_TEST(a_further_memory_is_one_more_hop) {
  const Scenario scenario = scenario_from_yaml(
      SMALL_MACHINE "kernel: {preset: fetch, loops: {i: 2000}}\nschedule: {tile: {i: 100}}", "platform.cores=2");
  g_auto(Plan) plan;
  ck_assert(plan_init(&plan, &scenario, NULL));
  g_autofree Topology *topology = chip_topology(&plan, NULL, 0);
  Stream *stream = topology->stages->streams;
  const Engine engine = {PER_WORKER, {.costs = {{.setup = 50, .latency = 7}}, .channels = 2}, 0};
  stream_add_hop(stream, (Hop){.source = topology_add_memory(topology, (Memory){"storage", PER_CHIP, INT64_MAX}),
                               .destination = stream->hops[0].source,
                               .engine = topology_add_engine(topology, engine),
                               .path = {topology_add_plain_link(topology, PER_CHIP, 1, DUPLEX_FULL)},
                               .path_length = 1,
                               .buffers = 2});
  // Ten tiles a core leave storage in 50 + 2 × 400 each, back to back. The last then crosses the bus in 100 + 200.
  assert_close(makespan_both_ways(topology), 10 * 850 + 7 + 300);
  // With one buffer between the hops, they take turns.
  stream->hops[1].buffers = 1;
  assert_close(makespan_both_ways(topology), 10 * (850 + 7 + 300));
}
END_TEST

START_TEST(a_design_moves_its_real_bytes_at_its_real_rates) {
  g_autofree Design *design = g_new0(Design, 1);
  design->pcie_rate = 2e9;
  design->lmem_rate = 3e10;
  design->chunks = 8;
  design->phase_count = 1;
  const PhaseWork work = {.compute_seconds = 1e-9, .bytes = {[PATH_PCIE_IN] = 100, [PATH_LMEM_WRITE] = 60}};
  g_auto(DataflowBoard) board;
  ck_assert(dataflow_board_init(&board, design, &work, NULL));
  const Stream *in = &board.topology->stages->streams[0];
  ck_assert_double_eq(in->unit_bytes, 12.5);
  ck_assert_str_eq(in->hops->source->name, "host memory");
  // All chunks come in back to back, and the last is then computed and written.
  ck_assert_double_eq_tol(makespan_both_ways(board.topology), 100 / 2e9 + 1e-9 / 8 + 7.5 / 3e10, 1e-15);
}
END_TEST

Suite *new_hardware_suite(void) {
  Suite *suite = suite_create("new_hardware");
  TCase *tests = tcase_create("new_hardware");
  tcase_add_test(tests, a_further_link_slows_the_stream_that_crosses_it);
  tcase_add_test(tests, a_further_memory_is_one_more_hop);
  tcase_add_test(tests, a_design_moves_its_real_bytes_at_its_real_rates);
  suite_add_tcase(suite, tests);
  return suite;
}
