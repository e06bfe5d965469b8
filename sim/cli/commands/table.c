// The commands, in the order in which help lists them.
#include "cli/command.h"

// clang-format off
extern const Command init_command;
extern const Command run_command;
extern const Command tune_command;
extern const Command explain_command;
extern const Command footprint_command;
extern const Command import_command;
extern const Command emit_command;
extern const Command sweep_command;
extern const Command plot_command;
extern const Command merge_command;
extern const Command numbers_command;
extern const Command presets_command;
extern const Command layers_command;
extern const Command probes_command;
extern const Command validate_command;
extern const Command calibrate_command;
extern const Command estimate_command;
extern const Command relation_command;
extern const Command localmem_patterns_command;
extern const Command localmem_build_command;
extern const Command localmem_summary_command;
extern const Command localmem_predict_command;
extern const Command localmem_compare_command;
extern const Command localmem_points_command;
extern const Command keys_command;
extern const Command schema_command;

const Command *const COMMANDS[] = {
    &init_command,
    &run_command,
    &tune_command,
    &explain_command,
    &footprint_command,
    &import_command,
    &emit_command,
    &sweep_command,
    &plot_command,
    &merge_command,
    &numbers_command,
    &presets_command,
    &layers_command,
    &probes_command,
    &validate_command,
    &calibrate_command,
    &estimate_command,
    &relation_command,
    &localmem_patterns_command,
    &localmem_build_command,
    &localmem_summary_command,
    &localmem_predict_command,
    &localmem_compare_command,
    &localmem_points_command,
    &keys_command,
    &schema_command,
    NULL,
};

const Task TASKS[] = {
    {"Tune a kernel:", &init_command},
    {"Explore hardware:", &sweep_command},
    {"Run a network:", &layers_command},
    {"Validate against a chip:", &probes_command},
    {"Reproduce the studies:", &estimate_command},
    {"Look things up:", &keys_command},
    {NULL, NULL},
};
// clang-format on
