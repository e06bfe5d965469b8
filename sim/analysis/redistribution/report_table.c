#include "analysis/redistribution/report_table.h"

#include "output/terminal.h"

static int count_names(const char *const names[], int most) {
  int count = 0;
  while (count < most && names[count]) count++;
  return count;
}

static void print_section(const ReportSection *section) {
  const int columns = count_names(section->columns, REPORT_COLUMNS);
  const char *names[1 + REPORT_COLUMNS] = {"encoding"};
  for (int column = 0; column < columns; column++) names[1 + column] = section->columns[column];
  terminal_print(stdout, STYLE_BOLD, "%s", section->title);
  putchar('\n');
  g_autoptr(Table) table = table_new(stdout, FORMAT_TEXT, names, 1 + columns);
  for (int row = 0; row < RELATION_ENCODINGS + count_names(section->baselines, REPORT_BASELINES); row++) {
    Cell cells[1 + REPORT_COLUMNS] = {cell_text(
        row < RELATION_ENCODINGS ? relation_encoding_name(row) : section->baselines[row - RELATION_ENCODINGS])};
    for (int column = 0; column < columns; column++) cells[1 + column] = section->cells[row][column];
    table_add(table, cells, NULL);
  }
  table_end(table);
}

static void join_section(const ReportSection *section, RelationEncoding encoding, GPtrArray *names, GArray *cells) {
  for (int column = 0; column < count_names(section->columns, REPORT_COLUMNS); column++) {
    g_ptr_array_add(names, g_strdup(section->columns[column]));
    g_array_append_val(cells, section->cells[encoding][column]);
  }
  for (int baseline = 0; baseline < count_names(section->baselines, REPORT_BASELINES); baseline++) {
    for (int column = 0; column < section->shared_columns; column++) {
      g_ptr_array_add(names, g_strjoin("_", section->baselines[baseline], section->columns[column], NULL));
      g_array_append_val(cells, section->cells[RELATION_ENCODINGS + baseline][column]);
    }
  }
}

static void print_joined(const ReportSection sections[], int count, Format format) {
  g_autoptr(Table) table = NULL;
  for (int encoding = 0; encoding < RELATION_ENCODINGS; encoding++) {
    g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GArray) cells = g_array_new(FALSE, FALSE, sizeof(Cell));
    const Cell label = cell_text(relation_encoding_name(encoding));
    g_ptr_array_add(names, g_strdup("encoding"));
    g_array_append_val(cells, label);
    for (int i = 0; i < count; i++) join_section(&sections[i], encoding, names, cells);
    if (!table) table = table_new(stdout, format, (const char *const *)names->pdata, (int)names->len);
    table_add(table, (const Cell *)cells->data, NULL);
  }
  table_end(table);
}

void report_table_print(const ReportSection sections[], int count, Format format) {
  if (format != FORMAT_TEXT) print_joined(sections, count, format);
  for (int i = 0; format == FORMAT_TEXT && i < count; i++) {
    if (i > 0) putchar('\n');
    print_section(&sections[i]);
  }
}
