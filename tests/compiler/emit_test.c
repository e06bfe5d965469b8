// `emit` on scenarios that did not come from C, and on statements that were written by hand.
#include "support/c_kernel.h"
#include "support/evaluate.h"
#include "support/program.h"

// A sum over three neighbours, with padding at both ends of a row.
static const char SUMS[] = "platform: {preset: cell, dma: {per_line: 50}}\n"
                           "kernel: {loops: {for: 5, step: 11, k: 3}, compute: 1, arrays: {'*/ x\"; #': {element: 4, "
                           "read: [for, step+k-1], shape: [5, 11]}, int: {element: 4, write: [for, step]}}}\n"
                           "schedule: {grid: {for: 2, step: 2}, tile: {for: 2, step: 4, k: 2}}\n";

static const char USER[] =
    "#include \"out.c\"\n"
    "static int *at(dmatile_buffer b, long i, long j) { return (int *)b.data + (i - b.box.low[0]) * "
    "dmatile_extent(&b.box, 1) + j - b.box.low[1]; }\n"
    "void dmatile_compute(const dmatile_step *s, dmatile_buffer x, dmatile_buffer y) {\n"
    "  for (long i = s->tile.low[0]; i <= s->tile.high[0]; i++) for (long j = s->tile.low[1]; j <= s->tile.high[1]; "
    "j++)\n"
    "    for (long k = s->tile.low[2]; k <= s->tile.high[2]; k++) *at(y, i, j) = (k > 0 ? *at(y, i, j) : 0) + *at(x, "
    "i, j + k - 1);\n}\n"
    "int main(void) {\n  int x[55], y[55], sum = 0;\n  for (int e = 0; e < 55; e++) x[e] = e;\n  dmatile_run(x, y);\n"
    "  for (int e = 0; e < 55; e++) sum += y[e];\n  printf(\"%d %d %d\\n\", y[0], y[54], sum);\n}\n";

static Scratch *folder_with_sums(void) {
  Scratch *folder = scratch_new();
  scratch_write(folder, "s.yaml", SUMS);
  scratch_write(folder, "user.c", USER);
  g_free(program_output(folder, "dmatile emit s.yaml -o out.c"));
  return folder;
}

// Each element counts three times, but for the ends of the rows. A row's six gets have 4 + 4, 5 + 4 and 4 + 2 elements.
START_TEST(the_user_writes_the_computation_of_any_other_scenario) {
  g_autoptr(Scratch) folder = folder_with_sums();
  g_autofree char *expected =
      g_strdup_printf("1 107 %d\nread_bytes=%d written_bytes=220\n", 3 * 54 * 55 / 2 - 110 - 160, 5 * 23 * 4);
  assert_prints(folder, STRICT_CC " user.c -o tiled && DMATILE_REPORT=1 ./tiled", expected);
  assert_prints(
      folder,
      "cc -std=c99 -Wall -Wextra -Werror -DDMATILE_CHIP -c out.c && nm -u out.o | grep -o 'dmatile_.*' | tr '\\n' ' '",
      "dmatile_compute dmatile_get dmatile_launch dmatile_put dmatile_wait ");
}
END_TEST

// Without the wait for a get, for a put's buffer, or for the last puts, the right answer does not come.
START_TEST(the_host_punishes_a_missing_wait) {
  static const char *const EDITS[] = {
      "s/dmatile_wait(dmatile_tag(stream, stream->taken));/if (stream->first_tag > 0) &/",
      "s/dmatile_wait(dmatile_tag(stream, stream->taken));/if (stream->first_tag == 0) &/", "/^  dmatile_drain/d"};
  g_autoptr(Scratch) folder = folder_with_sums();
  g_auto(Ran) ran = program_run(folder, "sed -i '%s' out.c && cc user.c -o tiled && echo built && ./tiled", EDITS[_i]);
  assert_contains(ran.out, "built");
  ck_assert_msg(strstr(ran.out, "1 107 4185") == NULL, "%s changes nothing", EDITS[_i]);
}
END_TEST

static const char *const UNWRITTEN[][2] = {
    {"'schedule={multicast: true, grid: {i: 2}}'", "schedule.multicast: `emit` cannot write"},
    {"schedule.grid.k=2", "a reduction that is split"},
    {"'schedule={partial_sums: spill, order: [k, i, j], cores: 1}'", "schedule.partial_sums"},
    {"schedule.sharing=buffer", "schedule.sharing"},
    {"schedule.access=direct", "schedule.access"},
    {"schedule.middle.tile.i=16", "schedule.middle.tile"},
    {"kernel.arrays.A.home=scratchpad", "kernel.arrays.A.home"},
    {"'kernel.arrays.A.block=[2, 2]'", "kernel.arrays.A.block"},
    {"kernel.arrays.C.local_element=8", "kernel.arrays.C.local_element"},
    {"'kernel.arrays.C.read=[i-1, j]' --set schedule.tile.k=32", "tiles that wait"},
    {"'kernel.statement=C[i][j] = 1; } evil() {'", "kernel.statement"},
    {"'kernel.statement=C[i][j] = system(1)'", "'system' is no element"},
    {"'kernel.statement=C[i][j] = 1 /* 2'", "a sign does not belong"},
    {"'kernel.statement=C[i][j] = (1'", "ends too soon"},
    {"'kernel.statement=C[j][i] = 1'", "not among kernel.arrays.C.write"},
    {"'kernel.statement=C[i][j] += 1'", "not among kernel.arrays.C.read"},
    {"'kernel.statement=C[i][j] = 1'", "needs kernel.arrays.C.type"},
};

START_TEST(what_cannot_be_written_is_refused_by_name) {
  g_auto(Ran) ran =
      program_run(NULL,
                  "echo '{platform: {preset: wormhole}, kernel: {preset: gemm, loops: {i: 32, j: 32, k: 32}, compute: "
                  "1}, schedule: {tile: {i: 8, j: 8}}}' | "
                  "dmatile emit /dev/stdin --set %s %s",
                  UNWRITTEN[_i][0], strstr(UNWRITTEN[_i][0], "tile.k") != NULL ? "" : "--set schedule.tile.k=8");
  assert_fails(ran, 2, UNWRITTEN[_i][1]);
}
END_TEST

// On this chip multicast wins for a product.
START_TEST(tune_avoids_those_features_for_a_kernel_from_c_unless_asked) {
  g_autoptr(Scratch) folder = scratch_new();
  scratch_write(folder, "k.c",
                "float A[512][512], B[512][512], C[512][512];\nvoid f(void) {\n#pragma scop\n"
                "for (int i = 0; i < 512; i++) for (int j = 0; j < 512; j++) for (int k = 0; k < 512; k++) C[i][j] += "
                "A[i][k] * B[k][j];\n#pragma endscop\n}\n");
  g_free(program_output(folder, "dmatile import k.c --set platform.preset=wormhole --set kernel.compute=0.01 -o k.yaml "
                                "&& dmatile tune k.yaml --analytic -o t.yaml && dmatile emit t.yaml"));
  g_auto(Ran) asked = program_run(
      folder, "dmatile tune k.yaml --analytic --set schedule.multicast=auto -o t.yaml && dmatile emit t.yaml");
  assert_fails(asked, 2, "schedule.multicast");
  g_auto(Ran) fused = program_run(NULL, "dmatile emit scenarios/programs/attention.yaml");
  assert_fails(fused, 2, "program.mode: `emit` cannot write fused stages");
}
END_TEST

Suite *emit_suite(void) {
  Suite *suite = suite_create("emit");
  TCase *tests = tcase_create("emit");
  tcase_add_test(tests, the_user_writes_the_computation_of_any_other_scenario);
  tcase_add_loop_test(tests, the_host_punishes_a_missing_wait, 0, 3);
  tcase_add_loop_test(tests, what_cannot_be_written_is_refused_by_name, 0, G_N_ELEMENTS(UNWRITTEN));
  tcase_add_test(tests, tune_avoids_those_features_for_a_kernel_from_c_unless_asked);
  suite_add_tcase(suite, tests);
  return suite;
}
