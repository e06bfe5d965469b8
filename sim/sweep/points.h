// The points of a sweep: each row of a points file, crossed with a grid of axes whose last runs fastest. Any point can
// be selected in any order, in forked workers too, and memory does not grow with their number.
//
//   g_autoptr(Points) points = points_open(config, &(PointsRequest){.path = "measured.csv"}, error);
//   if (!points || !points_check(points, NULL, NULL, error)) return false;
//   for (int64_t n = 0; n < points_count(points); n++) {
//     const Program *program = points_resolve(points, n, error);
//     ... points_cells(points)[points_find(points, "measured_cycles")] ...
#pragma once

#include "settings/config.h"

#define MAX_POINTS INT64_C(1000000000)

typedef struct Points Points;

// Lists end with NULL. Any member may be NULL.
typedef struct {
  const char *path;          // the points file
  const char *const *varies; // each KEY=VALUES
  bool rows_only;            // the file holds measurements: leave out the axes of the `sweep` section
  // The columns that results can have. A file with `status` and `message` columns is an earlier result, and loses
  // these. In any other file they are the user's own, and are renamed `input_NAME`.
  const char *const *result_names;
} PointsRequest;

typedef struct {
  char *key;
  char *values; // as written
  int64_t count;
} Axis;

// The config holds the file and --set already. It is borrowed, and its point layer is ours. The file's axes apply,
// except where --vary, --set or a column of the points file takes the key. With no axis and no file there is one point.
Points *points_open(Config *config, const PointsRequest *request, GError **error);
void points_free(Points *points);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Points, points_free)

int64_t points_count(const Points *points);

// A point's own columns: those of the file, with keys in their proper spelling, then the axes. The list ends with NULL.
const char *const *points_names(const Points *points);
int points_column_count(const Points *points);

// The column's slot in the config, or -1 if it is not a key.
int points_slot(const Points *points, int column);

// The column of that name in any letter case, or -1.
int points_find(const Points *points, const char *name);

int points_axis_count(const Points *points);
const Axis *points_axis(const Points *points, int axis);

// Makes a point, counted from 0, the selected one. Fails only if a temporary file cannot be read.
bool points_select(Points *points, int64_t point, GError **error);

// Selects the point and gives its document, as config_resolve_point does.
const void *points_resolve(Points *points, int64_t point, GError **error);

// The selected point's cells, one for each column and never NULL. Valid until another is selected.
const char *const *points_cells(const Points *points);

// Where the selected point's row stands in the points file. `file` is NULL if there is none.
Origin points_origin(const Points *points);

// Adds the selected point's row and axis values to a message.
void points_name_error(const Points *points, GError *error);

typedef void DocumentVisitor(const void *document, void *context);

// Fails on the first malformed point, and shows each document that it resolves to `visit`, if that is given. It tries
// every point of a sweep of up to 100,000, and every row and every axis of a larger one.
bool points_check(Points *points, DocumentVisitor *visit, void *context, GError **error);

// The names of the columns in which some cell is not in canonical form (canonical_cell.h). The caller frees them.
GStrv points_text_columns(Points *points, GError **error);

// Adds all that tells these points from others, except for what the config holds.
void points_digest(const Points *points, GChecksum *checksum);
