#include "scenario/keys.h"
#include "cli/command.h"
#include "cli/reference.h"
#include "output/terminal.h"
#include "result/columns.h"
#include "scenario/design.h"
#include "settings/describe.h"

#include <string.h>

static gboolean lists_columns, lists_design, prints_reference;

// One entry of either list. As text it takes two lines, since its help is too long for a column.
typedef struct {
  const char *name, *unit, *fallback, *values, *help;
} Entry;

static void print_entry(const Entry *entry) {
  terminal_print(stdout, STYLE_BOLD, "%s", entry->name);
  if (*entry->unit != '\0') terminal_print(stdout, STYLE_DIM, "  [%s]", entry->unit);
  if (entry->values != NULL) {
    const char *label = strcmp(entry->fallback, "required") == 0 ? "" : "default: ";
    terminal_print(stdout, STYLE_DIM, "  %s; %s%s", entry->values, label, entry->fallback);
  }
  printf("\n    %s\n", entry->help);
}

// Shows the entry if its name holds `word`, and says whether it did.
static bool show(Table *table, const Entry *entry, const char *word) {
  if (strcasestr(entry->name, word) == NULL) return false;
  const Cell cells[] = {cell_text(entry->name), cell_text(entry->unit), cell_text(entry->help),
                        cell_text(entry->fallback), cell_text(entry->values)};
  if (table != NULL)
    table_add(table, cells, NULL);
  else
    print_entry(entry);
  return true;
}

static bool show_keys(Table *table, const KeyTable *keys, const char *word) {
  KeyMatch match;
  if (key_lookup(keys, word, &match)) word = match.key->name;
  bool found = false;
  for (const Key *key = keys->keys; key < keys->keys + keys->count; key++) {
    g_autofree char *values = key_values_text(key);
    found |= show(table, &(Entry){key->name, key_unit_text(key), key_default_text(keys, key), values, key->help}, word);
  }
  return found;
}

static bool show_columns(Table *table, const char *word) {
  int count;
  const Column *columns = columns_all(&count);
  bool found = false;
  for (int c = 0; c < count; c++)
    found |= show(table, &(Entry){.name = columns[c].name, .unit = columns[c].unit, .help = columns[c].help}, word);
  return found;
}

static bool run(const Invocation *invocation, GError **error) {
  if (prints_reference) {
    reference_print();
    return true;
  }
  if (lists_columns && lists_design) return error_set(error, ERROR_INPUT, "give --columns or --design, not both");
  const char *word = invocation->argument_count > 0 ? invocation->arguments[0] : "";
  const char *const names[] = {lists_columns ? "column" : "key", "unit", "help", "default", "values"};
  g_autoptr(Table) table =
      invocation->format == FORMAT_TEXT ? NULL : table_new(stdout, invocation->format, names, lists_columns ? 3 : 5);
  const KeyTable *keys = lists_design ? &DESIGN_KEYS : &SCENARIO_KEYS;
  if (!(lists_columns ? show_columns(table, word) : show_keys(table, keys, word))) {
    KeyMatch match;
    return lists_columns ? error_set(error, ERROR_INPUT, "%s: no column's name holds this", word)
                         : key_find(keys, word, &match, error);
  }
  if (table != NULL) table_end(table);
  return true;
}

static const GOptionEntry OPTIONS[] = {
    {"columns", 0, 0, G_OPTION_ARG_NONE, &lists_columns, "List the columns of a result instead", NULL},
    {"design", 0, 0, G_OPTION_ARG_NONE, &lists_design, "List the keys of a dataflow design instead", NULL},
    {"reference", 0, 0, G_OPTION_ARG_NONE, &prints_reference, "Print the reference page's tables in Markdown", NULL},
    {0},
};

const Command keys_command = {
    .name = "keys",
    .usage = "[WORD]",
    .summary = "List a scenario's keys, with their units, ranges and defaults",
    .description = "With a word, lists only those whose names hold it. A part in capitals stands\n"
                   "for a name of your own, as in schedule.tile.i.",
    .example = "dmatile keys dma\ndmatile keys --columns --format csv",
    .most_arguments = 1,
    .shared = OPTION_FORMAT,
    .options = OPTIONS,
    .run = run,
};
