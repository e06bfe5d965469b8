// Seeded random programs in every mode, against their execution on real integers.
#include "support/execution.h"

#include "scenario/program_write.h"
#include "support/evaluate.h"
#include "support/random_draw.h"

enum { BATCHES = 4, PROGRAMS = 250, ORDERS = 2 };

typedef struct {
  GRand *random;
  GString *text;
  int64_t rows, columns;
  bool has_shapes;
} Draw;

static const char *one_of(GRand *random, const char *const *texts, size_t count) {
  return texts[between(random, 0, (int64_t)count - 1)];
}

static void draw_array(const Draw *draw, char name, const char *read, const char *write) {
  g_string_append_printf(draw->text, "        %c: {element: 4, read: %s, write: %s", name, read, write);
  if (draw->has_shapes) g_string_append_printf(draw->text, ", shape: [%d, %d]", (int)draw->rows, (int)draw->columns);
  if (chance(draw->random, 0.1)) g_string_append(draw->text, ", keep: true");
  g_string_append(draw->text, "}\n");
}

static void draw_schedule(const Draw *draw, bool reduces) {
  static const char *const SHARINGS[] = {"replicate", "replicate", "replicate", "buffer", "exchange"};
  GRand *random = draw->random;
  g_string_append_printf(draw->text, "    schedule:\n      buffers: %d\n      order: %s\n      sharing: %s\n",
                         (int)between(random, 1, 3),
                         chance(random, 0.2)              ? "[j, i]"
                         : reduces && chance(random, 0.3) ? "[k, i]\n      partial_sums: spill"
                                                          : "none",
                         one_of(random, SHARINGS, G_N_ELEMENTS(SHARINGS)));
  if (chance(random, 0.3))
    g_string_append_printf(draw->text, "      grid: {i: %d, j: %d}\n      multicast: %s\n", (int)between(random, 1, 2),
                           (int)between(random, 1, 3), chance(random, 0.5) ? "true" : "false");
  else
    g_string_append_printf(draw->text, "      cores: %d\n", (int)between(random, 1, 4));
  for (const char *loop = reduces ? "ijk" : "ij"; *loop != '\0'; loop++)
    if (chance(random, 0.8))
      g_string_append_printf(draw->text, "      tile.%c: %d\n", *loop, (int)between(random, 1, 4));
}

// A stage mostly reads what the one before has written. Some work in place, or overwrite an earlier input.
static char draw_stage(const Draw *draw, int stage, char input) {
  static const char *const READS[] = {
      "[i, j]", "[i, j]",           "[i-1..i+1, j]", "[i, j..j+2]", "[[i-1, j], [i, j+1]]",
      "[j, i]", "[[i, j], [i, 0]]", "[2*i, j]",      "[5-i, j]"};
  static const char *const SUMS[] = {"[i, k]", "[k, j]", "[i+k, j]", "[i, j]"};
  GRand *random = draw->random;
  const bool reduces = chance(random, 0.25);
  const char output = (char)(chance(random, 0.8) ? MIN(input + 1, 'E') : between(random, 'A', input));
  const char other = (char)between(random, 'A', input),
             *write = draw->rows == draw->columns && chance(random, 0.2) ? "[j, i]" : "[i, j]";
  const int64_t margin = draw->has_shapes ? 0 : chance(random, 0.8) * 2 * (3 - stage);
  g_string_append_printf(
      draw->text, "  s%d:\n    kernel:\n      compute: 1\n      loops: {i: %d..%d, j: %d..%d%s}\n      arrays:\n",
      stage, (int)-margin, (int)(draw->rows + margin - 1), (int)-margin, (int)(draw->columns + margin - 1),
      reduces ? ", k: 3" : "");
  const char *read = reduces ? one_of(random, SUMS, G_N_ELEMENTS(SUMS)) : one_of(random, READS, G_N_ELEMENTS(READS));
  draw_array(draw, input, read, output == input ? write : "none");
  if (output != input) draw_array(draw, output, chance(random, 0.1) ? write : "none", write);
  if (other != input && other != output) draw_array(draw, other, one_of(random, READS, G_N_ELEMENTS(READS)), "none");
  draw_schedule(draw, reduces);
  return output;
}

static Program *draw_program(GRand *random) {
  static const char *const MODES[] = {"sequence", "fused", "fused", "pipelined", "pipelined"};
  g_autoptr(GString) text = g_string_new(NULL);
  const Draw draw = {random, text, between(random, 3, 6), between(random, 3, 6), chance(random, 0.6)};
  g_string_printf(text,
                  "platform: {cores: 24, scratchpad: {size: 1MiB}, bus: {per_byte: 1}, dma: {setup: %d}, core: "
                  "{copy_per_byte: 1},\n"
                  "  network: {per_byte: 1, synchronisation: 5}, middle: {size: 1MiB, per_byte: 1}}\n"
                  "program: {mode: %s, repeat: %d}\nstages:\n",
                  (int)between(random, 0, 1) * 100, one_of(random, MODES, G_N_ELEMENTS(MODES)),
                  chance(random, 0.2) ? 2 : 1);
  const int stages = (int)between(random, 2, 4);
  char input = 'A';
  for (int stage = 0; stage < stages; stage++) {
    input = draw_stage(&draw, stage, input);
    if (stage < stages - 1 && chance(random, 0.15)) g_string_append(text, "      fuse: true\n");
  }
  if (chance(random, 0.5)) g_string_replace(text, "B: {element", "B: {home: middle, element", 0);
  if (chance(random, 0.5)) g_string_replace(text, "C: {element", "C: {home: middle, element", 0);
  return program_try_list((const char *const[]){text->str, NULL}, NULL);
}

START_TEST(an_accepted_program_computes_what_its_stages_do_in_order) {
  g_autoptr(GRand) random = g_rand_new_with_seed(_i);
  int fused = 0, pipelined = 0, refused = 0;
  for (int number = 0; number < PROGRAMS; number++) {
    g_autoptr(Program) program = draw_program(random);
    g_auto(ProgramResult) result = {0};
    g_autoptr(GError) error = NULL;
    if (program == NULL) continue;
    g_autofree char *yaml = program_to_yaml(program);
    if (!program_evaluate(program, &(ResultOptions){0}, NULL, &result, &error)) {
      // Cores that multicast or exchange halos can also wait for each other in ways that no plan foresees.
      ck_assert_msg(error->code == ERROR_INFEASIBLE || strstr(yaml, "multicast: true") || strstr(yaml, "exchange"),
                    "%s\n%s", error->message, yaml);
      refused += strstr(error->message, "cannot be fused") != NULL;
      continue;
    }
    for (uint32_t order = 0; order < ORDERS; order++)
      ck_assert_msg(execution_of_program_agrees(&result.groups, order),
                    "this is accepted, but computes something else:\n%s", yaml);
    evaluate_program_both_ways(program, NULL);
    fused += result.groups.count < program->stage_count;
    pipelined += groups_are_pipelined(&result.groups);
  }
  ck_assert_int_ge(fused, PROGRAMS / 25);
  ck_assert_int_ge(pipelined, PROGRAMS / 25);
  ck_assert_int_ge(refused, PROGRAMS / 25);
}
END_TEST

Suite *program_execution_suite(void) {
  Suite *suite = suite_create("program_execution");
  TCase *tests = tcase_create("program_execution");
  tcase_add_loop_test(tests, an_accepted_program_computes_what_its_stages_do_in_order, 0, BATCHES);
  suite_add_tcase(suite, tests);
  return suite;
}
