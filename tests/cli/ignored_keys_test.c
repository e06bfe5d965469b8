// The notes on keys that cannot affect the result.
#include "support/evaluate.h"
#include "support/program.h"
#include "support/scratch.h"

#define LAYERS                                                                                                         \
  "dmatile layers scenarios/networks/small-cnn.csv --analytic --element 1 --mac-cycles 1 --set "                       \
  "platform.dma.per_line=50 "

// Each command, and its one note or NULL.
static const char *const CASES[][2] = {
    {"dmatile run " FAULT_CASES "reduction-first.yaml",
     "reduction-first.yaml:3: schedule.order: the place of k has no effect"},
    {"dmatile run " FAULT_CASES "reduction-first.yaml --set 'schedule.order=j i k'", NULL},
    {"dmatile run " FAULT_CASES "lockstep.yaml --set platform.lanes.count=4 --set platform.cache.size=1KiB",
     "platform.lanes.count, platform.cache.size: no effect, since data move by DMA"},
    {"dmatile run " FAULT_CASES "lockstep.yaml --set platform.lanes.count=1", NULL},
    {"dmatile run " FAULT_CASES "all-pairs.yaml --set schedule.tile=auto --set kernel.params.m=4",
     "kernel.params.m: no effect, since no expression uses"},
    {"dmatile run " FAULT_CASES "lockstep.yaml --set 'platform.dma={get: {setup: 1}, put: {setup: 2}}'",
     "lockstep.yaml:4: platform.dma.setup: no effect, since gets and puts both have keys of their own"},
    {"dmatile explain " FAULT_CASES "lockstep.yaml --set platform.middle.size=1MiB", "the middle memory is not used"},
    {"dmatile explain " FAULT_CASES "lockstep.yaml --set platform.lanes.count=4", NULL},
    {"dmatile tune " FAULT_CASES "lockstep.yaml --format json --set platform.variation.seed=4",
     "platform.variation.seed: no effect"},
    {"dmatile sweep " FAULT_CASES "lockstep.yaml --vary platform.variation.seed=1,2",
     "platform.variation.seed: no effect"},
    {"dmatile sweep " FAULT_CASES "lockstep.yaml --set platform.lanes.count=4 --vary schedule.access=dma,direct", NULL},
    {LAYERS "--set platform.preset=cell --set platform.middle.size=1MiB --set schedule.middle.tile=none",
     "the middle memory is not used"},
    {LAYERS "--set platform.preset=cell", NULL},
};

START_TEST(a_key_without_effect_gets_one_note) {
  g_auto(Ran) ran = program_run(NULL, "%s", CASES[_i][0]);
  ck_assert_int_eq(ran.status, 0);
  if (CASES[_i][1] == NULL) {
    ck_assert_str_eq(ran.err, "");
    return;
  }
  assert_contains(ran.err, CASES[_i][1]);
  ck_assert_str_eq(strchr(ran.err, '\n'), "\n");
}
END_TEST

START_TEST(a_preset_is_noted_only_for_its_middle_memory) {
  g_autoptr(Scratch) folder = scratch_new();
  scratch_write(folder, "chip.yaml", "preset: cell\nlanes: {count: 8}\nmiddle: {size: 1MiB, per_byte: 0.1}\n");
  g_auto(Ran) ran = program_run(folder, "echo '{platform: {preset: chip.yaml}, kernel: {preset: fetch, loops: {i: "
                                        "64}}, schedule: {tile: {i: 8}}}' > s.yaml && dmatile run s.yaml");
  assert_contains(ran.err, "chip.yaml:3: platform.middle.size: no effect");
  ck_assert_str_eq(strchr(ran.err, '\n'), "\n");
}
END_TEST

START_TEST(the_shipped_scenarios_set_nothing_in_vain) {
  g_auto(Ran) ran =
      program_run(NULL, "dmatile run scenarios/examples scenarios/streaming scenarios/localmem --analytic");
  ck_assert_int_eq(ran.status, 0);
  ck_assert_msg(strstr(ran.err, "no effect") == NULL, "%s", ran.err);
}
END_TEST

Suite *ignored_keys_suite(void) {
  Suite *suite = suite_create("ignored_keys");
  TCase *tests = tcase_create("ignored_keys");
  tcase_add_loop_test(tests, a_key_without_effect_gets_one_note, 0, G_N_ELEMENTS(CASES));
  tcase_add_test(tests, a_preset_is_noted_only_for_its_middle_memory);
  tcase_add_test(tests, the_shipped_scenarios_set_nothing_in_vain);
  suite_add_tcase(suite, tests);
  return suite;
}
