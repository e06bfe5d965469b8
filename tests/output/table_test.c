#include "output/table.h"

#include "support/evaluate.h"
#include "support/program.h"

#include <stdlib.h>

static const char *const NAMES[] = {"name", "count", "size"};

// Rows of three cells. With `in_halves`, they are formatted apart, as a sweep's workers do.
static char *write_table(Format format, const Cell *cells, int rows, const json_t *extra, bool in_halves) {
  char *text;
  size_t length;
  FILE *stream = open_memstream(&text, &length);
  g_autoptr(Table) table = table_new(stream, format, NAMES, 3);
  g_autoptr(GString) buffer = g_string_new(NULL);
  for (int r = 0; r < rows; r++)
    if (in_halves)
      table_format_row(table, cells + 3 * r, extra, buffer);
    else
      table_add(table, cells + 3 * r, extra);
  table_add_formatted(table, buffer->str, buffer->len);
  table_end(table);
  fclose(stream);
  return text;
}

static const char *const TWO_ROWS[] = {
    [FORMAT_TEXT] = "name             count       size\n"
                    "日本  9007199254740993  -0.333333\n"
                    "a, b                           16\n",
    [FORMAT_CSV] = "name,count,size\n日本,9007199254740993,-0.333333333333\n\"a, b\",,16\n",
    [FORMAT_JSON] = "[\n{\"name\": \"日本\", \"count\": 9007199254740993, \"size\": -0.333333333333},\n"
                    "{\"name\": \"a, b\", \"count\": null, \"size\": 16}\n]\n",
};

START_TEST(writes_each_format) {
  const Cell cells[] = {cell_text("日本"), cell_count(9007199254740993), cell_number(-1.0 / 3), cell_text("a, b"),
                        cell_number(NAN),  cell_verbatim("16")};
  for (int in_halves = 0; in_halves < 2; in_halves++) {
    g_autofree char *text = write_table((Format)_i, cells, 2, NULL, in_halves);
    ck_assert_str_eq(text, TWO_ROWS[_i]);
  }
}
END_TEST

static const char *const NO_ROWS[] = {"name  count  size\n", "name,count,size\n", "[]\n"};

START_TEST(writes_no_rows) {
  g_autofree char *text = write_table((Format)_i, NULL, 0, NULL, false);
  ck_assert_str_eq(text, NO_ROWS[_i]);
}
END_TEST

static const char *const HOSTILE[][2] = {
    {"=1+1", "'=1+1"},
    {"@SUM(A1)", "'@SUM(A1)"},
    {"-2+3", "'-2+3"},
    {"+x", "'+x"},
    {"'=x", "''=x"},
    {"-1.5e-3", "-1.5e-3"},
    {"it's", "it's"},
    {"x;=1", "\"x;=1\""},
    {"say \"hi\"\nagain", "\"say \"\"hi\"\"\nagain\""},
    {"back\\slash", "back\\slash"},
    {"007", "007"},
    {"1.", "1."},
    {"1e999", "1e999"},
};

START_TEST(text_stays_text_and_reads_back) {
  const Cell cells[] = {cell_verbatim(HOSTILE[_i][0]), cell_count(1), cell_text(HOSTILE[_i][0])};
  g_autofree char *csv = write_table(FORMAT_CSV, cells, 1, NULL, false);
  g_autofree char *expected = g_strdup_printf("name,count,size\n%s,1,%s\n", HOSTILE[_i][1], HOSTILE[_i][1]);
  ck_assert_str_eq(csv, expected);
  assert_csv_cell(csv, 0, "name", HOSTILE[_i][0]);

  g_autofree char *text = write_table(FORMAT_JSON, cells, 1, NULL, false);
  json_t *json = json_loads(text, 0, NULL);
  ck_assert_pstr_eq(json_string_value(json_object_get(json_array_get(json, 0), "size")), HOSTILE[_i][0]);
  json_decref(json);
}
END_TEST

START_TEST(any_bytes_give_valid_output) {
  const Cell cells[] = {cell_text("a\033[2J\xFF\x01\nz"), cell_empty(), cell_empty()};
  for (Format format = FORMAT_TEXT; format <= FORMAT_JSON; format++) {
    g_autofree char *text = write_table(format, cells, 1, NULL, false);
    ck_assert(g_utf8_validate(text, -1, NULL));
    if (format == FORMAT_TEXT) assert_contains(text, "\na[2J\uFFFD z\n");
    if (format == FORMAT_JSON) assert_contains(text, "\"a\\u001B[2J\uFFFD\\u0001\\nz\"");
  }
}
END_TEST

START_TEST(json_carries_nested_members) {
  const Cell cells[] = {cell_empty(), cell_empty(), cell_count(1)};
  json_t *extra = json_pack("{s:[o, o]}", "more", json_real(0.1), table_json_text("\xFF"));
  g_autofree char *text = write_table(FORMAT_JSON, cells, 1, extra, false);
  json_decref(extra);
  assert_contains(text, "\"size\": 1, \"more\": [0.1, \"\uFFFD\"]}\n]");
}
END_TEST

START_TEST(long_text_streams_under_one_header) {
  enum { ROWS = 50000 };
  g_autofree Cell *cells = g_new0(Cell, 3 * ROWS);
  for (int r = 0; r < ROWS; r++) cells[3 * r + 1] = cell_count(r);
  g_autofree char *text = write_table(FORMAT_TEXT, cells, ROWS, NULL, false);
  ck_assert_uint_eq(strlen(text), strlen("name  count  size\n") + ROWS * strlen("      49999\n"));
  ck_assert(g_str_has_suffix(text, "      49999\n"));
}
END_TEST

Suite *table_suite(void) {
  Suite *suite = suite_create("table");
  TCase *tests = tcase_create("table");
  tcase_add_loop_test(tests, writes_each_format, 0, G_N_ELEMENTS(TWO_ROWS));
  tcase_add_loop_test(tests, writes_no_rows, 0, G_N_ELEMENTS(NO_ROWS));
  tcase_add_loop_test(tests, text_stays_text_and_reads_back, 0, G_N_ELEMENTS(HOSTILE));
  tcase_add_test(tests, any_bytes_give_valid_output);
  tcase_add_test(tests, json_carries_nested_members);
  tcase_add_test(tests, long_text_streams_under_one_header);
  suite_add_tcase(suite, tests);
  return suite;
}
