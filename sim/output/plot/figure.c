#include "output/plot/figure.h"

#include "output/terminal.h"

double figure_number(const Figure *figure, const Field *field, guint row) {
  return field != NULL && frame_status(figure->frame, row) == ROW_OK ? field_number(field, row) : NAN;
}

guint figure_better_row(const Figure *figure, guint kept, guint row) {
  if (kept == NO_ROW) return row;
  const RowStatus old = frame_status(figure->frame, kept), new = frame_status(figure->frame, row);
  if (old != new) return new < old ? row : kept;
  const Field *measure = figure->time != NULL ? figure->time : figure->value;
  return field_number(measure, row) < field_number(measure, kept) || isnan(field_number(measure, kept)) ? row : kept;
}

void figure_caption(const Figure *figure, const char *title, const char *remark) {
  if (figure->request->title != NULL) title = figure->request->title;
  const char *const parts[] = {*title != '\0' ? title : remark, *title != '\0' ? remark : ""};
  script_line(figure->script, *parts[1] == '\0' ? "set title %w" : "set title %w . \"\\n\" . %w", PICTURE_CHARACTERS,
              parts[0], PICTURE_CHARACTERS, parts[1]);
  for (size_t p = 0; p < G_N_ELEMENTS(parts) && *parts[p] != '\0'; p++)
    figure->script->lines += script_wrapped_lines(parts[p], PICTURE_CHARACTERS);
}

void figure_title(const Figure *figure, const char *title, const GPtrArray *shown) {
  g_autoptr(GString) hidden = g_string_new(NULL);
  for (guint f = 0; f < figure->frame->swept->len; f++) {
    const Field *field = figure->frame->swept->pdata[f];
    if (!g_ptr_array_find((GPtrArray *)shown, field, NULL))
      g_string_append_printf(hidden, "%s%s", hidden->len > 0 ? ", " : "", field->heading);
  }
  if (hidden->len > 0) {
    g_string_prepend(hidden, figure->time != NULL ? "at the fastest " : "the least over ");
    terminal_note("not every row is drawn: each point is %s; choose others with --series or --where", hidden->str);
  }
  figure_caption(figure, title, hidden->str);
}

char *figure_name_optimum(const Figure *figure, guint row) {
  if (row == NO_ROW) return g_strdup("");
  g_autofree char *point = frame_describe(figure->frame->swept, row);
  const bool in_seconds = figure_is_in_seconds(figure);
  const double time = field_number(figure->value, row);
  return g_strdup_printf("fastest: %s (%s%s)", point, (in_seconds ? number_seconds : number_brief)(time).text,
                         in_seconds ? "" : " cycles");
}

bool figure_has_tuned_front(const Figure *figure) {
  const Field *candidate = frame_find(figure->frame, "candidate");
  return candidate != NULL && candidate->texts != NULL &&
         g_ptr_array_find_with_equal_func(candidate->texts, "pareto", g_str_equal, NULL);
}

bool figure_wants_log(const Figure *figure, Axes axis, bool by_default) {
  return figure->request->log == AXES_ANY ? by_default : (figure->request->log & axis) != 0;
}

static int compare_rows(const void *first, const void *second, void *field) {
  const double a = field_number(field, *(const guint *)first), b = field_number(field, *(const guint *)second);
  return isnan(a) || isnan(b) ? !isnan(b) - !isnan(a) : (a > b) - (a < b);
}

GArray *figure_level_rows(const Figure *figure, const Field *field) {
  GArray *rows = g_array_new(FALSE, FALSE, sizeof(guint));
  for (guint row = 0; row < figure->frame->rows; row++)
    if (field_level(field, row) == rows->len) g_array_append_val(rows, row);
  if (field->numeric) g_array_sort_with_data(rows, compare_rows, (Field *)field);
  return rows;
}
