// The figures of one report agree with each other, on seeded random scenarios.
#include "analysis/explain/explanation.h"
#include "result/limit.h"
#include "schedule/cost.h"
#include "support/evaluate.h"
#include "support/program.h"
#include "support/random_scenario.h"

#include <stdlib.h>

static RandomOptions options_for(uint32_t seed) {
  return (RandomOptions){.mixed = seed % 2 == 0,
                         .most_cores = seed % 5 == 0 ? 128 : 12,
                         .most_steps = seed % 5 == 0 ? 20 : 200,
                         .costs = seed % 3,
                         .triangular = seed % 14 == 1};
}

static void check_regime(uint32_t seed, const Scenario *scenario, const Result *result) {
  const double *spent = result->simulation.activity_cycles, computed = spent[ACTIVITY_COMPUTE];
  const double running = result->simulation.makespan_cycles - spent[ACTIVITY_STARTUP];
  const double waited = spent[ACTIVITY_GET_WAIT] + spent[ACTIVITY_PUT_WAIT];
  const Balance balance = result->balance;
  if (!balance_hides_transfers(balance)) {
    // A step takes at least T, to within a tenth, of which the core computes for C.
    ck_assert_msg(computed / running <= balance.compute_cycles / balance.transfer_cycles * 1.10001,
                  "seed %u: computing for %g of the time, but T = %g and C = %g", seed, computed / running,
                  balance.transfer_cycles, balance.compute_cycles);
    return;
  }
  // Transfers that can hide hold a core up for at most a get and a put in each step, or in a long pipeline hardly at
  // all.
  bool overlaps = scenario->schedule.buffers > 1 && !scenario->schedule.uses_middle;
  for (int a = 0; a < result->array_count; a++) overlaps = overlaps && result->arrays[a].depth > 1;
  const double busy = computed + spent[ACTIVITY_SHARING];
  if (result->tiles >= 20 * result->active_cores)
    ck_assert_msg(waited <= (overlaps ? 1.2 : 3) * busy, "seed %u: the compute regime, but %g of waiting for %g", seed,
                  waited, busy);
}

START_TEST(the_regime_the_times_and_the_peaks_agree) {
  for (uint32_t seed = 250 * _i; seed < 250 * (_i + 1); seed++) {
    Scenario scenario;
    const RandomOptions options = options_for(seed);
    random_scenario(seed, &options, &scenario);
    const Result result = evaluate_once(&scenario);
    const double makespan = result.simulation.makespan_cycles;
    double sum = 0;
    for (int activity = 0; activity < ACTIVITIES; activity++) sum += result.simulation.activity_cycles[activity];
    assert_close(sum, makespan);
    check_regime(seed, &scenario, &result);
    for (int direction = 0; direction < DIRECTIONS; direction++) {
      ck_assert_msg((double)result.moved_bytes[direction] / makespan <= result.peak_bytes * (1 + 1e-8), "seed %u",
                    seed);
      ck_assert_double_le(result.simulation.bus_busy_cycles[direction], makespan * (1 + 1e-8));
    }
    ck_assert_int_le(result.refetched_bytes, result.moved_bytes[DIRECTION_GET]);
    ck_assert_msg(result.bound_cycles <= MIN(result.predicted_cycles, makespan * (1 + 1e-8)), "seed %u", seed);
    if (!cost_varies(&scenario.platform))
      ck_assert_msg((double)result.iterations / makespan <= result.peak_iterations * (1 + 1e-8), "seed %u", seed);
  }
}
END_TEST

// Reads a sum of products of numbers and of sums in parentheses, and skips the words between them.
static double read_sum(const char **text) {
  double sum = 0, product = 1;
  for (; **text != '\0' && **text != ')'; ++*text) {
    if (**text == '+') {
      sum += product;
      product = 1;
    } else if (**text == '(') {
      ++*text;
      product *= read_sum(text);
    } else if (g_ascii_isdigit(**text)) {
      char *end;
      product *= g_ascii_strtod(*text, &end);
      *text = end - 1;
    }
  }
  return sum + product;
}

static void check_equations(uint32_t seed, const char *report, const char *pattern, int least) {
  g_autoptr(GRegex) regex = g_regex_new(pattern, 0, 0, NULL);
  g_autoptr(GMatchInfo) match = NULL;
  int found = 0;
  for (g_regex_match(regex, report, 0, &match); g_match_info_matches(match); g_match_info_next(match, NULL), found++) {
    g_autofree char *terms = g_match_info_fetch_named(match, "terms"),
                    *total = g_match_info_fetch_named(match, "total");
    const char *text = terms;
    const double printed = g_ascii_strtod(total, NULL);
    ck_assert_msg(fabs(read_sum(&text) - printed) <= 3e-5 * printed + 1e-9, "seed %u: %s is not %s", seed, terms,
                  total);
  }
  ck_assert_msg(found >= least, "seed %u: no %s in %s", seed, pattern, report);
}

#define NUMBER "[0-9.]+(?:e[-+][0-9]+)?"

static void check_arithmetic(uint32_t seed, const char *csv) {
  g_autoptr(GRegex) separators = g_regex_new("(?<=[0-9]),(?=[0-9]{3})(?![0-9.]*,\")| \\(commands[^)]*\\)", 0, 0, NULL);
  g_autoptr(GString) sentences = g_string_new(NULL);
  for (int row = 0, rows = csv_text_rows(csv); row < rows; row++) {
    g_autofree char *text = csv_text_cell(csv, row, "text");
    g_string_append_printf(sentences, "%s\n", text);
  }
  g_autofree char *report = g_regex_replace_literal(separators, sentences->str, -1, 0, "", 0, NULL);
  check_equations(seed, report, "= (?<terms>[0-9][^=\n]*) = (?<total>" NUMBER ") cycles",
                  1 + (strstr(csv, "paper_cycles") != NULL));
  check_equations(seed, report, ": (?<terms>[0-9][^=\n]*) = (?<total>" NUMBER ") bytes", 1);
  check_equations(seed, report, "ts: (?<total>" NUMBER ") = (?<terms>[^(\n]*) of data", 1);
  g_autoptr(GRegex) team = g_regex_new(" on each of [0-9]+ cores", 0, 0, NULL);
  g_autofree char *alone = g_regex_replace_literal(team, report, -1, 0, "", 0, NULL);
  check_equations(seed, alone, "\nC = (?<total>" NUMBER ") cycles: (?<terms>[^\n]*)\\.\n", 1);
}

START_TEST(printed_arithmetic_is_true) {
  for (uint32_t seed = 20 * _i; seed < 20 * (_i + 1); seed++) {
    Scenario scenario;
    random_scenario(
        seed,
        &(RandomOptions){.mixed = seed % 2 == 0, .most_cores = 6, .most_steps = 8, .most_trips = 60, .costs = seed % 3},
        &scenario);
    scenario.platform.lanes = (Lanes){.count = 1, .resident_tiles = 1};
    scenario.platform.memory = (LaneMemory){.partitions = 1, .interleave = 256};
    g_autoptr(Explanation) explanation = explanation_new(PROGRAM_OF(&scenario), &(ResultOptions){0}, NULL);
    char *csv;
    size_t length;
    FILE *stream = open_memstream(&csv, &length);
    explanation_print(explanation, stream, FORMAT_CSV);
    fclose(stream);
    check_arithmetic(seed, csv);
    free(csv);
  }
}
END_TEST

START_TEST(the_arithmetic_of_a_reduction_is_true) {
  g_autofree char *csv =
      program_output(NULL, "dmatile explain tests/cases/faults/unknown-line-cost.yaml --format csv "
                           "--set platform.dma.per_line=0 --set 'schedule.tile={i: 512, j: 512, k: 64}'");
  check_arithmetic(0, csv);
}
END_TEST

// Each of the others breaks one of the formula's assumptions.
static const char *const SAIDI_CASES[] = {
    "examples/mean-filter.yaml",
    "examples/mean-filter.yaml --set schedule.tile.i=7",
    "examples/matrix-multiply.yaml",
    "examples/triangular.yaml",
    "streaming/vop.yaml",
    "localmem/transpose.yaml",
    "programs/jacobi.yaml",
    "programs/gauss-seidel.yaml --set kernel.loops.t=1",
};

START_TEST(reports_show_saidis_formula_only_within_its_assumptions) {
  g_autofree char *run = program_output(NULL, "dmatile run scenarios/%s", SAIDI_CASES[_i]);
  g_autofree char *explained = program_output(NULL, "dmatile explain scenarios/%s", SAIDI_CASES[_i]);
  g_autofree char *csv = program_output(NULL, "dmatile run scenarios/%s --format csv", SAIDI_CASES[_i]);
  ck_assert_int_eq(strstr(run, "Saïdi") != NULL, _i == 0);
  ck_assert_int_eq(strstr(explained, "Saïdi") != NULL, _i == 0);
  ck_assert_double_gt(csv_text_number(csv, 0, "paper_cycles"), 0);
}
END_TEST

// A step gets 8,192 bytes, and a 64th of a put's 1,024. Those 16 bytes, and as many of the get's, take twice as long.
START_TEST(a_rare_put_is_no_full_contention) {
  const Result result = evaluate_yaml(fault_case("half-duplex-regime"));
  assert_close(result.contended.transfer_cycles, 8192 + 16);
  ck_assert(balance_hides_transfers(result.balance));
  ck_assert_str_eq(limit_describe(&(Scenario[]){scenario_from_yaml(fault_case("half-duplex-regime"))}[0], &result).text,
                   "computation");
}
END_TEST

START_TEST(the_peak_allows_for_a_faster_concurrent_rate) {
  const Result result = evaluate_yaml(fault_case("lockstep"), "platform.bus.concurrent_per_byte=0.1");
  assert_close(result.peak_bytes, 10);
}
END_TEST

// In lockstep a step takes T = 400 + 8 × 0.22 × 256. Spread out, the cores hide it behind C = 640, in each of 512
// steps.
START_TEST(csv_shows_what_lockstep_costs) {
  g_autofree char *csv =
      program_output(NULL, "dmatile sweep tests/cases/faults/lockstep.yaml --vary platform.host.launch=0,100");
  assert_close(csv_text_number(csv, 0, "makespan_cycles"), 436977.28);
  ck_assert_double_eq_tol(csv_text_number(csv, 0, "spread_makespan_cycles"), 512 * 640, 0.01 * 512 * 640);
  assert_csv_cell(csv, 0, "spread_accuracy", "estimated");
  assert_csv_cell(csv, 0, "regime", "transfer");
  ck_assert_double_eq(csv_text_number(csv, 1, "spread_makespan_cycles"), csv_text_number(csv, 1, "makespan_cycles"));
  assert_csv_cell(csv, 1, "regime", "compute");
}
END_TEST

Suite *agreement_suite(void) {
  Suite *suite = suite_create("agreement");
  TCase *tests = tcase_create("agreement");
  tcase_add_loop_test(tests, the_regime_the_times_and_the_peaks_agree, 0, 4);
  tcase_add_loop_test(tests, printed_arithmetic_is_true, 0, 2);
  tcase_add_test(tests, the_arithmetic_of_a_reduction_is_true);
  tcase_add_loop_test(tests, reports_show_saidis_formula_only_within_its_assumptions, 0, G_N_ELEMENTS(SAIDI_CASES));
  tcase_add_test(tests, a_rare_put_is_no_full_contention);
  tcase_add_test(tests, the_peak_allows_for_a_faster_concurrent_rate);
  tcase_add_test(tests, csv_shows_what_lockstep_costs);
  suite_add_tcase(suite, tests);
  return suite;
}
