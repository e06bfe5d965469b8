#include "search/program_search.h"

#include "scenario/choices.h"
#include "scenario/keys.h"
#include "search/fusion_search.h"
#include "search/pipeline_search.h"
#include "search/placement.h"

// A longer program is pipelined only on request.
enum { MOST_PIPELINED_STAGES = 8 };

typedef struct {
  const ProgramSearch *search;
  bool chooses_homes;
  GArray *candidates;
} Contest;

static void clear_candidate(void *data) {
  ProgramCandidate *candidate = data;
  g_clear_pointer(&candidate->program, program_free);
  g_clear_error(&candidate->error);
}

static ProgramCandidate tune_candidate(const Contest *contest, const char *name, const Program *given) {
  ProgramCandidate candidate = {name, program_copy(given), NULL, INFINITY};
  const bool tuned = given->mode == MODE_PIPELINED
                         ? pipeline_search(contest->search, candidate.program, &candidate.error)
                         : program_tune_groups(contest->search, candidate.program, &candidate.error);
  if (tuned)
    candidate.value = program_cost_value(contest->search, given,
                                         program_judge(contest->search, candidate.program, false, &candidate.error));
  if (candidate.error != NULL) g_clear_pointer(&candidate.program, program_free);
  return candidate;
}

// Ties go to the simpler way, which is the one that was tried first.
static bool beats(const Contest *contest, const ProgramCandidate *candidate, const ProgramCandidate *other) {
  return candidate->program != NULL &&
         candidate->value * tune_objective_margin(contest->search->options.objective,
                                                  program_platform(candidate->program), TUNE_TIE) <
             other->value;
}

// Tunes the program with its intermediates off chip, and then with those on chip that fit.
static void enter(const Contest *contest, const char *name, const Program *program) {
  ProgramCandidate candidate = tune_candidate(contest, name, program);
  g_autoptr(Program) placed = program_copy(program);
  if (contest->chooses_homes && !tune_is_interrupted(&contest->search->options) && placement_fill(placed) > 0) {
    ProgramCandidate on_chip = tune_candidate(contest, name, placed);
    const bool is_better = beats(contest, &on_chip, &candidate);
    clear_candidate(is_better ? &candidate : &on_chip);
    if (is_better) candidate = on_chip;
  }
  const bool leads = contest->candidates->len > 0 &&
                     beats(contest, &candidate, &g_array_index(contest->candidates, ProgramCandidate, 0));
  g_array_insert_val(contest->candidates, leads ? 0 : contest->candidates->len, candidate);
}

static int count_fused(const Program *program) {
  int count = 0;
  for (int s = 0; s < program->stage_count; s++) count += program_fuses(program, s);
  return count;
}

static void enter_in_mode(const Contest *contest, const char *name, Program *program, Mode mode) {
  program->mode = mode;
  if (!tune_is_interrupted(&contest->search->options) || contest->candidates->len == 0) enter(contest, name, program);
  program->mode = MODE_SEQUENCE;
}

static void enter_all_modes(const Contest *contest, const Program *given) {
  g_autoptr(Program) program = program_copy(given);
  const int stages = program->stage_count;
  for (int s = 0; s < stages; s++) program->stages[s].scenario->schedule.fuse = FUSE_OFF;
  for (Mode mode = MODE_SEQUENCE; mode <= MODE_PIPELINED; mode++)
    if (mode != MODE_PIPELINED || stages <= MOST_PIPELINED_STAGES)
      enter_in_mode(contest, MODE_NAMES[mode], program, mode);
  if (stages > 2) fusion_search(contest->search, program);
  const int groups = stages - count_fused(program);
  if (groups == 1 || groups == stages) return;
  enter_in_mode(contest, "partly fused", program, MODE_SEQUENCE);
  if (groups <= MOST_PIPELINED_STAGES) enter_in_mode(contest, "partly fused and pipelined", program, MODE_PIPELINED);
}

GArray *program_search(const ProgramSearch *search, const Program *program, GError **error) {
  if (!tune_objective_check(search->options.objective, program_platform(program), error)) return NULL;
  g_autoptr(GArray) candidates = g_array_new(FALSE, FALSE, sizeof(ProgramCandidate));
  g_array_set_clear_func(candidates, clear_candidate);
  const Contest contest = {search, search->chooses_omitted || program->mode_is_automatic, candidates};
  const bool chooses_mode =
      program->mode_is_automatic || (search->chooses_omitted && program->mode_is_omitted && count_fused(program) == 0 &&
                                     program->stages->scenario->kernel.statement == NULL);
  if (chooses_mode && program->stage_count > 1)
    enter_all_modes(&contest, program);
  else
    enter(&contest, MODE_NAMES[program->mode], program);
  ProgramCandidate *best = &g_array_index(candidates, ProgramCandidate, 0);
  return error_pass_on(error, g_steal_pointer(&best->error)) ? g_steal_pointer(&candidates) : NULL;
}

bool program_tune_automatic(Program *program, bool analytic, GError **error) {
  if (!program_is_automatic(program)) return true;
  const ProgramSearch search = {.options.analytic = analytic};
  if (!program->mode_is_automatic || program->stage_count == 1)
    return program->mode == MODE_PIPELINED ? pipeline_search(&search, program, error)
                                           : program_tune_groups(&search, program, error);
  g_autoptr(GArray) candidates = program_search(&search, program, error);
  if (candidates == NULL) return false;
  Program *best = g_array_index(candidates, ProgramCandidate, 0).program;
  const Program given = *program;
  *program = *best;
  *best = given;
  return true;
}

// The schedule of a stage that is fused into another was not tuned, and stays as open as it was.
void program_fix_choices(Program *program) {
  program->mode_is_automatic = program->mode_is_omitted = false;
  for (int s = 0; s < program->stage_count; s++) {
    Schedule *schedule = &program->stages[s].scenario->schedule;
    if (!program_fuses(program, s)) choices_fix(program->stages[s].scenario);
    schedule->omitted = choices_either(schedule->omitted, &schedule->automatic);
    schedule->automatic = (Choices){0};
  }
}
