// Every key changes some result. Each is tried with a few values in each context, so a new key needs nothing here
// unless it acts only beside other keys that no context sets.
#include "result/columns.h"
#include "scenario/keys.h"
#include "schedule/relevance.h"
#include "support/evaluate.h"
#include "support/scratch.h"

static const char BASE[] = "platform:\n"
                           "  preset: cell\n"
                           "  clusters: 2\n"
                           "  dma: {per_line: 3}\n"
                           "  core: {copy_per_byte: 0.5}\n"
                           "  cluster: {barrier: 20}\n"
                           "  network: {synchronisation: 10}\n"
                           "kernel: {preset: stencil, params: {k: 2}, loops: {i: 32, j: 64}, compute: 1}\n"
                           "schedule: {tile: {i: 4, j: 8}}\n";

static const char REDISTRIBUTION[] =
    "{platform: {preset: cell}, schedule: {tile: {sender: 1}}, kernel: {compute: 0, "
    "redistribution: {size: 8, processors: 4, from: 'BLOCK,BLOCK', to: 'CYCLIC,BLOCK'}}}";

static const char PROGRAM[] =
    "{platform: {preset: cell}, program: {params: {k: 8}}, stages: {"
    "a: {kernel: {loops: {i: k}, arrays: {Y: {element: 4, write: [i]}}, compute: 1}}, "
    "b: {kernel: {loops: {i: k}, arrays: {Y: {element: 4, read: [i]}, Z: {element: 4, write: [i]}}, compute: 1}}}}";

// Each lies over the base, or over the redistribution or the program if it starts with that.
static const char *const CONTEXTS[][4] = {
    {NULL},
    {"platform.scratchpad.scope=cluster"},
    {"platform.scratchpad.scope=cluster", "schedule.fetch=collaborative"},
    {"schedule.sharing=buffer"},
    {"schedule={sharing: exchange, tile: {i: 32}}"},
    {"platform.middle={size: 1MiB, per_byte: 0.1}", "schedule.middle.tile.i=8"},
    {"platform.variation.compute=20%"},
    {"platform.clock=1GHz"},
    {"platform.host.staging.per_byte=3"},
    {"kernel.arrays.Y.read=[i, j]", "schedule={cores: 1, buffers: 1, tile: {j: 64}}"},
    {"schedule={access: staged, row_alignment: 8}",
     "platform={lanes: {count: 8, resident_items: 64, resident_tiles: 4, copy: 1, barrier: 1}, "
     "scratchpad: {banks: 4, per_pass: 1}, memory: {transaction: 64, partitions: 2, latency: 1}}"},
    {"schedule.access=staged", "platform={lanes: {count: 8, copy: 1, barrier: 1}, "
                               "scratchpad: {banks: 8, bank_width: 2, per_pass: 1}}"},
    {"schedule.access=direct"},
    {"schedule.access=staged", "platform.lanes={copy: 1, barrier: 1}", "kernel.arrays.X.read=[j, j..j+1]"},
    {"kernel.arrays.X={read: none, write: [i, j]}"},
    {"kernel.arrays.Y={write: none, read: [i, j]}"},
    {"kernel.params.k=0", "schedule={sharing: buffer, cores: 1, array_buffers: {X: 2, Y: 3}}"},
    {"platform.dma.shared_channels=2"},
    {"kernel.arrays.X.read=[i]", "schedule.sharing=exchange"},
    {"kernel={loops: {j: i+1}, arrays: {X: {read: [j]}}}", "schedule={sharing: buffer, tile: {j: 64}}"},
    {"kernel.arrays.W={element: 4, read: [j]}", "schedule.grid.i=2"},
    {"kernel.arrays.W={element: 4, read: [j]}", "schedule={grid: {i: 2}, multicast: true}"},
    {"kernel.arrays.Y.write=[j]", "schedule={cores: 2, order: [i, j]}"},
    {"kernel.arrays.Y.write=[j]", "schedule.grid.i=2"},
    {"platform.middle={size: 1MiB, per_byte: 0.1}", "kernel.arrays.X.home=middle"},
    {"kernel.arrays={X: {write: [i, j], read: none}, Y: {write: none, scratch: [i]}}"},
    {REDISTRIBUTION, "schedule.encoding=commands"},
    {REDISTRIBUTION},

    {REDISTRIBUTION, "schedule.encoding=aapair"},
    {REDISTRIBUTION, "schedule.encoding=aablk"},
    {REDISTRIBUTION, "schedule.encoding=dmrle"},
    {REDISTRIBUTION,
     "kernel.redistribution={size: none, from: none, to: none, pairs: scenarios/relations/red-black.csv}"},
    {PROGRAM},
    {PROGRAM, "program.mode=fused"},
};
enum { KERNEL_CONTEXTS = G_N_ELEMENTS(CONTEXTS) - 2 };

// Values for the keys whose type suggests none. NULL stands for a file that holds a schedule.
static const char *const SPECIAL[][2] = {
    {"platform.preset", "p2012"},
    {"kernel.preset", "fill2d"},
    {"schedule.preset", NULL},
    {"schedule.order", "j i"},
    {"kernel.arrays.NAME.read", "[j, i]"},
    {"kernel.arrays.NAME.write", "[j, i]"},
    {"kernel.arrays.NAME.scratch", "[j, i]"},
    {"kernel.arrays.NAME.shape", "[40, 100]"},
    {"kernel.arrays.NAME.block", "[2, 4]"},
    {"kernel.redistribution.from", "*,BLOCK"},
    {"kernel.redistribution.to", "*,BLOCK"},
    {"kernel.redistribution.grid", "1x4"},
    {"kernel.redistribution.to_grid", "1x4"},
};

// One for each element of the base's output, in reverse.
static char *write_pairs(const Scratch *folder) {
  g_autoptr(GString) pairs = g_string_new("source,destination\n");
  for (int n = 0; n < 32 * 64; n++) g_string_append_printf(pairs, "%d,%d\n", n, 32 * 64 - 1 - n);
  scratch_write(folder, "pairs.csv", pairs->str);
  return scratch_path(folder, "pairs.csv");
}

static GPtrArray *values_for(const Key *key, const Scratch *folder) {
  GPtrArray *values = g_ptr_array_new_with_free_func(g_free);
  for (size_t s = 0; s < G_N_ELEMENTS(SPECIAL); s++) {
    if (strcmp(SPECIAL[s][0], key->name) != 0) continue;
    g_ptr_array_add(values, SPECIAL[s][1] == NULL ? scratch_path(folder, "schedule.yaml") : g_strdup(SPECIAL[s][1]));
    return values;
  }
  if (key->type == KEY_PATH) g_ptr_array_add(values, write_pairs(folder));
  static const char *const NUMBERS[] = {"0.5", "1", "2", "3", "16", "64", "1000", NULL};
  for (const char *const *value = key->type == KEY_CHOICE ? key->choices : NUMBERS; *value != NULL; value++)
    g_ptr_array_add(values, g_strdup(*value));
  return values;
}

// All columns but the message, or NULL if the input is refused: that is no result.
static char *result_text(const char *const *context, const char *key, const char *value, bool *ignored) {
  g_autoptr(Config) config = config_new(&SCENARIO_KIND);
  const bool in_stage =
      *context == PROGRAM && key != NULL && key_section_is_scoped(&SCENARIO_KEYS, key_section(&SCENARIO_KEYS, key));
  g_autofree char *whole = key != NULL ? key_in_scope(&SCENARIO_KEYS, in_stage ? "a" : "", key) : NULL;
  ck_assert(
      config_load_text(config, "base", *context == REDISTRIBUTION || *context == PROGRAM ? *context++ : BASE, NULL));
  for (; *context != NULL; context++) ck_assert_msg(config_assign(config, *context, NULL), "%s", *context);
  if (key != NULL &&
      !config_fill_slot(config, config_add_slot(config, whole, (Origin){0}, NULL), value, (Origin){"test", 0}, NULL))
    return NULL;
  const Program *program = config_resolve(config, NULL);
  if (program == NULL) return NULL;
  if (ignored != NULL) *ignored = relevance_why_ignored(program->stages->scenario, &(Choices){0}, key) != NULL;
  g_auto(ProgramResult) result;
  g_autoptr(GError) error = NULL;
  if (!program_evaluate(program, &(ResultOptions){0}, NULL, &result, &error))
    return error->code == ERROR_INFEASIBLE ? g_strdup("infeasible") : NULL;
  int count;
  const Column *columns = columns_all(&count);
  GString *text = g_string_new(NULL);
  for (int c = 0; c < count; c++) {
    const Cell cell = columns_cell(&columns[c], &(Outcome){result.total, NULL});
    if (cell.kind == CELL_TEXT && cell.text != NULL) g_string_append(text, cell.text);
    g_string_append_printf(text, "%.9g,",
                           cell.kind == CELL_NUMBER  ? cell.number
                           : cell.kind == CELL_COUNT ? (double)cell.count
                                                     : 0);
  }
  return g_string_free(text, FALSE);
}

static bool is_capacity(const char *key) {
  return g_str_has_suffix(key, ".size") || strcmp(key, "platform.lanes.max_items") == 0;
}

// Only a capacity shows itself by making the scenario infeasible.
static bool has_effect(const char *const *context, const char *key, const GPtrArray *values) {
  g_autofree char *before = result_text(context, NULL, NULL, NULL);
  ck_assert_msg(before != NULL && strcmp(before, "infeasible") != 0, "the context %s gives no result", *context);
  for (guint v = 0; v < values->len; v++) {
    g_autofree char *after = result_text(context, key, values->pdata[v], NULL);
    if (after == NULL || strcmp(before, after) == 0) continue;
    if (strcmp(after, "infeasible") != 0 || is_capacity(key)) return true;
  }
  return false;
}

static char *spell(const Key *key) {
  return key_spell(key, strstr(key->name, "LOOP") ? "i" : strstr(key->name, "params") ? "k" : "Y");
}

START_TEST(the_key_changes_a_result) {
  const Key *key = &SCENARIO_KEYS.keys[_i];
  if (key->flags & KEY_FOR_CODE) return; // tests/compiler shows what these change
  g_autoptr(Scratch) folder = scratch_new();
  scratch_write(folder, "schedule.yaml", "buffers: 1");
  g_autoptr(GPtrArray) values = values_for(key, folder);
  g_autofree char *dotted = spell(key);
  for (size_t c = 0; c < G_N_ELEMENTS(CONTEXTS); c++)
    if (has_effect(CONTEXTS[c], dotted, values)) return;
  ck_abort_msg("%s changes no result", key->name);
}
END_TEST

START_TEST(a_key_that_is_called_ignored_changes_nothing) {
  const char *const *context = CONTEXTS[_i];

  g_autoptr(Scratch) folder = scratch_new();
  int notes = 0;
  for (const Key *key = SCENARIO_KEYS.keys; key < SCENARIO_KEYS.keys + SCENARIO_KEYS.count; key++) {
    g_autoptr(GPtrArray) values = values_for(key, folder);
    g_autofree char *dotted = spell(key);
    // A choice can be in vain though another is not, so it is compared with the default.
    g_autofree char *before =
        result_text(context, key->type == KEY_CHOICE && (key->flags & KEY_AUTO) ? dotted : NULL, key->fallback, NULL);
    for (guint v = 0; v < values->len; v++) {
      bool ignored = false;
      g_autofree char *after = result_text(context, dotted, values->pdata[v], &ignored);
      ck_assert_msg(!ignored || after == NULL || strcmp(before, after) == 0, "%s=%s has an effect", dotted,
                    (char *)values->pdata[v]);
      notes += ignored;
    }
  }
  ck_assert_int_gt(notes, 100);
}
END_TEST

Suite *key_effect_suite(void) {
  Suite *suite = suite_create("key_effect");
  TCase *tests = tcase_create("key_effect");
  tcase_add_loop_test(tests, the_key_changes_a_result, 0, SCENARIO_KEYS.count);
  tcase_add_loop_test(tests, a_key_that_is_called_ignored_changes_nothing, 0, KERNEL_CONTEXTS);
  suite_add_tcase(suite, tests);
  return suite;
}
