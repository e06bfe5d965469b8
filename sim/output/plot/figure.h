// What the kinds of figure share.
#pragma once

#include "base/number.h"
#include "output/plot/frame.h"
#include "output/plot/script.h"

#define NO_ROW G_MAXUINT

typedef struct {
  const Frame *frame;
  const PlotRequest *request;
  Script *script;
  const Field *value;     // what is drawn
  const Field *predicted; // the model's figure for it, or NULL
  const Field *time;      // the simulated makespan or else the predicted one, by which a row is the best; or NULL
} Figure;

// The field's number in a row that has a result, and otherwise NaN. The field may be NULL.
double figure_number(const Figure *figure, const Field *field, guint row);

// Of two rows that fall in one place, the one to draw. `kept` may be NO_ROW.
guint figure_better_row(const Figure *figure, guint kept, guint row);

// The title that was asked for or else `title`, and under it a remark. Either may be empty.
void figure_caption(const Figure *figure, const char *title, const char *remark);

// The same for a figure that draws only the best row in each place. The remark, and a note to the user, name the swept
// fields that are not among those `shown`.
void figure_title(const Figure *figure, const char *title, const GPtrArray *shown);

static inline bool figure_is_in_seconds(const Figure *figure) {
  return g_str_has_suffix(figure->value->name, "_seconds");
}

// The column of measurements that has the value's unit.
static inline const char *figure_measured_column(const Figure *figure) {
  return figure_is_in_seconds(figure) ? "measured_seconds" : "measured_cycles";
}

// Only then is the least value an optimum.
static inline bool figure_is_of_time(const Figure *figure) { return figure->value == figure->time; }

// A title that names the best row, or an empty one for NO_ROW. The caller frees it.
char *figure_name_optimum(const Figure *figure, guint row);

bool figure_wants_log(const Figure *figure, Axes axis, bool by_default);

// One row for each of the field's texts, in order of number if the field is numeric.
GArray *figure_level_rows(const Figure *figure, const Field *field);

// Whether the rows are those of `tune --pareto`.
bool figure_has_tuned_front(const Figure *figure);

// The columns of the breakdown, up to a NULL.
extern const char *const BREAKDOWN_COLUMNS[];

bool figure_curve(const Figure *figure, const Field *x, GError **error);
bool figure_heatmap(const Figure *figure, const Field *x, const Field *y, GError **error);
bool figure_bars(const Figure *figure, bool broken_down, GError **error);
bool figure_measured(const Figure *figure, GError **error);
// Without a column for x, it takes the scratchpad that a row needs.
bool figure_pareto(const Figure *figure, const Field *x, GError **error);
bool figure_roofline(const Figure *figure, GError **error);
