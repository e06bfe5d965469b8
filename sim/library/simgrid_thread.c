#include "library/simgrid_thread.h"

#include <locale.h>
#include <pthread.h>
#include <semaphore.h>
#include <signal.h>
#include <unistd.h>

// As much as a main thread usually has. The default for other threads depends on the process's limits.
enum { STACK_BYTES = 8 << 20 };

static struct {
  pid_t process; // in which the thread runs, or 0 before it has started
  sem_t job_ready, job_done;
  void (*job)(void *data);
  void *data;
} thread;

static void await(sem_t *semaphore) {
  while (sem_wait(semaphore) != 0) continue; // a signal handler interrupted the wait
}

static _Noreturn void *serve_jobs(void *unused G_GNUC_UNUSED) {
  uselocale(newlocale(LC_ALL_MASK, "C", NULL));
  for (;;) {
    await(&thread.job_ready);
    thread.job(thread.data);
    sem_post(&thread.job_done);
  }
}

static bool start_thread(GError **error) {
  sem_init(&thread.job_ready, 0, 0);
  sem_init(&thread.job_done, 0, 0);
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, STACK_BYTES);
  // The thread inherits a mask that blocks every signal, so the host's handlers never run on an actor's small stack.
  sigset_t all, callers_mask;
  sigfillset(&all);
  pthread_sigmask(SIG_SETMASK, &all, &callers_mask);
  pthread_t id;
  const int failure = pthread_create(&id, &attributes, serve_jobs, NULL);
  pthread_sigmask(SIG_SETMASK, &callers_mask, NULL);
  pthread_attr_destroy(&attributes);
  if (failure != 0) return error_set(error, ERROR_FAILURE, "cannot start a thread: %s", g_strerror(failure));
  pthread_detach(id);
  thread.process = getpid();
  return true;
}

bool simgrid_thread_run(void (*job)(void *data), void *data, GError **error) {
  if (thread.process == 0 && !start_thread(error)) return false;
  if (thread.process != getpid())
    return error_set(error, ERROR_FAILURE,
                     "a process that was forked after a simulation cannot simulate; fork before the first one");
  thread.job = job;
  thread.data = data;
  sem_post(&thread.job_ready);
  await(&thread.job_done);
  return true;
}
