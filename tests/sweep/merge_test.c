#include "sweep/fixture.h"

// 14 points, whose rows span lines.
#define SWEEP                                                                                                          \
  "sweep='s.yaml --points p.csv --vary platform.dma.setup=1..7';"                                                      \
  "shards() { for k in $(seq $1); do dmatile sweep $sweep --shard $k/$1 -o $k.csv; done; };"

static Scratch *points_folder(void) {
  Scratch *folder = fetch_folder();
  scratch_write(folder, "p.csv", "note,schedule.tile.i\n\"two\n\"\"lines\"\"\",8\nplain,64\n");
  return folder;
}

START_TEST(shards_merge_into_the_bytes_of_the_whole) {
  static const int COUNTS[] = {1, 3, 16};
  g_autoptr(Scratch) folder = points_folder();
  g_autofree char *command = g_strdup_printf(
      SWEEP "shards %d; dmatile sweep $sweep >whole.csv; dmatile merge $(ls -r [0-9]*.csv) | cmp - whole.csv;"
            "dmatile merge [0-9]*.csv -o out.csv; cmp out.csv whole.csv; dmatile sweep $sweep -o out.csv --resume 2>&1",
      COUNTS[_i]);
  assert_prints(folder, command, "dmatile: out.csv is already finished\n");
}
END_TEST

START_TEST(a_shard_takes_every_nth_point) {
  g_autoptr(Scratch) folder = fetch_folder();
  assert_prints(folder, "dmatile sweep s.yaml --vary platform.dma.setup=1..8 --shard 2/3 | cut -d, -f1",
                "platform.dma.setup\n2\n5\n8\n");
}
END_TEST

// Each is an awk program that saves shard 2 again. No cell of these shards holds a comma.
static const char *const RESAVED[] = {
    "BEGIN {printf \"\\357\\273\\277\"} {print $0 \"\\r\"}",
    "BEGIN {OFS = \"\\t\"} {$1 = $1} 1",
    "BEGIN {OFS = \";\"} NR > 1 {for (c = 1; c <= NF; c++) if ($c ~ /^[0-9.]+$/) sub(/[.]/, \",\", $c)} {$1 = $1} 1",
    "BEGIN {OFS = \" , \"} {$1 = $1} 1",
    "NR == 1 {$0 = toupper($0)} 1",
    "BEGIN {print \"Results of Tuesday\\n\"} {print $0 \"\\n,,,\"}",
    "BEGIN {OFS = \",\"} {print NR == 1 ? \"\" : NR, $0}",
    "BEGIN {OFS = \",\"} {first = $1; $1 = $4; $4 = first} 1",
    "BEGIN {OFS = \",\"} NR > 1 {$2 = sprintf(\"%.4f\", $2); $6 = sprintf(\"%.14E\", $6)} 1",
    // As R's write.csv does: row names, quoted text, and NA for what is missing.
    ("BEGIN {OFS = \",\"} {for (c = 1; c <= NF; c++) $c = $c == \"\" ? \"NA\" : $c ~ /^[a-z]/ ? \"\\\"\" $c \"\\\"\" : "
     "$c;"
     "print NR == 1 ? \"\" : NR - 1, $0}"),
};

START_TEST(a_shard_saved_again_gives_the_same_bytes) {
  g_autoptr(Scratch) folder = fetch_folder();
  scratch_write(folder, "p.csv", "note\n=A1\n3.2GHz\n");
  scratch_write(folder, "save.awk", RESAVED[_i]);
  assert_prints(folder,
                SWEEP "sweep='s.yaml --points p.csv --vary platform.dma.setup=1.125,2.5 --vary schedule.tile.i=8,16';"
                      "shards 3; merged() { for f in csv json text; do dmatile merge [1-3].csv --format $f; done; };"
                      "merged >clean; mv 2.csv was; awk -F, -f save.awk was >2.csv; merged | cmp - clean;"
                      "cmp -s was 2.csv || echo differs",
                "differs\n");
}
END_TEST

START_TEST(an_added_column_is_left_out_with_a_note) {
  g_autoptr(Scratch) folder = fetch_folder();
  assert_prints(folder,
                "dmatile sweep s.yaml -o 1.csv; cp 1.csv was; sed -i 's/$/,mine/' 1.csv;"
                "dmatile merge 1.csv 2>&1 >merged; cmp merged was",
                "dmatile: 1.csv: the columns that were added after its sweep are left out\n");
}
END_TEST

START_TEST(text_survives_being_saved_again) {
  g_autoptr(Scratch) folder = points_folder();
  assert_prints(folder,
                SWEEP "shards 2; sed -i 's/$/\\r/' 1.csv; dmatile merge [12].csv | cmp - <(dmatile sweep $sweep)", "");
  scratch_write(folder, "p.csv", "note\n\"1,5\"\n007\n8.0\n");
  assert_prints(folder,
                "dmatile sweep s.yaml --points p.csv -o 1.csv; cp 1.csv was;"
                "sed -i 's/,/;/g; s/1;5/1,5/; s/;0[.]/;0,/g' 1.csv; dmatile merge 1.csv | cmp - was",
                "");
}
END_TEST

// A spreadsheet drops the zero of `0.10`, and pandas adds one to the integers of a column that has a gap.
START_TEST(only_a_column_with_another_spelling_is_compared_as_text) {
  g_autoptr(Scratch) folder = fetch_folder();
  scratch_write(folder, "p.csv", "schedule.tile.i,mine\n8,true\n,false\n");
  assert_prints(folder,
                "dmatile sweep s.yaml --points p.csv --vary platform.dma.setup=0.5..1:0.5,0.10 -o 1.csv; cp 1.csv was;"
                "tr -d ' \\n' <1.csv.json | grep -o '\"text_columns\":[^]]*]';"
                "sed -i 's/^8,true/8.0,True/' 1.csv; grep -c True 1.csv; dmatile merge 1.csv | cmp - was",
                "\"text_columns\":[\"platform.dma.setup\"]\n3\n");
  assert_refused(folder, "sed -i 's/,0[.]10,/,0.1,/' 1.csv; dmatile merge 1.csv",
                 "the column 'platform.dma.setup' must keep its spelling");
}
END_TEST

// Version 1.0.0 wrote no `text_columns`.
START_TEST(a_record_need_not_list_text_columns) {
  g_autoptr(Scratch) folder = fetch_folder();
  assert_prints(folder,
                "for value in 0.1 0.10; do dmatile sweep s.yaml --vary platform.dma.setup=$value -o $value.csv;"
                "sed -i s/text_columns/other/ $value.csv.json; dmatile merge $value.csv | cmp - $value.csv; done;"
                "cp 0.1.csv was; sed -i 's/$/\\r/' 0.1.csv 0.10.csv; dmatile merge 0.1.csv | cmp - was",
                "");
  assert_refused(folder, "dmatile merge 0.10.csv", "'0.10' in the column 'platform.dma.setup' was read as '0.1'");
}
END_TEST

static const struct {
  const char *command, *cause;
} REFUSED[] = {
    {"dmatile merge 1.csv 3.csv", "missing: 2/3"},
    {"dmatile merge 1.csv 2.csv 3.csv p.csv", "p.csv.json"},
    {"dmatile merge 1.csv 2.csv 3.csv 2.csv", "2/3 is repeated"},
    {"dmatile merge 1.csv 2.csv 3.csv 4.csv", "no such file"},
    {"dmatile sweep $sweep --shard 2/3 -o 2.csv --set kernel.compute=1; dmatile merge [1-3].csv", "another sweep"},
    {"dmatile sweep $sweep --shard 2/4 -o 2.csv; dmatile merge [1-3].csv", "one of 4 shards"},
    {"sed -i '$d' 2.csv; dmatile merge [1-3].csv", "4 whole rows, but its sweep wrote 5"},
    {"sed -i '$p' 2.csv; dmatile merge [1-3].csv", "changed since"},
    {"cp 1.csv 2.csv; dmatile merge [1-3].csv", "changed since"},
    {"sed -i 's/$/\\r/; s/plain/plane/' 2.csv; dmatile merge [1-3].csv", "a cell has been edited"},
    {"sed -i 's/,/;/g; s/;ok;;/&1/' 2.csv; dmatile merge [1-3].csv", "a cell has been edited"},
    {"sed -i '1s/tiles/tyles/' 2.csv; dmatile merge [1-3].csv", "2.csv:1: there is no column 'tiles'"},
    {"mv 2.csv 2.csv.partial; dmatile merge 1.csv 2.csv 3.csv", "unfinished"},
    {"echo '[]' >2.csv.json; dmatile merge [1-3].csv", "not the record of a sweep"},
};

START_TEST(gaps_repeats_and_strangers_are_refused) {
  g_autoptr(Scratch) folder = points_folder();
  g_autofree char *command = g_strdup_printf(SWEEP "echo earlier >out; shards 3; %s -o out", REFUSED[_i].command);
  assert_refused(folder, command, REFUSED[_i].cause);
  assert_prints(folder, "cat out*", "earlier\n");
}
END_TEST

START_TEST(a_merge_ends_as_the_whole_sweep_would) {
  g_autoptr(Scratch) folder = points_folder();
  g_auto(Ran) ran =
      program_run(folder, SWEEP "sweep='s.yaml --vary platform.dma.setup=1,unknown --vary platform.dma.put.issue=1..3';"
                                "shards 2 2>/dev/null; dmatile merge 1.csv 2.csv");
  assert_fails(ran, 1, "3 of 6 points ended in `error`");
  assert_contains(ran.err, "platform.dma.put.issue had no effect");
  ck_assert_int_eq(csv_text_rows(ran.out), 6);
}
END_TEST

START_TEST(a_merge_has_other_formats_and_reports_failed_writes) {
  g_autoptr(Scratch) folder = points_folder();
  // Tiles of 8 with a setup of 7: 7 × 8 + 256.
  assert_prints(folder,
                SWEEP "shards 2; dmatile merge 1.csv 2.csv --format json | grep -c 'lines.*\"makespan_cycles\": 312,'",
                "1\n");
  g_auto(Ran) ran = program_run(folder, "dmatile merge 1.csv 2.csv >/dev/full");
  assert_fails(ran, 1, "No space");
}
END_TEST

Suite *merge_suite(void) {
  Suite *suite = suite_create("merge");
  TCase *cases = tcase_create("merge");
  tcase_add_loop_test(cases, shards_merge_into_the_bytes_of_the_whole, 0, 3);
  tcase_add_test(cases, a_shard_takes_every_nth_point);
  tcase_add_loop_test(cases, a_shard_saved_again_gives_the_same_bytes, 0, G_N_ELEMENTS(RESAVED));
  tcase_add_test(cases, an_added_column_is_left_out_with_a_note);
  tcase_add_test(cases, text_survives_being_saved_again);
  tcase_add_test(cases, only_a_column_with_another_spelling_is_compared_as_text);
  tcase_add_test(cases, a_record_need_not_list_text_columns);
  tcase_add_loop_test(cases, gaps_repeats_and_strangers_are_refused, 0, G_N_ELEMENTS(REFUSED));
  tcase_add_test(cases, a_merge_ends_as_the_whole_sweep_would);
  tcase_add_test(cases, a_merge_has_other_formats_and_reports_failed_writes);
  suite_add_tcase(suite, cases);
  return suite;
}
