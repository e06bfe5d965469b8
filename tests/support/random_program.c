#include "support/random_program.h"

#include "base/count.h"
#include "result/program_result.h"
#include "scenario/keys.h"
#include "support/random_draw.h"

#include <string.h>

typedef struct {
  const char *platform;
  int64_t cores;
} Chip;

static const Chip CHIPS[] = {{"preset: cell, dma.per_line: 50, network.synchronisation: 200", 8},
                             {"preset: p2012, dma.per_line: 20, middle: {size: 4MiB, per_byte: 0.06, setup: 30}", 16},
                             {"preset: snitch, middle: {size: 4MiB, per_byte: 0.02, setup: 10}", 8},
                             {"preset: wormhole", 64},
                             {"preset: blackhole", 110}};

static const char *const FEATURES[] = {"dma.queue: 3",
                                       "dma.channels: 1",
                                       "dma.issue: 25",
                                       "dma.latency: 150",
                                       "dma.max_command: 2KiB",
                                       "host.launch: 70",
                                       "cluster.link_per_byte: 0.05",
                                       "bus.duplex: half",
                                       "variation.compute: 10%",
                                       "dma.shared_channels: 2",
                                       "host.staging: {setup: 100, per_byte: 0.1}"};

typedef struct {
  GRand *random;
  GString *text;
  int64_t rows, columns;
} Draw;

const char *random_program_family_name(ProgramFamily family) {
  static const char *const NAMES[] = {"in sequence", "fused", "pipelined", "pipelined, on chip",
                                      "wavefronts and time loops"};
  return NAMES[family];
}

#define one_of(random, items) (items)[between(random, 0, G_N_ELEMENTS(items) - 1)]

static void draw_schedule(const Draw *draw, int64_t cores, bool along_rows, const char *further_tiles) {
  GRand *random = draw->random;
  const int64_t width = along_rows            ? count_divide_up(draw->columns, cores * between(random, 1, 3))
                        : chance(random, 0.3) ? draw->columns
                                              : (int64_t)spread(random, 24, 256);
  const int64_t height = count_divide_up((int64_t)spread(random, 256, 4096), width);
  g_string_append_printf(draw->text, "schedule: {%s: %d, buffers: %d, tile: {i: %d, j: %d%s}}",
                         along_rows ? "grid.j" : "cores", (int)cores,
                         chance(random, 0.7) ? 2 : (int)between(random, 1, 3), (int)height, (int)width, further_tiles);
}

static void draw_stage(const Draw *draw, int stage, const char *home, int64_t cores, bool along_rows) {
  static const char *const READS[] = {"[i, j]", "[i-1..i+1, j-1..j+1]", "[i..i+2, j..j+2]", "[i, j-2..j+2]",
                                      "[i-2..i+2, j]"};
  GRand *random = draw->random;
  const bool multiplies = chance(random, 0.15);
  g_autofree char *shape = g_strdup_printf("element: 2, shape: [%d, %d]", (int)draw->rows, (int)draw->columns);
  g_string_append_printf(draw->text,
                         "  s%d: {kernel: {compute: %g, loops: {i: %d, j: %d%s}, arrays: {T%d: {%s, read: %s}, T%d: "
                         "{%s%s, write: [i, j]}%s}}, ",
                         stage, figure(random, 0.3, 20) / (multiplies ? 16 : 1), (int)draw->rows, (int)draw->columns,
                         multiplies ? ", k: 16" : "", stage, shape, multiplies ? "[i+k, j]" : one_of(random, READS),
                         stage + 1, shape, home, multiplies ? ", W: {element: 2, read: [k, j]}" : "");
  draw_schedule(draw, cores, along_rows, multiplies ? ", k: 8" : "");
  g_string_append(draw->text, "}\n");
}

static void draw_stages(const Draw *draw, ProgramFamily family, const Chip *chip) {
  static const char *const MODES[] = {"sequence", "fused", "pipelined", "pipelined"};
  GRand *random = draw->random;
  const int stages = (int)between(random, 2, 4);
  const bool along_rows = chance(random, 0.5);
  const char *home = family != PROGRAM_PIPELINED_ON_CHIP        ? ""
                     : strstr(chip->platform, "middle") != NULL ? ", home: middle"
                                                                : ", home: distributed";
  g_string_append_printf(draw->text, "program: {mode: %s}\nstages:\n", MODES[family]);
  for (int stage = 0; stage < stages; stage++) {
    const int64_t most = family >= PROGRAM_PIPELINED ? chip->cores / stages : chip->cores;
    draw_stage(draw, stage, stage < stages - 1 ? home : "", chance(random, 0.5) ? most : between(random, 1, most),
               along_rows);
  }
}

static void draw_wavefront(const Draw *draw, const Chip *chip) {
  static const char *const READS[] = {"[[i-1, j], [i+1, j], [i, j-1], [i, j+1]]", "[i-1..i, j-1..j]",
                                      "[[i-1, j], [i, j]]", "[[i-1, j], [i+1, j], [i, j-1], [i, j+1], [i, j]]"};
  GRand *random = draw->random;
  const bool has_time = chance(random, 0.3);
  g_autofree char *time = g_strdup_printf("t: %d, ", (int)between(random, 2, 12));
  g_string_append_printf(
      draw->text,
      "kernel: {compute: %g, loops: {%si: %d, j: %d}, arrays: {A: {element: 4, read: %s, write: [i, j]}}}\n",
      figure(random, 0.5, 30), has_time ? time : "", (int)draw->rows, (int)draw->columns, one_of(random, READS));
  draw_schedule(draw, chance(random, 0.5) ? chip->cores : between(random, 2, chip->cores), chance(random, 0.6),
                has_time ? ", t: 1" : "");
}

static Program *try_program(ProgramFamily family, GRand *random, bool further_features) {
  const Chip *chip = &one_of(random, CHIPS);
  g_autoptr(GString) text = g_string_new(NULL);
  g_string_printf(text, "platform: {%s", chip->platform);
  for (size_t feature = 0; feature < G_N_ELEMENTS(FEATURES) && further_features; feature++)
    if (chance(random, 0.25)) g_string_append_printf(text, ", %s", FEATURES[feature]);
  g_string_append(text, "}\n");
  const Draw draw = {random, text, (int64_t)spread(random, 200, 1500), (int64_t)spread(random, 300, 2000)};
  if (family == PROGRAM_WAVEFRONT)
    draw_wavefront(&draw, chip);
  else
    draw_stages(&draw, family, chip);
  g_autoptr(Config) config = config_new(&SCENARIO_KIND);
  g_autoptr(GError) error = NULL;
  if (!config_load_text(config, "text", text->str, &error)) g_error("%s: %s", text->str, error->message);
  const Program *program = config_resolve(config, NULL);
  g_auto(ProgramResult) result = {0};
  return program != NULL && program_evaluate(program, &(ResultOptions){.analytic = true}, NULL, &result, NULL)
             ? program_copy(program)
             : NULL;
}

Program *random_program(ProgramFamily family, uint32_t seed, bool further_features) {
  g_autoptr(GRand) random = g_rand_new_with_seed(seed * PROGRAM_FAMILIES + family);
  Program *program = NULL;
  while (program == NULL) program = try_program(family, random, further_features);
  return program;
}
