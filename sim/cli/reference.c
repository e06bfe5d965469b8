#include "cli/reference.h"

#include "base/csv_reader.h"
#include "base/number.h"
#include "result/columns.h"
#include "scenario/design.h"
#include "scenario/keys.h"
#include "settings/describe.h"
#include "settings/preset.h"
#include "settings/section.h"
#include "sweep/points.h"
#include "sweep/pool.h"
#include "sweep/record.h"

#include <stdio.h>
#include <string.h>

static const struct {
  const char *what;
  int most;
} LIMITS[] = {
    {"bytes of a YAML file", MAX_YAML_BYTES},
    {"levels of nesting in YAML", MAX_YAML_DEPTH},
    {"values in a YAML file, with aliases written out", MAX_YAML_NODES},
    {"keys that a file sets, of which each stream of a design takes 2 or 3", MAX_SETTINGS},
    {"preset files that name one another", MAX_PRESET_DEPTH},
    {"levels of nesting in an expression", MAX_EXPRESSION_DEPTH},
    {"bytes of a name", MAX_NAME - 1},
    {"params", MAX_PARAMS},
    {"stages of a program", MAX_STAGES},
    {"loops", MAX_LOOPS},
    {"arrays, where one that is read and written counts twice", MAX_ARRAYS},
    {"dimensions of an array", MAX_DIMENSIONS},
    {"indices of all arrays that have several references", MAX_REFERENCE_INDICES},
    {"entries of a table", MAX_CURVE_POINTS},
    {"cores, over all clusters", MAX_CORES},
    {"buffers", MAX_BUFFERS},
    {"phases of a dataflow design", MAX_PHASES},
    {"bytes of a CSV row", MAX_CSV_ROW_BYTES},
    {"columns of a CSV file", MAX_CSV_COLUMNS},
    {"points of a sweep", MAX_POINTS},
    {"shards of a sweep", MAX_SHARDS},
    {"worker processes", MAX_WORKERS},
};

static void print_cell(const char *text) {
  putchar(' ');
  for (; *text != '\0'; text++) printf(strchr("|*<", *text) ? "\\%c" : "%c", *text);
  fputs(" |", stdout);
}

// The name as code, then cells up to a NULL.
static void print_row(const char *name, const char *const *cells) {
  printf("| `%s` |", name);
  for (; *cells != NULL; cells++) print_cell(*cells);
  putchar('\n');
}

static void print_keys(const KeyTable *keys, const char *owner) {
  for (int k = 0; k < keys->count; k++) {
    const Key *key = &keys->keys[k];
    const int length = (int)strcspn(key->name, ".");
    if (k == 0 || strncmp(key->name, key[-1].name, (size_t)length + 1) != 0)
      printf("\n## Keys of %s %.*s\n\n| key | meaning | unit | default | values |\n|---|---|---|---|---|\n", owner,
             length, key->name);
    g_autofree char *values = key_values_text(key);
    print_row(key->name, (const char *[]){key->help, key_unit_text(key), key_default_text(keys, key), values, NULL});
  }
}

static void print_presets(void) {
  puts("\n## Built-in presets\n\n"
       "| preset | section | description | source of its figures | leaves out |\n|---|---|---|---|---|");
  for (const BuiltinPreset *preset = BUILTIN_PRESETS; preset->name != NULL; preset++) {
    g_autofree char *description = preset_description(preset);
    g_autofree char *source = preset_source(preset);
    g_autofree char *omissions = preset_omissions(preset);
    print_row(preset->name, (const char *[]){preset->section, description, source, omissions, NULL});
  }
}

static void print_columns(void) {
  puts("\n## Result columns\n\n| column | meaning | unit |\n|---|---|---|");
  int count;
  const Column *columns = columns_all(&count);
  for (int c = 0; c < count; c++) print_row(columns[c].name, (const char *[]){columns[c].help, columns[c].unit, NULL});
}

static void print_limits(void) {
  puts("\n## Limits\n\n| what | at most |\n|---|---|");
  for (size_t l = 0; l < G_N_ELEMENTS(LIMITS); l++)
    printf("| %s | %s |\n", LIMITS[l].what, number_brief(LIMITS[l].most).text);
  puts("| iterations of a nest; bytes of an array | 2^63 − 2 |\n| size of an index or a loop bound | 2^62 − 1 |");
}

void reference_print(void) {
  print_keys(&SCENARIO_KEYS, "the");
  print_keys(&DESIGN_KEYS, "a dataflow design's");
  print_presets();
  print_columns();
  print_limits();
}
