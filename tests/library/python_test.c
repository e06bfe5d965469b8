// The Python package, under Debian's Python, which has pandas.
#include "support/evaluate.h"
#include "support/program.h"
#include "support/scratch.h"

// One core and one buffer: a tile of s elements takes 100 + s to get, 2s to compute and 100 + s to put. So 1,000
// elements take 4,000 + 200 for each tile.
#define PROLOGUE                                                                                                       \
  "import json, logging, os, pathlib, numpy, dmatile\n"                                                                \
  "PLATFORM = {'cores': 1, 'clock': '1GHz', 'scratchpad': {'size': 4000}, 'dma': {'setup': 100},\n"                    \
  "            'bus': {'per_byte': 0.25}}\n"                                                                           \
  "S = {'platform': PLATFORM, 'kernel': {'preset': 'vop', 'loops': {'i': 1000}, 'compute': 2},\n"                      \
  "     'schedule': {'tile': {'i': 100}, 'buffers': 1}}\n"                                                             \
  "def failure(function, *arguments):\n"                                                                               \
  "  try: function(*arguments)\n"                                                                                      \
  "  except dmatile.Error as error: return error\n"

static const char *const PROGRAMS[][2] = {
    {"print(dmatile.run(S).makespan_cycles.tolist())", "[6000]"},
    {"pathlib.Path('-a b.yaml').write_text(json.dumps(S))\n"
     "rows = dmatile.run(pathlib.Path('-a b.yaml'), set={'schedule.tile': {'i': numpy.int64(250)}})\n"
     "print(rows.makespan_cycles.tolist())",
     "[4800]"},
    // A dict's files are found from the working directory.
    {"pathlib.Path('chip.yaml').write_text(json.dumps({'platform': PLATFORM}))\n"
     "print(dmatile.run({**S, 'platform': {'preset': 'chip.yaml'}}).makespan_cycles.tolist())",
     "[6000]"},
    {"rows = dmatile.sweep(S, vary={'schedule.tile.i': numpy.array([100, 500, 1000])})\n"
     "print(rows.status.tolist(), rows.makespan_cycles.tolist())",
     "['ok', 'ok', 'infeasible'] [6000.0, 4400.0, nan]"},
    {"for values in range(50, 201, 150), '50..200:x4', (n for n in (50, 200)):\n"
     "  print(dmatile.sweep(S, {'schedule.tile.i': values}).makespan_cycles.tolist(), end='')\n"
     "print()",
     "[8000, 5000][8000, 5000][8000, 5000]"},
    {"rows = dmatile.sweep(S, {'platform.scratchpad.size': ['128KiB', '2KiB'], 'platform.bus.per_byte': ['4GB/s']})\n"
     "print(rows.sort_values('platform.scratchpad.size').iloc[:, :2].values.tolist(), rows.makespan_cycles[0])",
     "[[2048, 4000000000], [131072, 4000000000]] 6000"},
    {"print(dmatile.sweep(S, {'platform.bus.per_byte': ['4GB/s', 0.5]})['platform.bus.per_byte'].tolist())",
     "['4GB/s', '0.5']"},
    // The largest tile that fits is 500.
    {"best = dmatile.tune(S, set={'schedule.tile.i': 'auto'}, output='tuned.yaml').iloc[0]\n"
     "print(best['schedule.tile.i'], best.makespan_cycles, dmatile.run('tuned.yaml').makespan_cycles[0])",
     "500 4400 4400"},
    {"error = failure(dmatile.run, {**S, 'kernel': {'preset': 'vop', 'loops': {'i': 9}, 'compte': 2}})\n"
     "print(error.status, str(error).startswith('kernel.compte: unknown key'))",
     "2 True"},
    {"print(failure(dmatile.tune, 'absent.yaml'))", "absent.yaml: No such file or directory"},
    {"print('but the scratchpad has 4000' in str(failure(dmatile.run, S, {'schedule.tile.i': 1000})))", "True"},
    {"error = failure(dmatile.sweep, S, {'kernel.compute': [2, 'unknown']})\n"
     "print(error.status, error.frame.status.tolist())",
     "1 ['ok', 'error']"},
    {"os.environ['DMATILE'] = './absent'\nprint(failure(dmatile.run, S))",
     "cannot run ./absent: No such file or directory. Put dmatile on the path, or set DMATILE"},
    {"handler = logging.Handler()\n"
     "handler.emit = lambda record: print('platform.middle.size' in record.getMessage())\n"
     "logging.getLogger('dmatile').addHandler(handler)\n"
     "dmatile.run(S, {'platform.middle.size': '1MiB'})",
     "True"},
    // The program and its workers inherit the variable, by which they are found afterwards.
    {"import signal, time\n"
     "os.environ['MARK'] = mark = os.getcwd()\n"
     "signal.signal(signal.SIGALRM, signal.default_int_handler)\n"
     "signal.alarm(1)\n"
     "def is_marked(process):\n"
     "  try: return b'MARK=' + mark.encode() in (process / 'environ').read_bytes()\n"
     "  except OSError: return False\n"
     "try: dmatile.sweep(S, {'kernel.loops.i': range(1, 10**8)}, jobs=2)\n"
     "except KeyboardInterrupt:\n"
     "  while any(map(is_marked, pathlib.Path('/proc').glob('[0-9]*'))): time.sleep(0.01)\n"
     "  print('stopped')",
     "stopped"},
};

START_TEST(a_program_prints_what_is_expected) {
  g_autoptr(Scratch) folder = scratch_new();
  g_autofree char *source = g_strconcat(PROLOGUE, PROGRAMS[_i][0], NULL);
  g_autofree char *package = g_canonicalize_filename("scripts/python", NULL);
  scratch_write(folder, "use.py", source);
  g_autofree char *output = program_output(folder, "PYTHONPATH='%s' /usr/bin/python3 -B use.py", package);
  ck_assert_str_eq(g_strchomp(output), PROGRAMS[_i][1]);
}
END_TEST

START_TEST(the_example_in_the_manual_runs) {
  g_autofree char *output = program_output(
      NULL, "sed -n '/^```python/,/^```$/{/```/!p}' docs/python.md | PYTHONPATH=scripts/python /usr/bin/python3 -B -");
  assert_contains(output, "131072");
}
END_TEST

Suite *python_suite(void) {
  Suite *suite = suite_create("python");
  TCase *cases = tcase_create("python");
  tcase_set_timeout(cases, 120);
  tcase_add_loop_test(cases, a_program_prints_what_is_expected, 0, G_N_ELEMENTS(PROGRAMS));
  tcase_add_test(cases, the_example_in_the_manual_runs);
  suite_add_tcase(suite, cases);
  return suite;
}
