// A command is one file that defines a Command, and one row in commands/table.c. Help, the man page and bash completion
// are generated from it.
#pragma once

#include "output/table.h"
#include "result/result.h"
#include "settings/quantity.h"

// Options that several commands share.
typedef enum {
  OPTION_SET = 1 << 0,
  OPTION_FORMAT = 1 << 1,
  OPTION_OUTPUT = 1 << 2,
  OPTION_ANALYTIC = 1 << 3,
  OPTION_EVERY_EVENT = 1 << 4,
  OPTION_TOLERANCE = 1 << 5,
  OPTION_SPREAD_STARTS = 1 << 6,
  OPTION_POINTS = 1 << 7, // --vary and --points
  OPTION_JOBS = 1 << 8,
  OPTIONS_SIMULATION = OPTION_ANALYTIC | OPTION_EVERY_EVENT | OPTION_TOLERANCE | OPTION_SPREAD_STARTS,
} SharedOption;

// A parsed command line. Lists end with NULL and are never NULL themselves.
typedef struct {
  const char *command;
  const char *const *words; // all that was typed, the program's name first
  const char *const *arguments;
  int argument_count;
  const char *const *sets, *const *varies; // each KEY=VALUE, or KEY=VALUES
  const char *points;                      // --points, or NULL
  int workers;                             // 0: one for each processor
  Format format;
  const char *output; // -o, or NULL. It is already declared to base/file_use.h
  ResultOptions result;
} Invocation;

typedef enum { READS_SCENARIOS, READS_DESIGNS, READS_EITHER } DocumentsRead;

enum { ANY_ARGUMENTS = G_MAXINT };

typedef struct {
  const char *name;        // "run", or two words: "localmem build"
  const char *usage;       // its arguments: "SCENARIO..."
  const char *summary;     // one line, without a full stop
  const char *description; // optional paragraphs, wrapped at 80 columns
  const char *example;     // one or more command lines
  int least_arguments, most_arguments;
  SharedOption shared;
  DocumentsRead reads; // whose keys are completed
  Format default_format;
  const char *output_help; // what -o writes, if that is not the results
  bool prints_report;      // on standard output, even with -o
  // Its own options, which point at static variables of its file. Take text and numbers as G_OPTION_ARG_FILENAME:
  // GOption's strings depend on the locale, and its integers read 010 as 8.
  const GOptionEntry *options;
  // The caller prints the error and turns its kind into the exit status. It also flushes and checks stdout.
  bool (*run)(const Invocation *invocation, GError **error);
} Command;

// Ends with NULL.
extern const Command *const COMMANDS[];

// What a user wants to do. Its commands run from `first` up to the next task's.
typedef struct {
  const char *heading;
  const Command *first;
} Task;

// Ends with a NULL heading.
extern const Task TASKS[];

// The value of an option such as "--jobs" as a whole number within bounds. NULL text leaves `value` as it is.
bool option_integer(const char *option, const char *text, int64_t least, int64_t most, int64_t *value, GError **error);

// The same for a fraction, written `5%` or `0.05`.
bool option_fraction(const char *option, const char *text, double *value, GError **error);

// The same for a number with an optional unit.
bool option_quantity(const char *option, const char *text, Quantity *value, GError **error);

// The same for one of the NULL-terminated `choices`, giving its index.
bool option_choice(const char *option, const char *text, const char *const *choices, int *value, GError **error);
