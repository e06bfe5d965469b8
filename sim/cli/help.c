#include "cli/help.h"

#include "cli/options.h"
#include "output/terminal.h"

#include <string.h>

enum { LINE_WIDTH = 80, OPTION_COLUMN = 26 };

static void print_heading(const char *heading) {
  terminal_print(stdout, STYLE_BOLD, "\n%s", heading);
  putchar('\n');
}

static void print_indented(const char *text) {
  g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
  for (char **line = lines; *line != NULL; line++)
    if (**line != '\0') printf("  %s\n", *line + strspn(*line, " "));
}

// A label, and beside it a text wrapped into the rest of the line.
static void print_entry(const char *label, const char *text, int indent) {
  int column = printf("  %s", label);
  g_auto(GStrv) words = g_strsplit(text, " ", -1);
  for (char **word = words; *word != NULL; word++) {
    const int length = (int)g_utf8_strlen(*word, -1);
    if (word == words ? column + 2 > indent : column + 1 + length > LINE_WIDTH) {
      putchar('\n');
      column = 0;
    }
    const int gap = MAX(1, indent - column);
    printf("%*s%s", gap, "", *word);
    column += gap + length;
  }
  putchar('\n');
}

// An installed program has the examples' files under its own prefix, wherever that has been moved to.
static void print_example(const char *example) {
  print_heading("Example:");
  print_indented(example);
  if (strstr(example, "scenarios/") == NULL) return;
  g_autofree char *program = g_file_read_link("/proc/self/exe", NULL);
  g_autofree char *installed = g_canonicalize_filename("../../share/dmatile/scenarios", program);
  printf("  # scenarios/ is %s\n",
         g_file_test(installed, G_FILE_TEST_IS_DIR) ? installed : "in dmatile's source folder");
}

void help_print_overview(const char *prefix) {
  printf("dmatile: " HELP_TAGLINE "\n\nUsage: dmatile COMMAND [ARGUMENT...] [OPTION...]\n");

  int widest = 0;
  for (const Command *const *command = COMMANDS; *command != NULL; command++)
    widest = MAX(widest, (int)strlen((*command)->name));
  const Command *first = NULL;
  const Task *next = TASKS;
  const char *heading = NULL;
  for (const Command *const *command = COMMANDS; *command != NULL; command++) {
    if (*command == next->first) heading = next++->heading;
    if (!g_str_has_prefix((*command)->name, prefix)) continue;
    if (heading != NULL) print_heading(g_steal_pointer(&heading));

    print_entry((*command)->name, (*command)->summary, widest + 4);
    if (first == NULL) first = *command;
  }
  print_example(*prefix != '\0' && first != NULL ? first->example : "dmatile init mine.yaml\ndmatile run mine.yaml");
  printf("\n`dmatile COMMAND --help` gives a command's options, and `dmatile --version`\nthe version.\n");
}

char *help_option_label(const GOptionEntry *entry) {
  GString *label = g_string_new(NULL);
  if (entry->short_name != '\0') g_string_append_printf(label, "-%c, ", entry->short_name);
  g_string_append_printf(label, "--%s", entry->long_name);
  if (entry->arg_description != NULL) g_string_append_printf(label, " %s", entry->arg_description);
  return g_string_free(label, FALSE);
}

void help_print_command(const Command *command) {
  const bool has_usage = command->usage != NULL;
  printf("Usage: dmatile %s%s%s [OPTION...]\n\n%s.\n", command->name, has_usage ? " " : "",
         has_usage ? command->usage : "", command->summary);
  if (command->description != NULL)
    printf("\n%s%s", command->description, g_str_has_suffix(command->description, "\n") ? "" : "\n");
  print_heading("Options:");
  g_autofree GOptionEntry *entries = options_of(command);
  for (const GOptionEntry *entry = entries; entry->long_name != NULL; entry++) {
    g_autofree char *label = help_option_label(entry);
    print_entry(label, entry->description, OPTION_COLUMN);
  }
  print_example(command->example);
}
