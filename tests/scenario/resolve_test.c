#include "scenario/write.h"
#include "support/evaluate.h"

static const char BASE[] = "platform: {preset: p2012, clock: 3.2GHz}\n"
                           "kernel: {preset: stencil, params: {k: 4}, loops: {j: 64, i: 32}, compute: 2}\n";

// An assignment, and a key with the value that it then has.
static const char *const VALUES[][3] = {
    {"platform.dma.setup=125ns", "platform.dma.put.setup", "400"},        // × 3.2 cycles/ns
    {"platform.bus.per_byte=25.6GB/s", "platform.bus.per_byte", "0.125"}, // 3.2 / 25.6
    {"platform.dma.per_byte=8B/cycle", "platform.dma.per_byte", "0.125"},
    {"platform.bus.per_byte={3: 2, 1: 3.2GB/s}", "platform.bus.per_byte", "{1: 1, 3: 2}"}, // replaced whole
    {"platform.variation.compute=10%", "platform.variation.compute", "0.1"},
    {"platform.scratchpad.size=9007199254740993", "platform.scratchpad.size", "9007199254740993"},
    {"platform.clusters=3", "schedule.cores", "48"},
    {"kernel.compute=(k+1)^2/2", "kernel.compute", "12.5"},
    {"kernel.compute=5ns", "kernel.compute", "16"},
    {"kernel.params={k: 2*r, r: 3}", "kernel.arrays.X.read", "[i..i+6, j..j+6]"},
    {"kernel.arrays.X.read=[k*i-j-1..k*i-j]", "kernel.arrays.X.read", "[4*i-j-1..4*i-j]"},
    {"kernel.arrays.X.read=j, i", "kernel.arrays.X.read", "[j, i]"},
    {"kernel.loops.i=1e3/k", "schedule.tile.i", "250"},
    {"kernel.loops.j=i+1", "kernel.loops.j", "0..i"},
    {"kernel.loops.j=i..40", "schedule.tile.j", "41"},
    {"kernel.loops.i=1..k", "kernel.loops.i", "4"},
    {"kernel.loops.i=1..k", "kernel.arrays.X.read", "[i+1..i+5, j..j+4]"},
    {"kernel.loops={i: 2..5, j: i-3..2*i}", "kernel.loops.j", "i..2*i+5"}, // i is 2 + i', and j is -1 + j'
    {"kernel={loops: {j: i+1}, arrays: {X: {read: [j..i]}}}", "kernel.arrays.X.read", "[j..i]"},
    {"kernel.arrays.X.read=[[i, j]]", "kernel.arrays.X.read", "[i, j]"},
    {"kernel.arrays.X.read=[[i-1, j], [j, i..i+1]]", "kernel.arrays.X.read", "[[i-1, j], [j, i..i+1]]"},
    {"schedule.tile.j=2*k", "schedule.tile.j", "8"},
    {"schedule.tile.j=1e18", "schedule.tile.j", "64"},
    {"schedule.tile.j=all", "schedule.tile.j", "64"},
    {"schedule.buffers=0256", "schedule.buffers", "256"},
    {"schedule.buffers=auto", "schedule.buffers", "2"},
    {"schedule.cores=2", "schedule.order", "i j"}, // the preset's order of loops holds
    {"schedule.order=j,i", "schedule.order", "j i"},
    {"schedule.order=[j]", "schedule.order", "j i"},
    {"schedule.middle.tile.i=8", "schedule.middle.tile.j", "64"},
};

START_TEST(a_value_is_worked_out) {
  const Scenario scenario = scenario_from_yaml(BASE, VALUES[_i][0]);
  g_autofree char *text = scenario_value_text(&scenario, VALUES[_i][1]);
  ck_assert_pstr_eq(text, VALUES[_i][2]);
}
END_TEST

static const char *const BAD_VALUES[][2] = {
    {"platform.cores=1,024", "platform.cores: '1,024' has a comma"},
    {"kernel.loops.i=1,024", "kernel.loops.i: '1,024' has a comma"},
    {"platform.cores=0", "must be at least 1"},
    {"platform.cores=4294967297", "must be at most 65536"},
    {"platform.clusters=4097", "limit of 65536 cores"},
    {"platform.cores=unknown", "cannot be unknown"},
    {"platform.cores=auto", "cannot be auto"},
    {"platform.cores=", "has no value"},
    {"platform.cores=[1, 2]", "takes one value"},
    {"platform.scratchpad.size=0.1KiB", "(102.4) is not a whole number"},
    {"platform.scratchpad.size=2us", "must be a size"},
    {"platform.scratchpad.scope=clustre", "did you mean cluster?"},
    {"platform.dma.setup=-1", "must not be negative"},
    {"platform.dma.setup=-1us", "must not be negative"},
    {"platform.dma.setup=.nan", "not a finite number"},
    {"kernel.compute=.inf", "not a finite number"},
    {"platform.dma.setup=1e19", "must be at most"},
    {"platform.dma.setup=1e9s", "must be at most"},
    {"platform.dma.setup=1e-30", "must be 0 or at least 1e-12"},
    {"platform.bus.per_byte=0GB/s", "must be above 0"},
    {"platform.bus.per_byte=1e300GB/s", "too large"},
    {"platform.bus.per_byte={2: 1}", "must start at 1"},
    {"platform.bus.per_byte={1: 1, 01: 2}", "repeated"},
    {"platform.bus.per_byte={1: 1, 2: -2}", "must not be negative"},
    {"platform.bus.per_byte.2=1", "is given whole"},
    {"platform.variation.compute=100%", "must be at most"},
    {"platform.setup=1", "did you mean platform.dma.setup?"},
    {"platfrom.cores=1", "did you mean platform.cores?"},
    {"kernel.arrays.X.elment=1", "did you mean kernel.arrays.X.element?"},
    {"kernel.arrays.x.element=8", "did you mean X?"},
    {"kernel.arrays.Z.read=[i]", "kernel.arrays.Z.element: is required"},
    {"kernel.arrays.X.read=[]", "a scalar is [0]"},
    {"kernel.arrays.X.read=[q]", "neither a loop nor a param"},
    {"kernel.arrays.X.read=[i*j]", "not affine"},
    {"kernel.arrays.X.read=[i+0.5]", "not a whole number"},
    {"kernel.arrays.X.read=[i..j]", "can end below its start"},
    {"kernel.arrays.X.read=[2^60*i]", "overflows 64 bits"},
    {"kernel.arrays.X.read=[2^30*i, 2^30*j]", "bytes overflow 64 bits"},
    {"kernel.arrays.X.read=[0,0,0,0,0,0,0,0,0]", "more than 8 dimensions"},
    {"kernel.params.k=-1", "can end below its start"},
    {"kernel.params.k=1.5", "not a whole number"},
    {"kernel.params.k=k+1", "depends on itself"},
    {"kernel.params.i=1", "also the name of a param"},
    {"kernel.params.K=1", "did you mean kernel.params.k?"},
    {"kernel.loops.I=8", "did you mean kernel.loops.i?"},
    {"kernel.loops.i=k-4", "'k-4' (0) must be at least 1"},
    {"kernel.loops.i=k/3", "not a whole number"},
    {"kernel.loops.i=2^57", "iterations overflow"},
    {"kernel.loops.i=j", "'j' is neither an outer loop nor a param"},
    {"kernel.loops.j=0..j", "'j' is neither an outer loop nor a param"},
    {"kernel.loops.j=5..4", "without any iteration"},
    {"kernel.loops.j=i-31", "without any iteration"},
    {"kernel.loops.j=2^60*i", "overflows 64 bits"},
    {"kernel={loops: {j: i+2}, arrays: {X: {read: [j..i]}}}", "can end below its start"},
    {"kernel.arrays.X.read=[[i, j], [i]]", "reference 2 must be a list as long as the first"},
    {"kernel={loops: {j: i+1}, arrays: {X: {gather: pairs.csv}}}", "constant loop bounds"},
    {"kernel.loops.a-b=2", "a loop's name"},
    {"kernel.compute=2*kk", "did you mean k?"},
    {"kernel.preset=gemm", "kernel.loops.k: is required"},
    {"schedule.tile.I=4", "no loop 'I', only i, j; did you mean schedule.tile.i?"},
    {"schedule.tile=4", "is a group of keys"},
    {"schedule.tile.i=0", "must be at least 1"},
    {"schedule.array_buffers.Q=4", "no array 'Q', only X, Y"},
    {"schedule.order=i i", "named twice"},
    {"schedule.cores=17", "the platform has 16"},
    {"schedule.cores", "KEY=VALUE"},
};

START_TEST(a_bad_value_is_refused_with_its_cause) {
  Scenario scenario;
  g_autoptr(GError) error = NULL;
  ck_assert(!scenario_load_text(&scenario, BASE, (const char *[]){BAD_VALUES[_i][0], NULL}, &error));
  assert_contains(error->message, BAD_VALUES[_i][1]);
}
END_TEST

static const char *const BAD_FILES[][2] = {
    {"# nothing\n", "text: the file is empty"},
    {"a,b\n1,2\n", "text:1: not a scenario"},
    {"\nplatfrom:\n  cores: 4", "text:2: platfrom: unknown key; did you mean platform?"},
    {"platform:\n  dma: {setup: 1}\n  dma.setup: 2", "text:3: platform.dma.setup: repeated key; it is also on line 2"},
    {"platform:\n  scratchpad: {size: 1,024}", "text:2: platform.scratchpad.size: '1,024' has a comma"},
    {"kernel:\n  loops: {i:512}", "text:2: kernel.loops.i:512: YAML needs a space after the colon"},
    {"platform:\n  cores:\n", "text:2: platform.cores: has no value"},
    {"platform:\n  cores: 4\n  scratchpad: {size: 4}", "text:2: platform.bus.per_byte: is required"},
    {"platform: {preset: cell}\nkernel: {preset: vop, loops: {i: 4}}", "text:2: kernel.compute: is required"},
    {"platform: {preset: cell}\nkernel: {compute: 1}", "text:2: kernel.loops: is required"},
    {"platform: {preset: cell}\nkernel: {compute: 1, loops: {i: 4}}", "text:2: kernel.arrays: is required"},
    {"sweep:\n  schedule.core: 1..4", "text:2: schedule.core: unknown key; did you mean schedule.cores?"},
    {"sweep:\n  schedule.cores: 1\n  schedule: {cores: 2}", "text:3: schedule.cores: repeated key"},
};

START_TEST(a_bad_file_is_refused_at_its_line) {
  Scenario scenario;
  g_autoptr(GError) error = NULL;
  ck_assert(!scenario_load_text(&scenario, BAD_FILES[_i][0], NULL, &error));
  ck_assert_msg(g_str_has_prefix(error->message, BAD_FILES[_i][1]), "%s", error->message);
  ck_assert_int_eq(error->code, ERROR_INPUT);
}
END_TEST

START_TEST(an_array_read_and_written_is_two_in_the_presets_order) {
  const Scenario scenario = scenario_from_yaml(BASE, "kernel.arrays={A: {element: 1, read: [i]}, Y: {read: [i, j]}}",
                                               "schedule.array_buffers.Y=3");
  const Array *arrays = scenario.kernel.arrays;
  ck_assert_int_eq(scenario.kernel.array_count, 4);
  ck_assert(*arrays[0].name == 'X' && *arrays[1].name == 'Y' && *arrays[2].name == 'Y' && *arrays[3].name == 'A');
  ck_assert(arrays[1].direction == DIRECTION_GET && arrays[2].direction == DIRECTION_PUT);
  ck_assert(scenario.schedule.array_buffers[1] == 3 && scenario.schedule.array_buffers[2] == 3 &&
            scenario.schedule.array_buffers[3] == 0);
}
END_TEST

START_TEST(several_references_have_a_hull) {
  const Scenario scenario = scenario_from_yaml(BASE, "kernel.arrays.X.read=[[i-1, j], [i+1, j], [i, j-2..j]]",
                                               "kernel.arrays.Y.read=[[i, j], [j, i]]");
  const Array *cross = &scenario.kernel.arrays[0], *both = &scenario.kernel.arrays[1];
  ck_assert(cross->reference_count == 3 && cross->dimensions == 2 && !cross->mixed);
  ck_assert(cross->index[0].low.constant == -1 && cross->index[0].high.constant == 1 &&
            cross->index[1].low.constant == -2);
  ck_assert(both->reference_count == 2 && both->first_reference == 6 && both->mixed &&
            scenario.kernel.reference_indices == 10);
  ck_assert(both->index[0].low.per_loop[0] == 0 && both->index[0].high.per_loop[0] == 1 &&
            both->index[0].high.per_loop[1] == 1);
}
END_TEST

START_TEST(choices_are_omitted_or_automatic_or_fixed) {
  const Scenario scenario =
      scenario_from_yaml(BASE, "schedule.tile.j=4", "schedule.tile=auto", "schedule.buffers=2", "schedule.fetch=auto");
  g_auto(GStrv) omitted = scenario_choice_keys(&scenario, &scenario.schedule.omitted);
  g_auto(GStrv) automatic = scenario_choice_keys(&scenario, &scenario.schedule.automatic);
  g_autofree char *names = g_strjoinv(" ", omitted);
  ck_assert_str_eq(names, "schedule.cores schedule.grid.i schedule.grid.j schedule.multicast schedule.array_buffers.X "
                          "schedule.array_buffers.Y schedule.order schedule.partial_sums schedule.sharing "
                          "schedule.access schedule.allocation schedule.middle.tile.i schedule.middle.tile.j "
                          "schedule.middle.buffers");
  ck_assert(g_strv_equal((const char *const *)automatic, (const char *[]){"schedule.tile.i", "schedule.fetch", NULL}));
}
END_TEST

START_TEST(a_covered_value_is_never_worked_out) {
  const Scenario scenario =
      scenario_from_yaml("platform: {preset: missing.yaml, dma: {setup: 2us}}\nkernel: {preset: fetch, loops: {i: n}}",
                         "platform.preset=cell", "platform.dma.setup=5", "kernel.loops.i=6");
  ck_assert(scenario.platform.dma.costs[DIRECTION_GET].setup == 5 && scenario.kernel.loops[0].trips == 6);
}
END_TEST

Suite *resolve_suite(void) {
  Suite *suite = suite_create("resolve");
  TCase *tests = tcase_create("resolve");
  tcase_add_loop_test(tests, a_value_is_worked_out, 0, G_N_ELEMENTS(VALUES));
  tcase_add_loop_test(tests, a_bad_value_is_refused_with_its_cause, 0, G_N_ELEMENTS(BAD_VALUES));
  tcase_add_loop_test(tests, a_bad_file_is_refused_at_its_line, 0, G_N_ELEMENTS(BAD_FILES));
  tcase_add_test(tests, an_array_read_and_written_is_two_in_the_presets_order);
  tcase_add_test(tests, several_references_have_a_hull);
  tcase_add_test(tests, choices_are_omitted_or_automatic_or_fixed);
  tcase_add_test(tests, a_covered_value_is_never_worked_out);
  suite_add_tcase(suite, tests);
  return suite;
}
