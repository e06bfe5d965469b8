// What the tests of the public library share. They call it only through dmatile.h, in libdmatile.so.
#pragma once

#include <check.h>
#include <dmatile.h>
#include <glib.h>
#include <math.h>
#include <string.h>

G_DEFINE_AUTOPTR_CLEANUP_FUNC(dmatile_context, dmatile_context_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(dmatile_scenario, dmatile_scenario_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(dmatile_result, dmatile_result_free)

#define LIST(...) ((const char *const[]){__VA_ARGS__, NULL})

// One core reads 8 elements of 4 bytes. With a tile of t, a get takes 10 + 4t cycles and a step computes for 20t.
// One buffer overlaps nothing, so the makespan is 10 for each step + 32 + 160. Two hide every get but the first, so it
// is 10 + 4t + 160.
#define SMALL                                                                                                          \
  "platform: {cores: 1, scratchpad: {size: 64}, dma: {setup: 10}, bus: {per_byte: 1}}\n"                               \
  "kernel: {loops: {i: 8}, arrays: {X: {element: 4, read: [i]}}, compute: 20}\n"                                       \
  "schedule: {tile: {i: 2}, buffers: 2}\n"
enum { SMALL_ONE_BUFFER = 4 * 10 + 32 + 160, SMALL_TWO_BUFFERS = 10 + 8 + 160 };

// The scenario keeps its context alive.
static inline dmatile_scenario *load_small(const char *const *assignments) {
  g_autoptr(dmatile_context) context = dmatile_context_new();
  dmatile_error *error = NULL;
  dmatile_scenario *scenario = dmatile_scenario_load_text(context, SMALL, assignments, &error);
  ck_assert_msg(scenario != NULL, "%s", dmatile_error_get_message(error));
  return scenario;
}

// NaN if the run fails.
static inline double makespan_of(const dmatile_scenario *scenario) {
  g_autoptr(dmatile_result) result = dmatile_run(scenario, NULL);
  return dmatile_result_number(result, "makespan_cycles", NULL);
}

#define assert_cycles(actual, expected) ck_assert_double_eq_tol(actual, expected, 1e-6)

// Frees the text.
#define assert_text(text, expected)                                                                                    \
  do {                                                                                                                 \
    char *actual = (text);                                                                                             \
    ck_assert_pstr_eq(actual, expected);                                                                               \
    dmatile_text_free(actual);                                                                                         \
  } while (0)

// Asserts that `failed` holds, and the kind of `error` and a part of its message. Then clears the error.
#define assert_error(failed, error, kind, part)                                                                        \
  do {                                                                                                                 \
    ck_assert((failed) && (error) != NULL);                                                                            \
    ck_assert_msg(strstr(dmatile_error_get_message(error), part), "%s", dmatile_error_get_message(error));             \
    ck_assert_int_eq(dmatile_error_get_kind(error), kind);                                                             \
    g_clear_pointer(&(error), dmatile_error_free);                                                                     \
  } while (0)
