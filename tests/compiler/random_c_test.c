// Seeded random regions under random schedules. Their integers wrap, so that only a sum's terms may change their order.
#include "compiler/emit/emit.h"
#include "compiler/import/import.h"
#include "scenario/kernel.h"
#include "scenario/program_write.h"
#include "support/c_kernel.h"
#include "support/evaluate.h"
#include "support/random_draw.h"

enum { BATCHES = 2, REGIONS = 12, SCHEDULES = 40 };

static const char COUNTERS[] = "ijk";

// Every counter lies from 0 to 11.
static void draw_subscript(GRand *random, GString *text, int depth, int usual) {
  const char own = COUNTERS[usual % MAX(depth, 1)], other = COUNTERS[between(random, 0, MAX(depth, 1) - 1)];
  const int kind = depth == 0 ? 0 : (int)between(random, 0, 19),
            shift = chance(random, 0.6) ? 2 : (int)between(random, 0, 4);
  if (kind == 0)
    g_string_append_printf(text, "[%d]", shift);
  else if (kind == 1)
    g_string_append_printf(text, "[%c + %c]", own, other);
  else if (kind == 2)
    g_string_append_printf(text, "[%d - %c]", 11 + shift, own);
  else
    g_string_append_printf(text, "[%s%c + %d]", kind == 3 ? "2 * " : "", kind < 8 ? other : own, shift);
}

static void draw_element(GRand *random, GString *text, int depth) {
  const char name = "ABCABCxyz"[between(random, depth < 2 ? 4 : 0, 8)];
  g_string_append_c(text, name);
  for (int d = 0; d < (g_ascii_isupper(name) ? 2 : 1); d++) draw_subscript(random, text, depth, d);
}

static void draw_statement(GRand *random, GString *text, int depth) {
  draw_element(random, text, depth);
  g_string_append(text, chance(random, 0.5) ? " = 1" : chance(random, 0.8) ? " += 2" : " *= 3");
  for (int64_t reads = between(random, 0, 3); reads > 0; reads--)
    draw_element(random, g_string_append(text, chance(random, 0.5) ? " + " : " + 5 * "), depth);
  g_string_append(text, depth > 0 && chance(random, 0.3) ? " + i; " : "; ");
}

static void draw_block(GRand *random, GString *text, int depth) {
  for (int items = chance(random, 0.7) ? 1 : 2; items > 0; items--) {
    if (depth == 3 || chance(random, 0.03 + 0.25 * depth)) {
      draw_statement(random, text, depth);
      continue;
    }
    const char own = COUNTERS[depth], outer = COUNTERS[between(random, 0, MAX(depth, 1) - 1)];
    const int kind = (int)between(random, depth == 0 ? 2 : 0, 9), last = (int)between(random, 3, 11);
    if (kind == 0)
      g_string_append_printf(text, "for (%c = 0; %c <= %c; %c++) { ", own, own, outer, own);
    else if (kind == 1)
      g_string_append_printf(text, "for (%c = %c; %c < 12; %c++) { ", own, outer, own, own);
    else if (kind == 2)
      g_string_append_printf(text, "for (%c = %d; %c >= 0; %c--) { ", own, last, own, own);
    else
      g_string_append_printf(text, "for (%c = %d; %c <= %d; %c++) { ", own, kind % 2, own, last, own);
    draw_block(random, text, depth + 1);
    g_string_append(text, "} ");
  }
}

static void draw_schedule(GRand *random, Scenario *scenario) {
  const Kernel *kernel = &scenario->kernel;
  Schedule *schedule = &scenario->schedule;
  const bool has_grid = chance(random, 0.3);
  schedule->omitted = (Choices){0};
  schedule->cores = has_grid || chance(random, 0.4) ? 1 : between(random, 2, 7);
  schedule->buffers = between(random, 1, 3);
  for (int loop = 0; loop < kernel->loop_count; loop++) {
    const int64_t size = chance(random, 0.2) ? INT32_MAX : between(random, 1, 5);
    schedule->tile[loop] = MIN(size, kernel->loops[loop].trips);
    schedule->grid[loop] = !has_grid ? 0 : kernel_reduces(kernel, loop) ? 1 : between(random, 1, 2);
    schedule->cores *= MAX(schedule->grid[loop], 1);
    const int other = chance(random, 0.3) ? (int)between(random, 0, loop) : loop;
    schedule->order[loop] = schedule->order[other];
    schedule->order[other] = loop;
  }
  const int64_t own_buffers = chance(random, 0.3) ? between(random, 1, 4) : 0;
  for (int a = 0; a < kernel->array_count; a++)
    schedule->array_buffers[a] = strcmp(kernel->arrays[a].name, kernel->arrays->name) == 0 ? own_buffers : 0;
}

static bool find_schedule(GRand *random, Program *program, int stage) {
  Program alone = *program;
  alone.stage_count = 1;
  alone.stages += stage;
  for (int tries = 0; tries < SCHEDULES; tries++) {
    draw_schedule(random, alone.stages->scenario);
    g_autofree char *code = emit_program(&alone, false, NULL);
    if (code != NULL) return true;
  }
  return false;
}

static void ignore(const char *format G_GNUC_UNUSED, ...) {}

START_TEST(whatever_is_emitted_computes_the_same) {
  g_autoptr(GRand) random = g_rand_new_with_seed(_i);
  g_autoptr(Scratch) folder = scratch_new();
  g_autofree char *path = scratch_path(folder, "k.c");
  int emitted = 0;
  for (int number = 0; number < REGIONS; number++) {
    const bool repeats = chance(random, 0.2);
    g_autoptr(GString) region = g_string_new(repeats ? "for (t = 0; t < 2; t++) { " : "");
    draw_block(random, region, 0);
    c_kernel_write(folder, "unsigned", g_string_append(region, repeats ? "}" : "")->str);
    g_autoptr(GError) error = NULL;
    g_autofree char *yaml =
        import_c(path, (const char *[]){NULL},
                 (const char *[]){chance(random, 0.5) ? "platform.preset=wormhole" : "platform.preset=snitch", NULL},
                 ignore, &error);
    ck_assert_msg(yaml != NULL || strstr(error->message, "depend on each other") != NULL ||
                      strstr(error->message, "`repeat`") != NULL,
                  "%s\n%s", region->str, error->message);
    g_autoptr(Program) program = yaml != NULL ? program_from_yaml(yaml) : NULL;
    bool has_schedule = program != NULL;
    for (int stage = 0; has_schedule && stage < program->stage_count; stage++)
      has_schedule = find_schedule(random, program, stage);
    if (!has_schedule) continue;
    g_autofree char *tuned = program_to_yaml(program), *expected = c_kernel_expected(folder);
    scratch_write(folder, "tuned.yaml", tuned);
    c_kernel_assert_emits(folder, "tuned.yaml", expected);
    emitted++;
  }
  ck_assert_int_ge(emitted, REGIONS / 3);
}
END_TEST

Suite *random_c_suite(void) {
  Suite *suite = suite_create("random_c");
  TCase *tests = tcase_create("random_c");
  tcase_add_loop_test(tests, whatever_is_emitted_computes_the_same, 0, BATCHES);
  suite_add_tcase(suite, tests);
  return suite;
}
