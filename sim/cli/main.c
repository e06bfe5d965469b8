#include "base/file_use.h"
#include "base/outfile.h"
#include "cli/help.h"
#include "cli/options.h"
#include "output/terminal.h"
#include "settings/spelling.h"

#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { EXIT_BAD_INPUT = 2 };

static void print_version(void) { puts("dmatile " DMATILE_VERSION); }
static void print_overview(void) { help_print_overview(""); }

// What the program does without a command. The build installs the last two.
static const struct {
  const char *word;
  void (*print)(void);
} PROGRAM_OPTIONS[] = {
    {"--help", print_overview},
    {"-h", print_overview},
    {"--version", print_version},
    {"--man-page", help_print_man_page},
    {"--bash-completion", help_print_bash_completion},
};

// How many of the words the command's name takes up: 0 if they do not start with it.
static int match_name(const Command *command, char **words) {
  const size_t length = strcspn(command->name, " ");
  if (strlen(words[0]) != length || strncmp(words[0], command->name, length) != 0) return 0;
  if (command->name[length] == '\0') return 1;
  return g_strcmp0(words[1], command->name + length + 1) == 0 ? 2 : 0;
}

static const Command *find_command(char **words) {
  const Command *found = NULL;
  for (const Command *const *command = COMMANDS; *command != NULL; command++)
    if (match_name(*command, words) > (found != NULL ? match_name(found, words) : 0)) found = *command;
  return found;
}

static bool refuse_command(const char *word, GError **error) {
  Nearest nearest = {.word = word};
  for (const Command *const *command = COMMANDS; *command != NULL; command++) {
    g_autofree char *first_word = g_strndup((*command)->name, strcspn((*command)->name, " "));
    nearest_offer(&nearest, first_word);
  }
  if (*nearest.best != '\0')
    return error_set(error, ERROR_INPUT, "unknown command '%s'; did you mean '%s'?", word, nearest.best);
  if (g_file_test(word, G_FILE_TEST_EXISTS))
    return error_set(error, ERROR_INPUT, "unknown command '%s'; did you mean `dmatile run %s`?", word, word);
  return error_set(error, ERROR_INPUT, "unknown command '%s'; see `dmatile --help`", word);
}

// Handles words that name no command. The first may still name a group of commands, as in `dmatile localmem --help`.
static bool explain_group(char **words, bool wants_help, GError **error) {
  g_autofree char *prefix = g_strconcat(words[0], " ", NULL);
  g_autoptr(GString) choices = g_string_new(NULL);
  for (const Command *const *command = COMMANDS; *command != NULL; command++)
    if (g_str_has_prefix((*command)->name, prefix))
      g_string_append_printf(choices, "%s%s", choices->len > 0 ? ", " : "", (*command)->name + strlen(prefix));
  if (choices->len == 0) return refuse_command(words[0], error);
  if (!wants_help && g_strcmp0(words[1], "--help") != 0 && g_strcmp0(words[1], "-h") != 0)
    return error_set(error, ERROR_INPUT, "`dmatile %s` must be followed by one of %s", words[0], choices->str);
  help_print_overview(prefix);
  return true;
}

static bool dispatch(char **words, GError **error) {
  bool wants_help = g_strcmp0(words[1], "help") == 0;
  char **name = words + 1 + wants_help;
  if (*name == NULL) {
    print_overview();
    return wants_help || error_set(error, ERROR_INPUT, "a command is missing");
  }
  for (size_t o = 0; o < G_N_ELEMENTS(PROGRAM_OPTIONS); o++)
    if (strcmp(*name, PROGRAM_OPTIONS[o].word) == 0) {
      PROGRAM_OPTIONS[o].print();
      return true;
    }
  const Command *command = find_command(name);
  if (command == NULL) return explain_group(name, wants_help, error);
  Invocation invocation;
  if (!wants_help && !options_parse(command, words, 1 + match_name(command, name), &invocation, &wants_help, error))
    return false;
  if (!wants_help) return command->run(&invocation, error);
  help_print_command(command);
  return true;
}

// GLib would abort when an allocation fails. Nothing here may allocate.
static void log_or_exit(const char *domain, GLogLevelFlags level, const char *message, void *data) {
  if (!(level & G_LOG_LEVEL_ERROR) || errno != ENOMEM) {
    g_log_default_handler(domain, level, message, data);
    return;
  }
  fputs("dmatile: out of memory; raise the process's limit (ulimit -v or -d), or give it less to do\n", stderr);
  _exit(EXIT_FAILURE);
}

int main(int argc G_GNUC_UNUSED, char **argv) {
  // A closed pipe or a limit on file size is then a failed write like any other.
  signal(SIGPIPE, SIG_IGN);
  signal(SIGXFSZ, SIG_IGN);
  g_log_set_default_handler(log_or_exit, NULL);
  file_use_start();
  g_autoptr(GError) error = NULL;
  g_autoptr(GError) write_error = NULL;
  const bool succeeded = dispatch(argv, &error);
  const bool written = outfile_flush(stdout, "standard output", &write_error);
  const bool bad_input =
      g_error_matches(error, DMATILE_ERROR, ERROR_INPUT) || g_error_matches(error, DMATILE_ERROR, ERROR_INFEASIBLE);
  if (error != NULL) terminal_note("%s", error->message);
  if (!written && (error == NULL || bad_input)) terminal_note("%s", write_error->message);
  if (succeeded && written) return EXIT_SUCCESS;
  return bad_input && written ? EXIT_BAD_INPUT : EXIT_FAILURE;
}
