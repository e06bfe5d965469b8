#include "output/timeline/formats.h"
#include "support/evaluate.h"
#include "support/random_scenario.h"

#include <stdlib.h>

static const Window WHOLE_RUN = {0, INFINITY};

static Timeline *make(const Scenario *scenario, Window window, bool every_event) {
  g_autoptr(GError) error = NULL;
  Timeline *timeline = timeline_make(scenario, &(MachineOptions){.every_event = every_event}, window, &error);
  ck_assert_msg(timeline != NULL, "%s", error->message);
  return timeline;
}

static char *trace_of(const Scenario *scenario, Window window, bool every_event) {
  g_autoptr(Timeline) timeline = make(scenario, window, every_event);
  char *text = NULL;
  size_t length = 0;
  FILE *stream = open_memstream(&text, &length);
  timeline_write_trace(timeline, "", stream);
  fclose(stream);
  return text;
}

// Case 0 has no feature, and each further one has one.
static Scenario random_case(int number, uint32_t seed, int64_t most_steps) {
  const RandomOptions options = {
      .features = number == 0 ? 0 : 1U << (number - 1), .most_cores = 6, .most_steps = most_steps};
  Scenario scenario;
  random_scenario(seed, &options, &scenario);
  scenario.platform.variation.repetitions = MIN(scenario.platform.variation.repetitions, 1);
  return scenario;
}

START_TEST(shortcuts_do_not_change_a_trace) {
  for (uint32_t seed = 0; seed < 8; seed++) {
    const Scenario scenario = random_case(_i, seed, 200);
    const double makespan = evaluate_once(&scenario).simulation.makespan_cycles;
    const double from = makespan * (seed + 1.5) / 10;
    const Window window = {from, from + makespan / 15};
    g_autofree char *quick = trace_of(&scenario, window, false), *slow = trace_of(&scenario, window, true);
    ck_assert_msg(strcmp(quick, slow) == 0, "seed %u", seed);
  }
}
END_TEST

static double busy_cycles(const Timeline *timeline, Window window) {
  double sum = 0;
  for (guint s = 0; s < timeline->slices->len; s++) {
    const Span *span = &timeline_slice(timeline, s)->span;
    sum += fmax(0, fmin(span->end, window.to) - fmax(span->begin, window.from));
  }
  return sum;
}

static void assert_ordered(const Timeline *timeline) {
  for (guint s = 0; s < timeline->slices->len; s++) {
    const Slice *slice = timeline_slice(timeline, s), *user = timeline_user(timeline, slice);
    const bool overlaps = s > 0 && slice[-1].track == slice->track && slice[-1].span.end > slice->span.begin;
    const bool unused = slice->span.kind == SPAN_GET && (user == NULL || user->span.begin < slice->span.end);
    if (overlaps || unused) ck_abort_msg("slice %u", s);
  }
}

START_TEST(a_timeline_accounts_for_the_result) {
  for (uint32_t seed = 0; seed < 4; seed++) {
    const Scenario scenario = random_case(_i, seed, 20);
    const Result result = evaluate_once(&scenario);
    g_autoptr(Timeline) timeline = make(&scenario, WHOLE_RUN, false);
    assert_close(timeline->window.to, result.simulation.makespan_cycles);
    assert_ordered(timeline);
    int64_t bytes[SPAN_KINDS] = {0};
    for (guint s = 0; s < timeline->slices->len; s++)
      bytes[timeline_slice(timeline, s)->span.kind] += timeline_slice(timeline, s)->span.bytes;
    if (scenario.platform.dma.alignment <= 1) {
      ck_assert_int_eq(bytes[SPAN_GET], result.moved_bytes[DIRECTION_GET]);
      ck_assert_int_eq(bytes[SPAN_PUT], result.moved_bytes[DIRECTION_PUT]);
    }
    if (!scenario.schedule.uses_middle) ck_assert_int_eq(timeline->computations->len, result.steps);
    const Window part = {timeline->window.to * 0.3, timeline->window.to * 0.4};
    g_autoptr(Timeline) windowed = make(&scenario, part, false);
    assert_close(busy_cycles(windowed, WHOLE_RUN), busy_cycles(timeline, part));
  }
}
END_TEST

// T = 400 + 8 × 0.22 × 256 = 850.56 and C = 6400, so step s of each core computes from T + 6400 s.
START_TEST(a_window_deep_in_a_long_run_is_reached_by_skipping) {
  const Scenario scenario = scenario_from_yaml("{platform: {preset: cell}, schedule: {tile: {i: 64}},"
                                               " kernel: {preset: vop, loops: {i: 64e9}, compute: 100}}");
  g_autoptr(Timeline) timeline = make(&scenario, (Window){6400e8, 6400e8 + 10000}, false);
  ck_assert_int_eq(timeline->tracks->len, 24);
  const Span *second = &timeline_slice(timeline, timeline_track(timeline, 21)->first + 1)->span;
  ck_assert_str_eq(timeline_track(timeline, 21)->name, "core 7");
  ck_assert_int_eq(second->step, 100000000);
  ck_assert_double_eq_tol(second->begin, 6400e8 + 850.56, 0.01);
}
END_TEST

Suite *timeline_suite(void) {
  Suite *suite = suite_create("timeline");
  TCase *cases = tcase_create("timeline");
  tcase_set_timeout(cases, 60);
  tcase_add_loop_test(cases, shortcuts_do_not_change_a_trace, 0, FEATURES + 1);
  tcase_add_loop_test(cases, a_timeline_accounts_for_the_result, 0, FEATURES + 1);
  tcase_add_test(cases, a_window_deep_in_a_long_run_is_reached_by_skipping);
  suite_add_tcase(suite, cases);
  return suite;
}
