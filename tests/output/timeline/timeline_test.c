#include "output/timeline/formats.h"
#include "output/timeline/make.h"
#include "result/columns.h"
#include "support/evaluate.h"
#include "support/random_accelerator.h"

#include <stdlib.h>

static const Window WHOLE_RUN = {0, INFINITY};

static Timeline *make(const Scenario *scenario, Window window, bool every_event) {
  g_autoptr(GError) error = NULL;
  Timeline *timeline =
      timeline_make(PROGRAM_OF(scenario), &(MachineOptions){.every_event = every_event}, window, &error);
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

enum { ACCELERATOR_MIXES = 12, CASES = 1 + FEATURES + ACCELERATOR_MIXES };

// Case 0 has no feature, and each of the next has one. The last mix those with an accelerator's.
static Scenario random_case(int number, uint32_t seed, int64_t most_steps) {
  RandomOptions options = {.most_cores = 6, .most_steps = most_steps};
  Scenario scenario;
  if (number <= FEATURES) {
    options.features = number == 0 ? 0 : 1U << (number - 1);
    random_scenario(seed, &options, &scenario);
  } else {
    seed += 100 * number;
    options.mixed = seed % 2;
    options.most_trips = 4 * most_steps;
    random_accelerator(seed, random_accelerator_mix(seed), &options, &scenario);
  }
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
    int64_t bytes[SPAN_KINDS] = {0}, steps = 0, commands = 0;
    for (guint s = 0; s < timeline->slices->len; s++) {
      const Span *span = &timeline_slice(timeline, s)->span;
      if (!span->on_middle_link) bytes[span->kind] += span->bytes;
      if (!span->on_middle_link && span_is_command(span)) commands += span->commands;
      steps += span->kind == SPAN_COMPUTE;
    }
    ck_assert_int_eq(bytes[SPAN_GET], result.moved_bytes[DIRECTION_GET]);
    ck_assert_int_eq(bytes[SPAN_PUT], result.moved_bytes[DIRECTION_PUT]);
    for (int a = 0; a < result.array_count; a++) commands -= result.arrays[a].commands;
    ck_assert_int_eq(commands, 0);
    ck_assert_int_eq(steps, result.steps);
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

// The first core has 5·10^8 steps, and the second starts long after the window.
START_TEST(a_window_before_the_last_start_ends_the_run) {
  const Scenario scenario =
      scenario_from_yaml("{platform: {preset: cell, cores: 2, host: {launch: 1e10}}, schedule: {tile: {i: 64}},"
                         " kernel: {preset: vop, loops: {i: 64e9}, compute: 100}}");
  g_autoptr(Timeline) timeline =
      timeline_make(PROGRAM_OF(&scenario), &(MachineOptions){.step_limit = 100}, (Window){1e10, 1e10 + 20000}, NULL);
  ck_assert_ptr_nonnull(timeline);
  const Span *last = &timeline_slice(timeline, timeline->slices->len - 1)->span;
  ck_assert(last->worker == 1 && last->kind == SPAN_STARTUP);
  assert_close(last->end - last->begin, 20000);
}
END_TEST

static const Span *span_on(const Timeline *timeline, const char *track, guint number) {
  for (guint t = 0; t < timeline->tracks->len; t++)
    if (strcmp(timeline_track(timeline, t)->name, track) == 0)
      return &timeline_slice(timeline, timeline_track(timeline, t)->first + number)->span;
  ck_abort_msg("no track is called %s", track);
  return NULL;
}

// A middle tile's get takes 100 + 200. Both cores then get a tile in 10 + 2 × 40 and compute for 300, so a launch takes
// 390. The controller's second get runs from 300 to 600, while they work on the first middle tile.
START_TEST(a_middle_memory_shows_the_controller_and_the_cores) {
  const Scenario scenario = scenario_from_yaml(
      "platform: {cores: 2, scratchpad: {size: 1KiB}, dma: {setup: 100}, bus: {per_byte: 0.25},"
      " middle: {size: 1MiB, per_byte: 0.1, setup: 10}}\n"
      "kernel: {preset: fetch, loops: {i: 400}, compute: 3}\nschedule: {tile: {i: 100}, middle: {tile: {i: 200}}}");
  g_autoptr(Timeline) timeline = make(&scenario, WHOLE_RUN, _i == 1);
  assert_close(span_on(timeline, "controller 0 get channel", 1)->end, 600);
  const Span *launch = span_on(timeline, "controller 0", 2), *compute = span_on(timeline, "core 1", 3);
  ck_assert_int_eq(launch->kind, SPAN_INNER_WAIT);
  assert_close(launch->begin, 690);
  ck_assert_int_eq(compute->kind, SPAN_COMPUTE);
  ck_assert_int_eq(compute->outer_step, 1);
  assert_close(compute->begin, 780);
  assert_close(compute->end, 1080);
}
END_TEST

// The second middle tile has one tile of j, so its one core gets both arrays on its ordinary channel.
START_TEST(a_ragged_middle_tile_may_have_no_sender) {
  const Scenario scenario = scenario_from_yaml(
      "platform: {cores: 2, scratchpad: {size: 1KiB}, bus: {per_byte: 1}, network: {per_byte: 1, synchronisation: 0},"
      " middle: {size: 1MiB, per_byte: 1}}\n"
      "kernel: {loops: {j: 3}, compute: 1, arrays: {X: {element: 4, read: [0]}, Z: {element: 4, read: [j]}}}\n"
      "schedule: {tile: {j: 1}, grid: {j: 2}, multicast: true, middle: {tile: {j: 2}}}");
  g_autoptr(Timeline) timeline = make(&scenario, WHOLE_RUN, false);
  ck_assert_int_eq(span_on(timeline, "core 0 sender of X", 1)->kind, SPAN_MULTICAST);
  const Span *get = span_on(timeline, "core 0 get channel", 1);
  ck_assert(get->array == 0 && get->outer_step == 1);
}
END_TEST

START_TEST(direct_access_says_that_it_is_translated) {
  const Scenario scenario =
      scenario_from_yaml("platform: {preset: tesla-c2050}\nkernel: {preset: vop, loops: {i: 4096}, "
                         "compute: 1}\nschedule: {access: direct, tile: {i: 256}}");
  g_autofree char *trace = trace_of(&scenario, WHOLE_RUN, false);
  assert_contains(trace, "\"note\":\"Modelled as DMA transfers");
  const Result result = evaluate_once(&scenario);
  ck_assert_str_eq(columns_cell(columns_find("modelled_as"), &(Outcome){.result = &result}).text, "equivalent DMA");
}
END_TEST

Suite *timeline_suite(void) {
  Suite *suite = suite_create("timeline");
  TCase *cases = tcase_create("timeline");
  tcase_set_timeout(cases, 60);
  tcase_add_loop_test(cases, shortcuts_do_not_change_a_trace, 0, CASES);
  tcase_add_loop_test(cases, a_timeline_accounts_for_the_result, 0, CASES);
  tcase_add_test(cases, a_window_deep_in_a_long_run_is_reached_by_skipping);
  tcase_add_loop_test(cases, a_middle_memory_shows_the_controller_and_the_cores, 0, 2);
  tcase_add_test(cases, a_ragged_middle_tile_may_have_no_sender);
  tcase_add_test(cases, direct_access_says_that_it_is_translated);
  tcase_add_test(cases, a_window_before_the_last_start_ends_the_run);
  suite_add_tcase(suite, cases);
  return suite;
}
