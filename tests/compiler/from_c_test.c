// Small kernels through import, tune and emit, against the C that they came from.
#include "support/c_kernel.h"
#include "support/evaluate.h"
#include "support/program.h"

#define IMPORT                                                                                                         \
  "dmatile import k.c --set platform.preset=cell --set platform.dma.per_line=50 --set platform.scratchpad.size=2KiB"
#define FOR(counter, first, end) "for (" #counter " = " #first "; " #counter " < " #end "; " #counter "++) "

static const struct {
  const char *type, *region;
  int stages, repeats;
} KERNELS[] = {
    {"double",
     FOR(i, 0, 37) "{" FOR(j, 0, 29) "C[i][j] *= alpha;" FOR(k, 0, 31) FOR(j, 0, 29) "C[i][j] += A[i][k] * B[k][j]; }",
     2, 1},
    // The statements of one loop part where they write different subscripts, and stay together where they write the
    // same.
    {"float",
     FOR(i, 0, 40) "{ y[i] = 0;" FOR(j, 0, 39) "{ z[j] = z[j] + x[i] * A[i][j]; y[i] = y[i] + A[i][j] * x[j]; } }", 3,
     1},
    {"float", FOR(i, 0, 70) "{ z[i] = x[i] * 0.7f; y[i] = sqrtf(z[i]) + i; }", 1, 1},
    {"double", FOR(i, 0, 40) "{ z[2 * i] = x[i]; z[2 * i + 1] = -x[i]; }", 1, 1},
    // The second statement must run first.
    {"int", FOR(i, 1, 80) "{ y[i] = z[i - 1] % 7; z[i] = x[i] > 50 ? x[i] << 1 : ~x[i]; }", 2, 1},
    {"double",
     FOR(t, 2, 7) "{" FOR(j, 0, 40) "A[0][j] = x[t] + t;" FOR(i, 1, 39)
         FOR(j, 1, 39) "B[i][j] = 0.2 * (A[i - 1][j] + A[i][j + 1] + A[i][j]);" FOR(i, 1, 39)
             FOR(j, 0, 40) "A[i][j] -= B[i][j]; }",
     3, 5},
    {"double",
     FOR(t, 0, 3) FOR(i, 1, 39)
         FOR(j, 1, 39) "A[i][j] = (A[i - 1][j + 1] + A[i][j - 1] + A[i + 1][j - 1] + A[i][j]) / 4;",
     1, 3},
    {"float", FOR(i, 1, 7) FOR(j, 0, 9) FOR(k, 1, 10) "V[i][j][k] += V[i - 1][j][k] - V[i][j][k - 1];", 1, 1},
    // A triangle's tiles must leave the other triangle as it was.
    {"double",
     FOR(i, 0, 40) FOR(j, i, 40) "{ C[i][j] = 0;" FOR(k, 0, 33) "C[i][j] += A[k][i] * A[k][j]; C[j][i] = C[i][j]; }", 3,
     1},
    {"double", FOR(i, 0, 40) FOR(j, 0, i) "C[i][j] = x[j];", 1, 1},
    {"double",
     FOR(i, 0, 33) FOR(j, 0, 20) "{" FOR(k, i + 1, 33) "B[i][j] += A[k][i] * B[k][j]; B[i][j] = alpha * B[i][j]; }", 2,
     1},
    // The order of these terms matters.
    {"unsigned", FOR(i, 0, 10) FOR(j, 0, 40) FOR(k, 0, 40) "z[i] = z[i] * 3 + A[j][k] * x[i];", 1, 1},
    {"unsigned char", "for (long r = sizeof z / sizeof z[0] - 1; 0 <= r; --r) z[79 - r] = (T)(x[r] + r); z[SIDE]++;", 2,
     1},
    {"double",
     "for (i = 38; i > 0; i -= 3) for (int c = 0; c <= SIDE - 1; c = c + 1) C[i][c] = fmax(A[c][i], 1e-3) / 7;", 1, 1},
    // Each sum is cut to an integer, so their order matters.
    {"int", FOR(j, 0, 40) FOR(k, 0, 40) "z[0] += 0.7 * (A[k][j] - 7);", 1, 1},
    {"int", FOR(j, 0, 40) FOR(k, 0, 40) "z[0] = z[0] - 0.7 * (A[k][j] - 7);", 1, 1},
    {"float", "\n#ifdef __clang__\n#pragma unroll 4\n#endif\n" FOR(i, 0, 70) "z[i] = y[i] > 3 ? x[i] : 0;", 1, 1},
};

START_TEST(the_emitted_code_computes_the_same_and_moves_what_was_simulated) {
  g_autoptr(Scratch) folder = scratch_new();
  c_kernel_write(folder, KERNELS[_i].type, KERNELS[_i].region);
  g_autofree char *expected = c_kernel_expected(folder);
  g_autofree char *yaml = program_output(
      folder, IMPORT " -o k.yaml && dmatile tune k.yaml --analytic -o tuned.yaml >/dev/null && cat k.yaml");
  g_autoptr(Program) program = program_from_yaml(yaml);
  ck_assert_int_eq(program->stage_count, KERNELS[_i].stages);
  ck_assert_int_eq(program->repeat, KERNELS[_i].repeats);
  c_kernel_assert_emits(folder, "tuned.yaml", expected);
}
END_TEST

START_TEST(a_size_at_run_time_is_a_param_that_the_code_checks) {
  g_autoptr(Scratch) folder = scratch_new();
  c_kernel_write(folder, "float", FOR(i, 1, 2 * n) FOR(j, 0, n) "B[i][j] = A[i][n - j] * x[i + n] / n;");
  g_autofree char *expected = c_kernel_expected(folder);
  g_auto(Ran) open = program_run(folder, IMPORT " -o k.yaml && dmatile tune k.yaml");
  assert_fails(open, 2, "the size n is known only at run time; set kernel.params.n");
  g_free(program_output(folder, "dmatile tune k.yaml --set kernel.params.n=13 --analytic -o tuned.yaml"));
  c_kernel_assert_emits(folder, "tuned.yaml", expected);
  g_auto(Ran) other = program_run(
      folder, IMPORT " --set kernel.params.n=12 -o k.yaml && dmatile tune k.yaml --analytic -o tuned.yaml && "
                     "dmatile emit tuned.yaml --into k.c -o out.c && cc out.c -o tiled && ./tiled");
  ck_assert_int_ne(other.status, 0);
  assert_contains(other.err, "this code was emitted for n = 12");
}
END_TEST

// Its macros and names are those that the emitted code uses, and it has no header.
static const char AWKWARD[] =
    "\xef\xbb\xbf#define line 5\r\n#define size_t oops\r\n#define low(x) x\r\nint printf(const char *, ...);\r\n"
    "static void f(int m, double step[][m + 1], const double *tile, double core) {\r\n  const int rows = line + 4;\r\n"
    "  #  pragma scop\r\n  for (int box = 0; box < rows; box++) for (int share = 0; share <= m; share++) "
    "step[box][share] = low(tile[share]) * core;\r\n"
    "#pragma endscop\r\n}\r\n"
    "int main(void) { double s[9][3], t[3] = {1, 2, 3}; f(2, s, OTHER, 2); printf(\"%g\\n\", s[8][2]); return 0; }\r\n";

START_TEST(the_files_names_do_not_reach_the_emitted_code) {
  g_autoptr(Scratch) folder = scratch_new();
  scratch_write(folder, "-a; touch hit.c", AWKWARD);
  g_free(program_output(folder, "dmatile import './-a; touch hit.c' --set platform.preset=wormhole --set "
                                "kernel.params.m=2 -o k.yaml -- '-DOTHER=t/* $(touch hit.c) */' && "
                                "dmatile emit k.yaml --into './-a; touch hit.c' -o out.c && test ! -e hit.c"));
  assert_prints(folder, STRICT_CC " -DOTHER=t out.c -o tiled && ./tiled", "6\n");
  g_auto(Ran) overlapping = program_run(folder, "cc '-DOTHER=s[1]' out.c -o tiled && ./tiled");
  assert_contains(overlapping.err, "overlap");
}
END_TEST

static const char *const REFUSALS[][2] = {
    {FOR(i, 0, 9) "alpha += x[i];", "k.c:11: the scalar alpha is written"},
    {FOR(i, 0, 9) "{\n T sum = x[i]; y[i] = sum; }", "k.c:12: the scalar sum is written"},
    {FOR(i, 0, 9) "\n\n\n\n\n\n\n\n\n\nif (i > 2) y[i] = 0;",
     "k.c:21: a region holds only `for` loops and assignments, and this is an `if`"},
    {FOR(i, 0, 9) "y[i * i] = 0;", "the subscript of y is not affine: it multiplies two variables"},
    {FOR(i, 0, 9) "y[i / 2] = 0;", "it has the operator `/`"},
    {FOR(i, 0, 9) "y[(int)x[i]] = 0;", "the subscript of y is not affine"},
    {FOR(i, 0, 9) "y[(unsigned char)(i + 250)] = 0;", "narrower type"},
    {FOR(i, 0, 9) "y[i] = putchar(i);", "the call of putchar"},
    {FOR(i, 0, 9) "y[i] = *x;", "`*` is not supported here"},
    {FOR(i, 0, 9) "y[i] = x[i]++;", "`++` stands inside an expression"},
    {FOR(i, 0, 9) "y[i] = i < 8 ? x[i + 1] : 0;", "x is read only under a condition"},
    {FOR(i, 0, 20) "y[i] = i < 10 ? x[i] : 0;", "x is read only under a condition"},
    {FOR(i, 0, 20) "y[i] = alpha ? x[i] : 0;", "x is read only under a condition"},
    {FOR(i, 0, 9) "for (unsigned u = i - 1; u <= i + 1; u++) y[i] += x[u + 1];", "as unsigned"},
    {FOR(i, 0, 9) "y[i] = x[i + (0u - 1) % 8 + 1];", "as unsigned"},
    {"\n#define ONE 1\n y[0] = ONE;", "k.c:12: `emit` replaces the whole region"},
    {FOR(i, 0, 9) "y[i] = 0; z[i] = 1;", "the counter i must be a local variable that only this loop's body reads"},
    {FOR(i, 0, 9) "y[i] = 0;\n#pragma endscop\n z[0] = i;\n#pragma scop", "several regions"},
    {"for (i = 1; i < 9; i *= 2) y[i] = 0;", "must add a constant"},
    {"for (i = 0; i < 9 && i < n; i++) y[i] = 0;", "one bound"},
    {"for (i = 0; i < 9; i--) y[i] = 0;", "by > or >="},
    {"for (unsigned u = 8; u >= 0; u--) y[u] = 0;", "as unsigned"},
    {"for (i = 0; i < n; i += 2) y[i] = 0;", "constant number of iterations"},
    {FOR(i, 5, 5) "y[i] = 0;", "no iteration"},
    {FOR(i, 1, 9) "{" FOR(j, 0, i) "y[i] -= A[i][j] * y[j];\n y[i] /= A[i][i]; }",
     "k.c:11: this statement and the one in line 12 depend on each other"},
    {FOR(i, 0, 9) "C[0][i + 35] = 0;", "writes outside"},
    {"", "holds no assignment"},
    {"y[0] = nothing;", "clang cannot read it"},
};

START_TEST(what_cannot_be_represented_is_refused_with_its_line) {
  g_autoptr(Scratch) folder = scratch_new();
  c_kernel_write(folder, "double", REFUSALS[_i][0]);
  g_auto(Ran) ran = program_run(folder, IMPORT " -o k.yaml; status=$?; test ! -e k.yaml && exit $status");
  assert_fails(ran, 2, REFUSALS[_i][1]);
}
END_TEST

START_TEST(what_lies_around_the_region_is_checked) {
  g_autoptr(Scratch) folder = scratch_new();
  scratch_write(folder, "used.c",
                "int f(double *y) {\n int i;\n#pragma scop\n for (i = 0; i < 9; i++) y[i] = 0;\n#pragma endscop\n "
                "return i;\n}\n");
  scratch_write(folder, "rows.c",
                "void f(double **A) {\n#pragma scop\n for (int i = 0; i < 9; i++) A[i][0] = 0;\n#pragma endscop\n}\n");
  c_kernel_write(folder, "double", FOR(i, 0, 9) "y[i] = x[i - 1];");
  static const char *const COMMANDS[][2] = {
      {"dmatile import used.c", "used.c:6: the counter i is used here"},
      {"dmatile import rows.c", "rows.c:3: A is an array of pointers"},
      {IMPORT " -o k.c", "k.c"},
      {IMPORT " -o k.yaml && dmatile emit k.yaml --into k.c", "touches elements outside the array"},
      {"sed 's/i - 1/i/' k.c >changed.c && dmatile emit k.yaml --into changed.c", "import it again"}};
  for (size_t c = 0; c < G_N_ELEMENTS(COMMANDS); c++) {
    g_auto(Ran) ran = program_run(folder, "%s", COMMANDS[c][0]);
    assert_fails(ran, 2, COMMANDS[c][1]);
  }
  g_auto(Ran) missing = program_run(folder, "CLANG=./none " IMPORT);
  assert_fails(missing, 1, "`import` needs clang");
}
END_TEST

// Each is what stands before the region, the region, and what `import` must then say.
static const char *const DECLARATIONS[][3] = {
    {"typedef double T; { typedef float T; }", "for (int i = 0; i < 160 / sizeof(T); i++) y[i] = 0;", "{i: 20}"},
    {"enum { PAD = 2 }; double (*V)[n + PAD] = (void *)y;", "for (int i = 0; i < 9; i++) V[i][0] = 0;", "n+2]"},
    {"enum { M = 0x80000000 };", "for (int i = 0; i < 9; i++) y[i] = n < M;", "((unsigned int)2147483648)"},
    {"int repeat = n;", "for (int i = 0; i < 9; i++) y[i] = repeat;", "rename this variable"}};

START_TEST(names_mean_what_they_do_in_c) {
  g_autoptr(Scratch) folder = scratch_new();
  g_autofree char *text = g_strdup_printf("void f(double *y, int n) {\n%s\n#pragma scop\n%s\n#pragma endscop\n}\n",
                                          DECLARATIONS[_i][0], DECLARATIONS[_i][1]);
  scratch_write(folder, "k.c", text);
  g_auto(Ran) ran = program_run(folder, IMPORT " 2>&1");
  assert_contains(ran.out, DECLARATIONS[_i][2]);
}
END_TEST

START_TEST(a_changed_macro_is_noticed) {
  g_autoptr(Scratch) folder = scratch_new();
  scratch_write(folder, "k.c",
                "#define N \\\n 100\ndouble y[N];\nvoid f(void) {\n#pragma scop\nfor (int i = 0; i < N; i++) y[i] = "
                "1;\n#pragma endscop\n}\n");
  g_free(program_output(
      folder,
      IMPORT " --set schedule.tile.i=8 -o k.yaml && sed 's/$/\r/' k.c >same.c && dmatile emit k.yaml --into same.c"));
  g_auto(Ran) ran = program_run(folder, "sed s/100/200/ k.c >other.c && dmatile emit k.yaml --into other.c");
  assert_fails(ran, 2, "a macro has changed");
}
END_TEST

START_TEST(tune_chooses_nothing_that_emit_refuses) {
  // Every row reads all of y, so only one tile of all 40 rows needs no waiting.
  g_autoptr(Scratch) folder = scratch_new();
  c_kernel_write(folder, "double", FOR(i, 0, 40) FOR(j, 0, 40) "y[i] -= A[i][j] * y[j];");
  g_autofree char *expected = c_kernel_expected(folder);
  g_auto(Ran) small = program_run(folder, IMPORT " -o k.yaml && dmatile tune k.yaml --analytic");
  assert_fails(small, 2, "the least scratchpad that would do is 13");
  g_free(program_output(folder, "dmatile tune k.yaml --set platform.scratchpad.size=16KiB --analytic -o tuned.yaml"));
  c_kernel_assert_emits(folder, "tuned.yaml", expected);
}
END_TEST

Suite *from_c_suite(void) {
  Suite *suite = suite_create("from_c");
  TCase *tests = tcase_create("from_c");
  tcase_add_loop_test(tests, the_emitted_code_computes_the_same_and_moves_what_was_simulated, 0, G_N_ELEMENTS(KERNELS));
  tcase_add_test(tests, a_size_at_run_time_is_a_param_that_the_code_checks);
  tcase_add_test(tests, the_files_names_do_not_reach_the_emitted_code);
  tcase_add_loop_test(tests, what_cannot_be_represented_is_refused_with_its_line, 0, G_N_ELEMENTS(REFUSALS));
  tcase_add_test(tests, what_lies_around_the_region_is_checked);
  tcase_add_loop_test(tests, names_mean_what_they_do_in_c, 0, G_N_ELEMENTS(DECLARATIONS));
  tcase_add_test(tests, a_changed_macro_is_noticed);
  tcase_add_test(tests, tune_chooses_nothing_that_emit_refuses);
  suite_add_tcase(suite, tests);
  return suite;
}
