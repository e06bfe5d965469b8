// What the library promises about its host's process: threads, forks, locale, signals, output and memory.
#include "library/fixture.h"
#include "support/program.h"
#include "support/scratch.h"

#include <dlfcn.h>
#include <fcntl.h>
#include <glob.h>
#include <locale.h>
#include <malloc.h>
#include <signal.h>
#include <stdio.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

enum { THREADS = 4, ROUNDS = 50 };

// Gives the number of rounds with the right results. Check's assertions are for the main thread.
static void *use_own_context(void *unused G_GNUC_UNUSED) {
  g_autoptr(dmatile_context) context = dmatile_context_new();
  int right = 0;
  for (int round = 0; round < ROUNDS; round++) {
    g_autoptr(dmatile_scenario) scenario = dmatile_scenario_load_text(context, SMALL, NULL, NULL);
    g_autofree char *compute = g_strdup_printf("%d", 20 + round);
    dmatile_scenario_set(scenario, "kernel.compute", compute, NULL);
    g_autoptr(dmatile_result) prediction = dmatile_predict(scenario, NULL);
    const double expected = SMALL_TWO_BUFFERS + 8 * round;
    right += fabs(makespan_of(scenario) - expected) < 1e-6 &&
             fabs(dmatile_result_number(prediction, "predicted_cycles", NULL) - expected) < 1e-6;
  }
  return GINT_TO_POINTER(right);
}

// Another thread may change the buffers before the run, but the run sees one value or the other.
static void *use_shared_scenario(void *scenario) {
  int right = 0;
  for (int round = 0; round < ROUNDS; round++) {
    const bool was_set = dmatile_scenario_set(scenario, "schedule.buffers", round % 2 ? "1" : "2", NULL);
    const double makespan = makespan_of(scenario);
    right += was_set && (fabs(makespan - SMALL_ONE_BUFFER) < 1e-6 || fabs(makespan - SMALL_TWO_BUFFERS) < 1e-6);
  }
  return GINT_TO_POINTER(right);
}

START_TEST(threads_may_call_at_once) {
  g_autoptr(dmatile_scenario) scenario = load_small(NULL);
  GThread *threads[THREADS];
  for (int t = 0; t < THREADS; t++)
    threads[t] = g_thread_new(NULL, _i ? use_shared_scenario : use_own_context, scenario);
  for (int t = 0; t < THREADS; t++) ck_assert_int_eq(GPOINTER_TO_INT(g_thread_join(threads[t])), ROUNDS);
  // The thread that simulated first has ended.
  ck_assert_int_eq(GPOINTER_TO_INT(use_own_context(NULL)), ROUNDS);
}
END_TEST

static bool holds_in_child(bool (*condition)(const dmatile_scenario *), const dmatile_scenario *scenario) {
  const pid_t child = fork();
  if (child == 0) _exit(!condition(scenario));
  int status;
  return waitpid(child, &status, 0) == child && status == 0;
}

static bool simulates(const dmatile_scenario *scenario) {
  return fabs(makespan_of(scenario) - SMALL_TWO_BUFFERS) < 1e-6;
}

static bool only_predicts(const dmatile_scenario *scenario) {
  dmatile_error *error = NULL;
  return dmatile_predict(scenario, NULL) != NULL && dmatile_run(scenario, &error) == NULL &&
         dmatile_error_get_kind(error) == DMATILE_ERROR_FAILURE && strstr(dmatile_error_get_message(error), "fork");
}

START_TEST(a_child_simulates_if_it_was_forked_before_any_simulation) {
  g_autoptr(dmatile_scenario) scenario = load_small(NULL);
  dmatile_result_free(dmatile_tune_analytic(scenario, NULL));
  ck_assert(holds_in_child(simulates, scenario));
  ck_assert(simulates(scenario));
  ck_assert(holds_in_child(only_predicts, scenario));
  ck_assert(simulates(scenario));
}
END_TEST

// Predictions run on the caller's thread. Had one started SimGrid there, the run at the end would crash.
START_TEST(no_prediction_starts_simgrid) {
  g_autoptr(dmatile_context) context = dmatile_context_new();
  ck_assert(dmatile_context_set_spread_starts(context, true, NULL));
  glob_t files;
  ck_assert_int_eq(glob("scenarios/examples/*.yaml", 0, NULL, &files), 0);
  for (size_t f = 0; f < files.gl_pathc; f++) {
    g_autoptr(dmatile_scenario) scenario = dmatile_scenario_load_file(context, files.gl_pathv[f], NULL, NULL);
    g_autoptr(dmatile_result) predicted = dmatile_predict(scenario, NULL);
    g_autoptr(dmatile_result) tuned = dmatile_tune_analytic(scenario, NULL);
    ck_assert_msg(predicted != NULL && tuned != NULL, "%s", files.gl_pathv[f]);
  }
  globfree(&files);
  g_autoptr(dmatile_scenario) scenario = load_small(NULL);
  ck_assert(simulates(scenario));
}
END_TEST

// Turkish has a decimal comma, and the capital of its i is not I.
START_TEST(the_hosts_locale_does_not_matter_and_is_kept) {
  g_autoptr(Scratch) folder = scratch_new();
  g_free(program_output(folder, "localedef -i tr_TR -f ISO-8859-9 ./tr"));
  g_setenv("LOCPATH", folder, TRUE);
  ck_assert(setlocale(LC_ALL, "tr") != NULL);

  g_autoptr(dmatile_scenario) scenario = load_small(LIST("platform.dma.setup=10.25"));
  g_autoptr(dmatile_result) result = dmatile_run(scenario, NULL);
  ck_assert_str_eq(dmatile_result_text(result, "MAKESPAN_CYCLES", NULL), "178.25");
  assert_text(dmatile_scenario_get(scenario, "platform.dma.setup", NULL), "10.25");
  g_autoptr(dmatile_context) context = dmatile_context_new();
  dmatile_error *error = NULL;
  assert_error(!dmatile_context_set_tolerance(context, 1.5, &error), error, DMATILE_ERROR_INPUT, "1.5");
  dmatile_layout *layout = dmatile_layout_new("cyclic", 1, (int64_t[]){8}, 2, 0, NULL, NULL);
  ck_assert(layout != NULL);
  dmatile_layout_free(layout);

  g_autofree char *half = g_strdup_printf("%.1f", 0.5);
  ck_assert_str_eq(half, "0,5");
  ck_assert(setlocale(LC_ALL, "C") != NULL);
}
END_TEST

static volatile sig_atomic_t signals_on_main_thread, signals_elsewhere;

static void count_signal(int number G_GNUC_UNUSED) {
  ++*(gettid() == getpid() ? &signals_on_main_thread : &signals_elsewhere);
}

START_TEST(the_hosts_handlers_are_kept) {
  void *(*get_terminate)(void) = dlsym(RTLD_DEFAULT, "_ZSt13get_terminatev"); // C++'s std::get_terminate
  const void *terminate = get_terminate();
  struct sigaction before[NSIG] = {0}, after = {0};
  sigaction(SIGINT, &(struct sigaction){.sa_handler = count_signal}, NULL);
  for (int number = 1; number < SIGRTMIN; number++) sigaction(number, NULL, &before[number]);
  stack_t stack_before, stack_after;
  sigaltstack(NULL, &stack_before);

  g_autoptr(dmatile_scenario) scenario = load_small(NULL);
  ck_assert(simulates(scenario));

  for (int number = 1; number < SIGRTMIN; number++)
    if (sigaction(number, NULL, &after) == 0)
      ck_assert_msg(after.sa_handler == before[number].sa_handler, "signal %d", number);
  sigaltstack(NULL, &stack_after);
  ck_assert_ptr_eq(stack_after.ss_sp, stack_before.ss_sp);
  ck_assert_ptr_eq(get_terminate(), terminate);
  raise(SIGINT);
  ck_assert_int_eq(signals_on_main_thread, 1);
}
END_TEST

// A profiler's timer counts the simulation's CPU time, and its signal prefers the thread that is running.
START_TEST(signals_during_a_run_go_to_the_hosts_threads) {
  g_autoptr(dmatile_context) context = dmatile_context_new();
  ck_assert(dmatile_context_set_every_event(context, true, NULL));
  g_autoptr(dmatile_scenario) scenario =
      dmatile_scenario_load_text(context, SMALL, LIST("kernel.loops.i=400000"), NULL);
  sigaction(SIGPROF, &(struct sigaction){.sa_handler = count_signal}, NULL);
  setitimer(ITIMER_PROF, &(struct itimerval){{0, 1000}, {0, 1000}}, NULL);
  const double makespan = makespan_of(scenario);
  setitimer(ITIMER_PROF, &(struct itimerval){0}, NULL);
  assert_cycles(makespan, 10 + 8 + 20 * 400000);
  ck_assert_int_gt(signals_on_main_thread, 0);
  ck_assert_int_eq(signals_elsewhere, 0);
}
END_TEST

// The program notes the key that has no effect, and the options that the tuner skips.
START_TEST(nothing_is_printed) {
  g_autoptr(Scratch) folder = scratch_new();
  g_autofree char *path = scratch_path(folder, "printed");
  const int file = creat(path, 0600);
  ck_assert(dup2(file, STDOUT_FILENO) >= 0 && dup2(file, STDERR_FILENO) >= 0);
  g_autoptr(dmatile_scenario) scenario = load_small(LIST("schedule={tile: auto, fetch: auto}", "kernel.params.n=1"));
  g_autoptr(dmatile_result) run = dmatile_run(scenario, NULL);
  g_autoptr(dmatile_result) tuned = dmatile_tune(scenario, NULL);
  ck_assert(run != NULL && tuned != NULL && !dmatile_scenario_set(scenario, "schedule.buffers", "0", NULL));
  fflush(NULL);
  g_autofree char *printed = scratch_read(folder, "printed");
  ck_assert_str_eq(printed, "");
}
END_TEST

// Each run of a gather is a command of 100 cycles, and a byte takes one.
static const char GATHER[] =
    "platform: {preset: p.yaml, cores: 1, scratchpad: {size: 1MiB}, bus: {per_byte: 1}}\n"
    "kernel: {compute: 0, loops: {i: 2}, arrays: {X: {element: 4, read: [i], gather: g.csv}}}\n"
    "schedule: {encoding: commands}\n";

static Scratch *gather_folder(const char *pairs) {
  Scratch *folder = scratch_new();
  scratch_write(folder, "s.yaml", GATHER);
  scratch_write(folder, "p.yaml", "dma: {setup: 100}");
  scratch_write(folder, "g.csv", pairs);
  return folder;
}

START_TEST(a_new_scenario_reads_files_again_and_an_old_one_does_not) {
  g_autoptr(Scratch) folder = gather_folder("source,destination\n0,0\n1,1\n");
  g_autofree char *path = scratch_path(folder, "s.yaml");
  g_autoptr(dmatile_context) context = dmatile_context_new();
  g_autoptr(dmatile_scenario) old = dmatile_scenario_load_file(context, path, NULL, NULL);
  assert_cycles(makespan_of(old), 100 + 8);

  scratch_write(folder, "g.csv", "source,destination\n0,0\n5,1\n");
  scratch_write(folder, "p.yaml", "dma: {setup: 200}");
  g_autoptr(dmatile_context) other = dmatile_context_new();
  g_autoptr(dmatile_scenario) fresh = dmatile_scenario_load_file(_i ? other : context, path, NULL, NULL);
  assert_cycles(makespan_of(fresh), 2 * 200 + 8);
  ck_assert(dmatile_scenario_set_all(old, LIST("kernel.compute=1", "platform.dma.latency=3"), NULL));
  assert_cycles(makespan_of(old), 100 + 8 + 2 + 3);
}
END_TEST

#ifdef __SANITIZE_ADDRESS__
size_t __sanitizer_get_current_allocated_bytes(void);
static size_t allocated_bytes(void) { return __sanitizer_get_current_allocated_bytes(); }
#else
static size_t allocated_bytes(void) { return mallinfo2().uordblks + mallinfo2().hblkhd; }
#endif

// A gather's pairs take at least 16 bytes each.
START_TEST(a_context_releases_what_it_cached) {
  enum { PAIRS = 100000 };
  g_autoptr(GString) pairs = g_string_new("source,destination\n");
  for (int pair = 0; pair < PAIRS; pair++) g_string_append_printf(pairs, "%d,%d\n", pair, pair);
  g_autoptr(Scratch) folder = gather_folder(pairs->str);
  g_autofree char *path = scratch_path(folder, "s.yaml");
  g_autoptr(dmatile_scenario) first = load_small(NULL);
  ck_assert(simulates(first)); // SimGrid's own memory stays

  const size_t before = allocated_bytes();
  dmatile_context *context = dmatile_context_new();
  dmatile_scenario *scenario = dmatile_scenario_load_file(context, path, LIST("kernel.loops.i=100000"), NULL);
  assert_cycles(makespan_of(scenario), 100 + 4 * PAIRS);
  dmatile_scenario_free(scenario);
  ck_assert_uint_gt(allocated_bytes(), before + 16 * PAIRS);
  dmatile_context_free(context);
  ck_assert_uint_lt(allocated_bytes(), before + PAIRS);
}
END_TEST

Suite *library_process_suite(void) {
  Suite *suite = suite_create("library_process");
  TCase *tests = tcase_create("library_process");
  tcase_add_loop_test(tests, threads_may_call_at_once, 0, 2);
  tcase_add_test(tests, a_child_simulates_if_it_was_forked_before_any_simulation);
  tcase_add_test(tests, no_prediction_starts_simgrid);
  tcase_add_test(tests, the_hosts_locale_does_not_matter_and_is_kept);
  tcase_add_test(tests, the_hosts_handlers_are_kept);
  tcase_add_test(tests, signals_during_a_run_go_to_the_hosts_threads);
  tcase_add_test(tests, nothing_is_printed);
  tcase_add_loop_test(tests, a_new_scenario_reads_files_again_and_an_old_one_does_not, 0, 2);
  tcase_add_test(tests, a_context_releases_what_it_cached);
  suite_add_tcase(suite, tests);
  return suite;
}
