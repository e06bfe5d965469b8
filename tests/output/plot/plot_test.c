#include "output/plot/plot.h"
#include "support/evaluate.h"
#include "support/program.h"
#include "support/scratch.h"

#define CURVE                                                                                                          \
  "schedule.tile.i,status,makespan_cycles,predicted_cycles\n1,ok,30,31\n2,ok,20,21\n3,ok,25,26\n4,infeasible,,\n"

// Row c is slower than b for more energy, e ties with b in time, and f and g have no result.
#define DESIGNS                                                                                                        \
  "design,schedule.cores,status,makespan_cycles,energy_joules\n"                                                       \
  "a,1,ok,40,1\nb,2,ok,20,3\nc,1,ok,30,4\nd,2,ok,10,8\ne,1,ok,20,5\nf,4,infeasible,,\ng,4,error,,\n"
#define FRONT "--kind pareto -x makespan_cycles -y energy_joules"

static const struct {
  const char *csv, *options, *in_script;
} FIGURES[] = {
    {CURVE, "", "fastest: tile.i = 2 (20 cycles)"},
    {CURVE, "", "set object rectangle from 3.5,"},
    {CURVE, "", "<< END\n1 31\n2 21\n3 26\n"},
    {CURVE, "--where schedule.tile.i=3 -x schedule.tile.i", "<< END\n3 25\nEND"},
    {"kernel.params.n,kernel.params.N,makespan_cycles\n1,5,30\n1,6,20\n1,7,25\n", "-x kernel.params.N",
     "<< END\n5 30\n6 20\n7 25\n"},
    {"kernel.params.op_cycles,makespan_cycles\n1,30\n2,20\n3,25\n", "", "<< END\n1 30\n2 20\n3 25\n"},
    {"platform.bus.per_byte,schedule.cores,makespan_cycles\n4,1,30\n4B/cycle,2,20\n4,3,25\n",
     "--where platform.bus.per_byte=4 -x schedule.cores", "<< END\n1 30\n3 25\n"},
    {CURVE, "--title '-o3 build'", "-o3 build"},
    {CURVE, "--kind bars", "set label 'infeasible' at graph 0.01, first 3"},
    {"platform.scratchpad.size,status,makespan_cycles,predicted_cycles\n1KiB,ok,,9\n2KiB,ok,,8\n4KiB,ok,,7\n", "",
     "1024 9\n2048 8\n4096 7\n"},
    {"schedule.tile.i,schedule.tile.j,status,makespan_cycles\n1,1,ok,9\n1,2,ok,7\n2,1,ok,8\n2,2,infeasible,\n", "",
     "<< END\n0 0 9\n1 0 7\n0 1 8\nEND"},
    // The two infeasible cells of the second line are one box.
    {"schedule.tile.i,schedule.tile.j,status,makespan_cycles\n1,1,ok,9\n1,2,ok,7\n2,1,infeasible,\n2,2,infeasible,\n",
     "", "<< END\n0 1 1\nEND"},
    {"SCHEDULE.TILE.I,STATUS,MAKESPAN_CYCLES\n1,OK,9\n2,OK,7\n3,OK,8\n", "", "fastest: tile.i = 2"},
    {"schedule.cores,measured_cycles,makespan_cycles\n8,10,11\n2,40,41\n", "", "pointtype 7 title \"cores = 2\""},
    {"map,gain\n107,2\n205,3\n508,1\n", "-y gain", "set ytics add (\"205\" 1)"},
    {"makespan_cycles,tiles,status,schedule.cores\n9,5,ok,1\n7,6,ok,2\n8,7,ok,3\n", "",
     "fastest: cores = 2 (7 cycles)"},
    // (10% + 30%) / 2
    {"measured_cycles,status,makespan_cycles\n100,ok,110\n200,ok,140\n", "", "mean error 20% over 2 rows"},
    {"scenario,status,makespan_cycles,compute_cycles,get_wait_cycles\na,ok,5,3,2\nb,ok,9,8,1\n", "", "0 3 5\n1 8 9\n"},
    // 100 iterations over 400 bytes and 50 cycles. The roofs meet at 4 / 16 iterations a byte.
    {"status,makespan_cycles,iterations,read_bytes,written_bytes,peak_iterations_per_cycle,peak_bytes_per_cycle\n"
     "ok,50,100,400,200,4,16\n",
     "--kind roofline", "<< END\n0.25 2\nEND"},
    {DESIGNS, FRONT, "$layer1 << END\n10 8\n20 3\n40 1\nEND"},
    {DESIGNS, FRONT, "set label \"b\" at 20,3"},
    {DESIGNS, FRONT, "2 of 7 rows have no result"},
    {DESIGNS, FRONT, "title \"cores = 4 (no result)\""},
    {DESIGNS, FRONT " --series schedule.cores", "$layer1 << END\n20 5\n30 4\n40 1\nEND"},
    {DESIGNS, FRONT " --maximise xy", "$layer1 << END\n40 1\n30 4\n20 5\n10 8\nEND"},
    {DESIGNS, FRONT " --maximise y", "$layer1 << END\n10 8\nEND"},
    {"platform.scratchpad.size,makespan_cycles\n128KiB,5\n2KiB,9\n16KiB,9\n",
     "--kind pareto -x platform.scratchpad.size", "$layer1 << END\n2048 9\n131072 5\nEND"},
    {"candidate,schedule.tile.i,status,makespan_cycles,scratchpad_bytes\n"
     "best,8,ok,10,64\nlargest_fit,32,ok,12,256\npareto,2,ok,30,16\npareto,8,ok,10,64\n",
     "", "$layer1 << END\n16 30\n64 10\nEND"},

};

START_TEST(each_kind_is_chosen_and_drawn) {
  g_autoptr(Scratch) folder = scratch_new();
  scratch_write(folder, "r.csv", FIGURES[_i].csv);
  g_autofree char *script = program_output(folder, "dmatile plot r.csv %s -o f.gp && cat f.gp", FIGURES[_i].options);
  assert_contains(script, FIGURES[_i].in_script);
  g_autofree char *picture = program_output(folder, "dmatile plot r.csv %s -o -", FIGURES[_i].options);
  assert_contains(picture, "</svg>");
}
END_TEST

// Eight cores at 10 cycles an iteration, on a bus that takes 0.22 cycles a byte.
START_TEST(results_hold_the_roofline) {
  g_autofree char *csv = program_output(NULL, "dmatile run scenarios/thesis/granularity.yaml --format csv");
  assert_close(csv_text_number(csv, 0, "iterations"), 65536);
  assert_close(csv_text_number(csv, 0, "peak_iterations_per_cycle"), 0.8);
  assert_close(csv_text_number(csv, 0, "peak_bytes_per_cycle"), 1 / 0.22);
}
END_TEST

// Four tiles of 100 + 64 cycles at 1 GHz take 656 ns, which is 18% less than 800 ns.
START_TEST(a_validation_in_seconds_is_drawn_against_its_measurements) {
  g_autoptr(Scratch) folder = scratch_new();
  scratch_write(
      folder, "s.yaml",
      "platform: {cores: 1, clock: 1GHz, scratchpad: {size: 4096}, dma: {setup: 100}, bus: {per_byte: 0.25}}\n"
      "kernel: {preset: fetch, loops: {i: 256}, compute: 0}\n");
  scratch_write(folder, "m.csv", "schedule.tile.i,measured_seconds\n64,800e-9\n");
  g_autofree char *picture = program_output(folder, "dmatile validate m.csv s.yaml --format csv | dmatile plot - -o -");
  assert_contains(picture, "mean error 18% over 1 rows");
}
END_TEST

START_TEST(the_name_chooses_the_format) {
  g_autoptr(Scratch) folder = scratch_new();
  scratch_write(folder, "r.csv", CURVE);
  g_autofree char *marks = program_output(folder, "dmatile plot r.csv -o f.PNG && dmatile plot r.csv -o f.pdf && "
                                                  "head -c4 f.PNG | tail -c3 && head -c4 f.pdf");
  ck_assert_str_eq(marks, "PNG%PDF");
}
END_TEST

START_TEST(users_text_stays_text) {
  g_autoptr(Scratch) folder = scratch_new();
  scratch_write(folder, "`touch a`.csv",
                "scenario,status,makespan_cycles\n\"`touch b` \"\" ' \\ 5%d\",ok,1\n<script>&x_{1}\xEF\xBF\xBF,ok,2\n");
  g_autofree char *picture = program_output(folder, "dmatile plot *.csv --title '`touch c`' -o '|touch d.svg' && "
                                                    "test ! -e a -a ! -e b -a ! -e c -a ! -e d.svg && cat ./*.svg");
  assert_contains(picture, "`touch b` \" ' \\ 5%d");
  assert_contains(picture, "`touch c`");
  assert_contains(picture, "&amp;x_{1}<");
  ck_assert_ptr_null(strstr(picture, "<script"));
}
END_TEST

static const char *const TEXTS[] = {"tile 16*16",    "p<4",        "&#x41; &#xZ", "a]]>b",
                                    "&amp; <b>",     "5\"0'1#2!3", "\\101 \\n\\", "\\U+221E é7",
                                    "100% %d %%5 %", "a^2_{i}~@",  "Size in MB"};

static void count_text(G_GNUC_UNUSED GMarkupParseContext *context, const char *text, gsize length, void *counts,
                       G_GNUC_UNUSED GError **error) {
  char *key = g_strndup(text, length);
  g_hash_table_replace(counts, key, GINT_TO_POINTER(GPOINTER_TO_INT(g_hash_table_lookup(counts, key)) + 1));
}

// The text is the title, the label of the x axis, one of its ticks, and a series or a tick of the y axis.
START_TEST(any_text_is_drawn_as_written) {
  const char *text = TEXTS[_i / 2];
  g_autoptr(Scratch) folder = scratch_new();
  g_autoptr(GString) cell = g_string_new(text);
  g_string_replace(cell, "\"", "\"\"", 0);
  g_autofree char *csv =
      g_strdup_printf("\"%1$s\",s,makespan_cycles\n\"%1$s\",\"%1$s\",1\nb,\"%1$s\",2\nb,c,3\n", cell->str);
  scratch_write(folder, "r.csv", csv);
  scratch_write(folder, "text", text);
  g_autofree char *picture = program_output(folder, "t=$(<text); dmatile plot r.csv -x \"$t\" --title \"$t\" -o - %s",
                                            _i % 2 ? "--kind curve --series s" : "--kind heatmap -y s");
  g_autoptr(GHashTable) counts = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
  static const GMarkupParser PARSER = {.text = count_text};
  g_autoptr(GMarkupParseContext) context = g_markup_parse_context_new(&PARSER, 0, counts, NULL);
  ck_assert(g_markup_parse_context_parse(context, picture, -1, NULL));
  ck_assert_ptr_null(strstr(picture, "a]]>")); // which XML forbids, and GLib lets pass
  ck_assert_int_eq(GPOINTER_TO_INT(g_hash_table_lookup(counts, text)), 4);
}
END_TEST

// `*` is 052 in octal, `1` is 061 and `6` is 066. Only an SVG has references.
START_TEST(other_formats_get_the_text_itself) {
  g_autoptr(Scratch) folder = scratch_new();
  scratch_write(folder, "r.csv", CURVE);
  g_autofree char *path = scratch_path(folder, "r.csv");
  const char *const none[] = {NULL};
  const PlotRequest request = {
      .picture = _i ? PICTURE_PNG : PICTURE_PDF, .title = "16*16 &#x", .series = none, .filters = none};
  g_autofree char *script = plot_script(path, &request, NULL);
  assert_contains(script, "set title \"16\\052\\061\\066 \\046\\043x\"");
}
END_TEST

// Of 49 bytes, `5% ` and the dots leave 43, which hold 21 letters of two bytes.
START_TEST(a_long_tick_is_cut_between_characters) {
  g_autoptr(Scratch) folder = scratch_new();
  scratch_write(folder, "r.csv", "name,makespan_cycles\n5% éééééééééééééééééééééééééééééé,1\nb,2\n");
  g_autofree char *picture = program_output(folder, "dmatile plot r.csv --kind curve -x name -o -");
  assert_contains(picture, ">5% ééééééééééééééééééééé...<");
}
END_TEST

START_TEST(series_that_do_not_fit_are_named) {
  g_autoptr(Scratch) folder = scratch_new();
  g_autoptr(GString) csv = g_string_new("schedule.cores,schedule.tile.i,makespan_cycles\n");
  for (int row = 0; row < 13 * 3; row++) g_string_append_printf(csv, "%d,%d,%d\n", 1 + row / 3, 1 + row % 3, 100 - row);
  scratch_write(folder, "r.csv", csv->str);
  g_autofree char *both = program_output(folder, "dmatile plot r.csv -x schedule.tile.i --title mine -o - 2>&1");
  assert_contains(both, "dmatile: not every row is drawn: each point is at the fastest schedule.cores");
  assert_contains(both, ">at the fastest schedule.cores<");
}
END_TEST

// A paper's column is about 3.5 inches, or 252 points, wide.
START_TEST(text_has_eight_points_at_the_width_of_a_column) {
  g_autoptr(Scratch) folder = scratch_new();
  scratch_write(folder, "r.csv", DESIGNS);
  g_autofree char *sizes = program_output(
      folder, "dmatile plot r.csv " FRONT " -o f.svg && sed -En 's/.*viewBox=\"0 0 ([0-9]+).*/\\1/p' f.svg && "
              "grep -o 'font-size=\"[0-9.]*' f.svg | cut -d'\"' -f2 | sort -n | head -1");
  char *rest = NULL;
  const double width = g_ascii_strtod(sizes, &rest);
  ck_assert_double_gt(width, 0);
  ck_assert_double_ge(g_ascii_strtod(rest, NULL) * 252 / width, 8);
}
END_TEST

static const char *const REFUSALS[][2] = {
    {"r.csv -o r.txt", "must end in .svg"},
    {"r.csv -y nothing -o -", "nothing"},
    {"r.csv --where schedule.tile.i=9 -o -", "no row matches"},
    {"r.csv --where schedule.tile.i=4 -o -", "no row has a result"},
    {"r.csv --kind pareto -o -", "a Pareto front needs two columns"},
    {"r.csv --kind pareto -x status -o -", "needs numbers of one unit in status"},
    {"r.csv --maximise x -o -", "only with --kind pareto"},
    {"<(cat r.csv; echo Total,,75,78) -o -", ":6: this is a row of totals"},
    {"r.csv --kind heatmap -o -", "two columns that vary"},
    {"<(sed s/2,ok/2,ok./ r.csv) -o -", ":3: status: 'ok.' is not one of"},
};

START_TEST(a_refusal_names_its_cause) {
  g_autoptr(Scratch) folder = scratch_new();
  scratch_write(folder, "r.csv", CURVE);
  g_auto(Ran) ran = program_run(folder, "dmatile plot %s", REFUSALS[_i][0]);
  assert_fails(ran, 2, REFUSALS[_i][1]);
}
END_TEST

Suite *plot_suite(void) {
  Suite *suite = suite_create("plot");
  TCase *cases = tcase_create("plot");
  tcase_set_timeout(cases, 60);
  tcase_add_loop_test(cases, each_kind_is_chosen_and_drawn, 0, G_N_ELEMENTS(FIGURES));
  tcase_add_test(cases, results_hold_the_roofline);
  tcase_add_test(cases, a_validation_in_seconds_is_drawn_against_its_measurements);
  tcase_add_test(cases, the_name_chooses_the_format);
  tcase_add_test(cases, users_text_stays_text);
  tcase_add_loop_test(cases, any_text_is_drawn_as_written, 0, 2 * G_N_ELEMENTS(TEXTS));
  tcase_add_loop_test(cases, other_formats_get_the_text_itself, 0, 2);
  tcase_add_test(cases, a_long_tick_is_cut_between_characters);
  tcase_add_test(cases, series_that_do_not_fit_are_named);
  tcase_add_test(cases, text_has_eight_points_at_the_width_of_a_column);
  tcase_add_loop_test(cases, a_refusal_names_its_cause, 0, G_N_ELEMENTS(REFUSALS));
  suite_add_tcase(suite, cases);
  return suite;
}
