#include "cli/help.h"

#include "cli/options.h"
#include "scenario/design.h"
#include "scenario/keys.h"

#include <string.h>

// Bash cuts words at `=` and `:`, so the script works from the line as typed.
static const char PROLOGUE[] = "# Completion of dmatile's commands, options and keys.\n"
                               "_dmatile() {\n"
                               "  local -a words\n"
                               "  local line=${COMP_LINE:0:COMP_POINT} candidates='' suffix=' '\n"
                               "  read -ra words <<<\"${line}x\"\n"
                               "  local current=${words[-1]%x} previous=${words[-2]}\n"
                               "  local before=\"${words[*]:1:${#words[@]}-2} \"\n";

static const char EPILOGUE[] = "  mapfile -t COMPREPLY < <(compgen -W \"$candidates\" -S \"$suffix\" -- \"$current\")\n"
                               "  # A key that ends with a dot still lacks the name of a loop or an array.\n"
                               "  COMPREPLY=(\"${COMPREPLY[@]/%.\"$suffix\"/.}\")\n"
                               "  if ((${#COMPREPLY[@]} > 0)); then compopt -o nospace 2>/dev/null || true; fi\n"
                               "}\n"
                               "complete -o default -F _dmatile dmatile\n";

static void print_keys(const char *variable, const KeyTable *keys) {
  printf("  local %s='", variable);
  for (int k = 0; k < keys->count; k++) {
    const char *name = keys->keys[k].name;
    printf("%.*s ", (int)strcspn(name, G_CSET_A_2_Z), name);
  }
  puts("'");
}

// What may follow an option: keys, or the choices that its help lists as `text|csv|json`. Otherwise files do.
static void print_values(const Command *command, const GOptionEntry *entry) {
  static const char *const KEYS[] = {
      [READS_SCENARIOS] = "$keys", [READS_DESIGNS] = "$design_keys", [READS_EITHER] = "$keys$design_keys"};
  const char *value = entry->arg_description;
  if (value == NULL) return;
  if (g_str_has_prefix(value, "KEY")) {
    printf("    --%s) candidates=%s suffix='%s' ;;\n", entry->long_name, KEYS[command->reads],
           strchr(value, '=') != NULL ? "=" : "");
  } else if (strchr(value, '|') != NULL) {
    g_autofree char *choices = g_strdelimit(g_strdup(value), "|", ' ');
    printf("    --%s) candidates='%s' ;;\n", entry->long_name, choices);
  }
}

static void print_command(const Command *command) {
  g_autofree GOptionEntry *entries = options_of(command);
  printf("  '%s '*)\n    case $previous in\n", command->name);
  for (const GOptionEntry *entry = entries; entry->long_name != NULL; entry++) print_values(command, entry);
  fputs("    *) [[ $current == -* ]] && candidates='", stdout);
  for (const GOptionEntry *entry = entries; entry->long_name != NULL; entry++) printf("--%s ", entry->long_name);
  puts("' ;;\n    esac ;;");
}

// The word of a command's name that comes after those already typed.
static void print_names(void) {
  fputs("  *)\n    local name\n    for name in help", stdout);
  for (const Command *const *command = COMMANDS; *command != NULL; command++) printf(" '%s'", (*command)->name);
  puts("; do\n"
       "      [[ $name == \"${before# }\"* ]] && name=${name#\"${before# }\"} && candidates+=\" ${name%% *}\"\n"
       "    done ;;");
}

void help_print_bash_completion(void) {
  fputs(PROLOGUE, stdout);
  print_keys("keys", &SCENARIO_KEYS);
  print_keys("design_keys", &DESIGN_KEYS);
  puts("  case $before in");
  for (const Command *const *command = COMMANDS; *command != NULL; command++) print_command(*command);
  print_names();
  puts("  esac");
  fputs(EPILOGUE, stdout);
}
