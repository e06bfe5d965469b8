#include "cli/help.h"

#include "cli/options.h"
#include "result/columns.h"
#include "scenario/design.h"
#include "scenario/keys.h"
#include "settings/describe.h"

// Writes a line of text, escaped so that roff prints it literally.
static void print_line(const char *text) {
  if (*text == '.' || *text == '\'') fputs("\\&", stdout);
  for (const char *cursor = text; *cursor != '\0'; cursor = g_utf8_next_char(cursor)) {
    const gunichar character = g_utf8_get_char(cursor);
    if (character == '\\' || character == '-')
      fputs(character == '-' ? "\\-" : "\\e", stdout);
    else
      printf(character < 0x80 ? "%c" : "\\[u%04X]", character);
  }
  putchar('\n');
}

static void print_lines(const char *text) {
  g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
  for (char **line = lines; *line != NULL; line++)
    if (**line != '\0')
      print_line(*line);
    else if (line[1] != NULL)
      puts(".PP");
}

static void print_item(const char *label, const char *text) {
  puts(".TP\n.B");
  print_line(label);
  print_line(text);
}

static void print_command(const Command *command) {
  printf(".SS dmatile %s %s\n", command->name, command->usage != NULL ? command->usage : "");
  g_autofree char *summary = g_strconcat(command->summary, ".", NULL);
  print_line(summary);
  if (command->description != NULL) print_lines(command->description);
  g_autofree GOptionEntry *entries = options_of(command);
  for (const GOptionEntry *entry = entries; entry->long_name != NULL; entry++) {
    g_autofree char *label = help_option_label(entry);
    if (entry->short_name != 'h') print_item(label, entry->description);
  }
  puts(".PP\n.EX");
  print_lines(command->example);
  puts(".EE");
}

static void print_keys(const KeyTable *table) {
  for (const Key *key = table->keys; key < table->keys + table->count; key++) {
    g_autofree char *text = key_help_text(table, key);
    print_item(key->name, text);
  }
}

void help_print_man_page(void) {
  puts(".TH DMATILE 1 \"\" \"dmatile " DMATILE_VERSION "\" \"User Commands\"\n.nh\n.ad l\n"
       ".SH NAME\ndmatile \\- " HELP_TAGLINE "\n"
       ".SH SYNOPSIS\n.B dmatile\n.I COMMAND\n.RI [ ARGUMENT ...]\n.RI [ OPTION ...]\n"
       ".SH DESCRIPTION\n"
       "A scenario is a YAML file that describes a platform, a kernel and a schedule.\n"
       "dmatile simulates it on SimGrid, and gives an analytic prediction beside the simulated makespan.\n"
       "Results go to standard output, and progress and messages to standard error.\n"
       ".SH COMMANDS");
  for (const Command *const *command = COMMANDS; *command != NULL; command++) print_command(*command);
  puts(".SH SCENARIO KEYS");
  print_keys(&SCENARIO_KEYS);
  puts(".SH DATAFLOW DESIGN KEYS");
  print_keys(&DESIGN_KEYS);
  puts(".SH RESULT COLUMNS");
  int count;
  const Column *columns = columns_all(&count);
  for (int c = 0; c < count; c++) print_item(columns[c].name, columns[c].help);
  puts(".SH EXIT STATUS");
  print_item("0", "Success.");
  print_item("2", "Bad input. For run, an infeasible scenario too.");
  print_item("1", "Any other failure, such as a failed write.");
  puts(".SH ENVIRONMENT");
  print_item("NO_COLOR", "Turns colour off.");
  puts(".SH FILES\nThe manual is in share/doc/dmatile under the installation prefix, and example scenarios are in\n"
       "share/dmatile/scenarios.");
}
