#include "sweep/worker.h"

#include <errno.h>
#include <signal.h>
#include <sys/mman.h>

// A batch's outputs are kept small enough to stay in the cache, and for malloc to reuse their memory.
enum { BATCH_BYTES = 60000 };

typedef struct {
  int64_t first, count;
} Request;

typedef struct {
  const PoolJob *job;
  volatile int64_t *item;
} Server;

static void produce_with_length(const PoolJob *job, int64_t item, GString *outputs) {
  const size_t start = outputs->len;
  g_string_set_size(outputs, start + sizeof(size_t));
  job->produce(item, outputs, job->context);
  const size_t length = outputs->len - start - sizeof(size_t);
  memcpy(outputs->str + start, &length, sizeof length);
}

static BatchReport produce_batch(const Server *server, Request request, GString *outputs) {
  const int64_t started = g_get_monotonic_time();
  BatchReport report = {0};
  g_string_truncate(outputs, 0);
  do {
    *server->item = request.first + report.items;
    produce_with_length(server->job, request.first + report.items++, outputs);
    report.microseconds = g_get_monotonic_time() - started;
  } while (report.items < request.count && report.microseconds < BATCH_MICROSECONDS && outputs->len < BATCH_BYTES);
  report.length = outputs->len;
  return report;
}

// SIGINT is blocked rather than ignored, since SimGrid installs its own handler for it.
static void leave_signals_to_parent(void) {
  sigset_t interrupt;
  sigemptyset(&interrupt);
  sigaddset(&interrupt, SIGINT);
  sigprocmask(SIG_BLOCK, &interrupt, NULL);
  signal(SIGTERM, SIG_DFL);
}

static void serve(int socket, void *server) {
  leave_signals_to_parent();
  g_autoptr(GString) outputs = g_string_new(NULL);
  Request request;
  while (process_receive(socket, &request, sizeof request)) {
    const BatchReport report = produce_batch(server, request, outputs);
    if (!process_send(socket, &report, sizeof report) || !process_send(socket, outputs->str, outputs->len)) return;
  }
}

bool worker_start(Worker *worker, const PoolJob *job, GError **error) {
  void *shared = mmap(NULL, sizeof *worker->item, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  if (shared == MAP_FAILED)
    return error_set(error, ERROR_FAILURE, "cannot map memory: %s; try fewer workers with -j", g_strerror(errno));
  worker->item = shared;
  g_autoptr(GError) failure = NULL;
  if (process_start(&worker->process, serve, &(Server){job, shared}, &failure)) return true;
  munmap(shared, sizeof *worker->item);
  return error_set(error, ERROR_FAILURE, "%s; try fewer workers with -j", failure->message);
}

void worker_request(Worker *worker, int64_t first, int64_t count) {
  *worker->item = first;
  process_send(worker->process.socket, &(Request){first, count}, sizeof(Request));
}

bool worker_receive(Worker *worker, BatchReport *report, GString *outputs) {
  if (!process_receive(worker->process.socket, report, sizeof *report)) return false;
  g_string_set_size(outputs, report->length);
  return process_receive(worker->process.socket, outputs->str, outputs->len);
}

int worker_stop(Worker *worker) {
  if (worker->process.pid != 0) munmap((void *)worker->item, sizeof *worker->item);
  return process_stop(&worker->process);
}
