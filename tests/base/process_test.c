#include "base/process.h"
#include "support/evaluate.h"

#include <errno.h>
#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>

static void assert_no_child_is_left(void) { ck_assert(waitpid(-1, NULL, WNOHANG) < 0 && errno == ECHILD); }

// The period is a prime, so that a block that is lost or repeated shifts the pattern.
static guint8 byte_at(guint index) { return (guint8)(index % 251); }

static bool write_pattern(void *data, GByteArray *reply, GError **error G_GNUC_UNUSED) {
  guint *length = data;
  g_byte_array_set_size(reply, *length);
  for (guint index = 0; index < *length; index++) reply->data[index] = byte_at(index);
  *length = 7; // the parent must not see this
  return true;
}

START_TEST(a_reply_of_any_size_is_appended) {
  static const guint LENGTHS[] = {0, 1, 20000003};
  guint length = LENGTHS[_i], wrong = 0;
  g_autoptr(GByteArray) reply = g_byte_array_append(g_byte_array_new(), (const guint8 *)"ab", 2);
  ck_assert(process_call(write_pattern, &length, reply, NULL));
  ck_assert_uint_eq(length, LENGTHS[_i]);
  ck_assert_uint_eq(reply->len, 2 + length);
  ck_assert_mem_eq(reply->data, "ab", 2);
  for (guint index = 0; index < length; index++) wrong += reply->data[2 + index] != byte_at(index);
  ck_assert_uint_eq(wrong, 0);
  assert_no_child_is_left();
}
END_TEST

static bool fail_midway(void *message, GByteArray *reply, GError **error) {
  g_byte_array_append(reply, (const guint8 *)"half", 4);
  return error_set(error, ERROR_INFEASIBLE, "%s", (const char *)message);
}

START_TEST(an_error_arrives_whole) {
  g_autofree char *message = g_strnfill(1000000, '%');
  g_autoptr(GByteArray) reply = g_byte_array_new();
  g_autoptr(GError) error = NULL;
  ck_assert(!process_call(fail_midway, message, reply, &error));
  ck_assert(g_error_matches(error, DMATILE_ERROR, ERROR_INFEASIBLE));
  ck_assert(strcmp(error->message, message) == 0);
  ck_assert_uint_eq(reply->len, 0);
  ck_assert(!process_call(fail_midway, message, reply, NULL));
}
END_TEST

static bool die(void *by_signal, GByteArray *reply G_GNUC_UNUSED, GError **error G_GNUC_UNUSED) {
  if (by_signal != NULL) raise(SIGUSR1);
  _exit(3);
}

START_TEST(a_crash_is_a_failure_that_names_its_cause) {
  g_autoptr(GByteArray) reply = g_byte_array_new();
  g_autoptr(GError) error = NULL;
  ck_assert(!process_call(die, GINT_TO_POINTER(_i), reply, &error));
  ck_assert(g_error_matches(error, DMATILE_ERROR, ERROR_FAILURE));
  assert_contains(error->message, _i ? "crashed: signal 10" : "crashed: exit status 3");
  assert_no_child_is_left();
}
END_TEST

static bool call_again(void *length, GByteArray *reply, GError **error) {
  return process_call(write_pattern, length, reply, error);
}

START_TEST(calls_nest_and_work_where_children_are_ignored) {
  signal(SIGCHLD, SIG_IGN);
  g_autoptr(GByteArray) reply = g_byte_array_new();
  ck_assert(process_call(call_again, &(guint){3}, reply, NULL));
  ck_assert_uint_eq(reply->len, 3);
  ck_assert_mem_eq(reply->data, "\0\1\2", 3);
}
END_TEST

Suite *process_suite(void) {
  Suite *suite = suite_create("process");
  TCase *cases = tcase_create("process");
  tcase_add_loop_test(cases, a_reply_of_any_size_is_appended, 0, 3);
  tcase_add_test(cases, an_error_arrives_whole);
  tcase_add_loop_test(cases, a_crash_is_a_failure_that_names_its_cause, 0, 2);
  tcase_add_test(cases, calls_nest_and_work_where_children_are_ignored);
  suite_add_tcase(suite, cases);
  return suite;
}
