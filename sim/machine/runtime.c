// SimGrid's clock is a double that cannot be reset, so plain dates would lose precision as a process goes on. Instead,
// each representable double is one instant: a date is the bit pattern of an integer count. Differences between nearby
// dates are exact at any magnitude, and so no result depends on what ran before.
#include "machine/runtime.h"

#include <dlfcn.h>
#include <glib.h>
#include <signal.h>
#include <simgrid/actor.h>
#include <simgrid/engine.h>
#include <simgrid/host.h>
#include <simgrid/semaphore.h>
#include <stdio.h>
#include <sys/mman.h>
#include <unistd.h>
#include <xbt/config.h>
#include <xbt/log.h>

enum { INSTANTS_PER_TICK = 2 };
// SimGrid clears each actor's whole stack, so its size counts in a short run.
#ifdef __SANITIZE_ADDRESS__
enum { STACK_KIB = 128 };
#else
enum { STACK_KIB = 32 };
#endif
// Free memory is tested once for each TESTED_BYTES that are taken. SimGrid also allocates for each wait of an actor,
// and to end it, which the spare bytes are for.
enum { TESTED_BYTES = 2 << 20, SPARE_BYTES = 8 << 20, SPARE_BYTES_PER_ACTOR = 2 << 10 };
// The bits of 2^52, from where doubles are at least 1 apart, well above the precision of SimGrid's comparisons.
#define FIRST_DATE INT64_C(0x4330000000000000)
// A sleep this long crosses at most one power of two, which keeps its duration exact.
#define LONGEST_SLEEP (INT64_C(1) << 51)

typedef union {
  double seconds;
  int64_t count;
} Date;

struct Actor {
  GList node; // in the list of living actors
  ActorBody *body;
  void *data;
  sg_sem_t semaphore; // or NULL if it has never slept
};

// There is one SimGrid engine in a process, and so one of these.
static struct {
  sg_host_t chip;
  GQueue actors;
  bool is_running, out_of_memory;
  size_t vouched_bytes; // that may still be taken before the next test
} runtime;

static void load_platform(void) {
  const int file = memfd_create("platform", 0);
  dprintf(file, "<?xml version='1.0'?><!DOCTYPE platform SYSTEM 'https://simgrid.org/simgrid.dtd'>"
                "<platform version='4.1'><zone id='z' routing='None'><host id='chip' speed='1f'/></zone></platform>");
  g_autofree char *path = g_strdup_printf("/proc/self/fd/%d", file);
  simgrid_load_platform(path);
  close(file);
}

typedef void TerminateHandler(void);

// C++'s std::set_terminate, by its name in the ABI. SimGrid is C++, so that runtime is loaded.
static TerminateHandler *set_terminate(TerminateHandler *handler) {
  TerminateHandler *(*set)(TerminateHandler *) = dlsym(RTLD_DEFAULT, "_ZSt13set_terminatePFvvE");
  return set != NULL ? set(handler) : NULL;
}

// SimGrid installs handlers for several signals and for uncaught C++ exceptions. The program's own are put back.
static void start_simgrid(void) {
  static const int SIGNALS[] = {SIGINT, SIGSEGV, SIGBUS};
  struct sigaction actions[G_N_ELEMENTS(SIGNALS)];
  for (size_t s = 0; s < G_N_ELEMENTS(SIGNALS); s++) sigaction(SIGNALS[s], NULL, &actions[s]);
  TerminateHandler *terminate = set_terminate(NULL);
  char name[] = "dmatile";
  char *arguments[] = {name, NULL};
  int count = 1;
  simgrid_init(&count, arguments);
  set_terminate(terminate);
  for (size_t s = 0; s < G_N_ELEMENTS(SIGNALS); s++) sigaction(SIGNALS[s], &actions[s], NULL);
  // A deadlock gets our own message, and not the engine's too.
  xbt_log_control_set("root.thresh:critical ker_engine.additivity:no");
  sg_cfg_set_int("contexts/stack-size", STACK_KIB);
  sg_cfg_set_int("contexts/guard-size", 0);
  load_platform();
  runtime.chip = sg_host_by_name("chip");
}

static void free_actor(Actor *actor) {
  g_queue_unlink(&runtime.actors, &actor->node);
  if (actor->semaphore != NULL) sg_sem_destroy(actor->semaphore);
  g_free(actor);
}

static void enter_actor(int argc, char **argv) {
  (void)argc, (void)argv;
  Actor *actor = sg_actor_self_get_data();
  actor->body(actor->data);
  free_actor(actor);
}

static bool has_room(size_t bytes) {
  if (bytes >= runtime.vouched_bytes) {
    g_autofree void *room =
        g_try_malloc(bytes + TESTED_BYTES + SPARE_BYTES + (size_t)runtime.actors.length * SPARE_BYTES_PER_ACTOR);
    runtime.vouched_bytes = room != NULL ? bytes + TESTED_BYTES : 0;
    if (room == NULL) return false;
  }
  runtime.vouched_bytes -= bytes;
  return true;
}

void runtime_require_room(size_t bytes) {
  if (!runtime.is_running || has_room(bytes)) return;
  runtime.out_of_memory = true;
  runtime_stop();
}

void runtime_spawn(const char *role, ActorBody *body, void *data) {
  runtime_require_room((size_t)STACK_KIB << 10);
  Actor *actor = g_new(Actor, 1);
  *actor = (Actor){.node.data = actor, .body = body, .data = data};
  g_queue_push_tail_link(&runtime.actors, &actor->node);
  sg_actor_t handle = sg_actor_init(role, runtime.chip);
  sg_actor_set_data(handle, actor);
  sg_actor_start(handle, enter_actor, 0, NULL);
}

bool runtime_run(ActorBody *body, void *data) {
  if (!has_room((size_t)STACK_KIB << 10)) return false;
  if (runtime.chip == NULL) start_simgrid();
  runtime_spawn("host", body, data);
  runtime.is_running = true;
  runtime.out_of_memory = false;
  simgrid_run();
  runtime.is_running = false;
  while (runtime.actors.head != NULL) free_actor(runtime.actors.head->data);
  return !runtime.out_of_memory;
}

void runtime_stop(void) {
  sg_actor_kill_all();
  sg_actor_exit();
  abort();
}

static int64_t date_now(void) { return (Date){.seconds = simgrid_get_clock()}.count; }

static int64_t date_of(Ticks time, Instant instant) { return FIRST_DATE + time * INSTANTS_PER_TICK + instant; }

static double seconds_until(int64_t date, int64_t now) {
  return (Date){.count = MIN(date, now + LONGEST_SLEEP)}.seconds - (Date){.count = now}.seconds;
}

void runtime_start_clock(void) {
  if (date_now() < FIRST_DATE) sg_actor_sleep_for((Date){.count = FIRST_DATE}.seconds);
  sg_actor_sleep_for(seconds_until(date_of(runtime_now() + 1, INSTANT_EARLY), date_now()));
}

Ticks runtime_now(void) { return runtime.chip == NULL ? 0 : MAX(date_now() - FIRST_DATE, 0) / INSTANTS_PER_TICK; }

bool runtime_has_reached(Ticks time, Instant instant) { return date_now() >= date_of(time, instant); }

void runtime_yield(void) { sg_actor_yield(); }

void runtime_sleep(Actor **sleeper, Ticks time, Instant instant) {
  Actor *self = sg_actor_self_get_data();
  if (self->semaphore == NULL) {
    // Other actors may run while a semaphore is made, so this wait ends at once.
    self->semaphore = sg_sem_init(0);
    return;
  }
  *sleeper = self;
  if (time == TICKS_NEVER)
    sg_sem_acquire(self->semaphore);
  else if (!runtime_has_reached(time, instant))
    sg_sem_acquire_timeout(self->semaphore, seconds_until(date_of(time, instant), date_now()));
  *sleeper = NULL;
}

void runtime_wake(Actor *actor) { sg_sem_release(actor->semaphore); }
