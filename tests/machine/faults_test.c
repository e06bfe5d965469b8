// The machine catches a plan that is wrong, and is fit for the next run afterwards.
#include "machine/small_machine.h"
#include "shortcuts/simulate.h"
#include "support/program.h"
#include "support/scratch.h"
#include "topology/chip.h"

#include <sys/resource.h>

static Scenario scenario;
static Plan plan;

static void make_plan(void) {
  scenario = scenario_from_yaml(SMALL_MACHINE "kernel: {preset: vop, loops: {i: 400}, compute: 3}\n"
                                              "schedule: {tile: {i: 100}}");
  plan_clear(&plan);
  ck_assert(plan_init(&plan, &scenario, NULL));
}

static bool simulate_plan(const MachineOptions *options, Simulation *simulation, GError **error) {
  g_autofree Topology *topology = chip_topology(&plan, NULL, 0);
  return simulate_topology(topology, options, simulation, error);
}

static ErrorKind assert_fails_with(const MachineOptions *options, const char *message) {
  Simulation simulation;
  g_autoptr(GError) error = NULL;
  ck_assert(!simulate_plan(options, &simulation, &error));
  assert_contains(error->message, message);
  make_plan();
  ck_assert(simulate_plan(&(MachineOptions){0}, &simulation, NULL));
  assert_close(simulation.makespan_cycles, 1600);
  return (ErrorKind)error->code;
}

START_TEST(the_scratchpad_refuses_more_than_it_has) {
  scenario.platform.scratchpad.size = 1599;
  assert_fails_with(&(MachineOptions){0}, "has 1599 bytes, and was asked for 1600");
}
END_TEST

START_TEST(an_overrun_is_caught) {
  plan.arrays[1].buffer_bytes--;
  assert_fails_with(&(MachineOptions){0}, "overran a buffer of array Y in step 0");
}
END_TEST

START_TEST(the_reuse_of_a_live_buffer_is_caught) {
  plan.arrays[0].buffers--;
  assert_fails_with(&(MachineOptions){0}, "reused a live buffer of array X");
}
END_TEST

START_TEST(a_deadlock_is_an_error) {
  scenario.platform.host.staging = (Staging){.setup = 1, .slots = 0}; // so no transfer ever gets a slot
  ck_assert_int_eq(assert_fails_with(&(MachineOptions){.every_event = _i == 1}, "deadlocked"), ERROR_FAILURE);
}
END_TEST

static bool stop_past_half(double fraction, void *context) {
  *(double *)context = fraction;
  return fraction < 0.5;
}

START_TEST(a_run_can_be_abandoned) {
  ck_assert_int_eq(assert_fails_with(&(MachineOptions){.step_limit = 3}, "limit of steps"), ERROR_STEP_LIMIT);
  scenario.kernel.loops[0].trips = 8000000;
  plan_clear(&plan);
  ck_assert(plan_init(&plan, &scenario, NULL));
  double reached = 0;
  assert_fails_with(&(MachineOptions){.every_event = true, .progress = stop_past_half, .context = &reached}, "stopped");
  ck_assert(reached >= 0.5 && reached < 0.8);
}
END_TEST

// AddressSanitizer cannot start under a limit on address space, so there its allocator refuses large blocks instead.
#ifdef __SANITIZE_ADDRESS__
#define LIMIT_MEMORY "export ASAN_OPTIONS=$ASAN_OPTIONS:allocator_may_return_null=1:max_allocation_size_mb=12; "
#else
#define LIMIT_MEMORY "ulimit -v 300000; "
#endif

// Each staggered core has 1,024 commands in flight, so 8,192 of them need over a gigabyte.
START_TEST(a_lack_of_memory_is_an_error_and_the_next_point_runs) {
  g_autoptr(Scratch) folder = scratch_new();
  scratch_write(
      folder, "s.yaml",
      "platform: {cores: 8192, scratchpad: {size: 1MiB}, dma: {setup: 100}, bus: {per_byte: 1}, host: {launch: 1}}\n"
      "kernel: {preset: fetch, loops: {i: 8388608}}\nschedule: {tile: {i: 1}, buffers: 1024}");
  g_auto(Ran) run = program_run(folder, LIMIT_MEMORY "dmatile run s.yaml");
  assert_fails(run, 1, "out of memory to simulate 8192 separate cores");
  g_auto(Ran) sweep = program_run(folder, LIMIT_MEMORY "dmatile sweep s.yaml -j 1 --vary kernel.loops.i=8388608,1");
  assert_fails(sweep, 1, "out of memory");
  assert_csv_cell(sweep.out, 0, "status", "error");
  assert_close(csv_text_number(sweep.out, 1, "makespan_cycles"), 1 + 100 + 4);
}
END_TEST

static double peak_kib(const char *elements) {
  g_autoptr(Scratch) folder = scratch_new();
  scratch_write(
      folder, "s.yaml",
      "platform: {preset: cell, host: {launch: 137}, dma: {queue: 3}, variation: {transfer: 0.1, repetitions: 1}}\n"
      "kernel: {preset: vop, loops: {i: 1}, compute: 1}\nschedule: {tile: {i: 256}}");
  g_auto(Ran) ran = program_run(folder, "dmatile run s.yaml --set kernel.loops.i=%s", elements);
  ck_assert_int_eq(ran.status, 0);
  struct rusage children;
  getrusage(RUSAGE_CHILDREN, &children);
  return (double)children.ru_maxrss;
}

// Variation rules out every shortcut but running ahead. Even 8 bytes for each of 500,000 tiles would be 4 MB.
START_TEST(memory_does_not_grow_with_the_tiles) {
  const double few = peak_kib("256e4");
  ck_assert_double_lt(peak_kib("128e6"), few + 2000);
}
END_TEST

// Each pair takes 32 bytes, in an array that doubles: these ask for 512 MiB.
START_TEST(a_lack_of_memory_for_an_input_ends_with_a_message) {
  g_auto(Ran) ran = program_run(NULL, LIMIT_MEMORY
                                "{ echo source,destination; yes 0,0 | head -n 9000000; } | dmatile relation --pairs -");
  assert_fails(ran, 1, "dmatile: out of memory");
}
END_TEST

Suite *faults_suite(void) {
  Suite *suite = suite_create("faults");
  TCase *tests = tcase_create("faults");
  tcase_add_checked_fixture(tests, make_plan, NULL);
  tcase_add_test(tests, the_scratchpad_refuses_more_than_it_has);
  tcase_add_test(tests, an_overrun_is_caught);
  tcase_add_test(tests, the_reuse_of_a_live_buffer_is_caught);
  tcase_add_loop_test(tests, a_deadlock_is_an_error, 0, 2);
  tcase_add_test(tests, a_run_can_be_abandoned);
  tcase_set_timeout(tests, 60);
  tcase_add_test(tests, a_lack_of_memory_is_an_error_and_the_next_point_runs);
  tcase_add_test(tests, memory_does_not_grow_with_the_tiles);
  tcase_add_test(tests, a_lack_of_memory_for_an_input_ends_with_a_message);
  suite_add_tcase(suite, tests);
  return suite;
}
