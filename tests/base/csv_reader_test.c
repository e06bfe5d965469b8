#include "base/csv_reader.h"

#include "support/evaluate.h"
#include "support/program.h"
#include "support/scratch.h"

#include <unistd.h>

static CsvReader *open_text(const char *text, CsvReaderFlags flags, GError **error) {
  g_autoptr(Scratch) folder = scratch_new();
  scratch_write(folder, "in.csv", text);
  g_autofree char *path = scratch_path(folder, "in.csv");
  return csv_reader_open(path, flags, error);
}

static void append_row(GString *all, const CsvRow *row, int count) {
  for (int c = 0; c < count; c++) g_string_append_printf(all, "%s%c", row->cells[c], c + 1 < count ? '|' : '/');
}

// The file as "a|b/1|2/", or the error from the file's name on.
static char *read_all(const char *text, CsvReaderFlags flags) {
  g_autoptr(GError) error = NULL;
  g_autoptr(CsvReader) reader = open_text(text, flags, &error);
  g_autoptr(GString) all = g_string_new(NULL);
  if (reader != NULL) {
    const CsvRow *header = csv_reader_header(reader);
    append_row(all, header, header->count);
    for (CsvRow row; csv_reader_next(reader, &row, &error);) append_row(all, &row, MAX(header->count, row.filled));
  }
  return g_strdup(error != NULL ? strstr(error->message, "in.csv") : all->str);
}

static const char *const SAVED_FORMS[] = {
    "name,cost\nx,0.5\ny z,12\n",
    "name,cost\nx,0.5\ny z,12",
    "\xEF\xBB\xBF\"name\",\"cost\"\r\n\"x\",0.5\r\n\"y z\",12\r\n",
    "name,cost\rx,0.5\ry z,12\r",
    "name\tcost\nx\t0.5\ny z\t12\n",
    "name\tcost\nx\t0,5\ny z\t12\n",
    "name;cost\nx;0,5\ny z;12\n",
    "name;cost\nx;0.5\ny z;12\n",
    "sep=;\r\nname;cost\r\nx;0,5\r\ny z;12\r\n",
    "\xEF\xBB\xBFsep=|\nname|cost\nx|0.5\ny z|12\n",
    " name ,\tcost\t\n x\u00A0,\u00A00.5\n y z , 12 \n",
    "\n\nname,cost\n\nx,0.5\n,\n \n\ny z,12\n,,,\n",
    "name,cost,\nx,0.5,\ny z,12,,\n",
    "name,cost,\nx,0.5\ny z,12\n",
    "Costs\nname,cost\nx,0.5\ny z,12\n",
    "Costs of 2024,\nOn a 12\" wafer,\n,\nname,cost\nx,0.5\ny z,12\n",
    "Costs as measured, in March\n\nname,cost\nx,0.5\ny z,12\n",
    "Costs, as measured, in March\nname;cost\nx;0,5\ny z;12\n",
    "Costs; as measured\nname,cost\nx,0.5\ny z,12\n",
};

START_TEST(reads_a_file_as_people_save_it) {
  g_autofree char *all = read_all(SAVED_FORMS[_i], 0);
  ck_assert_str_eq(all, "name|cost/x|0.5/y z|12/");
}
END_TEST

static const struct {
  const char *text, *read;
} CASES[] = {
    {"a\n1\n2\n", "a/1/2/"},
    {"Some sizes\na\n1\n", "a/1/"},
    {"a\nauto\n\n2\n", "a/auto/2/"},
    {"my name,b\nx,auto\ny,2\n", "my name|b/x|auto/y|2/"},
    {"a,b\n", "a|b/"},
    {",a\n0,1\n", "|a/0|1/"},
    {"a,b\n\"1,\"\"2\"\"\n3\",x;y;z\n", "a|b/1,\"2\"\n3|x;y;z/"},
    {"a,b\n'=1+1,'quoted\n", "a|b/=1+1|'quoted/"},
    {"a;b\n25,6GB/s;1,2,3\n", "a|b/25.6GB/s|1,2,3/"},
    {"a;b\n1,024;3\n", "a|b/1.024|3/"},
    {"a;b\n1.024;0.5\n", "a|b/1.024|0.5/"},
    {"a\tb\n1,024\t0,5\n", "a|b/1.024|0.5/"},
    {"a;b\n1.024;1\n2;0,5\n", "in.csv:2: a: '1.024' is ambiguous"},
    {"a;b\n1,024;0.5\n", "in.csv:2: a: '1,024' is ambiguous"},
    {"a\tb\n1\t1,024\n", "in.csv:2: b: '1,024' is ambiguous"},
    {"a,b\r\n\r\n\"1\r\n1\",2\r\n1,0,5\r\n", "in.csv:5: this row has 3 cells, but the header on line 1 has 2"},
    {"Title\r\na,b\r\n1,2\r\n1\r\n", "in.csv:4: this row has 1 cell, but the header on line 2 has 2"},
    {"a,b\n1,\"2\n3,4\n", "in.csv:2: a quote that opens in this row is never closed"},
    {"a,b\n1,2\"\n", "in.csv:2: has a stray quote"},
    {"a,b\n1,caf\xE9\n", "in.csv:2: is not UTF-8"},
    {"\xFF\xFE", "in.csv: is UTF-16"},
    {"PK\x03\x04", "in.csv: is a workbook"},
    {"a,b,a\n", "in.csv:1: the header has the column 'a' twice"},
    {"\n ,\n", "in.csv: is empty"},
};

START_TEST(reads_or_names_the_cause) {
  g_autofree char *all = read_all(CASES[_i].text, 0);
  ck_assert_msg(g_str_has_prefix(all, CASES[_i].read), "expected %s but got %s", CASES[_i].read, all);
}
END_TEST

START_TEST(ragged_rows_on_request) {
  g_autofree char *all = read_all("a,b,b\nsection\nx,1,2,3\n", CSV_READER_RAGGED);
  ck_assert_str_eq(all, "a|b|b/section||/x|1|2|3/");
}
END_TEST

START_TEST(streams_a_long_file) {
  g_autoptr(GString) text = g_string_new("Title\r\nIndex,Note\r\n");
  for (int i = 0; i < 30000; i++) g_string_append_printf(text, "%d,\"two\r\nlines\"\r\n", i);
  g_autoptr(CsvReader) reader = open_text(text->str, 0, NULL);
  ck_assert_int_eq(csv_reader_find(reader, "index"), 0);
  int64_t count = 0, index;
  for (CsvRow row; csv_reader_next(reader, &row, NULL); count++)
    if (!csv_reader_integer(reader, &row, 0, &index, NULL) || index != count || row.line != 3 + 2 * count)
      ck_abort_msg("row %d", (int)count);
  ck_assert_int_eq(count, 30000);
}
END_TEST

START_TEST(reads_a_pipe) {
  int ends[2];
  ck_assert(pipe(ends) == 0 && write(ends[1], "a\n7\n", 4) == 4 && close(ends[1]) == 0);
  g_autofree char *path = g_strdup_printf("/dev/fd/%d", ends[0]);
  g_autoptr(CsvReader) reader = csv_reader_open(path, 0, NULL);
  CsvRow row;
  ck_assert(csv_reader_next(reader, &row, NULL));
  ck_assert_str_eq(row.cells[0], "7");
  g_autoptr(GError) error = NULL;
  ck_assert_ptr_null(csv_reader_open("/dev/zero", 0, &error));
  assert_contains(error->message, "not text");
}
END_TEST

static const char *const PAST_LIMITS[][2] = {
    {"tr '\\0' a </dev/zero", "over the limit of 16 MiB"},
    {"seq -s, -f c%g 16385", "the header has 16385 columns"},
};

START_TEST(a_pipe_past_a_limit_is_refused) {
  g_auto(Ran) ran = program_run(NULL, "ulimit -f 100000; %s | dmatile plot - -o -", PAST_LIMITS[_i][0]);
  assert_fails(ran, 2, PAST_LIMITS[_i][1]);
}
END_TEST

START_TEST(parses_numbers) {
  g_autoptr(CsvReader) reader = open_text("a,b,c,d,e,f,g\n0512,1e6,1.5,\"1,024\",nan,,1e999\n", 0, NULL);
  CsvRow row;
  ck_assert(csv_reader_next(reader, &row, NULL));
  int64_t integer = 0;
  ck_assert(csv_reader_integer(reader, &row, 0, &integer, NULL) && integer == 512);
  ck_assert(csv_reader_integer(reader, &row, 1, &integer, NULL) && integer == 1000000);
  for (int column = 2; column < row.count; column++) {
    g_autoptr(GError) error = NULL;
    ck_assert(!csv_reader_integer(reader, &row, column, &integer, &error));
    g_autofree char *place = g_strdup_printf("in.csv:2: %c: ", 'a' + column);
    assert_contains(error->message, place);
  }
}
END_TEST

Suite *csv_reader_suite(void) {
  Suite *suite = suite_create("csv_reader");
  TCase *tests = tcase_create("csv_reader");
  tcase_add_loop_test(tests, reads_a_file_as_people_save_it, 0, G_N_ELEMENTS(SAVED_FORMS));
  tcase_add_loop_test(tests, reads_or_names_the_cause, 0, G_N_ELEMENTS(CASES));
  tcase_add_test(tests, ragged_rows_on_request);
  tcase_add_test(tests, streams_a_long_file);
  tcase_add_test(tests, reads_a_pipe);
  tcase_add_loop_test(tests, a_pipe_past_a_limit_is_refused, 0, G_N_ELEMENTS(PAST_LIMITS));
  tcase_add_test(tests, parses_numbers);
  suite_add_tcase(suite, tests);
  return suite;
}
