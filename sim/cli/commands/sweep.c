#include "sweep/sweep.h"
#include "cli/command.h"
#include "cli/scenario_files.h"
#include "scenario/design.h"
#include "scenario/keys.h"
#include "sweep/design_evaluator.h"
#include "sweep/scenario_evaluator.h"

static char *shard_text;
static gboolean resume;

static const GOptionEntry OPTIONS[] = {
    {"resume", 0, 0, G_OPTION_ARG_NONE, &resume, "Finish the file that this same command left unfinished", NULL},
    {"shard", 0, 0, G_OPTION_ARG_FILENAME, &shard_text,
     "Run only part K of N, counted from 1; `dmatile merge` joins the parts", "K/N"},
    {0},
};

static bool parse_shard(const char *text, Shard *shard, GError **error) {
  if (!text) return true;
  g_auto(GStrv) parts = g_strsplit(text, "/", 0);
  if (g_strv_length(parts) != 2) return error_set(error, ERROR_INPUT, "--shard %s: write K/N, such as 1/8", text);
  return option_integer("N of --shard K/N", parts[1], 1, MAX_SHARDS, &shard->count, error) &&
         option_integer("K of --shard K/N", parts[0], 1, shard->count, &shard->number, error);
}

static bool sweep_document(const Invocation *invocation, const char *path, const SweepRequest *request,
                           GError **error) {
  const bool is_design = path && design_is_in(path);
  g_autoptr(Config) config = invocation_load(invocation, is_design ? &DESIGN_KIND : &SCENARIO_KIND, path, error);
  if (!config) return false;
  ResultOptions options = invocation->result;
  if (is_design) {
    const Evaluator designs = design_evaluator(&options);
    return sweep_run(config, &designs, request, error);
  }
  ScenarioEvaluator scenarios;
  scenario_evaluator_init(&scenarios, &options);
  return sweep_run(config, &scenarios.evaluator, request, error);
}

static bool run(const Invocation *invocation, GError **error) {
  const char *scenario_path = invocation->arguments[0];
  SweepRequest request = {.points_path = invocation->points,
                          .varies = invocation->varies,
                          .command = invocation->words,
                          .output = {invocation->output, invocation->format, resume},
                          .shard = SHARD_WHOLE,
                          .workers = invocation->workers};
  if (!scenario_path && !invocation->points && !invocation->varies[0] && !invocation->sets[0])
    return error_set(error, ERROR_INPUT,
                     "there is nothing to sweep: give a scenario, or --points whose rows name presets");
  return parse_shard(shard_text, &request.shard, error) && sweep_document(invocation, scenario_path, &request, error);
}

const Command sweep_command = {
    .name = "sweep",
    .usage = "[SCENARIO]",
    .summary = "Run a grid or a list of points, with one row for each",
    .description = "VALUES is a list (1,2,4), a range (1..8), or a range with a step (16..4096:16)\n"
                   "or a factor (16..4096:x2). With several --vary options, every combination is\n"
                   "run, and the last option changes fastest. A column of --points that is named\n"
                   "after a key sets that key, and other columns are copied. SCENARIO may also be a\n"
                   "dataflow design, as `dmatile estimate` takes.\n"
                   "\n"
                   "With -o, rows go to FILE.partial until the sweep is complete, and FILE.json\n"
                   "records how they were made. A point that is infeasible or in error still gets\n"
                   "its row. After an error the exit status is 1.",
    .example = "dmatile sweep scenarios/examples/mean-filter.yaml --vary schedule.cores=1..8\n"
               "dmatile sweep scenarios/thesis/block-shape.yaml -o shapes.csv --resume",
    .most_arguments = 1,
    .shared = OPTION_POINTS | OPTION_JOBS | OPTION_SET | OPTION_FORMAT | OPTION_OUTPUT | OPTIONS_SIMULATION,
    .reads = READS_EITHER,
    .default_format = FORMAT_CSV,
    .options = OPTIONS,
    .run = run,
};
