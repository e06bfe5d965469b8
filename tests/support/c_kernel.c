#include "support/c_kernel.h"

#include "support/evaluate.h"
#include "support/program.h"

void c_kernel_write(const char *folder, const char *type, const char *region) {
  g_autofree char *text = g_strdup_printf(
      "#include <math.h>\n#include <stdio.h>\n"
      "typedef %s T;\nenum { SIDE = 40 };\nstatic T C[SIDE][SIDE], z[80], V[8][9][10];\n"
      "static void kernel(int n, T alpha, T A[40][40], T (*B)[40], T *x, T *restrict y) {\n"
      "  int t, i, j, k;\n  (void)n, (void)alpha, (void)A, (void)B, (void)x, (void)y;\n"
      "  (void)sizeof t, (void)sizeof i, (void)sizeof j, (void)sizeof k;\n"
      "#pragma scop\n  %s\n#pragma endscop\n}\n"
      "static void fill(T *at, int count) { for (int e = 0; e < count; e++) at[e] = (T)((e * 37 + count) %% 101 + 1) / "
      "(T)(1 + (T)0.5 * 12); }\n"
      "static unsigned long hash(unsigned long h, const void *at, size_t bytes) {\n"
      "  for (size_t b = 0; b < bytes; b++) h = h * 1099511628211u ^ ((const unsigned char *)at)[b];\n  return h;\n}\n"
      "int main(void) {\n  static T A[40][40], B[40][40], x[80], y[80];\n"
      "  fill((T *)A, 1600), fill((T *)B, 1599), fill((T *)C, 1598), fill(x, 80), fill(y, 79), fill(z, 78), fill((T "
      "*)V, 720);\n"
      "  kernel(13, 3, A, B, x, y);\n"
      "  printf(\"%%lx %%lx\\n\", hash(hash(hash(1, A, sizeof A), B, sizeof B), C, sizeof C),\n"
      "         hash(hash(hash(hash(1, x, sizeof x), y, sizeof y), z, sizeof z), V, sizeof V));\n  return 0;\n}\n",
      type, region);
  scratch_write(folder, "k.c", text);
}

char *c_kernel_expected(const char *folder) {
  return program_output(folder, "cc -w k.c -lm -o original && ./original");
}

void c_kernel_assert_emits(const char *folder, const char *scenario, const char *expected) {
  g_autofree char *csv = program_output(folder, "dmatile run %s --analytic --format csv", scenario);
  g_autofree char *read = csv_text_cell(csv, csv_text_rows(csv) - 1, "read_bytes"),
                  *written = csv_text_cell(csv, csv_text_rows(csv) - 1, "written_bytes");
  g_autofree char *all = g_strdup_printf("%sread_bytes=%s written_bytes=%s\n", expected, read, written);
  g_auto(Ran) ran = program_run(
      folder, "dmatile emit %s --into k.c -o out.c && " STRICT_CC " out.c -lm -o tiled && DMATILE_REPORT=1 ./tiled",
      scenario);
  g_autofree char *text =
      strcmp(ran.out, all) != 0
          ? program_output(folder, "sed -n '/^stages\\|^kernel/,$p' %s | tr -s ' \\n' ' '", scenario)
          : NULL;
  ck_assert_msg(text == NULL, "%s%.600s in place of %s from %.2000s", ran.out, ran.err, all, text);
}
