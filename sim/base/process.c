#include "base/process.h"

#include "base/reply.h"

#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

static bool fail_to_start(int cause, GError **error) {
  return error_set(error, ERROR_FAILURE, "cannot start a process: %s", g_strerror(cause));
}

static _Noreturn void run_child(ProcessMain *run, void *data, int socket, pid_t parent) {
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  if (getppid() != parent) _exit(EXIT_FAILURE); // the parent died before the line above
  run(socket, data);
  _exit(EXIT_SUCCESS);
}

bool process_start(Process *process, ProcessMain *run, void *data, GError **error) {
  int ends[2];
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0) return fail_to_start(errno, error);
  fflush(NULL); // otherwise a child that flushes, as SimGrid does, would write the parent's pending output again
  const pid_t parent = getpid(), child = fork();
  const int cause = errno;
  close(ends[child != 0]);
  if (child == 0) run_child(run, data, ends[1], parent);
  if (child < 0) {
    close(ends[0]);
    return fail_to_start(cause, error);
  }
  *process = (Process){child, ends[0]};
  return true;
}

bool process_send(int socket, const void *bytes, size_t length) {
  for (size_t sent = 0; sent < length;) {
    const ssize_t now = TEMP_FAILURE_RETRY(send(socket, (const char *)bytes + sent, length - sent, MSG_NOSIGNAL));
    if (now < 0) return false;
    sent += now;
  }
  return true;
}

bool process_receive(int socket, void *bytes, size_t length) {
  for (size_t received = 0; received < length;) {
    const ssize_t now = TEMP_FAILURE_RETRY(recv(socket, (char *)bytes + received, length - received, MSG_WAITALL));
    if (now <= 0) return false;
    received += now;
  }
  return true;
}

// A program that ignores SIGCHLD leaves no child to wait for, and its pid may be another process's by now.
int process_stop(Process *process) {
  int status = 0;
  if (process->pid == 0) return status;
  if (waitpid(process->pid, &status, WNOHANG) == 0) {
    kill(process->pid, SIGKILL);
    TEMP_FAILURE_RETRY(waitpid(process->pid, &status, 0));
  }
  close(process->socket);
  *process = (Process){0};
  return status;
}

char *process_describe_status(int status) {
  if (!WIFSIGNALED(status)) return g_strdup_printf("exit status %d", WEXITSTATUS(status));
  return g_strdup_printf("signal %d (%s)", WTERMSIG(status), g_strsignal(WTERMSIG(status)));
}

typedef struct {
  ProcessJob *job;
  void *data;
} Call;

static void answer_call(int socket, void *data) {
  const Call *call = data;
  g_autoptr(GByteArray) message = reply_encode(call->job, call->data);
  if (process_send(socket, &message->len, sizeof message->len)) process_send(socket, message->data, message->len);
}

bool process_call(ProcessJob *job, void *data, GByteArray *reply, GError **error) {
  Process child;
  if (!process_start(&child, answer_call, &(Call){job, data}, error)) return false;
  const guint start = reply->len;
  guint length = 0;
  const bool received =
      process_receive(child.socket, &length, sizeof length) &&
      process_receive(child.socket, g_byte_array_set_size(reply, start + length)->data + start, length);
  const int status = process_stop(&child);
  size_t kept = length;
  const bool succeeded = received && reply_decode(reply->data + start, &kept, error);
  g_byte_array_set_size(reply, succeeded ? start + (guint)kept : start);
  if (received) return succeeded;
  g_autofree char *cause = process_describe_status(status);
  return error_set(error, ERROR_FAILURE, "a child process crashed: %s", cause);
}
