// Help, the man page and completion, generated from the tables of commands and keys. Each writes to standard output.
#pragma once

#include "cli/command.h"

#define HELP_TAGLINE "simulate and predict tiled kernels on multicores with DMA and scratchpads"

// Lists the commands whose names start with `prefix`.
void help_print_overview(const char *prefix);
void help_print_command(const Command *command);

void help_print_man_page(void);
void help_print_bash_completion(void);

// "-o, --output FILE". The caller frees it.
char *help_option_label(const GOptionEntry *entry);
