#include "support/evaluate.h"
#include "support/program.h"

#define EXAMPLE " scenarios/examples/mean-filter.yaml"

static const char *const MISTAKES[][2] = {
    {"", "a command is missing"},
    {"rnu", "did you mean 'run'?"},
    {EXAMPLE, "did you mean `dmatile run"},
    {"run", "takes SCENARIO..."},
    {"run --fromat csv" EXAMPLE, "did you mean --format?"},
    {"run" EXAMPLE " --format", "--format"},
    {"run --format xml" EXAMPLE, "'xml' is not one of text, csv, json"},
    {"run --tolerance soon" EXAMPLE, "--tolerance: "},
    {"run --tolerance 1" EXAMPLE, "write a percentage"},
    {"run --set schedule.buffers" EXAMPLE, "KEY=VALUE"},
    {"run -- --éxample.yaml", "--éxample.yaml"},
};

START_TEST(a_mistake_is_named) {
  g_auto(Ran) ran = program_run(NULL, "dmatile %s", MISTAKES[_i][0]);
  assert_fails(ran, 2, MISTAKES[_i][1]);
}
END_TEST

START_TEST(gives_its_version) {
  g_autofree char *version = program_output(NULL, "dmatile --version");
  g_autofree char *cited = program_output(NULL, "sed -n 's/^version:/dmatile/p' CITATION.cff");
  ck_assert_str_eq(version, cited);
}
END_TEST

static const char *const COMPLETIONS[][2] = {
    {"dmatile ru", "run |"},
    {"dmatile run a.yaml --ev", "--every-event |"},
    {"dmatile run --format j", "json |"},
    {"dmatile run --set schedule.buf", "schedule.buffers=|"},
    {"dmatile run --set schedule.ti", "schedule.tile.|"},
    {"dmatile run --set engine.cl", "|"},
    {"dmatile estimate --set engine.cl", "engine.clock=|"},
    {"dmatile sweep --vary engine.cl", "engine.clock=|"},
    {"dmatile sweep --vary schedule.buf", "schedule.buffers=|"},
    {"dmatile plot --kind ro", "roofline |"},
    {"dmatile run ", "|"},
};

START_TEST(bash_completes) {
  g_autofree char *words = program_output(NULL,
                                          ". <(dmatile --bash-completion); COMP_LINE='%s'; COMP_POINT=${#COMP_LINE}; "
                                          "_dmatile; printf '%%s|' \"${COMPREPLY[@]}\"",
                                          COMPLETIONS[_i][0]);
  ck_assert_str_eq(words, COMPLETIONS[_i][1]);
}
END_TEST

Suite *command_line_suite(void) {
  Suite *suite = suite_create("command_line");
  TCase *tests = tcase_create("command_line");
  tcase_add_loop_test(tests, a_mistake_is_named, 0, G_N_ELEMENTS(MISTAKES));
  tcase_add_test(tests, gives_its_version);
  tcase_add_loop_test(tests, bash_completes, 0, G_N_ELEMENTS(COMPLETIONS));
  suite_add_tcase(suite, tests);
  return suite;
}
