#include "scenario/write.h"
#include "support/evaluate.h"

static const char ODD[] =
    "platform:\n"
    "  preset: p2012\n"
    "  clock: 3GHz\n"
    "  dma: {get: {setup: 0, per_byte: 7GB/s}, latency: 1e17}\n"
    "  bus: {put: {per_byte: 0.30000000000000004}}\n"
    "kernel:\n"
    "  loops: {null: 9007199254740993, \u00e9: 3}\n"
    "  arrays:\n"
    "    \"=a: #, \\\"b\\\"\": {element: 1, write: ['null', -\u00e9], read: [0..2]}\n"
    "    '<<': {element: 2, read: [-1]}\n"
    "  compute: unknown\n"
    "schedule: {cores: auto, buffers: 2, order: [\u00e9, 'null'], tile: {\u00e9: 2}, middle: {tile: {\u00e9: 3}}}\n";

static void assert_loads_back(const Scenario *scenario) {
  g_autofree char *yaml = scenario_to_yaml(scenario, NULL);
  const Scenario loaded = scenario_from_yaml(yaml);
  const void *before = scenario, *after = &loaded; // a config zeroes the padding
  ck_assert_msg(memcmp(before, after, sizeof loaded) == 0, "%s", yaml);
}

START_TEST(odd_names_and_values_load_back) {
  const Scenario scenario = scenario_from_yaml(ODD);
  assert_loads_back(&scenario);
}
END_TEST

START_TEST(bounds_and_references_load_back) {
  const Scenario scenario =
      scenario_from_yaml("{platform: {preset: cell}, kernel: {preset: fetch2d}}",
                         "kernel.loops={i: -3..9, j: i..i, k: 2*j+7}", "kernel.arrays.X.read=[[i, k-1], [j, 0..k]]");
  assert_loads_back(&scenario);
}
END_TEST

START_TEST(each_key_with_a_field_loads_back) {
  const Key *key = &SCENARIO_KEYS.keys[_i];
  // One kernel has no next stage to fuse into.
  if ((key->flags & KEY_DERIVED) || strcmp(key->name, "schedule.fuse") == 0) return;
  const char *value = key->type == KEY_CHOICE  ? key->choices[1]
                      : key->type == KEY_TABLE ? "{1: 3, 2: 4}"
                      : key->most < 1          ? "0.5"
                                               : "2";
  g_autofree char *assignment = g_strdup_printf("%s=%s", key->name, value);
  const Scenario scenario =
      scenario_from_yaml("{platform: {preset: cell, clock: 1GHz}, kernel: {preset: fetch, loops: {i: 8}}}", assignment);
  g_autofree char *text = scenario_value_text(&scenario, key->name);
  ck_assert_pstr_eq(text, value);
  assert_loads_back(&scenario);
}
END_TEST

START_TEST(json_has_defaults_and_splits_only_unequal_directions) {
  const Scenario scenario = scenario_from_yaml(ODD);
  json_auto_t *json = scenario_to_json(&scenario);
  json_int_t issue, get_setup, put_setup, cores;
  const char *per_line;
  ck_assert_int_eq(json_unpack(json, "{s{s{sI ss s{sI} s{sI}}} s{sI}}", "platform", "dma", "issue", &issue, "per_line",
                               &per_line, "get", "setup", &get_setup, "put", "setup", &put_setup, "schedule", "cores",
                               &cores),
                   0);
  ck_assert(issue == 0 && get_setup == 0 && put_setup == 240 && cores == 16);
  ck_assert_str_eq(per_line, "unknown");
}
END_TEST

START_TEST(costs_read_back_as_curves) {
  Scenario scenario = scenario_from_yaml(ODD);
  scenario.platform.dma.costs[DIRECTION_PUT].setup = 17.5;
  Curve value;
  ck_assert(scenario_value_curve(&scenario, "platform.dma.put.setup", &value, NULL) && value.points[0].value == 17.5);
  ck_assert(scenario_value_curve(&scenario, "platform.bus.get.per_byte", &value, NULL) && value.count == 5 &&
            value.points[4].at == 16);
  ck_assert(scenario_value_curve(&scenario, "kernel.compute", &value, NULL) && isnan(value.points[0].value));
  ck_assert(!scenario_value_curve(&scenario, "platform.bus.duplex", &value, NULL));
}
END_TEST

START_TEST(a_formula_with_a_root_of_a_param_loads_back) {
  const Scenario scenario =
      scenario_from_yaml("platform: {cores: 1, scratchpad: {size: 1MiB}, bus: {per_byte: 0}}\n"
                         "kernel: {params: {n: 16}, loops: {i: 10}, compute: 0, compute_per_step: 'n^0.5*i', "
                         "arrays: {Y: {element: 4, write: [i], home: memory}}}");
  g_autofree char *yaml = scenario_to_yaml(&scenario, NULL);
  assert_close(evaluate_yaml(yaml).simulation.makespan_cycles, 4 * 10);
  assert_contains(yaml, "home: memory");
}
END_TEST

Suite *write_suite(void) {
  Suite *suite = suite_create("write");
  TCase *tests = tcase_create("write");
  tcase_add_test(tests, odd_names_and_values_load_back);
  tcase_add_test(tests, bounds_and_references_load_back);
  tcase_add_loop_test(tests, each_key_with_a_field_loads_back, 0, SCENARIO_KEYS.count);
  tcase_add_test(tests, json_has_defaults_and_splits_only_unequal_directions);
  tcase_add_test(tests, costs_read_back_as_curves);
  tcase_add_test(tests, a_formula_with_a_root_of_a_param_loads_back);
  suite_add_tcase(suite, tests);
  return suite;
}
