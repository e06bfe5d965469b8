#include "cli/command.h"
#include "cli/localmem_shared.h"

static char *platform;

static const GOptionEntry OPTIONS[] = {LOCALMEM_PLATFORM_OPTION(platform), G_OPTION_ENTRY_NULL};

static bool run(const Invocation *invocation, GError **error) {
  g_autoptr(Database) database = database_read(invocation->arguments[0], platform, error);
  if (database != NULL) localmem_write_summary(database, stdout, invocation->format);
  return database != NULL;
}

const Command localmem_summary_command = {
    .name = "localmem summary",
    .usage = "DATABASE.csv",
    .summary = "Say which patterns always gain from local memory, always lose, or vary",
    .example = "dmatile localmem summary c2050.csv",
    .least_arguments = 1,
    .most_arguments = 1,
    .shared = OPTION_FORMAT,
    .options = OPTIONS,
    .run = run,
};
