#include "base/outfile.h"
#include "cli/command.h"
#include "scenario/design.h"
#include "scenario/keys.h"
#include "settings/describe.h"

static gboolean of_design;

static const GOptionEntry OPTIONS[] = {
    {"design", 0, 0, G_OPTION_ARG_NONE, &of_design, "Describe a dataflow design instead", NULL},
    {0},
};

static bool run(const Invocation *invocation, GError **error) {
  g_autoptr(Outfile) file = outfile_open(invocation->output, error);
  if (file == NULL) return false;
  json_auto_t *schema = of_design ? key_table_schema(&DESIGN_KEYS, "dmatile dataflow design, format version 1")
                                  : key_table_schema(&SCENARIO_KEYS, "dmatile scenario, format version 1");
  json_dumpf(schema, outfile_stream(file), JSON_INDENT(2) | JSON_REAL_PRECISION(15));
  fputc('\n', outfile_stream(file));
  return outfile_commit(file, error);
}

const Command schema_command = {
    .name = "schema",
    .summary = "Print a JSON Schema of scenario files, for completion in editors",
    .description = "An editor that uses the YAML language server finds the schema through a first\n"
                   "line in the scenario:  # yaml-language-server: $schema=dmatile.schema.json",
    .example = "dmatile schema -o dmatile.schema.json",
    .shared = OPTION_OUTPUT,
    .output_help = "Write the schema to this file",
    .options = OPTIONS,
    .run = run,
};
