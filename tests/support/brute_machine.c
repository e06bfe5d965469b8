#include "support/brute_machine.h"

#include <math.h>

typedef struct {
  const Platform *platform;
  GPtrArray *busy; // the channels whose first command has its time to start moving
  Time now, makespan;
} Run;

// Runs the core until it waits for an event whose time is not known yet. Returns whether it got any further.
static bool run_core(Core *core) {
  const guint first = core->next;
  for (; core->next < core->program->len; core->next++) {
    const Instruction *instruction = &g_array_index(core->program, Instruction, core->next);
    if (instruction->awaited != NULL && isinf(instruction->awaited->at)) break;
    if (instruction->awaited != NULL) core->time = MAX(core->time, instruction->awaited->at);
    core->time += instruction->cycles;
    if (instruction->caused != NULL) instruction->caused->at = core->time;
  }
  return core->next > first;
}

static void end_command(Run *run, struct Channel *channel, Time end) {
  Command *command = g_queue_pop_head(&channel->commands);
  channel->free_from = end;
  command->completed.at = end + command->latency;
  run->makespan = MAX(run->makespan, command->completed.at);
}

// Starts the channel's next command, if its time is known. Returns whether it did.
static bool serve(Run *run, struct Channel *channel) {
  Command *command = g_queue_peek_head(&channel->commands);
  if (command == NULL || !isinf(command->moves_from)) return false;
  Time start = MAX(channel->free_from, command->issued.at);
  for (guint e = 0; command->awaited != NULL && e < command->awaited->len; e++)
    start = MAX(start, ((const Event *)command->awaited->pdata[e])->at);
  if (isinf(start)) return false;
  command->moves_from = start + command->setup;
  if (command->bytes_left > 0)
    g_ptr_array_add(run->busy, channel);
  else
    end_command(run, channel, command->moves_from);
  return true;
}

static Time alpha(const Curve *table, int64_t q) {
  for (int n = 1; n < table->count; n++)
    if (q <= table->points[n].at)
      return ((Time)table->points[n - 1].value * (table->points[n].at - q) +
              (Time)table->points[n].value * (q - table->points[n - 1].at)) /
             (table->points[n].at - table->points[n - 1].at);
  return (Time)table->points[table->count - 1].value * q / table->points[table->count - 1].at;
}

static Command *busy_command(const Run *run, guint number) {
  return g_queue_peek_head(&((struct Channel *)run->busy->pdata[number])->commands);
}

// `moving` counts the transfers on the command's link, by direction.
static Time per_byte_of(const Platform *platform, const Command *command, const int64_t *moving) {
  const int64_t q = platform->bus.duplex == DUPLEX_HALF ? moving[0] + moving[1] : moving[command->direction];
  const Curve *table =
      command->on_middle_link ? &platform->middle.per_byte : &platform->bus.costs[command->direction].per_byte;
  return fmaxl(command->least_per_byte, alpha(table, MAX(q, 1)));
}

// Moves on to the next start or end of a transfer.
static void move_data(Run *run) {
  const Time now = run->now;
  int64_t moving[2][DIRECTIONS] = {0};
  for (guint n = 0; n < run->busy->len; n++) {
    const Command *command = busy_command(run, n);
    moving[command->on_middle_link][command->direction] += command->moves_from <= now;
  }
  Time next = INFINITY;
  for (guint n = 0; n < run->busy->len; n++) {
    const Command *command = busy_command(run, n);
    const Time per_byte = per_byte_of(run->platform, command, moving[command->on_middle_link]);
    next = fminl(next, command->moves_from > now ? command->moves_from : now + command->bytes_left * per_byte);
  }
  for (guint n = run->busy->len; n-- > 0;) {
    Command *command = busy_command(run, n);
    if (command->moves_from > now) continue;
    const Time per_byte = per_byte_of(run->platform, command, moving[command->on_middle_link]);
    if (now + command->bytes_left * per_byte <= next)
      end_command(run, g_ptr_array_remove_index_fast(run->busy, n), next);
    else
      command->bytes_left = fmaxl(command->bytes_left - (next - now) / per_byte, 1e-30L);
  }
  run->now = next;
}

static bool settle(Run *run, Core *cores, int64_t count) {
  bool changed = false;
  for (Core *core = cores; core < cores + count; core++) {
    changed |= run_core(core);
    for (struct Channel *channel = core->channels; channel < core->channels + CHANNELS; channel++)
      while (channel->commands.length > 0 && serve(run, channel)) changed = true;
  }
  return changed;
}

double brute_run(const Platform *platform, Core *cores, int64_t count) {
  g_autoptr(GPtrArray) busy = g_ptr_array_new();
  Run run = {platform, busy};
  while (!isinf(run.now))
    if (!settle(&run, cores, count)) move_data(&run);
  for (const Core *core = cores; core < cores + count; core++) {
    run.makespan = core->next < core->program->len ? INFINITY : MAX(run.makespan, core->time);
    for (const struct Channel *channel = core->channels; channel < core->channels + CHANNELS; channel++)
      if (channel->commands.length > 0) return INFINITY;
  }
  return (double)run.makespan;
}
