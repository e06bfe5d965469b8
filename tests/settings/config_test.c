#include "scenario/keys.h"
#include "support/evaluate.h"
#include "support/scratch.h"

static const char FILE_TEXT[] = "platform:\n"
                                "  preset: cell\n"
                                "  dma: {setup: 300, latency: 10}\n"
                                "kernel: {preset: stencil, loops: {j: 64, i: 32}, compute: 2}\n"
                                "schedule:\n"
                                "  tile: {i: 8}\n";
static const Origin ROW = {"points.csv", 7};

static Config *config_of(const char *text) {
  Config *config = config_new(&SCENARIO_KIND);
  g_autoptr(GError) error = NULL;
  ck_assert_msg(text == NULL || config_load_text(config, "s.yaml", text, &error), "%s", error->message);
  return config;
}

static const Scenario *resolved(Config *config) {
  g_autoptr(GError) error = NULL;
  const Scenario *scenario = program_only_kernel(config_resolve(config, &error), &error);
  ck_assert_msg(scenario != NULL, "%s", error->message);
  return scenario;
}

static double get_setup(Config *config) { return resolved(config)->platform.dma.costs[DIRECTION_GET].setup; }

START_TEST(each_layer_covers_those_below) {
  g_autoptr(Config) config = config_of(FILE_TEXT);
  const int slot = config_add_slot(config, "platform.dma.setup", ROW, NULL);
  ck_assert_double_eq(get_setup(config), 300);
  ck_assert(config_assign(config, "platform.dma.setup=200", NULL) &&
            config_assign(config, "platform.preset=p2012", NULL));
  ck_assert_double_eq(get_setup(config), 200);
  ck_assert(config_fill_slot(config, slot, "100", ROW, NULL));
  ck_assert_double_eq(get_setup(config), 100);
  ck_assert(config_fill_slot(config, slot, NULL, ROW, NULL));
  ck_assert_double_eq(get_setup(config), 200);
  const Platform *platform = &resolved(config)->platform;
  ck_assert(platform->cores == 16 && platform->clusters == 1 && platform->dma.costs[DIRECTION_PUT].latency == 10);
  ck_assert_double_nan(platform->network.per_byte); // the Cell's has gone with its preset
}
END_TEST

START_TEST(one_direction_wins_only_within_its_layer) {
  g_autoptr(Config) config = config_of("platform: {preset: cell, dma: {get: {setup: 1}, setup: 2}}\n"
                                       "kernel: {preset: fetch, loops: {i: 8}}");
  ck_assert_double_eq(get_setup(config), 1);
  ck_assert_double_eq(resolved(config)->platform.dma.costs[DIRECTION_PUT].setup, 2);
  ck_assert(config_assign(config, "platform.dma.setup=3", NULL));
  ck_assert_double_eq(get_setup(config), 3);
}
END_TEST

// Whatever a config held before, it must equal one that starts with the same values.
START_TEST(a_point_does_not_depend_on_earlier_ones) {
  static const char *const AXES[][6] = {
      {"platform.preset", "cell", "p2012", "nothing", NULL, "cell"},
      {"platform.clock", "1GHz", "2GHz", "none", NULL, "1GHz"},
      {"platform.bus.put.per_byte", "0.5", "{1: 1, 4: 2}", "4GB/s", NULL, "-1"},
      {"kernel.preset", "stencil", "fill2d", "gemm", NULL, "fetch2d"},
      {"kernel.params.k", "1", "3", "-1", NULL, "required"},
      {"kernel.compute", "1", "2ns", "k+1", NULL, "7"},
      {"schedule.tile", "{j: 4}", "auto", "{i: 2, j: 99}", NULL, "{}"},
      {"schedule.cores", "1", "12", "auto", NULL, "all"},
  };
  g_autoptr(GRand) random = g_rand_new_with_seed(1);
  g_autoptr(Config) reused = config_of(FILE_TEXT);
  for (size_t a = 0; a < G_N_ELEMENTS(AXES); a++) config_add_slot(reused, AXES[a][0], ROW, NULL);
  const char *values[G_N_ELEMENTS(AXES)] = {NULL};
  int valid = 0;
  for (int point = 0; point < 1500; point++) {
    const int changed = g_rand_int_range(random, 0, G_N_ELEMENTS(AXES));
    values[changed] = AXES[changed][g_rand_int_range(random, 1, 6)];
    config_fill_slot(reused, changed, values[changed], ROW, NULL);
    g_autoptr(Config) fresh = config_of(FILE_TEXT);
    for (size_t a = 0; a < G_N_ELEMENTS(AXES); a++)
      config_fill_slot(fresh, config_add_slot(fresh, AXES[a][0], ROW, NULL), values[a], ROW, NULL);
    const Program *expected = config_resolve(fresh, NULL), *actual = config_resolve(reused, NULL);
    ck_assert((expected == NULL) == (actual == NULL));
    ck_assert(expected == NULL || memcmp((const void *)expected->stages->scenario,
                                         (const void *)actual->stages->scenario, sizeof(Scenario)) == 0);
    valid += expected != NULL;
  }
  ck_assert_int_gt(valid, 200);
}
END_TEST

START_TEST(a_slot_checks_its_value_without_a_scenario) {
  g_autoptr(Config) config = config_of(NULL);
  const int slot = config_add_slot(config, "schedule.buffers", ROW, NULL);
  g_autoptr(GError) error = NULL;
  ck_assert(config_fill_slot(config, slot, "3", ROW, NULL) && !config_fill_slot(config, slot, "0", ROW, &error));
  ck_assert_str_eq(error->message, "points.csv:7: schedule.buffers: '0' must be at least 1");
  ck_assert_int_eq(config_add_slot(config, "schedule.buffers", ROW, NULL), -1);
  ck_assert_int_eq(config_add_slot(config, "schedule", ROW, NULL), -1);
}
END_TEST

START_TEST(the_sweep_section_keeps_its_order) {
  g_autoptr(Config) config = config_of("sweep:\n"
                                       "  schedule.tile.i: 16..64:x2\n"
                                       "  platform:\n"
                                       "    bus: {per_byte: [0.5, {1: 1, 2: 3}]}\n"
                                       "  schedule: {cores: 1,2,4}\n");
  const ConfigAxis *axes = (const ConfigAxis *)config_axes(config)->data;
  ck_assert_int_eq(config_axes(config)->len, 3);
  ck_assert_str_eq(axes[0].values, "16..64:x2");
  ck_assert_str_eq(axes[1].key, "platform.bus.per_byte");
  ck_assert_str_eq(axes[1].values, "0.5,{1: 1, 2: 3}");
  ck_assert_int_eq(axes[1].origin.line, 4);
  ck_assert_str_eq(axes[2].values, "1,2,4");
}
END_TEST

static const char *const PLACES[][2] = {
    {"schedule.tile.i: x", "s.yaml:6: "},
    {"schedule.tile: x", "s.yaml:6: "},
    {"platform.dma.per_line: x", "s.yaml:3: "},
    {"platform.core.copy_per_byte: x", "s.yaml:2: "},
    {"kernel.arrays.Y.write: x", "s.yaml:4: "},
    {"schedule.cores: x", "s.yaml: --set: "},
    {"a deadlock", "s.yaml: "},
};

START_TEST(a_later_error_gets_its_place) {
  g_autoptr(Config) config = config_of(FILE_TEXT);
  ck_assert(config_assign(config, "schedule.cores=2", NULL));
  resolved(config);
  g_autoptr(GError) error = g_error_new_literal(DMATILE_ERROR, ERROR_INPUT, PLACES[_i][0]);
  config_locate_error(config, &error);
  g_autofree char *expected = g_strconcat(PLACES[_i][1], PLACES[_i][0], NULL);
  ck_assert_str_eq(error->message, expected);
}
END_TEST

// A column's name, and its key, "" if it is the user's own, or the end of its refusal.
static const char *const COLUMNS[][2] = {
    {" Schedule.Tile.I ", "schedule.tile.i"},
    {"KERNEL.ARRAYS.x.ELEMENT", "kernel.arrays.X.element"},
    {"Platform. Cores", "platform.cores"},
    {"cores", ""},
    {"measured_cycles", ""},
    {"schedule", ""},
    {"kernel", ""},
    {"kernel_name", ""},
    {"", ""},
    {"platform_notes", ""},
    {"shedule.cores", "did you mean schedule.cores?"},
    {"schedule_tile_j", "did you mean schedule.tile.j?"},
    {"platform_dma_per_line", "did you mean platform.dma.per_line?"},
    {"schedule.tiles.i", "did you mean schedule.tile.i?"},
    {"schedule.note", "lists them"},
};

START_TEST(a_column_is_a_key_or_a_near_miss_or_neither) {
  for (int has_file = 0; has_file <= 1; has_file++) {
    g_autoptr(Config) config = config_of(has_file ? FILE_TEXT : NULL);
    g_autoptr(GError) error = NULL;
    g_autofree char *key = NULL;
    if (config_match_column(config, COLUMNS[_i][0], &key, &error))
      ck_assert_str_eq(key ? key : "", COLUMNS[_i][1]);
    else
      ck_assert_msg(strchr(COLUMNS[_i][1], ' ') && g_str_has_suffix(error->message, COLUMNS[_i][1]), "%s",
                    error->message);
  }
}
END_TEST

START_TEST(a_dropped_key_can_be_set_again) {
  g_autoptr(Config) config = config_of(FILE_TEXT);
  ck_assert(config_drop(config, "kernel") && config_drop(config, "schedule.tile") &&
            !config_drop(config, "schedule.order"));
  ck_assert(config_set(config, "kernel", "{preset: fetch, loops: {i: 100}}", NULL));
  ck_assert(resolved(config)->kernel.loop_count == 1 && resolved(config)->schedule.tile[0] == 100);
}
END_TEST

static char *digest_with(const Scratch *folder, const char *preset) {
  scratch_write(folder, "p.yaml", preset);
  g_autofree char *path = scratch_path(folder, "s.yaml");
  g_autoptr(Config) config = config_of(NULL);
  ck_assert(config_load_file(config, path, NULL));
  resolved(config);
  g_autoptr(GChecksum) checksum = g_checksum_new(G_CHECKSUM_SHA256);
  config_digest(config, checksum);
  return g_strdup(g_checksum_get_string(checksum));
}

START_TEST(the_digest_follows_values_and_not_layout) {
  g_autoptr(Scratch) folder = scratch_new();
  scratch_write(folder, "s.yaml", "{platform: {preset: p.yaml}, kernel: {preset: fetch, loops: {i: 8}}}");
  g_autofree char *first = digest_with(folder, "{preset: cell, cores: 4}");
  g_autofree char *same = digest_with(folder, "# a comment\npreset: cell\ncores: 4\n");
  g_autofree char *other = digest_with(folder, "{preset: cell, cores: 5}");
  ck_assert_str_eq(first, same);
  ck_assert_str_ne(first, other);
}
END_TEST

Suite *config_suite(void) {
  Suite *suite = suite_create("config");
  TCase *tests = tcase_create("config");
  tcase_add_test(tests, each_layer_covers_those_below);
  tcase_add_test(tests, one_direction_wins_only_within_its_layer);
  tcase_add_test(tests, a_point_does_not_depend_on_earlier_ones);
  tcase_add_test(tests, a_slot_checks_its_value_without_a_scenario);
  tcase_add_test(tests, the_sweep_section_keeps_its_order);
  tcase_add_loop_test(tests, a_later_error_gets_its_place, 0, G_N_ELEMENTS(PLACES));
  tcase_add_loop_test(tests, a_column_is_a_key_or_a_near_miss_or_neither, 0, G_N_ELEMENTS(COLUMNS));
  tcase_add_test(tests, a_dropped_key_can_be_set_again);
  tcase_add_test(tests, the_digest_follows_values_and_not_layout);
  suite_add_tcase(suite, tests);
  return suite;
}
