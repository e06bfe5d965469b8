// Chooses how a whole program runs: its mode, what is fused, where its intermediates lie, and each stage's schedule.
#pragma once

#include "search/program_trial.h"

// One way to run the program, tuned.
typedef struct {
  const char *name; // its mode, `partly fused`, or `partly fused and pipelined`
  Program *program; // NULL if it cannot run
  GError *error;    // and then this says why
  double value;
} ProgramCandidate;

// An array of ProgramCandidate that frees them. The best comes first, and is one that runs. NULL if none does.
GArray *program_search(const ProgramSearch *search, const Program *program, GError **error);

// Gives the keys that are set to `auto` their values, in place. They stay marked, so that the caller can report them.
bool program_tune_automatic(Program *program, bool analytic, GError **error);

// Makes a tuned program's values those that the user gave.
void program_fix_choices(Program *program);
