// Runs code in a forked child process, and passes bytes between the child and its parent.
//
// A child starts as a copy of its parent, so it sees all that the parent had set up and changes none of it. It is
// killed if the thread that started it ends.
#pragma once

#include "base/error.h"

#include <sys/types.h>

// Appends its result to `reply`, or fails.
typedef bool ProcessJob(void *data, GByteArray *reply, GError **error);

// Runs the job in a child, and appends its reply to `reply` or fails with its error. A crash is an ERROR_FAILURE.
bool process_call(ProcessJob *job, void *data, GByteArray *reply, GError **error);

// A child that serves many requests is built from the functions below. A zeroed Process has no child.
typedef struct {
  pid_t pid;
  int socket; // connected to the child
} Process;

// The child's code. Its socket is connected to the parent, and the child exits when this returns.
typedef void ProcessMain(int socket, void *data);

bool process_start(Process *process, ProcessMain *run, void *data, GError **error);

// Each transfers exactly `length` bytes, and returns false if the other process has ended.
bool process_send(int socket, const void *bytes, size_t length);
bool process_receive(int socket, void *bytes, size_t length);

// Kills the child if it is still running, and returns its wait status.
int process_stop(Process *process);

// Describes a wait status, as in "signal 9 (Killed)". The caller frees the text.
char *process_describe_status(int status);
