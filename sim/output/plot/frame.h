// The columns of a results file that a figure needs, in memory.
#pragma once

#include "base/error.h"
#include "settings/quantity.h"

typedef struct {
  char *name;      // to recognise it by: in lower case, except for a key
  char *heading;   // to draw: the name, or for a column of the user's own, its header as written
  GArray *numbers; // a double for each row; NaN where the cell is empty or no number
  bool has_number;
  // Only a column that describes the points keeps its text, as distinct values in order of first appearance.
  GPtrArray *texts; // or NULL
  GArray *levels;   // for each row, its text's place there
  bool numeric;     // every cell is empty or a number, and they have one unit
  Unit unit;
} Field;

typedef enum { ROW_OK, ROW_INFEASIBLE, ROW_ERROR } RowStatus;

typedef struct {
  char *path;
  guint rows;
  GPtrArray *fields;
  GByteArray *statuses;
  GPtrArray *swept; // the fields that tell the rows apart, without those that follow from others
} Frame;

// Lists end with NULL.
typedef struct {
  const char *const *labels;  // columns that must exist, and keep their text as those in front of `status` do
  const char *const *figures; // further columns, if the file has them
  const char *required;       // one more of those, which it must have; or NULL
  const char *const *filters; // each COLUMN=VALUE
} FrameRequest;

// Fails if no row is left.
Frame *frame_load(const char *path, const FrameRequest *request, GError **error);
void frame_free(Frame *frame);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Frame, frame_free)

// In any letter case. NULL if the name is NULL or was not loaded.
const Field *frame_find(const Frame *frame, const char *name);

// The same, but also NULL if the column has no number in it.
const Field *frame_figure(const Frame *frame, const char *name);

// Numbers from 0 the combinations of the fields' texts, as they first appear. Returns one for each row, and the count.
guint *frame_group(const Frame *frame, const GPtrArray *fields, guint *count);

// Such as "cores = 4, exchange". The caller frees it.
char *frame_describe(const GPtrArray *fields, guint row);

// Without the section of a key.
const char *field_short_name(const Field *field);

// The field's name and unit, for an axis. The caller frees it.
char *field_label(const Field *field);

static inline double field_number(const Field *field, guint row) { return g_array_index(field->numbers, double, row); }
static inline guint field_level(const Field *field, guint row) { return g_array_index(field->levels, guint, row); }
static inline const char *field_text(const Field *field, guint row) {
  return field->texts->pdata[field_level(field, row)];
}
static inline RowStatus frame_status(const Frame *frame, guint row) { return frame->statuses->data[row]; }
