#include "sweep/merge.h"
#include "cli/command.h"

static bool run(const Invocation *invocation, GError **error) {
  const OutputRequest output = {.path = invocation->output, .format = invocation->format};
  return merge_shards(invocation->arguments, &output, invocation->words, error);
}

const Command merge_command = {
    .name = "merge",
    .usage = "SHARD.csv...",
    .summary = "Join the shards of a sweep into the file of the whole sweep",
    .description = "Takes the files of `dmatile sweep --shard K/N -o FILE` in any order, each with\n"
                   "its FILE.json beside it. It refuses a shard that is missing, repeated,\n"
                   "unfinished or from another sweep, or whose values have changed.",
    .example = "dmatile merge shard-*.csv -o results.csv",
    .least_arguments = 1,
    .most_arguments = ANY_ARGUMENTS,
    .shared = OPTION_FORMAT | OPTION_OUTPUT,
    .default_format = FORMAT_CSV,
    .run = run,
};
