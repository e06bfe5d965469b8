#include "support/evaluate.h"
#include "support/program.h"
#include "support/scratch.h"

#include <jansson.h>

// Two cores with six steps each. T = 400 + 2 × 0.22 × 1024 = 850.56 and C = 2560.
#define SHORT_RUN "dmatile run scenarios/thesis/granularity.yaml --set schedule.cores=2 --set kernel.loops.i=3072 "

static bool has(const json_t *event, const char *key, const char *text) {
  return g_strcmp0(json_string_value(json_object_get(event, key)), text) == 0;
}

static int count_events(const json_t *trace, const char *phase, const char *name, double time) {
  const json_t *events = json_object_get(trace, "traceEvents");
  int count = 0;
  for (size_t e = 0; e < json_array_size(events); e++) {
    const json_t *event = json_array_get(events, e);
    count += has(event, "ph", phase) && has(event, "name", name) &&
             (isnan(time) || json_number_value(json_object_get(event, "ts")) == time);
  }
  return count;
}

START_TEST(a_trace_has_tracks_arrows_and_counters) {
  g_autoptr(Scratch) folder = scratch_new();
  g_autofree char *text = program_output(folder, SHORT_RUN "--trace t.json >/dev/null && cat t.json");
  json_t *trace = json_loads(text, 0, NULL);
  ck_assert_int_eq(count_events(trace, "M", "thread_name", NAN), 6);
  ck_assert_int_eq(count_events(trace, "X", "compute", NAN), 12);
  ck_assert_int_eq(count_events(trace, "X", "compute", 3410.56), 2);
  ck_assert_int_eq(count_events(trace, "s", "X", NAN), 12);
  // The first gets move data from 400 to 850.56, and their arrows start halfway.
  ck_assert_int_eq(count_events(trace, "X", "move data", 400), 2);
  ck_assert_int_eq(count_events(trace, "s", "X", 625.28), 2);
  ck_assert_int_eq(count_events(trace, "f", "X", 850.56), 2);
  json_decref(trace);
  assert_contains(text, "\"bus gets\",\"pid\":1,\"ts\":400,\"args\":{\"transfers\":2}");
  assert_contains(text, "\"core 1 scratchpad held\",\"pid\":2,\"ts\":0,\"args\":{\"bytes\":2048}");
}
END_TEST

START_TEST(the_manuals_timeline_is_current) {
  g_autoptr(Scratch) folder = scratch_new();
  g_free(program_output(NULL, SHORT_RUN "--trace %s/t.svg && cmp %s/t.svg docs/images/timeline.svg", folder, folder));
}
END_TEST

START_TEST(a_files_name_stays_text) {
  g_autoptr(Scratch) folder = scratch_new();
  g_autofree char *both =
      program_output(folder, "cp scenarios/examples/vector-add.yaml '<b>&\".yaml' && dmatile run '<b>&\".yaml' "
                             "--trace-window ..9000 --trace t.svg --trace t.json >/dev/null && cat t.svg t.json");
  assert_contains(both, ">&lt;b&gt;&amp;&quot;.yaml</text>");
  assert_contains(both, "\"scenario\":\"<b>&\\\".yaml\"");
}
END_TEST

static const char *const REFUSALS[][2] = {
    {SHORT_RUN "--gantt --trace-window 1e6..", "the run ends at cycle 17,061.1"},
    {SHORT_RUN "--gantt --trace-window 9..3", "does not end after it begins"},
    {SHORT_RUN "--gantt --trace-window 0..1ms", "needs platform.clock"},
    {SHORT_RUN "--gantt --analytic", "--analytic"},
    {SHORT_RUN "--trace missing/mine.yaml", "must end in .json or .svg"},
    {"dmatile run scenarios/thesis/granularity.yaml --set kernel.loops.i=256e7 --gantt", "--trace-window 0.."},
    {"dmatile run scenarios/examples --trace missing/t.svg", "takes one scenario"},
};

START_TEST(a_refusal_names_its_cause) {
  g_auto(Ran) ran = program_run(NULL, "%s", REFUSALS[_i][0]);
  assert_fails(ran, 2, REFUSALS[_i][1]);
}
END_TEST

START_TEST(each_stage_has_its_own_host_threads) {
  g_autoptr(Scratch) folder = scratch_new();
  scratch_write(folder, "two.yaml",
                "platform: {preset: tesla-c2050-pcie, host: {staging: {per_byte: 1}}}\nstages:\n"
                "  a: {kernel: {loops: {i: 64}, compute: 1, arrays: {A: {element: 4, read: [i]}, "
                "B: {element: 4, write: [i]}}}}\n"
                "  b: {kernel: {loops: {i: 64}, compute: 1, arrays: {P: {element: 4, read: [i]}, "
                "Q: {element: 4, read: [i]}, R: {element: 4, write: [i]}}}}\n");
  assert_prints(folder, "dmatile run two.yaml --gantt | grep -oE '(producer|consumer) .' | sort",
                "consumer B\nconsumer R\nproducer A\nproducer P\nproducer Q\n");
}
END_TEST

Suite *trace_command_suite(void) {
  Suite *suite = suite_create("trace_command");
  TCase *cases = tcase_create("trace_command");
  tcase_set_timeout(cases, 60);
  tcase_add_test(cases, a_trace_has_tracks_arrows_and_counters);
  tcase_add_test(cases, the_manuals_timeline_is_current);
  tcase_add_test(cases, a_files_name_stays_text);
  tcase_add_loop_test(cases, a_refusal_names_its_cause, 0, G_N_ELEMENTS(REFUSALS));
  tcase_add_test(cases, each_stage_has_its_own_host_threads);
  suite_add_tcase(suite, cases);
  return suite;
}
