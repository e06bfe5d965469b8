// Loading scenarios and setting their keys.
#include "library/fixture.h"
#include "support/program.h"
#include "support/scratch.h"

START_TEST(a_key_can_be_set_again) {
  g_autoptr(dmatile_scenario) scenario = load_small(NULL);
  assert_cycles(makespan_of(scenario), SMALL_TWO_BUFFERS);
  ck_assert(dmatile_scenario_set(scenario, "schedule.buffers", "1", NULL));
  assert_cycles(makespan_of(scenario), SMALL_ONE_BUFFER);
  ck_assert(dmatile_scenario_set(scenario, "schedule.tile", "{i: 4}", NULL));
  assert_cycles(makespan_of(scenario), 2 * 10 + 32 + 160);
  ck_assert(dmatile_scenario_set(scenario, "schedule.buffers", "2", NULL));
  assert_cycles(makespan_of(scenario), 10 + 16 + 160);
}
END_TEST

START_TEST(the_latest_value_wins_between_a_key_and_its_group) {
  g_autoptr(dmatile_scenario) scenario = load_small(LIST("platform.dma.get.setup=20", "schedule.tile.i=4"));
  ck_assert(dmatile_scenario_set(scenario, "platform.dma.setup", "5", NULL));
  assert_cycles(makespan_of(scenario), 5 + 16 + 160);
  ck_assert(dmatile_scenario_set(scenario, "platform.dma.get.setup", "7", NULL));
  assert_cycles(makespan_of(scenario), 7 + 16 + 160);
  assert_text(dmatile_scenario_get(scenario, "platform.dma.put.setup", NULL), "5");
  ck_assert(dmatile_scenario_set(scenario, "schedule.tile", "auto", NULL));
  assert_text(dmatile_scenario_get(scenario, "schedule.tile.i", NULL), "auto");
}
END_TEST

START_TEST(a_loop_that_is_set_again_keeps_its_place) {
  g_autoptr(dmatile_scenario) scenario = load_small(LIST("kernel.loops.j=2", "kernel.loops.k=2"));
  ck_assert(dmatile_scenario_set(scenario, "kernel.loops.j", "3", NULL));
  assert_text(dmatile_scenario_get(scenario, "schedule.order", NULL), "i j k");
}
END_TEST

static const struct {
  const char *key, *value;
  dmatile_error_kind kind;
} REFUSED[] = {
    {"schedule.buffers", "0", DMATILE_ERROR_INPUT},
    {"schedule.buffers", "", DMATILE_ERROR_INPUT},
    {"schedule.bufers", "2", DMATILE_ERROR_INPUT},
    {"schedule.tile.j", "2", DMATILE_ERROR_INPUT},
    {"schedule.tile", "{i: 4, j: 0}", DMATILE_ERROR_INPUT},
    {"schedule", "", DMATILE_ERROR_INPUT},
    {"", "1", DMATILE_ERROR_INPUT},
    {"kernel.loops.i", "n", DMATILE_ERROR_INPUT},
    {"kernel.arrays.Y.element", "4", DMATILE_ERROR_INPUT},
    {"kernel.arrays.X.gather", "absent.csv", DMATILE_ERROR_INPUT},
    {"platform.dma.setup", "5ns", DMATILE_ERROR_INPUT},
    {"platform.preset", "cel", DMATILE_ERROR_INPUT},
    {"schedule.cores", "2", DMATILE_ERROR_INFEASIBLE},
};

START_TEST(a_value_is_refused_as_by_the_program_and_changes_nothing) {
  g_autoptr(Scratch) folder = scratch_new();
  scratch_write(folder, "s.yaml", SMALL);
  g_autofree char *path = scratch_path(folder, "s.yaml");
  g_autoptr(dmatile_context) context = dmatile_context_new();
  g_autoptr(dmatile_scenario) scenario = dmatile_scenario_load_file(context, path, LIST("schedule.buffers=1"), NULL);
  char *before = dmatile_scenario_to_yaml(scenario, NULL);

  dmatile_error *error = NULL;
  const bool was_set = dmatile_scenario_set(scenario, REFUSED[_i].key, REFUSED[_i].value, &error);
  ck_assert(error != NULL);
  g_auto(Ran) ran = program_run(NULL, "dmatile run %s --set '%s=%s'", path, REFUSED[_i].key, REFUSED[_i].value);
  g_autofree char *line = g_strdup_printf("dmatile: %s\n", dmatile_error_get_message(error));
  ck_assert_str_eq(line, ran.err);
  assert_error(!was_set, error, REFUSED[_i].kind, "");

  assert_text(dmatile_scenario_to_yaml(scenario, NULL), before);
  dmatile_text_free(before);
  assert_cycles(makespan_of(scenario), SMALL_ONE_BUFFER);
  ck_assert(dmatile_scenario_set(scenario, "kernel.compute", "21", NULL));
  assert_cycles(makespan_of(scenario), SMALL_ONE_BUFFER + 8);
}
END_TEST

START_TEST(keys_that_need_each_other_are_set_together) {
  g_autoptr(dmatile_scenario) scenario = load_small(NULL);
  dmatile_error *error = NULL;
  assert_error(!dmatile_scenario_set(scenario, "kernel.arrays.Y.write", "[i]", &error), error, DMATILE_ERROR_INPUT,
               "kernel.arrays.Y");
  ck_assert(dmatile_scenario_set_all(scenario, LIST("kernel.arrays.Y.write=[i]", "kernel.arrays.Y.element=4"), NULL));
  assert_cycles(makespan_of(scenario), SMALL_TWO_BUFFERS + 10 + 8); // only the last put is not hidden
}
END_TEST

START_TEST(a_list_is_applied_whole_or_not_at_all) {
  g_autoptr(dmatile_scenario) scenario = load_small(NULL);
  dmatile_error *error = NULL;
  assert_error(!dmatile_scenario_set_all(scenario, LIST("kernel.compute=1", "schedule.tile.j=1"), &error), error,
               DMATILE_ERROR_INPUT, "no loop 'j'");
  assert_error(!dmatile_scenario_set_all(scenario, LIST("kernel.compute=1", "kernel.compute=2"), &error), error,
               DMATILE_ERROR_INPUT, "repeated key");
  assert_error(!dmatile_scenario_set_all(scenario, LIST("kernel.compute=1", "buffers"), &error), error,
               DMATILE_ERROR_INPUT, "KEY=VALUE");
  assert_cycles(makespan_of(scenario), SMALL_TWO_BUFFERS);
}
END_TEST

START_TEST(a_refused_file_can_be_corrected) {
  g_autoptr(Scratch) folder = scratch_new();
  g_autofree char *path = scratch_path(folder, "p.yaml");
  g_autoptr(dmatile_scenario) scenario = load_small(NULL);
  scratch_write(folder, "p.yaml", "dma: {latency: 3ns}");
  dmatile_error *error = NULL;
  assert_error(!dmatile_scenario_set(scenario, "platform.preset", path, &error), error, DMATILE_ERROR_INPUT, "clock");
  scratch_write(folder, "p.yaml", "dma: {latency: 3}");
  ck_assert(dmatile_scenario_set(scenario, "platform.preset", path, NULL));
  assert_cycles(makespan_of(scenario), SMALL_TWO_BUFFERS + 3);
}
END_TEST

START_TEST(values_are_read_back_in_cycles_and_bytes) {
  g_autoptr(dmatile_scenario) scenario =
      load_small(LIST("platform.clock=2GHz", "platform.dma.setup=4ns", "platform.scratchpad.size=2KiB"));
  assert_text(dmatile_scenario_get(scenario, "platform.dma.setup", NULL), "8");
  assert_text(dmatile_scenario_get(scenario, "platform.scratchpad.size", NULL), "2048");
  dmatile_error *error = NULL;
  assert_error(!dmatile_scenario_get(scenario, "platform.core", &error), error, DMATILE_ERROR_INPUT, "platform.core");
  assert_error(!dmatile_scenario_get(scenario, "schedule.tile.j", &error), error, DMATILE_ERROR_INPUT, "no value");
}
END_TEST

START_TEST(a_bad_document_is_an_error) {
  g_autoptr(dmatile_context) context = dmatile_context_new();
  dmatile_error *error = NULL;
  assert_error(!dmatile_scenario_load_file(context, "absent.yaml", NULL, &error), error, DMATILE_ERROR_INPUT,
               "absent.yaml: No such file");
  assert_error(!dmatile_scenario_load_text(context, "", NULL, &error), error, DMATILE_ERROR_INPUT, "empty");
  assert_error(!dmatile_scenario_load_text(context, "platform: [", NULL, &error), error, DMATILE_ERROR_INPUT, "text:");
  assert_error(!dmatile_scenario_load_text(context, "platform: {cores: 1}", NULL, &error), error, DMATILE_ERROR_INPUT,
               "is required");
  assert_error(!dmatile_scenario_load_text(context, SMALL, LIST("schedule.buffers=0"), &error), error,
               DMATILE_ERROR_INPUT, "schedule.buffers");
}
END_TEST

START_TEST(the_first_error_of_a_series_is_kept) {
  g_autoptr(dmatile_context) context = dmatile_context_new();
  dmatile_error *error = NULL;
  dmatile_scenario *scenario = dmatile_scenario_load_file(context, "absent.yaml", NULL, &error);
  ck_assert(!dmatile_scenario_set(scenario, "schedule.buffers", "1", &error));
  const double makespan = dmatile_result_number(dmatile_run(scenario, &error), "makespan_cycles", &error);
  assert_error(isnan(makespan), error, DMATILE_ERROR_INPUT, "absent.yaml");
}
END_TEST

START_TEST(null_is_refused_or_ignored) {
  g_autoptr(dmatile_context) context = dmatile_context_new();
  g_autoptr(dmatile_scenario) scenario = load_small(NULL);
  dmatile_error *error = NULL;
  assert_error(!dmatile_scenario_load_text(NULL, SMALL, NULL, &error), error, DMATILE_ERROR_INPUT, "`context`");
  assert_error(!dmatile_scenario_load_file(context, NULL, NULL, &error), error, DMATILE_ERROR_INPUT, "`path`");
  assert_error(!dmatile_scenario_set(scenario, "kernel.compute", NULL, &error), error, DMATILE_ERROR_INPUT, "`value`");
  assert_error(!dmatile_scenario_set_all(scenario, NULL, &error), error, DMATILE_ERROR_INPUT, "`assignments`");
  assert_error(!dmatile_tune(NULL, &error), error, DMATILE_ERROR_INPUT, "`scenario`");
  assert_error(!dmatile_result_to_yaml(NULL, &error), error, DMATILE_ERROR_INPUT, "`result`");
  dmatile_context_free(NULL);
  dmatile_scenario_free(NULL);
  dmatile_result_free(NULL);
  dmatile_error_free(NULL);
  dmatile_text_free(NULL);
  dmatile_inspector_free(NULL);
  dmatile_layout_free(NULL);
  dmatile_relation_free(NULL);
}
END_TEST

Suite *library_scenario_suite(void) {
  Suite *suite = suite_create("library_scenario");
  TCase *tests = tcase_create("library_scenario");
  tcase_add_test(tests, a_key_can_be_set_again);
  tcase_add_test(tests, the_latest_value_wins_between_a_key_and_its_group);
  tcase_add_test(tests, a_loop_that_is_set_again_keeps_its_place);
  tcase_add_loop_test(tests, a_value_is_refused_as_by_the_program_and_changes_nothing, 0, G_N_ELEMENTS(REFUSED));
  tcase_add_test(tests, keys_that_need_each_other_are_set_together);
  tcase_add_test(tests, a_list_is_applied_whole_or_not_at_all);
  tcase_add_test(tests, a_refused_file_can_be_corrected);
  tcase_add_test(tests, values_are_read_back_in_cycles_and_bytes);
  tcase_add_test(tests, a_bad_document_is_an_error);
  tcase_add_test(tests, the_first_error_of_a_series_is_kept);
  tcase_add_test(tests, null_is_refused_or_ignored);
  suite_add_tcase(suite, tests);
  return suite;
}
